"""The few things that SQLite and PostgreSQL spell differently."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

from sqlalchemy import Connection, Double, Table, func, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.dml import Insert
from sqlalchemy.sql.expression import FunctionElement

T = TypeVar("T")

_INTAKE_LOCK = select(func.pg_advisory_xact_lock(0x6576_696E))  # any number that other applications are unlikely to use


class Now(FunctionElement[float]):
    """The database's clock, so that hosts whose clocks differ still agree on leases."""

    type = Double()
    inherit_cache = True


@compiles(Now, "sqlite")
def _sqlite_now(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(Now, "postgresql")
def _postgresql_now(*_: Any, **__: Any) -> str:
    return "date_part('epoch', statement_timestamp())"


NOW = Now()


def upsert(dialect: str, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT with `on_conflict_do_nothing` and `on_conflict_do_update`, for `connection.dialect.name`."""
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


def insert_new(connection: Connection, table: Table) -> Insert:
    """An INSERT that skips rows already there."""
    return _insert_new(connection.dialect.name, table)


@cache
def _insert_new(dialect: str, table: Table) -> Insert:
    return upsert(dialect, table).on_conflict_do_nothing()


def lock_intake(connection: Connection) -> None:
    """Let one transaction at a time store documents, as SQLite always does.

    Records then commit in the order of their numbers, so a reader's cursor skips none, and two feeds that bring one
    text at once do not both find it new.
    """
    if connection.dialect.name == "postgresql":
        connection.execute(_INTAKE_LOCK)


def clock(connection: Connection) -> float:
    return float(connection.execute(select(NOW)).scalar_one())


def chunks(items: Sequence[T], size: int = 500) -> Iterator[Sequence[T]]:
    """Pieces small enough for an IN list."""
    return (items[at : at + size] for at in range(0, len(items), size))
