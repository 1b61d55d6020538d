"""`eventwire prune`."""

import sys

from ..schemas.errors import ConfigurationError
from ..settings.all import Settings
from ..settings.runtime import StoreSettings
from .options import uses


@uses(StoreSettings, "older_than")
def prune(settings: Settings) -> None:
    """Remove old documents' texts, events, traces and incidents. They stay known, and are not extracted again."""
    from ..store.database import Store
    from ..tasks.retention import prune as prune_store
    from .terminal import counted

    if settings.older_than is None:
        raise ConfigurationError("pruning cannot be undone, so it has no default age; give --older-than DAYS")
    with Store(settings.db) as store:
        print(f"Pruned {counted(prune_store(store, settings.older_than), 'document')}.", file=sys.stderr)
