"""Which texts have marks, and the copies of marked records that earlier releases kept."""

import json
from typing import Any, get_args

from sqlalchemy import Connection, case, func, select

from ...schemas.decision import Mark
from ..tables.core import extractions, records
from ..tables.decisions import rulings
from ..tables.marks import marked_records, marks

_IS_MARK = rulings.c.action == "mark"
# A quotation mark inside a text is escaped, so these match only the key. Migration 0009 put a space after it.
_MARK = case(
    *((rulings.c.body.contains(f'"mark":{gap}"{mark}"'), mark) for mark in get_args(Mark) for gap in ("", " "))
)
_OWN_RECORD = (records.c.document_id == rulings.c.document_id) & (records.c.profile == rulings.c.profile)


def marked_versions(connection: Connection) -> list[str]:
    """Of each text that has or had a mark, its record's extraction, or else the last one."""
    marked = select(*rulings.c["document_id", "profile", "body"]).where(_IS_MARK)
    texts = {(row.document_id, row.profile, json.loads(row.body)["revision"]) for row in connection.execute(marked)}
    query = select(*extractions.c["document_id", "profile", "revision", "id"]).where(
        extractions.c.document_id.in_(select(rulings.c.document_id).where(_IS_MARK)),
        (extractions.c.status + "").in_(["done", "partial"]),  # not by the index of statuses
    )
    is_current = select(records.c.number).where(records.c.extraction_id == extractions.c.id).exists()
    versions = {row[:3]: row.id for row in connection.execute(query.order_by(is_current, extractions.c.number))}
    return [versions[text] for text in sorted(texts) if text in versions]


def counts_by_snapshot(connection: Connection) -> list[tuple[str, Mark, int]]:
    """Of each event's last mark."""
    last = select(func.max(rulings.c.number)).where(_IS_MARK, rulings.c.undone_by.is_(None))
    last = last.group_by(*rulings.c["document_id", "profile", "event_id"])
    marked = select(extractions.c.snapshot_id, _MARK.label("mark")).select_from(rulings).join(records, _OWN_RECORD)
    marked = marked.join(extractions, extractions.c.id == records.c.extraction_id).where(rulings.c.number.in_(last))
    each = marked.subquery()
    query = select(each, func.count()).where(each.c.mark.is_not(None)).group_by(*each.c)
    return [(snapshot_id, mark, count) for snapshot_id, mark, count in connection.execute(query)]


def counts_of_copies(connection: Connection) -> list[tuple[str, Mark, int]]:
    """By schema name, of the marks that the log does not have."""
    keys = marked_records.c.schema_name, marks.c.mark
    query = select(*keys, func.count()).join_from(marks, marked_records, marks.c.key == marked_records.c.key)
    query = query.where(marks.c.event_id.not_in(select(rulings.c.event_id).where(_IS_MARK))).group_by(*keys)
    return [(schema_name, mark, count) for schema_name, mark, count in connection.execute(query)]


def keys_of_copies(connection: Connection, schema_name: str | None) -> list[str]:
    query = select(marked_records.c.key).order_by(marked_records.c.key)
    return list(connection.scalars(query.where(marked_records.c.schema_name == schema_name) if schema_name else query))


def copy_of(connection: Connection, key: str) -> dict[str, Any] | None:
    """The record as it was marked, each marked event with its `mark`."""
    if (body := connection.scalar(select(marked_records.c.record).where(marked_records.c.key == key))) is None:
        return None
    record: dict[str, Any] = json.loads(body)
    events = {event["id"]: event for event in record["events"]}
    for row in connection.execute(select(marks).where(marks.c.key == key)):
        events[row.event_id] = json.loads(row.event) | {"mark": row.mark}
    return record | {"events": list(events.values())}
