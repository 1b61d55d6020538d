"""What forms send."""

from typing import Annotated

from pydantic import Field

Id = Annotated[str, Field(pattern="^[0-9a-f]{24}$")]


def own_page(address: str) -> str:
    """Where a form may send its visitor next: a path on this site, and never another site."""
    local = address.startswith("/") and address[1:2] not in ("/", "\\") and address.isprintable()
    return address if local else "/"
