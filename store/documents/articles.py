"""What the pages read beside records and incidents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select

from ...schemas.queries import RecordFilter
from ..tables.core import documents, extractions, texts
from ..tables.incidents import incidents, reports
from ..tables.profiles import snapshots
from ..work.extractions import IS_CURRENT, SHOWN_EVENTS, TEXT_OF_EXTRACTION
from .records import events_of
from .search import matches


@dataclass(frozen=True, slots=True)
class Headline:
    """An extraction without its text."""

    number: int
    document_id: str
    extraction_id: str
    source: str
    source_id: str | None
    title: str | None
    url: str | None
    published: str | None
    status: str
    error: str | None
    submitted_at: float
    profile: str
    event_types: list[str]
    incident_ids: list[str]


@dataclass(frozen=True, slots=True)
class Version:
    """Where an extraction stands among those of its document."""

    document_id: str
    snapshot_id: str
    schema_name: str
    profile: str
    is_current: bool


def headlines(connection: Connection, wanted: RecordFilter, limit: int, before: int | None = None) -> list[Headline]:
    """Last submitted first."""
    chosen = select(extractions.c.number).where(IS_CURRENT).order_by(extractions.c.number.desc())
    if statuses := wanted.statuses:
        # Most are done, so reading from the end finds them sooner than their index does.
        chosen = chosen.where((extractions.c.status + "" if "done" in statuses else extractions.c.status).in_(statuses))
    if wanted.profiles:
        chosen = chosen.where(extractions.c.profile.in_(wanted.profiles))
    if wanted.words.strip():
        chosen = chosen.where(matches(connection, extractions.c.document_id, wanted.words))
    if before is not None:
        chosen = chosen.where(extractions.c.number < before)
    query = (
        select(*extractions.c["number", "document_id", "id"], *documents.c["source", "source_id", "title"])
        .add_columns(*documents.c["url", "published"])
        .add_columns(*extractions.c["status", "error", "submitted_at", "profile"], SHOWN_EVENTS)
        .join_from(extractions, documents, documents.c.id == extractions.c.document_id)
        .where(extractions.c.number.in_(chosen.limit(limit)))
        .order_by(extractions.c.number.desc())
    )
    found = []
    for *values, events in connection.execute(query):
        told = events_of(events)
        values.append([event.event_type for event in told])
        values.append(list(dict.fromkeys(event.incident_id for event in told if event.incident_id)))
        found.append(Headline(*values))
    return found


def texts_of(connection: Connection, extraction_ids: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each with its extraction's id."""
    query = select(extractions.c.id, texts.c.text).join(texts, TEXT_OF_EXTRACTION)
    yield from connection.execute(query.where(extractions.c.id.in_(extraction_ids)))


def version_of(connection: Connection, extraction_id: str) -> Version | None:
    query = select(*extractions.c["document_id", "snapshot_id"], snapshots.c.schema_name, extractions.c.profile)
    query = query.add_columns(IS_CURRENT.label("is_current")).join_from(
        extractions, snapshots, snapshots.c.id == extractions.c.snapshot_id
    )
    row = connection.execute(query.where(extractions.c.id == extraction_id)).first()
    return Version(**row._asdict()) if row else None


def cited_extraction(connection: Connection, document_id: str, incident_id: str) -> str | None:
    """The version of a document that an incident's spans point into."""
    query = select(reports.c.extraction_id).join(incidents, incidents.c.number == reports.c.incident)
    found: str | None = connection.scalar(
        query.where(reports.c.document_id == document_id, incidents.c.id == incident_id)
    )
    return found


def incident_types(connection: Connection, after: int) -> set[str]:
    """Of the incidents made or changed after a change."""
    return set(connection.scalars(select(incidents.c.event_type).where(incidents.c.change > after).distinct()))


def incident_sources(connection: Connection, limit: int) -> list[str]:
    """The first few in order, one index probe each: DISTINCT would read every report."""
    found: list[str] = []
    following = select(reports.c.source).order_by(reports.c.source).limit(1)
    while len(found) < limit:
        source = connection.scalar(following.where(reports.c.source > found[-1]) if found else following)
        if source is None:
            break
        found.append(source)
    return found
