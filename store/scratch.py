"""A store for one thread's passing work. Its file has no name, so even a killed process leaves no words behind."""

import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext
from typing import TypeVar, cast

from sqlalchemy import Connection, create_engine
from sqlalchemy.pool import NullPool

from ..text.once import once
from .versions import migrate

T = TypeVar("T")


class Scratch:
    """Nothing is rolled back: after an error, close it."""

    def __init__(self) -> None:
        # For an empty name, SQLite spills its cache to a file that it unlinks at once.
        engine = create_engine(
            "sqlite://", creator=lambda: sqlite3.connect(""), poolclass=NullPool, hide_parameters=True
        )
        self._connection = engine.connect()
        migrate(self.reading, self.reading, "scratch")

    def reading(self) -> AbstractContextManager[Connection]:
        return nullcontext(self._connection)

    def run(self, work: Callable[[Connection], T]) -> T:
        return work(self._connection)

    def close(self) -> None:
        self._connection.close()


@once
def empty_store() -> bytes:
    """An SQLite file in today's format. Copying it takes a hundredth of the time that the migrations do."""
    with closing(Scratch()) as scratch, scratch.reading() as connection:
        connection.commit()
        return cast(sqlite3.Connection, connection.connection.dbapi_connection).serialize()
