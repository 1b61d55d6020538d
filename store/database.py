"""Opening the store, and its transactions."""

import re
import sqlite3
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

import structlog
from platformdirs import user_data_path
from sqlalchemy import URL, event, exc, text
from sqlalchemy import Connection as Connection
from sqlalchemy.pool import ConnectionPoolEntry

from ..schemas.errors import ConfigurationError, StoreUnavailable
from .connecting import IDLE_TRANSACTION_SECONDS, postgresql_engine, read_url, sqlite_engine, without_secrets
from .scratch import empty_store
from .sqlite_writer import SqliteWriter
from .versions import is_current, migrate, stored_version

log = structlog.get_logger()

T = TypeVar("T")

FULL_FOR = 30.0
"""Seconds for which a store that could not grow counts as full. Small writes may succeed in between."""

# An error while connecting has no SQLSTATE.
_REFUSED = re.compile(r"(no password supplied|[a-zA-Z]+ authentication failed.*|(database|role) \S+ does not exist)")
_END_STALLED = text("""
    WITH sessions AS (
        SELECT * FROM pg_stat_activity
        WHERE datname = current_database() AND usename = current_user AND application_name LIKE 'eventwire %'
    )
    SELECT pg_terminate_backend(pid) FROM sessions WHERE xact_start IS NOT NULL AND application_name IN (
        SELECT application_name FROM sessions GROUP BY application_name
        HAVING max(query_start) < statement_timestamp() - make_interval(secs => :seconds)
            AND bool_or(wait_event_type = 'Client' AND backend_xid IS NOT NULL)
    )
""")


class Store:
    """A database in the current format. Thread-safe."""

    def __init__(self, url: str | None = None, pool_size: int = 8, create: bool = True) -> None:
        self.closed = threading.Event()
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self.url = self._resolve(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        if self.is_sqlite and not create and not Path(self.name).is_file():
            raise ConfigurationError(f"there is no store at {self.name}. Check --db.")
        if self.is_sqlite:
            self.engine = self._single = self._reserved = sqlite_engine(self.url)
        else:
            client = f"eventwire {uuid.uuid4().hex[:12]}"
            self.engine = postgresql_engine(self.url, client, max(1, pool_size - 1))
            self._single = self.engine.execution_options(isolation_level="AUTOCOMMIT")
            self._reserved = postgresql_engine(self.url, client, 1)
        for engine in {self.engine, self._reserved}:
            event.listen(engine, "checkin", partial(_close_if_late, self.closed))
        self._full: tuple[float, str] = (0.0, "")
        self.lost_at: float | None = None
        """When the database last could not be reached, on the monotonic clock."""
        self._writer = SqliteWriter(self.engine) if self.is_sqlite else None
        try:
            self._check_encoding()
            migrate(self.reading, self.transaction, self.name)
        except StoreUnavailable as error:
            self.close()
            if refusal := _REFUSED.search(str(error)):
                raise ConfigurationError(f"the store {self.name} cannot be used: {refusal[1]}. Check --db.") from None
            raise
        except ConfigurationError:
            self.close()
            raise
        except exc.DBAPIError as error:
            self.close()
            raise ConfigurationError(f"the store {self.name} cannot be used: {_cause(error)}. Check --db.") from None

    @property
    def name(self) -> str:
        """For messages: no password."""
        return str(self.url.database) if self.is_sqlite else without_secrets(self.url)

    @property
    def is_temporary(self) -> bool:
        return self._scratch is not None

    @property
    def full(self) -> str | None:
        """Why this process could not write just now, if that was for want of room."""
        until, reason = self._full
        return reason if time.monotonic() < until else None

    @contextmanager
    def transaction(self, durable: bool = True) -> Iterator[Connection]:
        """For writing. Keep it short, never nest it, and never call a model or the network inside it.

        One that nobody was promised and that costs nothing to repeat need not be `durable`: a power cut may undo it.
        """
        begun = self._writer.transaction(durable and not self._scratch) if self._writer else self.engine.begin()
        with self._translated(), begun as connection:
            yield connection

    @contextmanager
    def urgently(self) -> Iterator[Connection]:
        """Like `statement`, on a connection kept for the heartbeat: it must not queue behind blocked transactions."""
        with self._translated(), self._writer.statements() if self._writer else self._reserved.connect() as connection:
            yield connection if self.is_sqlite else connection.execution_options(isolation_level="AUTOCOMMIT")

    @contextmanager
    def statement(self) -> Iterator[Connection]:
        """For a write of one statement, such as a claim, that nobody was promised: a power cut may undo it."""
        with self._translated(), self._writer.statements() if self._writer else self._single.connect() as connection:
            yield connection

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """For reading. Each statement sees what is committed when it starts."""
        with self._translated(), self._single.connect() as connection:
            yield connection

    def run(self, work: Callable[[Connection], T], patience: float = 30.0, durable: bool = True) -> T:
        """A transaction that is tried again through a restart or a deadlock. `work` must be safe to repeat."""
        deadline = time.monotonic() + patience
        pause, reported = 0.05, None
        while True:
            try:
                with self.transaction(durable) as connection:
                    return work(connection)
            except StoreUnavailable as error:
                if time.monotonic() + pause > deadline:
                    raise
                if str(error) != reported:
                    reported = str(error)
                    log.warning("trying a write again", reason=reported, for_seconds=round(deadline - time.monotonic()))
                time.sleep(pause)
                pause = min(2 * pause, 1.0)

    def run_batch(self, work: Callable[[Connection], T], durable: bool = True) -> T:
        """One of many transactions in a row. SQLite keeps no queue of writers, so the others need a gap after it."""
        started = time.monotonic()
        result = self.run(work, durable=durable)
        if self.is_sqlite:
            time.sleep(min(0.1, (time.monotonic() - started) / 4))
        return result

    def check_format(self) -> None:
        """Raises ConfigurationError if a newer release has migrated it since it was opened."""
        with self.reading() as connection:
            is_current(connection, self.name)

    def close(self) -> None:
        self.closed.set()
        if self._writer:
            self._writer.close()
        self.engine.dispose()
        self._reserved.dispose()
        if self._scratch:
            self._scratch.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_encoding(self) -> None:
        """A store that an earlier release made in another encoding still opens, and takes the text that it can hold."""
        if self.is_sqlite:
            return
        with self.reading() as connection:
            if connection.scalar(text("SHOW server_encoding")) != "UTF8" and stored_version(connection) is None:
                raise self._wrong_encoding()

    def _wrong_encoding(self) -> ConfigurationError:
        return ConfigurationError(
            f"the store {self.name} cannot hold every character, because its encoding is not UTF8. "
            "Make a database with `createdb --encoding=UTF8 --template=template0 NAME`, and name it in --db."
        )

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except exc.TimeoutError:
            raise StoreUnavailable(f"the store {self.name} has no free connection; raise --pool-size") from None
        except exc.DBAPIError as error:
            if getattr(error.orig, "sqlstate", None) == "22P05":  # an untranslatable character
                raise self._wrong_encoding() from None
            if not _is_passing(error):
                raise
            if getattr(error.orig, "sqlstate", None) != "40P01":  # a deadlock
                self.lost_at = time.monotonic()
            if _is_full(error):
                advice = "check quotas and limits, or free some space: see 'A full disk' in the runbook"
                reason = f"the store {self.name} cannot grow ({_cause(error)}); {advice}"
                self._full = (time.monotonic() + FULL_FOR, reason)
                raise StoreUnavailable(reason) from None
            raise StoreUnavailable(f"the store {self.name} is unavailable: {_cause(error)}") from None

    def _resolve(self, given: str | None) -> URL:
        if not given or "://" not in given:
            given_path = Path(given) if given else user_data_path("eventwire", appauthor=False) / "eventwire.db"
            url = URL.create("sqlite", database=str(given_path))
        else:
            url = read_url(given)
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() != "sqlite":
            raise ConfigurationError(f"--db names {url.get_backend_name()!r}; the store is SQLite or PostgreSQL")
        if url.database in (None, "", ":memory:"):
            # Threads cannot share an in-memory database in WAL mode.
            self._scratch = tempfile.TemporaryDirectory(prefix="eventwire-", ignore_cleanup_errors=True)
            path = Path(self._scratch.name, "eventwire.db")
            path.write_bytes(empty_store())
            return url.set(database=str(path))
        path = Path(str(url.database)).expanduser().absolute()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ConfigurationError(f"the store {path} cannot be created: {error.strerror}. Check --db.") from None
        return url.set(database=str(path))


def end_stalled_sessions(connection: Connection, seconds: float = IDLE_TRANSACTION_SECONDS) -> None:
    """End every transaction of a process that holds locks and has been silent on all its connections.

    The server's own timeout is not enough. It misses a client that froze in the middle of a statement, and a frozen
    worker's other transactions are waiting for the same lock, each to hold it for a whole timeout in turn.
    """
    if connection.dialect.name == "postgresql":
        connection.execute(_END_STALLED, {"seconds": seconds})


def allow_silence(connection: Connection) -> None:
    """For a transaction that may compute for long between two statements. `end_stalled_sessions` still ends it."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")


def _is_passing(error: exc.DBAPIError) -> bool:
    """A lost connection, a deadlock, a busy or full disk: nothing that a different statement would avoid."""
    if isinstance(error.orig, sqlite3.Error):
        return getattr(error.orig, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_IOERR"))
    state = getattr(error.orig, "sqlstate", None) or ""
    lost = error.connection_invalidated or isinstance(error, exc.OperationalError | exc.InterfaceError)
    return (lost and not state.startswith("54")) or state == "25P03"


def _is_full(error: exc.DBAPIError) -> bool:
    # A quota or a limit on a file's size reaches SQLite as a failed write, or as a failure to enlarge its index.
    no_room = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
    return getattr(error.orig, "sqlite_errorname", "") in no_room or getattr(error.orig, "sqlstate", "") == "53100"


def _cause(error: exc.DBAPIError) -> str:
    return str(error.orig).strip().partition("\n")[0]


def _close_if_late(closed: threading.Event, _: object, entry: ConnectionPoolEntry) -> None:
    """Disposing of a pool closes only its idle connections, and a thread may still have had one."""
    if closed.is_set():
        entry.close()
