"""Marking events right or wrong, and reading the marks back."""

from collections.abc import Iterator
from typing import Any

from ..schemas.decision import Mark
from ..schemas.event import Event
from ..schemas.record import Record
from ..store import marks
from ..store.database import Store


def set_mark(store: Store, record: Record, schema_name: str, event: Event, mark: Mark | None) -> None:
    """None takes a mark back."""
    with store.transaction() as connection:
        marks.set_mark(connection, record, schema_name, event, mark)


def marks_of(store: Store, record: Record, schema_name: str) -> dict[str, Mark]:
    with store.reading() as connection:
        return marks.marks_of(connection, record, schema_name)


def mark_counts(store: Store) -> dict[str, dict[Mark, int]]:
    with store.reading() as connection:
        return marks.mark_counts(connection)


def labelled_records(store: Store, schema_name: str | None) -> Iterator[dict[str, Any]]:
    return marks.labelled_records(store.reading, schema_name)
