"""Which watched entities each watchlist knows of in each incident, and which of them it has yet to send."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, Select, bindparam, delete, false, func, insert, literal, select, union_all, update

from ...schemas.queries import Watched
from ..bulk import among, listed
from ..dialect import NOW, chunks, insert_new
from ..incidents.stories import STORY_ID
from ..tables.incidents import incident_entities, incidents
from ..tables.watchlists import alerts, sightings, watchlists
from .watchlists import is_watched, on_watchlist

_DUE = union_all(*(select(table.c.watchlist).where(table.c.due_at <= NOW) for table in (alerts, sightings)))
_DUE_UNPAUSED = select(watchlists.c.name).where(watchlists.c.paused_until <= NOW, watchlists.c.name.in_(_DUE))

_ALERTED, _CURRENT, _SIBLING, _KIN = (incidents.alias() for _ in range(4))
_EARLIER, _OTHER = alerts.alias(), alerts.alias()
_STORY = _ALERTED.join(_CURRENT, _CURRENT.c.id == func.coalesce(_ALERTED.c.merged_into, _ALERTED.c.id)).join(
    _SIBLING, (_SIBLING.c.number == _CURRENT.c.number) | (_SIBLING.c.story_id == _CURRENT.c.story_id)
)
_STORY_AND_KIN = _STORY.join(_KIN, (_KIN.c.number == _SIBLING.c.number) | (_KIN.c.merged_into == _SIBLING.c.id))
_SPEAKS = ~(
    select(_EARLIER.c.number)
    .select_from(_STORY_AND_KIN)
    .join(_EARLIER, _EARLIER.c.incident_id == _KIN.c.id)
    # The sum keeps SQLite from starting at all of the watchlist's earlier alerts.
    .where(_EARLIER.c.watchlist + "" == alerts.c.watchlist, _EARLIER.c.number + 0 < alerts.c.number)
    .where(_ALERTED.c.id == alerts.c.incident_id, (_EARLIER.c.entity == alerts.c.entity) | (_EARLIER.c.entity == ""))
    .correlate(alerts)
    .exists()
)
"""Of an entity's alerts in one story's incidents, and in those that were joined into them, only the first speaks."""
_OF_STORY = (alerts.c.incident_id == _KIN.c.id) & (alerts.c.watchlist + "" == bindparam("list"))
_STORIES = (
    select(_ALERTED.c.id, _SIBLING.c.id, *alerts.c["number", "incident_id", "entity"])
    .select_from(_STORY_AND_KIN.outerjoin(alerts, _OF_STORY))
    .where(_ALERTED.c.id.in_(bindparam("ids", expanding=True)))
    .order_by(_SIBLING.c.number)
)
_ITS_STORY = select(STORY_ID).where(incidents.c.id == alerts.c.incident_id).correlate(alerts).scalar_subquery()


class Alert(NamedTuple):
    incident_id: str
    entity: str
    """Empty if an earlier release raised it, for all of the story's names."""


class Story(NamedTuple):
    incident_ids: list[str]
    alerts: list[Alert]
    """All that a watchlist has noted of it, news or not, oldest first."""


def record(
    connection: Connection,
    watchlist: str,
    noted: Sequence[Alert],
    news: Collection[Alert] = (),
    due_at: float | None = None,
) -> None:
    """In this order. One that has been noted before stays as it is."""
    rows = [
        {"incident_id": alert.incident_id, "entity": alert.entity, "is_news": alert in news}
        | {"due_at": due_at if alert in news else None}
        for alert in noted
    ]
    if rows:
        connection.execute(insert_new(connection, alerts).values(watchlist=watchlist, raised_at=NOW), rows)


def stories_of(connection: Connection, watchlist: str, incident_ids: Sequence[str]) -> dict[str, Story]:
    members: dict[str, dict[str, None]] = {}
    noted: dict[str, dict[int, Alert]] = {}
    for chunk in chunks(incident_ids):
        for key, sibling, number, *alert in connection.execute(_STORIES, {"list": watchlist, "ids": chunk}):
            members.setdefault(key, {})[sibling] = None
            noted.setdefault(key, {}).update({} if number is None else {number: Alert(*alert)})
    return {key: Story(list(members[key]), [own[number] for number in sorted(own)]) for key, own in noted.items()}


def record_all(connection: Connection, watched: Watched, until: int | None = None) -> None:
    """Note every incident that matches, or those up to a number, as no news. Needs the incidents' lock."""
    new = _unknown(watched).add_columns(literal(watched.watchlist.name), false(), NOW)
    new = new if until is None else new.where(incidents.c.number <= until)
    connection.execute(insert(alerts).from_select(["incident_id", "entity", "watchlist", "is_news", "raised_at"], new))


def unknown(connection: Connection, watched: Watched) -> list[Alert]:
    """The watched entities of the incidents that match, in any role, where they have not been noted."""
    return [Alert(*row) for row in connection.execute(_unknown(watched))]


def _unknown(watched: Watched) -> Select[str, str]:
    known = select(alerts.c.number).where(alerts.c.watchlist == watched.watchlist.name)
    known = known.where(alerts.c.incident_id == incidents.c.id, alerts.c.entity == incident_entities.c.entity)
    query = select(incidents.c.id, incident_entities.c.entity).where(incident_entities.c.incident == incidents.c.number)
    return query.where(*on_watchlist(watched), is_watched(watched), incidents.c.sources > 0, ~known.exists())


def move(connection: Connection, watchlist: str, alert: Alert, incident_id: str) -> None:
    own = update(alerts).filter_by(incident_id=alert.incident_id, watchlist=watchlist, entity=alert.entity)
    connection.execute(own.values(incident_id=incident_id))


def remove(connection: Connection, numbers: Sequence[int]) -> None:
    for chunk in chunks(numbers):
        connection.execute(delete(alerts).where(alerts.c.number.in_(chunk)))


def posted(connection: Connection, keys: Collection[tuple[int, str]]) -> list[Alert]:
    """Each key is a number and an entity, since SQLite may give a removed alert's number to another."""
    wanted = dict(keys)
    query = select(alerts.c.number, alerts.c.incident_id, alerts.c.entity).order_by(alerts.c.number)
    rows = connection.execute(query.where(among(alerts.c.number, "numbers")), {"numbers": listed(wanted)})
    return [Alert(incident_id, entity) for number, incident_id, entity in rows if wanted[number] == entity]


def due(connection: Connection, even_paused: bool = False) -> set[str]:
    """The watchlists that have alerts to put into the outbox."""
    return set(connection.scalars(_DUE if even_paused else _DUE_UNPAUSED))


def take_due(connection: Connection, watchlist: str) -> list[dict[int, Alert]]:
    """By story and number, the alerts that are due, oldest first. They are due no more."""
    taken = update(alerts).where(alerts.c.watchlist == watchlist, alerts.c.due_at <= NOW).values(due_at=None)
    numbers = connection.scalars(taken.returning(alerts.c.number)).all()
    query = select(alerts.c.number, alerts.c.incident_id, alerts.c.entity, _ITS_STORY).order_by(alerts.c.number)
    stories: dict[str, dict[int, Alert]] = {}
    for chunk in chunks(sorted(numbers)):
        for number, incident_id, entity, story in connection.execute(query.where(alerts.c.number.in_(chunk))):
            stories.setdefault(story, {})[number] = Alert(incident_id, entity)
    return list(stories.values())


def reschedule(connection: Connection, watchlist: str, due_at: float | None) -> None:
    """Move what waits to another time. With None it is never sent."""
    for table in (alerts, sightings):
        waiting = update(table).where(table.c.watchlist == watchlist, table.c.due_at.is_not(None))
        connection.execute(waiting.values(due_at=due_at))


def waiting(connection: Connection) -> dict[str, int]:
    """By watchlist, the stories whose alerts are not yet in the outbox."""
    query = select(alerts.c.watchlist, _ITS_STORY).where(alerts.c.due_at.is_not(None), _SPEAKS)
    return Counter(watchlist for watchlist, _ in set(connection.execute(query)))


def latest(connection: Connection, watchlist: str, limit: int) -> list[tuple[str, float]]:
    """The incidents that it last alerted for, each once, with the time."""
    query = select(*alerts.c["incident_id", "raised_at"]).where(alerts.c.watchlist == watchlist, alerts.c.is_news)
    later = select(_OTHER.c.number).where(_OTHER.c.incident_id == alerts.c.incident_id, _OTHER.c.is_news)
    later = later.where(_OTHER.c.watchlist + "" == watchlist, _OTHER.c.number + 0 > alerts.c.number)
    query = query.where(_SPEAKS, ~later.exists()).order_by(alerts.c.number.desc()).limit(limit)
    return [(incident_id, raised_at) for incident_id, raised_at in connection.execute(query)]


def remove_orphans(connection: Connection) -> None:
    """An alert lasts as long as its incident."""
    connection.execute(
        delete(alerts).where(~select(incidents.c.id).where(incidents.c.id == alerts.c.incident_id).exists())
    )
