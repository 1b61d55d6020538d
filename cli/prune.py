"""`eventwire prune`."""

from typing import Annotated

import typer

from ..schemas.errors import ConfigurationError
from ..settings.all import Settings
from ..settings.runtime import StoreSettings
from .options import Yes, store_of, uses
from .terminal import confirm, counted, say


@uses(StoreSettings, "older_than")
def prune(
    settings: Settings,
    reviewed: Annotated[bool, typer.Option("--reviewed", help="Reviewed articles too, with their decisions.")] = False,
    yes: Yes = False,
) -> None:
    """Remove old documents' texts, events, traces and incidents. They stay known, and are not extracted again."""
    from ..service import retention

    if settings.older_than is None:
        raise ConfigurationError("pruning cannot be undone, so it has no default age; give --older-than DAYS")
    with store_of(settings) as store:
        what = (
            f"all that finished over {settings.older_than:g} days ago" if settings.older_than else "ALL finished work"
        )
        also = ", with its decisions," if reviewed else ""
        confirm(f"Remove {what}{also} from {store.name}? This cannot be undone.", yes)
        say(f"Pruned {counted(retention.prune(store, settings.older_than, reviewed), 'document')}.")
        if not reviewed and (kept := retention.count_reviewed(store, settings.older_than)):
            say(f"Kept {counted(kept, 'reviewed document')}; --reviewed removes those and their decisions.")
