"""Reading incidents with their sources and definitions, many at a time."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, Integer, Row, bindparam, func, select

from ...schemas.incident import Account, Incident
from ...schemas.incident_detail import IncidentDetail, Quote
from ...schemas.ontology import EventType
from ...text.windows import sentence_around
from ..dialect import chunks
from ..profiles.snapshots import load_snapshot
from ..tables.core import documents, extractions, texts
from ..tables.incidents import incident_bodies, incidents, reports
from .incidents import EPOCH

_SOURCES = (
    select(*reports.c["incident", "document_id", "extraction_id", "source", "reported", "account"])
    .add_columns(documents.c.title, documents.c.url)
    .outerjoin(documents, documents.c.id == reports.c.document_id)
    .order_by(reports.c.incident, reports.c.reported, reports.c.document_id)
)
_REACH = 400
_PASSAGE = (
    select(func.substr(texts.c.text, bindparam("start", type_=Integer), 2 * _REACH))
    .join(
        extractions, (extractions.c.document_id == texts.c.document_id) & (extractions.c.revision == texts.c.revision)
    )
    .where(extractions.c.id == bindparam("extraction"))
)


class IncidentDetailReader:
    """Keeps the event types that it has looked up."""

    def __init__(self, quotes: int) -> None:
        """`quotes`: how many sources to read for each incident."""
        self._quotes = quotes
        self._types: dict[tuple[str, str], EventType | None] = {}

    def read(self, connection: Connection, incident_ids: Sequence[str]) -> list[IncidentDetail]:
        """In the order given, without those that are gone."""
        found = {}
        bodies = select(incident_bodies).join(incidents, incidents.c.number == incident_bodies.c.number)
        for chunk in chunks(incident_ids):
            rows = connection.execute(bodies.where(incidents.c.id.in_(chunk))).all()
            numbered = {row.number: Account.model_validate_json(row.account).incident for row in rows}
            sources = self._sources(connection, numbered)
            for row in rows:
                incident, own = numbered[row.number], sources.get(row.number, [])
                event_type = self._event_type(connection, incident, own[0].extraction_id) if own else None
                changed = EPOCH + timedelta(seconds=row.changed_at) if row.changed_at else incident.last_reported
                found[incident.id] = IncidentDetail(
                    incident, event_type, [_quote(connection, source) for source in own], changed
                )
        return [found[incident_id] for incident_id in incident_ids if incident_id in found]

    def _sources(self, connection: Connection, numbered: dict[int, Incident]) -> dict[int, list[Row[*tuple[Any, ...]]]]:
        large = [number for number, incident in numbered.items() if incident.sources > self._quotes]
        queries = [_SOURCES.where(reports.c.incident.in_(numbered.keys() - large))]
        queries += [_SOURCES.where(reports.c.incident == number).limit(self._quotes) for number in large]
        sources: dict[int, list[Row[*tuple[Any, ...]]]] = {}
        for query in queries:
            for row in connection.execute(query):
                sources.setdefault(row.incident, []).append(row)
        return sources

    def _event_type(self, connection: Connection, incident: Incident, extraction_id: str) -> EventType | None:
        key = incident.profile, incident.event_type
        if key not in self._types:
            snapshot_id = connection.scalar(select(extractions.c.snapshot_id).where(extractions.c.id == extraction_id))
            schema = load_snapshot(connection, snapshot_id).ontology if snapshot_id else None
            self._types[key] = schema.event_type(incident.event_type) if schema else None
        return self._types[key]


def _quote(connection: Connection, row: Row[*tuple[Any, ...]]) -> Quote:
    told = Account.model_validate_json(row.account).incident if row.account else None
    return Quote(
        row.document_id,
        row.source,
        row.title,
        row.url,
        EPOCH + timedelta(seconds=row.reported),
        _evidence(connection, row, told) if told else None,
        frozenset(participant.id for participant in told.entities) if told else frozenset(),
    )


def _evidence(connection: Connection, row: Row[*tuple[Any, ...]], told: Incident) -> str:
    """A report's first sentence. If that only repeats the headline, the first one below it that gives a value."""
    headline = " ".join((row.title or "").split())
    below = [fact for facts in told.facts.values() for fact in facts if fact.start > len(row.title or "")]
    if told.sentence != headline or not below:
        return told.sentence
    first = min(below, key=lambda fact: fact.start)
    offset = max(0, first.start - _REACH)
    passage = connection.scalar(_PASSAGE, {"extraction": row.extraction_id, "start": offset + 1})
    if not passage:
        return told.sentence
    start, end = sentence_around(passage, first.start - offset, first.start - offset + 1)
    return " ".join(passage[start:end].split())
