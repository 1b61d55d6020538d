"""A process's one connection for writing to SQLite.

SQLite lets one writer in at a time, and a connection drops its cached pages whenever another has written. So
threads share one connection, under a lock: SQLite's own waiting is a sleep loop, while a lock hands over at once.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Engine

CACHE_KB = 16_000
"""Ids are hashes, so inserts scatter over the indexes. The default of 2 MB holds those of about 5,000 documents."""
CHECKPOINT_PAGES = 4000
"""A document writes about a hundred pages to the log, most of them the same for the next. The default is 1,000."""


class SqliteWriter:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._lock = threading.Lock()
        self._connection: Connection | None = None

    @contextmanager
    def transaction(self, durable: bool) -> Iterator[Connection]:
        """A `durable` commit is on the disk when it returns, with all before it. Others may not outlive a power cut."""
        with self._lock:
            connection = self._open()
            with connection.begin():
                _set_durable(connection, durable)
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield connection

    @contextmanager
    def statements(self) -> Iterator[Connection]:
        """Each commits by itself, and none is durable."""
        with self._lock:
            connection = self._open()
            with connection.begin():
                _set_durable(connection, False)
                yield connection

    def close(self) -> None:
        # A thread that is waiting for another process's write must not hold up the exit.
        if not self._lock.acquire(timeout=1):
            return
        try:
            if self._connection is not None:
                self._connection.close()
            self._connection = None
        finally:
            self._lock.release()

    def _open(self) -> Connection:
        if self._connection is None:
            self._connection = self._engine.connect()
        return self._connection


def _set_durable(connection: Connection, durable: bool) -> None:
    # `info` belongs to the driver's connection, which SQLAlchemy replaces after an interrupt.
    known = connection.info.get("durable")
    if known is None:
        connection.exec_driver_sql(f"PRAGMA cache_size=-{CACHE_KB}")
        connection.exec_driver_sql(f"PRAGMA wal_autocheckpoint={CHECKPOINT_PAGES}")
    if known != durable:
        connection.exec_driver_sql(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}")
        connection.info["durable"] = durable
