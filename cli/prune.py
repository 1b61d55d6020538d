"""`eventwire prune`."""

from ..schemas.errors import ConfigurationError
from ..settings.all import Settings
from ..settings.runtime import StoreSettings
from .options import Yes, uses


@uses(StoreSettings, "older_than")
def prune(settings: Settings, yes: Yes = False) -> None:
    """Remove old documents' texts, events, traces and incidents. They stay known, and are not extracted again."""
    from ..service.database import Store
    from ..service.retention import prune as prune_store
    from .terminal import confirm, counted, say

    if settings.older_than is None:
        raise ConfigurationError("pruning cannot be undone, so it has no default age; give --older-than DAYS")
    with Store(settings.db) as store:
        what = (
            f"all that finished over {settings.older_than:g} days ago" if settings.older_than else "ALL finished work"
        )
        confirm(f"Remove {what} from {store.name}? This cannot be undone.", yes)
        say(f"Pruned {counted(prune_store(store, settings.older_than), 'document')}.")
