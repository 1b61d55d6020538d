"""Reading incidents with their sources and definitions, many at a time."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from itertools import chain
from typing import Any

from sqlalchemy import Connection, Row, select

from ...schemas.incident import Fact, Incident
from ...schemas.incident_detail import IncidentDetail, Quote
from ...schemas.ontology import EventType
from ...text.windows import sentence_around
from ..dialect import chunks
from ..profiles.snapshots import load_snapshot
from ..tables.core import documents, extractions, texts
from ..tables.incidents import incidents, reports
from ..work.extractions import TEXT_OF_EXTRACTION
from .incidents import EPOCH, summary_of
from .listing import READ, incident_of

_SOURCES = (
    select(*reports.c["incident", "document_id", "source", "reported", "summary"])
    .add_columns(documents.c.title, documents.c.url)
    .outerjoin(documents, documents.c.id == reports.c.document_id)
    .order_by(reports.c.incident, reports.c.reported, reports.c.document_id)
)
_TEXTS = (
    select(reports.c.incident, reports.c.document_id, texts.c.text)
    .join_from(reports, extractions, extractions.c.id == reports.c.extraction_id)
    .join(texts, TEXT_OF_EXTRACTION)
)
_SNAPSHOT = (
    select(extractions.c.snapshot_id)
    .join_from(incidents, reports, reports.c.incident == incidents.c.number)
    .join(extractions, extractions.c.id == reports.c.extraction_id)
    .limit(1)
)
_TEXTS_AT_ONCE = 50


class IncidentDetailReader:
    """Keeps the event types that it has looked up."""

    def __init__(self, quotes: int, with_sentences: bool = True) -> None:
        """`quotes`: how many sources to read for each incident. The facts' sentences take reading the texts."""
        self._with_sentences = with_sentences
        self._quotes = quotes
        self._types: dict[tuple[str, str], EventType | None] = {}

    def read(self, connection: Connection, incident_ids: Sequence[str]) -> list[IncidentDetail]:
        """In the order given, without those that are gone."""
        found = {}
        for chunk in chunks(incident_ids):
            rows = connection.execute(READ.where(incidents.c.id.in_(chunk))).all()
            numbered = {row.number: incident_of(row) for row in rows}
            sources = self._sources(connection, numbered) if self._quotes else {}
            sentences = _sentences(connection, numbered) if self._with_sentences else {key: {} for key in numbered}
            for row in rows:
                incident = numbered[row.number]
                quotes = [_quote(source, sentences[row.number]) for source in sources.get(row.number, ())]
                event_type = self.event_type(connection, incident)
                changed = EPOCH + timedelta(seconds=row.changed_at) if row.changed_at else incident.last_reported
                found[incident.id] = IncidentDetail(incident, event_type, quotes, changed, sentences[row.number])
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

    def event_type(self, connection: Connection, incident: Incident) -> EventType | None:
        key = incident.profile, incident.event_type
        if key not in self._types and incident.sources:
            snapshot_id = connection.scalar(_SNAPSHOT.where(incidents.c.id == incident.id))
            schema = load_snapshot(connection, snapshot_id).ontology if snapshot_id else None
            self._types[key] = schema.event_type(incident.event_type) if schema else None
        return self._types.get(key)


def _quote(row: Row[*tuple[Any, ...]], sentences: Mapping[Fact, str]) -> Quote:
    """A sentence that only repeats the headline gives way to one that gives a value."""
    told = summary_of(row.summary).incident if row.summary else None
    sentence = told.sentence if told else None
    if sentence == " ".join((row.title or "").split()):
        own = (other for fact, other in sentences.items() if fact.document_id == row.document_id)
        sentence = next((other for other in own if other != sentence), sentence)
    return Quote(
        row.document_id,
        row.source,
        row.title,
        row.url,
        EPOCH + timedelta(seconds=row.reported),
        sentence,
        frozenset(participant.id for participant in told.entities) if told else frozenset(),
    )


def _sentences(connection: Connection, numbered: Mapping[int, Incident]) -> dict[int, dict[Fact, str]]:
    cited: dict[tuple[int, str], list[Fact]] = {}
    for number, incident in numbered.items():
        for fact in chain.from_iterable(incident.facts.values()):
            cited.setdefault((number, fact.document_id), []).append(fact)
    found: dict[int, dict[Fact, str]] = {number: {} for number in numbered}
    for chunk in chunks(list(cited), _TEXTS_AT_ONCE):
        numbers, document_ids = map(set, zip(*chunk, strict=True))
        query = _TEXTS.where(reports.c.incident.in_(numbers), reports.c.document_id.in_(document_ids))
        for number, document_id, text in connection.execute(query):
            for fact in cited.get((number, document_id), ()):
                start, end = sentence_around(text, fact.start, fact.end)
                found[number][fact] = " ".join(text[start:end].split())
    return found
