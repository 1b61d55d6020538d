"""Many rows or values in one statement.

PostgreSQL gets them as one JSON parameter, since a round trip or a placeholder for each costs more than the row itself.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic_core import to_json
from sqlalchemy import ColumnElement, Connection, TableClause, Text, bindparam
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.expression import FunctionElement

from .dialect import NOW

Rows = Sequence[Mapping[str, object]]
"""All with the same columns."""

SKIP = "ON CONFLICT DO NOTHING"


class _Among(FunctionElement[bool]):
    inherit_cache = True


@compiles(_Among)
def _among(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({values}))"
    kind = "text" if isinstance(element.clauses.clauses[0].type, Text) else "bigint"
    return f"{column} = ANY(ARRAY(SELECT json_array_elements_text({values}::json)::{kind}))"


def among(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """Whether a column of text or whole numbers has one of the values of a parameter, which `listed` makes."""
    return _Among(column, bindparam(name, type_=Text))


def listed(values: Iterable[object]) -> str:
    return to_json(list(values)).decode()


def insert_rows(connection: Connection, table: TableClause, rows: Rows, on_conflict: str = "") -> None:
    if not rows:
        return
    names = ", ".join(f'"{name}"' for name in rows[0])
    if connection.dialect.name == "sqlite":
        source = f"VALUES ({', '.join(f':{name}' for name in rows[0])})"
    else:
        source = f"SELECT {names} FROM {_given(table)}"
    _execute(connection, f"INSERT INTO {table.name} ({names}) {source} {on_conflict}", rows)


def replace_rows(connection: Connection, table: TableClause, rows: Rows) -> None:
    """A row that is there keeps its other columns, and its `id`, for which PostgreSQL would lock it more strongly."""
    if rows:
        keys = [column.name for column in table.primary_key]
        changes = ", ".join(f'"{name}" = excluded."{name}"' for name in rows[0] if name not in (*keys, "id"))
        insert_rows(connection, table, rows, f"ON CONFLICT ({', '.join(keys)}) DO UPDATE SET {changes}")


def update_rows(connection: Connection, table: TableClause, key: str, rows: Rows, now: str | None = None) -> None:
    """Each row is found by its column `key`. The column `now` gets the time."""
    if not rows:
        return
    is_sqlite = connection.dialect.name == "sqlite"
    given, source = (":", "") if is_sqlite else ("given.", f"FROM {_given(table)}")
    changes = [f'"{name}" = {given}{name}' for name in rows[0] if name != key]
    changes += [f"{now} = {NOW.compile(dialect=connection.dialect)}"] if now else []
    statement = f"UPDATE {table.name} SET {', '.join(changes)} {source} WHERE {table.name}.{key} = {given}{key}"
    _execute(connection, statement, rows)


def delete_rows(connection: Connection, table: TableClause, rows: Rows) -> None:
    if rows:
        given, source = (":", "") if connection.dialect.name == "sqlite" else ("given.", f"USING {_given(table)}")
        same = " AND ".join(f'{table.name}."{name}" = {given}{name}' for name in rows[0])
        _execute(connection, f"DELETE FROM {table.name} {source} WHERE {same}", rows)


def _given(table: TableClause) -> str:
    return f"json_populate_recordset(NULL::{table.name}, %s::json) AS given"


def _execute(connection: Connection, statement: str, rows: Rows) -> None:
    connection.exec_driver_sql(statement, list(rows) if connection.dialect.name == "sqlite" else (listed(rows),))
