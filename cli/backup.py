"""`eventwire backup`."""

from pathlib import Path
from typing import Annotated

import typer

from ..settings.all import Settings
from ..settings.runtime import StoreSettings
from .options import Yes, uses


@uses(StoreSettings)
def backup(file: Annotated[str, typer.Argument(metavar="FILE")], settings: Settings, yes: Yes = False) -> None:
    """Write a consistent copy of a SQLite store, even while it is in use. To restore, give the copy as --db."""
    from ..service import database
    from .terminal import confirm, say

    if Path(file).expanduser().is_file():
        confirm(f"Replace {file}?", yes)
    with database.Store(settings.db, create=False) as store:
        path = database.backup(store, file)
    say(f"Copied {store.name} to {path} ({path.stat().st_size / 1e6:,.1f} MB).")
