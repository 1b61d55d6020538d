"""A feed, its entries, and what is remembered of each between polls."""

from dataclasses import dataclass
from datetime import datetime

from .value import Value


@dataclass(frozen=True)
class Entry:
    """One item of a feed, as plain text."""

    text: str
    guid: str | None = None
    link: str | None = None
    title: str | None = None
    published: datetime | None = None
    updated: datetime | None = None
    teaser: bool = False
    """Whether the article's page is likely to say more."""


class Seen(Value):
    """What identifies an entry at the next poll. It holds digests and no text, so it outlives pruning."""

    key: str
    guid: str | None
    link: str | None
    title: str | None
    content: str
    published: datetime | None
    updated: datetime | None
    sketch: tuple[int, ...]
    names: tuple[int, ...]
    recipe_id: str = ""
    revisions: int = 0
    stored_at: float = 0.0
    from_page: bool = False
