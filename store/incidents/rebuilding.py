"""What `rebuild` reads of a store, and what it clears."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, select, union, update

from ...schemas.event import Event
from ...schemas.work import DocumentInfo
from ..documents.records import EVENTS
from ..tables.core import documents, extractions, texts
from ..tables.incidents import copies, entity_names, incident_entities, incident_keys, incidents, reports
from ..work.extractions import TEXT_OF_EXTRACTION, UNFINISHED
from .reports import Source

_FIELDS = tuple(Source.__dataclass_fields__)
_EXTRACTION = (
    select(*documents.c["title", "url", "published"], *extractions.c["revision", "snapshot_id", "events"], texts.c.text)
    .add_columns(extractions.c.corrected, extractions.c.status.in_(UNFINISHED).label("unfinished"))
    .join_from(extractions, documents, documents.c.id == extractions.c.document_id)
    .join(texts, TEXT_OF_EXTRACTION)
    .where(extractions.c.id == bindparam("extraction"))
)
_SAVE_EVENTS = update(extractions).where(extractions.c.id == bindparam("extraction"), extractions.c.events.is_not(None))
_SAVE_CORRECTED = _SAVE_EVENTS.values(corrected=bindparam("found"))
_SAVE_EVENTS = _SAVE_EVENTS.values(events=bindparam("found"), corrected=None)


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


def sources(connection: Connection) -> dict[tuple[str, str], Source]:
    """Every document that is a source of an incident, or a copy, by its id and profile."""
    query = union(select(*reports.c[_FIELDS]).where(reports.c.duplicate_of.is_(None)), select(*copies.c[_FIELDS]))
    return {(row.document_id, row.profile): Source(*row) for row in connection.execute(query)}


def extraction(connection: Connection, source: Source) -> StoredExtraction | None:
    """A source's document, text and events. None if it is gone, or has yet to be resolved in full."""
    row = connection.execute(_EXTRACTION, {"extraction": source.extraction_id}).first()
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
    extracted = EVENTS.validate_json(row.events) if row.events and not source.duplicate_of else []
    return StoredExtraction(
        document, row.text, extracted, EVENTS.validate_json(row.corrected) if row.corrected else extracted
    )


def incident_rows(connection: Connection) -> dict[str, IncidentRow]:
    return {row.id: IncidentRow(*row) for row in connection.execute(select(*incidents.c[IncidentRow._fields]))}


def clear_memberships(connection: Connection) -> None:
    connection.execute(delete(reports))
    connection.execute(delete(entity_names))


def unindex(connection: Connection, numbers: Sequence[int]) -> None:
    for table in (incident_keys, incident_entities):
        connection.execute(delete(table).where(table.c.incident.in_(numbers)))


def save_events(connection: Connection, events: Mapping[str, str], corrected: bool) -> None:
    """By extraction."""
    if events:
        statement = _SAVE_CORRECTED if corrected else _SAVE_EVENTS
        connection.execute(statement, [{"extraction": key, "found": found} for key, found in events.items()])
