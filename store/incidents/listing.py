"""Reading incidents: lists, counts by day, sources, and the stream of changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Select, Text, cast, func, select, true, tuple_

from ...schemas.incident import Incident, Match, Summary
from ...schemas.queries import IncidentFilter
from ..alerts.watchlists import on_watchlist
from ..tables.core import documents
from ..tables.incidents import incident_bodies, incident_entities, incidents, reports
from .incidents import EPOCH, load
from .incidents import last_change as last_change
from .search import matches

Query = TypeVar("Query", bound=Select[*tuple[Any, ...]])

_MAX_LISTED = 10_000
_BODY = incident_bodies.c.number == incidents.c.number
_ORDER = (incidents.c.day, incidents.c.reported, incidents.c.number)


@dataclass(frozen=True, slots=True)
class Citation:
    """A document that reports an incident."""

    document_id: str
    extraction_id: str
    source: str
    title: str | None
    url: str | None
    reported: datetime
    duplicate_of: str | None
    incident: Incident | None
    """The incident as this document alone tells it, with spans in its text. None for a duplicate."""
    match: Match | None
    """Why it is there. None for a duplicate, and for a report that an older release placed."""


def list_incidents(
    connection: Connection, wanted: IncidentFilter, limit: int, before: int | None = None
) -> list[tuple[int, Incident]]:
    """Newest first, each with the cursor to pass as `before` for what follows it. Withdrawn ones are left out."""
    return _page(connection, matching(connection, select(incidents.c.number), wanted), limit, before)


def list_with_counts(
    connection: Connection, wanted: IncidentFilter, limit: int, before: int | None
) -> tuple[list[tuple[int, Incident]], dict[date, int]]:
    """`list_incidents` and `count_by_day`. A filter that is dear to work out is worked out once for both."""
    if not (wanted.words.strip() or wanted.watched):
        return list_incidents(connection, wanted, limit, before), count_by_day(connection, wanted)
    tally = select(incidents.c.day, func.count(), func.aggregate_strings(cast(incidents.c.number, Text), ","))
    days = connection.execute(
        matching(connection, tally, wanted).group_by(incidents.c.day).order_by(incidents.c.day)
    ).all()
    counts = {EPOCH.date() + timedelta(day): count for day, count, _ in days}
    cursor_day = (
        None if before is None else connection.scalar(select(incidents.c.day).where(incidents.c.number == before))
    )
    numbers: list[str] = []
    missing = limit
    for day, count, listed in reversed(days):
        if missing > 0 and (cursor_day is None or day <= cursor_day):
            numbers += listed.split(",")
            missing -= 0 if day == cursor_day else count
    if len(numbers) > _MAX_LISTED:
        return list_incidents(connection, wanted, limit, before), counts
    among = select(incidents.c.number).where(incidents.c.number.in_(list(map(int, numbers))))
    return _page(connection, among, limit, before), counts


def _page(connection: Connection, query: Select[int], limit: int, before: int | None) -> list[tuple[int, Incident]]:
    if before is not None:
        at = connection.execute(select(*_ORDER).where(incidents.c.number == before)).first()
        if at is None:
            return []  # pruned, as is everything older
        query = query.where(tuple_(*_ORDER) < tuple_(*at))
    numbers = connection.scalars(query.order_by(*(column.desc() for column in _ORDER)).limit(limit)).all()
    summaries = load(connection, numbers)
    return [(number, summaries[number].incident) for number in numbers if number in summaries]


def incident_ids(connection: Connection, wanted: IncidentFilter, limit: int | None) -> list[str]:
    """In the list's order."""
    query = matching(connection, select(incidents.c.id), wanted)
    return list(connection.scalars(query.order_by(*(column.desc() for column in _ORDER)).limit(limit)))


def count_by_day(connection: Connection, wanted: IncidentFilter) -> dict[date, int]:
    query = matching(connection, select(incidents.c.day, func.count()), wanted)
    rows = connection.execute(query.group_by(incidents.c.day).order_by(incidents.c.day))
    return {EPOCH.date() + timedelta(day): count for day, count in rows}


def changes_after(connection: Connection, cursor: int, limit: int) -> list[tuple[int, Incident]]:
    """Each incident made, changed or withdrawn since a cursor, as it now stands, with the cursor that follows it."""
    query = select(incidents.c.change, incident_bodies.c.summary).join(incident_bodies, _BODY)
    rows = connection.execute(query.where(incidents.c.change > cursor).order_by(incidents.c.change).limit(limit))
    return [(change, _incident(summary)) for change, summary in rows]


def get_incident(connection: Connection, incident_id: str) -> Incident | None:
    """A retired id gives the incident that it leads to."""
    asked = incidents.alias()
    leads_to = select(func.coalesce(asked.c.merged_into, asked.c.id)).where(asked.c.id == incident_id)
    query = select(incident_bodies.c.summary).join(incidents, _BODY)
    summary = connection.scalar(query.where(incidents.c.id == leads_to.scalar_subquery()))
    return _incident(summary) if summary else None


def citations(connection: Connection, incident_id: str, limit: int = 200, offset: int = 0) -> list[Citation]:
    """An incident's sources, earliest first."""
    query = (
        select(*reports.c["document_id", "extraction_id", "source"], documents.c.title, documents.c.url)
        .add_columns(*reports.c["reported", "duplicate_of", "summary"])
        .join_from(incidents, reports, reports.c.incident == incidents.c.number)
        .join(documents, documents.c.id == reports.c.document_id, isouter=True)
        .where(incidents.c.id == incident_id)
        .order_by(reports.c.reported, reports.c.document_id)
    )
    found = []
    for document, extraction, source, title, url, at, original, stored in connection.execute(
        query.limit(limit).offset(offset)
    ):
        told = Summary.model_validate_json(stored) if stored else None
        cited = document, extraction, source, title, url, EPOCH + timedelta(seconds=at), original
        found.append(Citation(*cited, told.incident if told else None, told.match if told else None))
    return found


def matching(connection: Connection, query: Query, wanted: IncidentFilter) -> Query:
    """A query on `incidents`, narrowed to those that a list would show."""
    query = query.where(incidents.c.sources > 0)
    if wanted.is_only_news:
        query = query.where(incidents.c.is_news)
    if wanted.name:
        by_name = _involves(wanted.name.entities)
        by_name &= matches(connection, wanted.name.other_words) if wanted.name.other_words else true()
        query = query.where(matches(connection, wanted.words) | by_name)
    elif wanted.words.strip():
        query = query.where(matches(connection, wanted.words))
    if wanted.entities:
        query = query.where(_involves(wanted.entities))
    if wanted.named:
        query = query.where(
            select(incident_entities.c.incident).where(incident_entities.c.incident == incidents.c.number).exists()
        )
    if wanted.watched:
        query = query.where(*on_watchlist(wanted.watched))
    if wanted.types:
        query = query.where(incidents.c.event_type.in_(wanted.types))
    if wanted.profiles:
        query = query.where(incidents.c.profile.in_(wanted.profiles))
    if wanted.modalities:
        query = query.where(incidents.c.modality.in_(wanted.modalities))
    if wanted.min_confidence:
        query = query.where(incidents.c.confidence >= wanted.min_confidence)
    if wanted.since:
        query = query.where(incidents.c.day >= (wanted.since - EPOCH.date()).days)
    if wanted.until:
        query = query.where(incidents.c.day <= (wanted.until - EPOCH.date()).days)
    if wanted.source:
        query = query.where(incidents.c.number.in_(select(reports.c.incident).where(reports.c.source == wanted.source)))
    return query


def _involves(entity_ids: Sequence[str]) -> ColumnElement[bool]:
    linked = select(incident_entities.c.incident).where(incident_entities.c.entity.in_(entity_ids))
    return incidents.c.number.in_(linked)


def _incident(summary: str) -> Incident:
    return Summary.model_validate_json(summary).incident
