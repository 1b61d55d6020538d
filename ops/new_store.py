"""Write store/migrations/new_store.sql, from which a new SQLite store starts. Run it after adding a migration."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL

from eventwire.store.connecting import sqlite_engine
from eventwire.store.versions import NEW_STORE, SEPARATOR, run_migrations

HEADER = "-- Written by ops/new_store.py: what the migrations make of an empty SQLite file.\n"


def migrated_store(version: str = "head") -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "new.db")
        engine = sqlite_engine(URL.create("sqlite", database=str(path)))
        with engine.begin() as connection:
            run_migrations(connection, version)
        engine.dispose()
        with closing(sqlite3.connect(path)) as store:
            return HEADER + SEPARATOR.join(_statements(store)) + "\n"


def _statements(store: sqlite3.Connection) -> list[str]:
    """Without the tables that SQLite and its text search make by themselves."""
    kinds = dict(store.execute("SELECT name, type FROM pragma_table_list WHERE name NOT LIKE 'sqlite_%'"))
    parts = store.execute("SELECT tbl_name, sql FROM sqlite_master WHERE sql NOT NULL ORDER BY type != 'table', name")
    statements = [" ".join(sql.split()) for table, sql in parts if kinds.get(table, "shadow") != "shadow"]
    for table in sorted(name for name, kind in kinds.items() if kind == "table"):
        for row in store.execute(f"SELECT * FROM {table}").fetchall():
            values = ", ".join(store.execute("SELECT quote(?)", [value]).fetchone()[0] for value in row)
            statements.append(f"INSERT INTO {table} VALUES ({values})")
    return statements


if __name__ == "__main__":
    NEW_STORE.write_text(migrated_store(), encoding="utf-8")
