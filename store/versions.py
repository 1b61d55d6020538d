"""Bringing a store to this release's format."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from ..schemas.errors import ConfigurationError

VERSION_TABLE = "eventwire_version"
MIGRATIONS = Path(__file__).parent / "migrations"
_LOCK = 0x6576_7477  # any number that other applications are unlikely to use
_ALEMBIC = threading.Lock()  # its context is a global of the process

Opener = Callable[[], AbstractContextManager[Connection]]


def known_versions() -> list[str]:
    """Read from file names, because importing Alembic takes longer than most commands."""
    return sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def stored_version(connection: Connection) -> str | None:
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    version: str | None = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    return version


def migrate(reading: Opener, transaction: Opener, name: str) -> None:
    """Safe when many processes start at once: one migrates, in one transaction, while the others wait."""
    with reading() as connection:
        if is_current(connection, name):
            return
    with _ALEMBIC:
        _upgrade(transaction, name)


def run_migrations(connection: Connection, version: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, version)


def _upgrade(transaction: Opener, name: str) -> None:
    with transaction() as connection:
        if connection.dialect.name == "postgresql":
            connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
            connection.execute(text(f"SELECT pg_advisory_xact_lock({_LOCK})"))
        if not is_current(connection, name):
            run_migrations(connection)


def is_current(connection: Connection, name: str) -> bool:
    version, known = stored_version(connection), known_versions()
    if version is not None and version not in known:
        raise ConfigurationError(
            f"the store {name} was written by a newer release of Eventwire (format {version}; this release reads up to "
            f"{known[-1]}). Upgrade Eventwire, or choose another store with --db."
        )
    return version == known[-1]
