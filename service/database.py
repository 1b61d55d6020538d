"""Opening the store for a command, and copying it."""

from pathlib import Path

from ..store.backup import write_backup
from ..store.database import Store as Store


def backup(store: Store, file: str) -> Path:
    """Write a consistent copy, while workers go on. Returns its path."""
    path = Path(file).expanduser()
    write_backup(store, path)
    return path
