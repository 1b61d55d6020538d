"""Which incidents each watchlist knows of, and which of them it has yet to send."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import (
    Boolean,
    ColumnElement,
    Connection,
    Double,
    Insert,
    bindparam,
    cast,
    delete,
    func,
    insert,
    literal,
    select,
    union_all,
    update,
)

from ...schemas.queries import Watched
from ...schemas.watchlist import Watchlist
from ..dialect import NOW, chunks, insert_new
from ..incidents.stories import STORY_ID
from ..tables.incidents import incidents
from ..tables.watchlists import alerts, sightings, watchlists
from .watchlists import among_watched, on_watchlist

_DUE = union_all(*(select(table.c.watchlist).where(table.c.due_at <= NOW) for table in (alerts, sightings)))
_DUE_UNPAUSED = select(watchlists.c.name).where(watchlists.c.paused_until <= NOW, watchlists.c.name.in_(_DUE))

_ALERTED, _CURRENT, _SIBLING, _KIN = (incidents.alias() for _ in range(4))
_EARLIER = alerts.alias()
_STORY = _ALERTED.join(_CURRENT, _CURRENT.c.id == func.coalesce(_ALERTED.c.merged_into, _ALERTED.c.id)).join(
    _SIBLING, (_SIBLING.c.number == _CURRENT.c.number) | (_SIBLING.c.story_id == _CURRENT.c.story_id)
)
_STORY_AND_KIN = _STORY.join(_KIN, (_KIN.c.number == _SIBLING.c.number) | (_KIN.c.merged_into == _SIBLING.c.id))
_SPEAKS = (alerts.c.gained != "") | ~(
    select(_EARLIER.c.number)
    .select_from(_STORY_AND_KIN)
    .join(_EARLIER, _EARLIER.c.incident_id == _KIN.c.id)
    # The sum keeps SQLite from starting at all of the watchlist's earlier alerts.
    .where(_EARLIER.c.watchlist + "" == alerts.c.watchlist, _EARLIER.c.number + 0 < alerts.c.number)
    .where(_ALERTED.c.id == alerts.c.incident_id)
    .correlate(alerts)
    .exists()
)
"""Of the alerts for one story's incidents, and for those that were joined into them, only the first speaks."""
_OF_STORY = (alerts.c.incident_id == _KIN.c.id) & (alerts.c.watchlist + "" == bindparam("list"))
_STORIES = select(_ALERTED.c.id, _SIBLING.c.id, alerts.c.gained).select_from(
    _STORY_AND_KIN.outerjoin(alerts, _OF_STORY)
)
_STORIES = _STORIES.where(_ALERTED.c.id.in_(bindparam("ids", expanding=True))).order_by(_SIBLING.c.number)


class KnownStory(NamedTuple):
    incident_ids: list[str]
    gained: set[str]
    """The names that it has gained since its first alert."""


def record(
    connection: Connection,
    watchlist: Watchlist,
    incident_ids: Sequence[str],
    watched: Collection[str],
    is_news: bool,
    due_at: float | None,
) -> None:
    """Note those of these incidents that match for the first time. `watched` are their entities on the list."""
    for chunk in chunks(incident_ids):
        values = {"ids": chunk, "entities": list(watched), "news": is_news, "due": due_at}
        connection.execute(_recording(watchlist), values)


def record_gained(
    connection: Connection, watchlist: str, gained: Sequence[tuple[str, str]], due_at: float | None
) -> None:
    """Each is an incident's id and a watched name."""
    if rows := [{"incident_id": incident_id, "gained": name} for incident_id, name in gained]:
        raised = insert_new(connection, alerts).values(watchlist=watchlist, is_news=True, raised_at=NOW, due_at=due_at)
        connection.execute(raised, rows)


def known_stories(connection: Connection, watchlist: str, incident_ids: Sequence[str]) -> dict[str, KnownStory]:
    """The story of each of these incidents, if the watchlist has noted any part of it."""
    members: dict[str, dict[str, None]] = {}
    gained: dict[str, set[str]] = {}
    for chunk in chunks(incident_ids):
        for incident_id, sibling, name in connection.execute(_STORIES, {"list": watchlist, "ids": chunk}):
            members.setdefault(incident_id, {})[sibling] = None
            if name is not None:
                gained.setdefault(incident_id, set()).add(name)
    return {key: KnownStory(list(members[key]), names - {""}) for key, names in gained.items()}


def record_all(connection: Connection, watched: Watched, until: int | None = None) -> None:
    """Note every incident that matches, or those up to a number, as no news."""
    conditions = on_watchlist(watched) + ([] if until is None else [incidents.c.number <= until])
    connection.execute(_noting(watched.watchlist.name, conditions), {"news": False, "due": None})


def unknown(connection: Connection, watched: Watched) -> list[str]:
    """The incidents that match and have not been noted."""
    return list(
        connection.scalars(select(incidents.c.id).where(*on_watchlist(watched), *_is_new(watched.watchlist.name)))
    )


@lru_cache(maxsize=256)
def _recording(watchlist: Watchlist) -> Insert:
    return _noting(watchlist.name, among_watched(watchlist))


def _noting(watchlist: str, conditions: Sequence[ColumnElement[bool]]) -> Insert:
    """Needs the incidents' lock."""
    is_news, due_at = bindparam("news", type_=Boolean), cast(bindparam("due"), Double)
    new = select(literal(watchlist), incidents.c.id, is_news, NOW, due_at).where(*conditions, *_is_new(watchlist))
    return insert(alerts).from_select(["watchlist", "incident_id", "is_news", "raised_at", "due_at"], new)


def _is_new(watchlist: str) -> list[ColumnElement[bool]]:
    """Not an incident that the watchlist knows by its id, or by one that leads to it."""
    former = incidents.alias()
    own = select(alerts.c.number).where(alerts.c.watchlist == watchlist)
    known = own.where(alerts.c.incident_id == incidents.c.id).exists()
    known_before = own.join(former, former.c.id == alerts.c.incident_id).where(former.c.merged_into == incidents.c.id)
    return [incidents.c.sources > 0, ~known, ~known_before.exists()]


def due(connection: Connection, even_paused: bool = False) -> set[str]:
    """The watchlists that have alerts to put into the outbox."""
    return set(connection.scalars(_DUE if even_paused else _DUE_UNPAUSED))


def take_due(connection: Connection, watchlist: str) -> list[list[tuple[str, str]]]:
    """By story, the alerts that are due, oldest first: an incident's id and any name gained. They are due no more."""
    story_id = select(STORY_ID).where(incidents.c.id == alerts.c.incident_id).correlate(alerts).scalar_subquery()
    taken = update(alerts).where(alerts.c.watchlist == watchlist, alerts.c.due_at <= NOW).values(due_at=None)
    numbers = connection.scalars(taken.returning(alerts.c.number)).all()
    query = select(alerts.c.incident_id, alerts.c.gained, story_id).order_by(alerts.c.number)
    stories: dict[str, list[tuple[str, str]]] = {}
    for chunk in chunks(sorted(numbers)):
        for incident_id, gained, story in connection.execute(query.where(alerts.c.number.in_(chunk))):
            stories.setdefault(story, []).append((incident_id, gained))
    return list(stories.values())


def reschedule(connection: Connection, watchlist: str, due_at: float | None) -> None:
    """Move what waits to another time. With None it is never sent."""
    for table in (alerts, sightings):
        waiting = update(table).where(table.c.watchlist == watchlist, table.c.due_at.is_not(None))
        connection.execute(waiting.values(due_at=due_at))


def waiting(connection: Connection) -> dict[str, int]:
    """By watchlist, the alerts that are not yet in the outbox."""
    query = select(alerts.c.watchlist, func.count()).where(alerts.c.due_at.is_not(None), _SPEAKS)
    return dict(connection.execute(query.group_by(alerts.c.watchlist)).all())


def to_tell(connection: Connection, watchlist: str, incident_ids: Sequence[str]) -> list[str]:
    """The incidents of the stories that these alerts speak for, story by story."""
    query = select(_SIBLING.c.id).join_from(alerts, _STORY, _ALERTED.c.id == alerts.c.incident_id)
    query = query.where(alerts.c.watchlist == watchlist, alerts.c.gained == "", _SPEAKS)
    query = query.order_by(alerts.c.number, _SIBLING.c.number)
    found = (connection.scalars(query.where(alerts.c.incident_id.in_(chunk))) for chunk in chunks(incident_ids))
    return [incident_id for chunk in found for incident_id in chunk]


def latest(connection: Connection, watchlist: str, limit: int) -> list[tuple[str, float]]:
    """For each story that it last alerted for, the first incident and the time."""
    query = select(*alerts.c["incident_id", "raised_at"]).where(alerts.c.watchlist == watchlist, alerts.c.is_news)
    query = query.where(_SPEAKS).order_by(alerts.c.number.desc()).limit(limit)
    return [(incident_id, raised_at) for incident_id, raised_at in connection.execute(query)]


def remove_orphans(connection: Connection) -> None:
    """An alert lasts as long as its incident."""
    connection.execute(
        delete(alerts).where(~select(incidents.c.id).where(incidents.c.id == alerts.c.incident_id).exists())
    )
