"""Reading incidents: lists, counts by day, sources, and the stream of changes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from operator import attrgetter
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Row, Select, Text, bindparam, cast, func, null, select, true, tuple_

from ...schemas.incident import Incident, Match
from ...schemas.queries import IncidentFilter
from ..alerts.watchlists import on_watchlist
from ..dialect import chunks
from ..documents import search as article_search
from ..tables.core import documents
from ..tables.incidents import incident_bodies, incident_entities, incidents, reports
from .incidents import EPOCH, SUMMARY, summary_of
from .incidents import last_change as last_change
from .search import matches
from .stories import STORY_ID

Query = TypeVar("Query", bound=Select[*tuple[Any, ...]])
Keys = Row[*tuple[Any, ...]]

_MAX_LISTED = 10_000
_BODY = incident_bodies.c.number == incidents.c.number
_ORDER = (incidents.c.day, incidents.c.reported, incidents.c.number)
_DAYS = {"reported": incidents.c.day, "happened": incidents.c.occurred_day}
_KEYS = select(*incidents.c["number", "id", "reported", "story_id"])
READ = select(incidents.c.change, STORY_ID.label("story_id"), *incident_bodies.c["number", "changed_at"], SUMMARY)
READ = READ.join_from(incidents, incident_bodies, _BODY)
"""Rows for `incident_of`."""
_TOLD = (
    select(incidents.c.id, reports.c.summary)
    .join_from(reports, incidents, incidents.c.number == reports.c.incident)
    .where(reports.c.document_id == bindparam("document"), reports.c.profile == bindparam("of_profile"))
    .where(reports.c.summary.is_not(None))
)


@dataclass(frozen=True, slots=True)
class StoryPage:
    incidents: list[Incident]
    """Story by story."""
    older: int | None
    """The cursor of the next page, if there is one."""
    days: dict[date, int]
    """As `count_by_day` gives them."""
    total: int
    stories: int
    """Incidents and stories on all pages."""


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
    rows = _page(connection, matching(connection, _KEYS, wanted), limit, before)
    found = read(connection, [row.number for row in rows])
    return [(row.number, found[row.number]) for row in rows if row.number in found]


def list_stories(connection: Connection, wanted: IncidentFilter, limit: int, before: int | None) -> StoryPage:
    """Newest first, each with those of its incidents that match, and in the place of the earliest of them."""
    is_dear = bool(wanted.words.strip() or wanted.watched)
    numbers = func.aggregate_strings(cast(incidents.c.number, Text), ",") if is_dear else null()
    tally = select(incidents.c.day, func.count().label("total"), numbers.label("numbers"))
    tally = tally.add_columns(func.aggregate_strings(incidents.c.story_id, ",").label("story_ids"))
    days = connection.execute(
        matching(connection, tally, wanted).group_by(incidents.c.day).order_by(incidents.c.day)
    ).all()
    counts = {EPOCH.date() + timedelta(row.day): row.total for row in days}
    linked = [story_id for row in days if row.story_ids for story_id in row.story_ids.split(",")]
    query = matching(connection, _KEYS, wanted)

    def page(size: int, cursor: int | None) -> Sequence[Keys]:
        """A filter that is dear to work out is not worked out again."""
        near = _near(connection, days, size, cursor) if is_dear else None
        return _page(connection, query if near is None else _KEYS.where(incidents.c.number.in_(near)), size, cursor)

    stories: list[list[Keys]] = []
    while len(stories) <= limit and (rows := page(2 * limit + 2, before)):
        stories += _opened_by(connection, query, rows)
        before = rows[-1].number
    found = read(connection, [row.number for story in stories[:limit] for row in story])
    return StoryPage(
        [found[row.number] for story in stories[:limit] for row in story if row.number in found],
        stories[limit - 1][0].number if stories[limit:] else None,
        counts if wanted.by == "reported" else count_by_day(connection, wanted),
        sum(counts.values()),
        sum(counts.values()) - len(linked) + len(set(linked)),
    )


def incident_ids(connection: Connection, wanted: IncidentFilter, limit: int | None, by_story: bool) -> list[str]:
    """In the list's order. With `by_story` they come story by story, and `limit` counts those."""
    if by_story and limit:
        return [incident.id for incident in list_stories(connection, wanted, limit, None).incidents]
    rows = _page(connection, matching(connection, _KEYS, wanted), limit, None)
    return [row.id for story in (_stories_of(rows) if by_story else [rows]) for row in story]


def story(connection: Connection, story_id: str) -> list[Incident]:
    """By its present id. The earliest first."""
    is_member = (incidents.c.story_id == story_id) | (incidents.c.id == story_id)
    rows = connection.execute(READ.where(is_member).order_by(*_ORDER))
    return [incident_of(row) for row in rows]


def read(connection: Connection, numbers: Sequence[int]) -> dict[int, Incident]:
    found = (connection.execute(READ.where(incidents.c.number.in_(chunk))) for chunk in chunks(numbers))
    return {row.number: incident_of(row) for rows in found for row in rows}


def incident_of(row: Keys) -> Incident:
    return _incident(row.summary).model_copy(update={"story_id": row.story_id})


def _page(connection: Connection, query: Query, limit: int | None, before: int | None) -> Sequence[Keys]:
    if before is not None:
        at = connection.execute(select(*_ORDER).where(incidents.c.number == before)).first()
        if at is None:
            return []  # pruned, as is everything older
        query = query.where(tuple_(*_ORDER) < tuple_(*at))
    return connection.execute(query.order_by(*(column.desc() for column in _ORDER)).limit(limit)).all()


def _near(connection: Connection, days: Sequence[Keys], count: int, before: int | None) -> list[int] | None:
    """The numbers of enough days' incidents for `count` to follow a cursor. None if they are too many to list."""
    cursor_day = before and connection.scalar(select(incidents.c.day).where(incidents.c.number == before))
    numbers: list[str] = []
    for row in reversed(days):
        if count > 0 and (cursor_day is None or row.day <= cursor_day):
            numbers += row.numbers.split(",")
            count -= 0 if row.day == cursor_day else row.total
    return list(map(int, numbers)) if len(numbers) <= _MAX_LISTED else None


def _opened_by(connection: Connection, query: Query, rows: Sequence[Keys]) -> list[list[Keys]]:
    """The stories whose earliest incident in `query` is one of these."""
    members = [row for row in rows if not row.story_id]
    for chunk in chunks(sorted({row.story_id for row in rows if row.story_id})):
        members += connection.execute(query.where(incidents.c.story_id.in_(chunk)))
    numbers = {row.number for row in rows}
    return [story for story in _stories_of(members) if story[0].number in numbers]


def _stories_of(rows: Sequence[Keys]) -> list[list[Keys]]:
    stories: dict[str, list[Keys]] = {}
    for row in sorted(rows, key=attrgetter("reported", "number")):
        stories.setdefault(row.story_id or row.id, []).append(row)
    return list(reversed(stories.values()))


def count_by_day(connection: Connection, wanted: IncidentFilter) -> dict[date, int]:
    """By the day that the filter goes by, without those that have none."""
    dated = _DAYS[wanted.by]
    rows = connection.execute(matching(connection, select(dated, func.count()), wanted).group_by(dated).order_by(dated))
    return {EPOCH.date() + timedelta(day): count for day, count in rows if day is not None}


def count_by_type(connection: Connection, wanted: IncidentFilter) -> Counter[str]:
    query = matching(connection, select(incidents.c.event_type, func.count()), wanted)
    return Counter(dict(connection.execute(query.group_by(incidents.c.event_type)).all()))


def count_undated(connection: Connection, wanted: IncidentFilter) -> int:
    """Those that were reported in the filter's days, and that it leaves out since nobody says when they happened."""
    if wanted.by == "reported" or not (wanted.since or wanted.until):
        return 0
    query = matching(connection, select(func.count()), replace(wanted, by="reported"))
    return connection.execute(query.where(incidents.c.occurred_day.is_(None))).scalar_one()


def changes_after(connection: Connection, cursor: int, limit: int) -> list[tuple[int, Incident]]:
    """Each incident made, changed or withdrawn since a cursor, as it now stands, with the cursor that follows it."""
    rows = connection.execute(READ.where(incidents.c.change > cursor).order_by(incidents.c.change).limit(limit))
    return [(row.change, incident_of(row)) for row in rows]


def get_incident(connection: Connection, incident_id: str) -> Incident | None:
    """A retired id gives the incident that it leads to."""
    asked = incidents.alias()
    leads_to = select(func.coalesce(asked.c.merged_into, asked.c.id)).where(asked.c.id == incident_id)
    row = connection.execute(READ.where(incidents.c.id == leads_to.scalar_subquery())).first()
    return incident_of(row) if row else None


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
        told = summary_of(stored) if stored else None
        cited = document, extraction, source, title, url, EPOCH + timedelta(seconds=at), original
        found.append(Citation(*cited, told.incident if told else None, told.match if told else None))
    return found


def told_by(connection: Connection, document_id: str, profile: str) -> dict[str, Incident]:
    """By their ids, incidents as one document alone tells them."""
    rows = connection.execute(_TOLD, {"document": document_id, "of_profile": profile})
    return {incident_id: _incident(summary) for incident_id, summary in rows}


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
    if wanted.source_words:
        told = article_search.matches(connection, reports.c.document_id, wanted.source_words)
        query = query.where(select(reports.c.incident).where(reports.c.incident == incidents.c.number, told).exists())
    if wanted.entities:
        query = query.where(_involves(wanted.entities))
    if wanted.named:
        query = query.where(
            select(incident_entities.c.incident).where(incident_entities.c.incident == incidents.c.number).exists()
        )
    if wanted.watched:
        query = query.where(*on_watchlist(wanted.watched))
    if wanted.types:
        spellings = [func.lower(name) for name in wanted.types]
        query = query.where(func.lower(incidents.c.event_type).in_(spellings))
    if wanted.profiles:
        query = query.where(incidents.c.profile.in_(wanted.profiles))
    if wanted.modalities:
        query = query.where(incidents.c.modality.in_(wanted.modalities))
    if wanted.min_confidence:
        query = query.where(incidents.c.confidence >= wanted.min_confidence)
    if wanted.since:
        query = query.where(_DAYS[wanted.by] >= (wanted.since - EPOCH.date()).days)
    if wanted.until:
        query = query.where(_DAYS[wanted.by] <= (wanted.until - EPOCH.date()).days)
    if wanted.source:
        query = query.where(incidents.c.number.in_(select(reports.c.incident).where(reports.c.source == wanted.source)))
    return query


def _involves(entity_ids: Sequence[str]) -> ColumnElement[bool]:
    linked = select(incident_entities.c.incident).where(incident_entities.c.entity.in_(entity_ids))
    return incidents.c.number.in_(linked)


def _incident(summary: str) -> Incident:
    return summary_of(summary).incident
