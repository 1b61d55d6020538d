"""What `rebuild` reads of a store, and what it clears."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, delete, select, union

from ...schemas.event import Event
from ...schemas.work import DocumentInfo
from ..bulk import among, insert_rows, listed, update_rows
from ..documents.records import events_of
from ..tables.core import documents, extractions, texts
from ..tables.incidents import (
    copies,
    entity_names,
    incident_bodies,
    incident_entities,
    incident_keys,
    incidents,
    reports,
)
from ..work.extractions import TEXT_OF_EXTRACTION, UNFINISHED
from .reports import Source

_FIELDS = tuple(Source.__dataclass_fields__)
_LONGEST_COMMIT = 60.0
"""Seconds by which an extraction's finishing time may come before its commit."""
_EXTRACTION = (
    select(*documents.c["title", "url", "published"], *extractions.c["revision", "snapshot_id", "events"], texts.c.text)
    .add_columns(extractions.c.id, extractions.c.corrected, extractions.c.status.in_(UNFINISHED).label("unfinished"))
    .join_from(extractions, documents, documents.c.id == extractions.c.document_id)
    .join(texts, TEXT_OF_EXTRACTION)
    .where(among(extractions.c.id, "ids"))
)


class IncidentRow(NamedTuple):
    id: str
    number: int
    change: int
    sources: int
    merged_into: str | None


class StoredExtraction(NamedTuple):
    document: DocumentInfo
    text: str
    extracted: list[Event]
    published: list[Event]
    """As decisions left them, each with its incident."""
    column: str | None
    """The same, as they are stored."""


def sources(connection: Connection) -> dict[tuple[str, str], Source]:
    """Every document that is a source of an incident, or a copy, by its id and profile."""
    query = union(select(*reports.c[_FIELDS]).where(reports.c.duplicate_of.is_(None)), select(*copies.c[_FIELDS]))
    return {(row.document_id, row.profile): Source(*row) for row in connection.execute(query)}


def finished_since(connection: Connection, change: int, moment: float) -> set[tuple[str, str]]:
    """The sources that were resolved after a change and a time. A retry's is the same `Source` as before."""
    query = (
        select(*reports.c["document_id", "profile"])
        .join(incidents, incidents.c.number == reports.c.incident)
        .join(extractions, extractions.c.id == reports.c.extraction_id)
        .where(incidents.c.change > change, extractions.c.finished_at > moment - _LONGEST_COMMIT)
    )
    return {(document_id, profile) for document_id, profile in connection.execute(query)}


def stored_extractions(connection: Connection, wanted: Sequence[Source]) -> Iterator[StoredExtraction | None]:
    """Each source's document, text and events. None if it is gone, or has yet to be resolved again."""
    found = connection.execute(_EXTRACTION, {"ids": listed(source.extraction_id for source in wanted)})
    rows = {row.id: row for row in found}
    return (_stored(source, rows.get(source.extraction_id)) for source in wanted)


def _stored(source: Source, row: Row[*tuple[Any, ...]] | None) -> StoredExtraction | None:
    if row is None or (row.unfinished and row.events is None and not source.duplicate_of):
        return None
    document = DocumentInfo(
        extraction_id=source.extraction_id,
        document_id=source.document_id,
        source=source.source,
        title=row.title,
        url=row.url,
        published=datetime.fromisoformat(row.published) if row.published else None,
        revision=row.revision,
        duplicate_of=source.duplicate_of,
        profile=source.profile,
        snapshot_id=row.snapshot_id,
    )
    extracted = [] if source.duplicate_of else events_of(row.events)
    published = events_of(row.corrected) if row.corrected else extracted
    return StoredExtraction(document, row.text, extracted, published, row.corrected or row.events)


def incident_rows(connection: Connection) -> dict[str, IncidentRow]:
    return {row.id: IncidentRow(*row) for row in connection.execute(select(*incidents.c[IncidentRow._fields]))}


def clear_spellings(connection: Connection) -> None:
    connection.execute(delete(entity_names))


def empty(connection: Connection, numbers: Sequence[int]) -> None:
    """Take these incidents' reports and index entries. Load them first, since a report may be their body."""
    for table in (reports, incident_keys, incident_entities):
        connection.execute(delete(table).where(among(table.c.incident, "numbers")), {"numbers": listed(numbers)})


def only_reports(connection: Connection, numbers: Sequence[int]) -> set[int]:
    """Those of these incidents whose body is their one report."""
    query = select(incident_bodies.c.number).where(
        incident_bodies.c.number.in_(numbers), incident_bodies.c.summary == ""
    )
    return set(connection.scalars(query))


def copy_reports(scratch: Connection, connection: Connection, numbers: Mapping[int, int]) -> None:
    """`numbers` gives each incident's number in the store by that in the scratch store."""
    for rows in scratch.execute(select(reports).where(reports.c.incident.in_(numbers))).mappings().partitions(1000):
        insert_rows(connection, reports, [{**row, "incident": numbers[row["incident"]]} for row in rows])


def save_events(connection: Connection, events: Mapping[str, str], corrected: bool) -> None:
    """By extraction. One that has been queued again meanwhile has none."""
    query = select(extractions.c.id).where(among(extractions.c.id, "ids"), extractions.c.events.is_not(None))
    ids = connection.scalars(query.with_for_update(key_share=True), {"ids": listed(events)}).all()
    rows = [
        {"id": key, "corrected": events[key]} if corrected else {"id": key, "events": events[key], "corrected": None}
        for key in ids
    ]
    update_rows(connection, extractions, "id", rows)
