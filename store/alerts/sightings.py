"""The articles that name each watchlist's names, and those among them that alert as possible matches."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import date, datetime
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import Connection, Exists, delete, select, union, update

from ...schemas.watchlist import Watchlist
from ..dialect import NOW, chunks, insert_new, upsert
from ..documents.search import may_hold
from ..tables.core import documents, extractions, records, texts
from ..tables.decisions import rulings
from ..tables.incidents import incident_entities, incidents, reports
from ..tables.watchlists import alerts, past_alerts, sightings, watched_entities, watched_names
from ..work.extractions import TEXT_OF_EXTRACTION
from .watchlists import IS_SURE, OF_ITS_NAME, limits_of, sure_entities

MAX_SEARCHED = 1000

_ARTICLES = (
    records.join(extractions, extractions.c.id == records.c.extraction_id)
    .join(documents, documents.c.id == records.c.document_id)
    .join(texts, TEXT_OF_EXTRACTION)
)
_ITS_RECORD = (records.c.document_id == sightings.c.document_id) & (records.c.profile == sightings.c.profile)
_SEEN = sightings.c["document_id", "name", "profile", "reported", "types"]
_IS_RAISED = sightings.c.raised_at.is_not(None)
_NAMES = watched_names.join(watched_entities, OF_ITS_NAME & IS_SURE)


class Seen(NamedTuple):
    document_id: str
    name: str
    profile: str
    reported: float
    types: list[str]
    """Empty unless it is a possible match."""


class Told(NamedTuple):
    """An incident that a watchlist knows, by one of its names and one of its reports."""

    incident_id: str
    name: str
    reported: float
    types: list[str]
    is_news: bool


class Article(NamedTuple):
    document_id: str
    profile: str
    title: str | None
    text: str
    published: datetime | None
    finished_at: float


class Stored(NamedTuple):
    seen: Seen
    raised_at: float | None
    source: str
    title: str | None
    url: str | None
    text: str


def add(
    connection: Connection, watchlist: Watchlist, seen: Sequence[Seen], due_at: float | None, is_held: bool = False
) -> None:
    """A row that is there stays, unless it now becomes a possible match. None is kept for what an incident lists."""
    shared = {"watchlist": watchlist.name, "is_held": is_held}
    if named := [one._asdict() | shared | {"types": None} for one in seen if not one.types]:
        connection.execute(insert_new(connection, sightings), named)
        listed = delete(sightings).where(sightings.c.watchlist + "" == watchlist.name, ~_IS_RAISED)
        for chunk in chunks([row["document_id"] for row in named]):
            connection.execute(listed.where(sightings.c.document_id.in_(chunk), _in_incident(watchlist)))
    if possible := [one._asdict() | shared | {"types": json.dumps(one.types)} for one in seen if one.types]:
        statement = upsert(connection.dialect.name, sightings).values(raised_at=NOW, due_at=due_at)
        changes = {name: statement.excluded[name] for name in ("profile", "reported", "types", "raised_at", "due_at")}
        key = ["document_id", "watchlist", "name"]
        connection.execute(statement.on_conflict_do_update(index_elements=key, set_=changes), possible)


def remove_unraised(connection: Connection, document_ids: Sequence[str], watchlist: str | None = None) -> None:
    """For articles that are revised or pruned. Those that were held stay, so that no revision of them alerts."""
    own = delete(sightings).where(~_IS_RAISED, ~sightings.c.is_held)
    own = own if watchlist is None else own.where(sightings.c.watchlist + "" == watchlist)
    for chunk in chunks(document_ids):
        connection.execute(own.where(sightings.c.document_id.in_(chunk)))


def remove_unlisted(connection: Connection, watchlist: str, respelt: Callable[[str], str | None]) -> None:
    """Those of names that the watchlist has no more. A possible match follows a name that is only `respelt`."""
    listed = select(watched_names.c.name).where(watched_names.c.watchlist == watchlist)
    unlisted = (sightings.c.watchlist == watchlist) & sightings.c.name.not_in(listed)
    raised = connection.execute(delete(sightings).where(unlisted, _IS_RAISED).returning(sightings)).mappings().all()
    if kept := [{**row, "name": name} for row in raised if (name := respelt(row["name"]))]:
        connection.execute(insert_new(connection, sightings), kept)
    connection.execute(delete(sightings).where(unlisted))


def settled(connection: Connection, watchlist: str, possible: Sequence[Seen]) -> set[tuple[str, str]]:
    """The documents and names that are held or have alerted in any way, or whose article a reviewer has ruled on."""
    ids = sorted({one.document_id for one in possible})
    known = select(*sightings.c["document_id", "name"]).where(sightings.c.watchlist == watchlist)
    known = known.where(sightings.c.document_id.in_(ids), _IS_RAISED | sightings.c.is_held)
    is_its_entity = (past_alerts.c.entity == watched_entities.c.entity) & (past_alerts.c.watchlist == watchlist)
    alerted = select(past_alerts.c.document_id, watched_names.c.name).join_from(_NAMES, past_alerts, is_its_entity)
    alerted = alerted.where(watched_names.c.watchlist == watchlist, past_alerts.c.document_id.in_(ids))
    ruled = select(rulings.c.document_id).where(rulings.c.document_id.in_(ids), rulings.c.undone_by.is_(None))
    reviewed = set(connection.scalars(ruled))
    found = {(document_id, name) for document_id, name in connection.execute(union(known, alerted))}
    return found | {(one.document_id, one.name) for one in possible if one.document_id in reviewed}


def alerts_near(
    connection: Connection, watchlist: Watchlist, seen: Sequence[Seen], seconds: float
) -> list[tuple[str, Told]]:
    """The standing incidents that the watchlist knows, by their reports around these times, each after the entity
    by which it has one of these names in any role."""
    if not seen:
        return []
    times = [one.reported for one in seen]
    entities = sure_entities(connection, watchlist.name, {one.name for one in seen})
    query = (
        select(incident_entities.c.entity, incidents.c.id, reports.c.reported, incidents.c.event_type, alerts.c.is_news)
        .join_from(incident_entities, incidents, incidents.c.number == incident_entities.c.incident)
        # The sum keeps SQLite from starting at all of the watchlist's alerts.
        .join(alerts, (alerts.c.incident_id == incidents.c.id) & (alerts.c.watchlist + "" == watchlist.name))
        .join(reports, reports.c.incident == incidents.c.number)
        .where((alerts.c.entity == incident_entities.c.entity) | (alerts.c.entity == ""))
        .where(incident_entities.c.entity.in_({entity for entity, _ in entities}), *limits_of(watchlist))
        .where(reports.c.reported.between(min(times) - seconds, max(times) + seconds))
    )
    return [
        (entity, Told(key, name, reported, [event_type], is_news))
        for entity, key, reported, event_type, is_news in connection.execute(query)
        for other, name in entities
        if other == entity
    ]


def raised_near(connection: Connection, watchlist: str, seen: Sequence[Seen | Told], seconds: float) -> list[Seen]:
    times = [one.reported for one in seen]
    query = select(*_SEEN).where(sightings.c.watchlist == watchlist, _IS_RAISED)
    query = query.where(sightings.c.name.in_({one.name for one in seen}))
    # The sum keeps SQLite on the index of those that were raised.
    query = query.where((sightings.c.reported + 0).between(min(times) - seconds, max(times) + seconds))
    return [_seen(*row) for row in connection.execute(query)]


def latest_articles(
    connection: Connection, profiles: Sequence[str], words: Collection[str], limit: int
) -> Iterator[Article]:
    """Those that have been read, without copies, the oldest first. Few enough `words` pass over those with none."""
    query = select(*records.c["document_id", "profile"], documents.c.title, texts.c.text, documents.c.published)
    query = query.add_columns(extractions.c.finished_at).select_from(_ARTICLES)
    # The sum keeps SQLite from sorting all that are done.
    query = query.where(extractions.c.status + "" == "done").order_by(records.c.number.desc()).limit(limit)
    query = query.where(may_hold(connection, sorted(words))) if len(words) <= MAX_SEARCHED else query
    rows = connection.execute(query.where(records.c.profile.in_(profiles)) if profiles else query).all()
    for document_id, profile, title, text, published, finished_at in reversed(rows):
        yield Article(document_id, profile, title, text, published and datetime.fromisoformat(published), finished_at)


def read(connection: Connection, numbers: Sequence[int]) -> list[Stored]:
    """In the order given, without those whose article is gone."""
    query = select(sightings.c.number, sightings.c.raised_at, *documents.c["source", "title", "url"], texts.c.text)
    query = query.add_columns(*_SEEN).join_from(sightings, _ARTICLES, _ITS_RECORD)
    rows = (row for chunk in chunks(numbers) for row in connection.execute(query.where(sightings.c.number.in_(chunk))))
    found = {row[0]: Stored(_seen(*row[6:]), *row[1:6]) for row in rows}
    return [found[number] for number in numbers if number in found]


def latest_raised(connection: Connection, watchlist: str, limit: int, days: tuple[date, date] | None) -> list[int]:
    """`days` are the first and last on which their articles were reported."""
    query = select(sightings.c.number).join(records, _ITS_RECORD).where(sightings.c.watchlist == watchlist, _IS_RAISED)
    if days:
        start, last = ((day - date(1970, 1, 1)).total_seconds() for day in days)
        query = query.where(sightings.c.reported + 0 >= start, sightings.c.reported + 0 < last + 86_400)
    return list(connection.scalars(query.order_by(sightings.c.raised_at.desc(), sightings.c.number).limit(limit)))


def outside_incidents(connection: Connection, watchlist: Watchlist, limit: int, offset: int) -> list[int]:
    """Newest first, those whose article is no copy, and no source of an incident that matches by that name."""
    is_original = select(records.c.number).join(extractions, extractions.c.id == records.c.extraction_id)
    is_original = is_original.where(_ITS_RECORD, extractions.c.duplicate_of.is_(None))
    query = select(sightings.c.number).where(sightings.c.watchlist == watchlist.name, ~_IS_RAISED)
    query = query.where(is_original.exists(), ~_in_incident(watchlist))
    query = query.order_by(sightings.c.reported.desc(), sightings.c.number.desc())
    return list(connection.scalars(query.limit(limit).offset(offset)))


def take_due(connection: Connection, watchlist: str) -> list[list[int]]:
    """By article, oldest first. They are due no more."""
    taken = update(sightings).where(sightings.c.watchlist + "" == watchlist, sightings.c.due_at <= NOW)
    articles: dict[str, list[int]] = {}
    rows = connection.execute(taken.values(due_at=None).returning(*sightings.c["number", "document_id"]))
    for number, document_id in sorted(rows):
        articles.setdefault(document_id, []).append(number)
    return list(articles.values())


def waiting(connection: Connection) -> Counter[str]:
    query = select(*sightings.c["watchlist", "document_id"]).where(sightings.c.due_at.is_not(None))
    return Counter(watchlist for watchlist, _ in set(connection.execute(query)))


@lru_cache(maxsize=256)
def _in_incident(watchlist: Watchlist) -> Exists:
    """Whether a sighting's article is a source of an incident that matches by its name."""
    # The sums keep SQLite on the way from the article to the name.
    names = select(watched_names.c.name).select_from(_NAMES).where(watched_entities.c.watchlist + "" == watchlist.name)
    names = names.where(watched_entities.c.entity == incident_entities.c.entity).correlate(incident_entities)
    return (
        select(reports.c.incident)
        .join(incidents, incidents.c.number == reports.c.incident)
        .join(incident_entities, incident_entities.c.incident == reports.c.incident)
        .where(reports.c.document_id == sightings.c.document_id, *limits_of(watchlist, with_roles=True))
        .where((sightings.c.name + "").in_(names))
        .exists()
    )


def _seen(document_id: str, name: str, profile: str, reported: float, types: str | None) -> Seen:
    return Seen(document_id, name, profile, reported, json.loads(types or "[]"))
