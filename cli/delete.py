"""`eventwire delete`."""

from typing import Annotated

import typer

from ..settings.all import Settings
from ..settings.runtime import StoreSettings
from .options import Yes, store_of, uses
from .terminal import confirm, counted, say


@uses(StoreSettings)
def delete(
    references: Annotated[list[str], typer.Argument(metavar="ID...", help="As for `show`.")],
    settings: Settings,
    yes: Yes = False,
) -> None:
    """Remove documents' texts and all that quotes them, under every profile. No feed brings them back.

    Their duplicates go too, since they hold the same words.
    """
    from ..service import retention
    from ..service.records import find_document

    with store_of(settings) as store:
        named = list(dict.fromkeys(find_document(store, reference) for reference in references))
        chosen, originals = retention.with_copies(store, named)
        what = counted(len(named), "document")
        if len(chosen) > len(named):
            what += f" and {counted(len(chosen) - len(named), 'duplicate')}"
        confirm(f"Delete {what}, with their events and decisions? This cannot be undone.", yes)
        retention.delete(store, chosen)
    say(f"Deleted {what}.")
    if originals:
        say(f"The original still holds the same words; to remove it too: eventwire delete {' '.join(originals)}")
