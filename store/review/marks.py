"""Marking events right or wrong, and reading the marks back as labelled records."""

import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

from sqlalchemy import Connection, delete, func, select

from ...schemas.decision import Mark
from ...schemas.event import Event
from ...schemas.record import Record
from ...schemas.value import digest
from ..dialect import upsert
from ..tables.marks import marked_records, marks

_PAGE = 50


def set_mark(connection: Connection, record: Record, schema_name: str, event: Event, mark: Mark | None) -> None:
    """None takes a mark back."""
    key, dialect = _key(record, schema_name), connection.dialect.name
    # Written first even to take a mark back: its row lock orders two people marking one article.
    copy = {"record": record.model_dump_json()}
    keep = upsert(dialect, marked_records).values(key=key, schema_name=schema_name, **copy)
    connection.execute(keep.on_conflict_do_update(index_elements=["key"], set_=copy))
    connection.execute(delete(marks).where(marks.c.key == key, marks.c.event_id == event.id))
    if mark:
        connection.execute(marks.insert().values(key=key, event_id=event.id, mark=mark, event=event.model_dump_json()))
    elif not marks_of(connection, record, schema_name):
        connection.execute(delete(marked_records).where(marked_records.c.key == key))


def marks_of(connection: Connection, record: Record, schema_name: str) -> dict[str, Mark]:
    """By event id. They hold for every run that finds the same event in the same text."""
    rows = connection.execute(select(marks.c.event_id, marks.c.mark).where(marks.c.key == _key(record, schema_name)))
    return dict(rows.all())


def mark_counts(connection: Connection) -> dict[str, dict[Mark, int]]:
    """By schema name."""
    keys = marked_records.c.schema_name, marks.c.mark
    query = select(*keys, func.count()).join_from(marks, marked_records, marks.c.key == marked_records.c.key)
    counts: dict[str, dict[Mark, int]] = {}
    for schema_name, mark, count in connection.execute(query.group_by(*keys).order_by(*keys)):
        counts.setdefault(schema_name, {"right": 0, "wrong": 0})[mark] = count
    return counts


def labelled_records(
    reading: Callable[[], AbstractContextManager[Connection]], schema_name: str | None
) -> Iterator[dict[str, Any]]:
    """Every record with a mark, holding no connection between pages."""
    query = select(marked_records.c.key, marked_records.c.record).order_by(marked_records.c.key).limit(_PAGE)
    if schema_name is not None:
        query = query.where(marked_records.c.schema_name == schema_name)
    after = ""
    while True:
        with reading() as connection:
            page = connection.execute(query.where(marked_records.c.key > after)).all()
            marked = connection.execute(select(marks).where(marks.c.key.in_([row.key for row in page]))).all()
        if not page:
            return
        for after, body in page:
            record = json.loads(body)
            events = {event["id"]: event for event in record["events"]}
            events |= {row.event_id: json.loads(row.event) | {"mark": row.mark} for row in marked if row.key == after}
            # Two revisions of one document are two labelled texts, and `eval` tells texts apart by id.
            yield record | {"id": after, "document_id": record["id"], "events": list(events.values())}


def _key(record: Record, schema_name: str) -> str:
    return digest(record.id, record.text, schema_name)
