"""`eventwire backup`."""

from pathlib import Path
from typing import Annotated

import typer

from ..settings.all import Settings
from ..settings.runtime import StoreSettings
from .options import Yes, uses
from .terminal import confirm, say


@uses(StoreSettings)
def backup(file: Annotated[str, typer.Argument(metavar="FILE")], settings: Settings, yes: Yes = False) -> None:
    """Write a consistent copy of a SQLite store, even while it is in use. To restore, give the copy as --db."""
    from ..service.database import Store, write_backup

    if (path := Path(file).expanduser()).is_file():
        confirm(f"Replace {file}?", yes)
    with Store(settings.db, create=False) as store:
        write_backup(store, path)
    say(f"Copied {store.name} to {path} ({path.stat().st_size / 1e6:,.1f} MB).")
