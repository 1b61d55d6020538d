"""A consistent copy of a SQLite store that is in use."""

import os
from pathlib import Path

from sqlalchemy import exc, text

from ..schemas.errors import ConfigurationError, EventwireError
from .database import Store


def write_backup(store: Store, path: Path) -> None:
    """The file appears whole or not at all. Workers go on writing meanwhile."""
    if not store.is_sqlite:
        raise ConfigurationError(f"backup copies a SQLite store; for {store.name} use `pg_dump --format=custom`")
    source = Path(store.name).resolve()
    if path.resolve() in (source, Path(f"{source}-wal"), Path(f"{source}-shm")):
        raise ConfigurationError(f"{path} is the store itself; choose another name")
    if Path(f"{path}-wal").exists():
        raise ConfigurationError(f"{path} is a store that is open or was not closed; choose another name")
    unfinished = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        unfinished.touch(mode=source.stat().st_mode & 0o777)
        with store.engine.connect() as connection:
            connection.execute(text("VACUUM INTO :file"), {"file": str(unfinished)})
        with unfinished.open("rb+") as file:
            os.fsync(file.fileno())
        unfinished.replace(path)
    except OSError as error:
        raise ConfigurationError(f"{path}: {error.strerror}") from None
    except exc.DBAPIError as error:
        raise EventwireError(f"{path}: the copy failed: {error.orig}") from None
    finally:
        unfinished.unlink(missing_ok=True)
