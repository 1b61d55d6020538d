"""Statements that every step runs, compiled once.

SQLAlchemy's work around such a statement takes several times as long as SQLite's. So on SQLite these go straight to the
driver. On PostgreSQL the round trip dominates, and they go the usual way.
"""

import sqlite3
from collections import namedtuple
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from sqlalchemy import Connection, exc
from sqlalchemy.sql.expression import CompoundSelect, Delete, Insert, Select, Update

Values = Mapping[str, Any]


@dataclass(slots=True)
class _Compiled:
    sql: str
    names: Sequence[str]
    """Of the parameters, in order."""
    constants: Values
    row_type: Any = None

    def parameters(self, values: Values) -> list[Any]:
        return [values[name] if name in values else self.constants[name] for name in self.names]


class Prepared:
    """For values that are text, numbers or None, and no lists. On SQLite a boolean column is read as 0 or 1."""

    def __init__(self, statement: Select[*tuple[Any, ...]] | CompoundSelect[Any] | Insert | Update | Delete) -> None:
        # Unless it is inline, an INSERT may return its key unasked, which Python 3.14's `executemany` refuses.
        self._statement = statement.inline() if isinstance(statement, Insert) else statement
        self._compiled: dict[tuple[str, ...], _Compiled] = {}

    def rows(self, connection: Connection, values: Values) -> Sequence[Any]:
        """Named tuples."""
        if connection.dialect.name != "sqlite":
            return connection.execute(self._statement, values).all()
        compiled = self._compile(connection, values)
        try:
            cursor = _driver(connection).execute(compiled.sql, compiled.parameters(values))
            found = cursor.fetchall()
        except sqlite3.Error as error:
            raise _wrapped(compiled, error) from error
        if compiled.row_type is None:
            compiled.row_type = _row_type(column[0] for column in cursor.description)
        return list(map(compiled.row_type._make, found))

    def first(self, connection: Connection, values: Values) -> Any:
        """The first row, or None."""
        return next(iter(self.rows(connection, values)), None)

    def execute(self, connection: Connection, *rows: Values) -> int:
        """Once for each row, all of which have the same keys. Returns the count of rows changed."""
        if connection.dialect.name != "sqlite":
            return connection.execute(self._statement, list(rows)).rowcount
        compiled = self._compile(connection, rows[0])
        try:
            return _driver(connection).executemany(compiled.sql, map(compiled.parameters, rows)).rowcount
        except sqlite3.Error as error:
            raise _wrapped(compiled, error) from error

    def _compile(self, connection: Connection, values: Values) -> _Compiled:
        """The keys of the values decide an INSERT's columns."""
        keys = tuple(values)
        if keys not in self._compiled:
            compiler = self._statement.compile(dialect=connection.dialect, column_keys=list(keys))
            state = compiler.construct_expanded_state(dict(values))
            constants = {name: value for name, value in state.parameters.items() if name not in values}
            self._compiled[keys] = _Compiled(state.statement, state.positiontup or (), constants)
        return self._compiled[keys]


def _driver(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.dbapi_connection)


def _row_type(names: Iterable[str]) -> type:
    return namedtuple("Row", names, rename=True)


def _wrapped(compiled: _Compiled, error: sqlite3.Error) -> Exception:
    """As SQLAlchemy would raise it, without the values."""
    return exc.DBAPIError.instance(compiled.sql, None, error, sqlite3.Error, hide_parameters=True)
