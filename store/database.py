"""Opening the store, and its transactions."""

import re
import sqlite3
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, Self, TypeVar

from platformdirs import user_data_path
from sqlalchemy import URL, Engine, create_engine, event, exc, make_url, text
from sqlalchemy import Connection as Connection

from ..schemas.errors import ConfigurationError, StoreUnavailable
from .versions import migrate

T = TypeVar("T")

BUSY_SECONDS = 30
IDLE_TRANSACTION_SECONDS = 10
"""PostgreSQL ends a transaction that is silent this long, so that a frozen worker's locks do not stop the fleet."""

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

    def __init__(self, url: str | None = None, pool_size: int = 8) -> None:
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self.url = self._resolve(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        if self.is_sqlite:
            self.engine = self._reserved = _sqlite_engine(self.url)
        else:
            client = f"eventwire {uuid.uuid4().hex[:12]}"
            self.engine = _postgresql_engine(self.url, client, max(1, pool_size - 1))
            self._reserved = _postgresql_engine(self.url, client, 1)
        self.lost_at: float | None = None
        """When the database last could not be reached, on the monotonic clock."""
        # SQLite's own waiting is a sleep loop; a lock hands over at once.
        self._writing: AbstractContextManager[Any] = threading.Lock() if self.is_sqlite else nullcontext()
        self._single = self.engine if self.is_sqlite else self.engine.execution_options(isolation_level="AUTOCOMMIT")
        try:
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
        return str(self.url.database) if self.is_sqlite else self.url.set(query={}).render_as_string()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """For writing. Keep it short, never nest it, and never call a model or the network inside it."""
        with self._translated(), self._writing, self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def urgently(self) -> Iterator[Connection]:
        """Like `statement`, on a connection kept for the heartbeat: it must not queue behind blocked transactions."""
        with self._translated(), self._writing, self._reserved.connect() as connection:
            yield connection if self.is_sqlite else connection.execution_options(isolation_level="AUTOCOMMIT")

    @contextmanager
    def statement(self) -> Iterator[Connection]:
        """For a write of one statement, which needs no BEGIN and COMMIT of its own."""
        with self._translated(), self._writing, self._single.connect() as connection:
            yield connection

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """For reading. Each statement sees what is committed when it starts."""
        with self._translated(), self._single.connect() as connection:
            yield connection

    def run(self, work: Callable[[Connection], T], patience: float = 30.0) -> T:
        """A transaction that is tried again through a restart or a deadlock. `work` must be safe to repeat."""
        deadline = time.monotonic() + patience
        pause = 0.05
        while True:
            try:
                with self.transaction() as connection:
                    return work(connection)
            except StoreUnavailable:
                if time.monotonic() + pause > deadline:
                    raise
                time.sleep(pause)
                pause = min(2 * pause, 1.0)

    def close(self) -> None:
        self.engine.dispose()
        self._reserved.dispose()
        if self._scratch:
            self._scratch.cleanup()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except exc.TimeoutError:
            raise StoreUnavailable(f"the store {self.name} has no free connection; raise --pool-size") from None
        except exc.DBAPIError as error:
            if not _is_passing(error):
                raise
            if getattr(error.orig, "sqlstate", None) != "40P01":  # a deadlock
                self.lost_at = time.monotonic()
            raise StoreUnavailable(f"the store {self.name} is unavailable: {_cause(error)}") from None

    def _resolve(self, given: str | None) -> URL:
        if not given or "://" not in given:
            given_path = Path(given) if given else user_data_path("eventwire", appauthor=False) / "eventwire.db"
            url = URL.create("sqlite", database=str(given_path))
        else:
            try:
                url = make_url(given)
            except (exc.ArgumentError, ValueError):
                raise ConfigurationError("--db is not a URL; write sqlite:///FILE or postgresql://HOST/NAME") from None
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() != "sqlite":
            raise ConfigurationError(f"--db names {url.get_backend_name()!r}; the store is SQLite or PostgreSQL")
        if url.database in (None, "", ":memory:"):
            # Threads cannot share an in-memory database in WAL mode.
            self._scratch = tempfile.TemporaryDirectory(prefix="eventwire-", ignore_cleanup_errors=True)
            return url.set(database=f"{self._scratch.name}/eventwire.db")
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


def _sqlite_engine(url: URL) -> Engine:
    arguments = {"timeout": BUSY_SECONDS, "isolation_level": None, "check_same_thread": False}
    engine = create_engine(
        url,
        connect_args=arguments,
        pool_size=4,
        max_overflow=-1,
        pool_use_lifo=True,
        hide_parameters=True,
        insertmanyvalues_page_size=50,  # sqlite3 caches a statement for each batch size, and long ones are large
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        for remaining in reversed(range(100)):
            try:
                connection.execute("PRAGMA journal_mode=WAL")
                break
            except sqlite3.OperationalError as error:  # switching to WAL does not honour the busy timeout
                if not remaining or "locked" not in str(error):
                    raise
                time.sleep(0.05)
        connection.execute("PRAGMA synchronous=NORMAL")

    return engine


def _postgresql_engine(url: URL, client: str, pool_size: int) -> Engine:
    defaults = {
        "connect_timeout": 10,
        "keepalives_idle": 30,
        "tcp_user_timeout": 30_000,
        "application_name": client,
    }
    arguments = {key: value for key, value in defaults.items() if key not in url.query}
    engine = create_engine(url, connect_args=arguments, pool_size=pool_size, max_overflow=0, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute(f"SET idle_in_transaction_session_timeout = '{IDLE_TRANSACTION_SECONDS}s'")
        connection.commit()

    return engine


def _is_passing(error: exc.DBAPIError) -> bool:
    """A lost connection, a deadlock, a busy or full disk: nothing that a different statement would avoid."""
    if isinstance(error.orig, sqlite3.Error):
        return getattr(error.orig, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_IOERR"))
    state = getattr(error.orig, "sqlstate", None) or ""
    lost = error.connection_invalidated or isinstance(error, exc.OperationalError | exc.InterfaceError)
    return (lost and not state.startswith("54")) or state == "25P03"


def _cause(error: exc.DBAPIError) -> str:
    return str(error.orig).strip().partition("\n")[0]
