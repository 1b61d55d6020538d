"""Which watched entities each watchlist knows of in each incident, and which of them it has yet to send."""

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
_EARLIER = alerts.alias()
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


def take_stranded(connection: Connection, watchlist: str, entity_ids: Collection[str]) -> set[str]:
    """Those of these entities that have left an incident while their alert waited. Such an alert is removed."""
    held = select(incident_entities.c.incident).select_from(_STORY).where(_ALERTED.c.id == alerts.c.incident_id)
    held = held.where(incident_entities.c.incident == _SIBLING.c.number, incident_entities.c.entity == alerts.c.entity)
    stranded = delete(alerts).where(alerts.c.watchlist == watchlist, alerts.c.due_at.is_not(None))
    stranded = stranded.where(among(alerts.c.entity, "ids"), ~held.correlate(alerts).exists())
    return set(connection.scalars(stranded.returning(alerts.c.entity), {"ids": listed(entity_ids)}))


def due(connection: Connection, even_paused: bool = False) -> set[str]:
    """The watchlists that have alerts to put into the outbox."""
    return set(connection.scalars(_DUE if even_paused else _DUE_UNPAUSED))


def take_due(connection: Connection, watchlist: str) -> list[list[Alert]]:
    """By story, the alerts that are due, oldest first. They are due no more."""
    taken = update(alerts).where(alerts.c.watchlist == watchlist, alerts.c.due_at <= NOW).values(due_at=None)
    numbers = connection.scalars(taken.returning(alerts.c.number)).all()
    query = select(alerts.c.incident_id, alerts.c.entity, _ITS_STORY).order_by(alerts.c.number)
    stories: dict[str, list[Alert]] = {}
    for chunk in chunks(sorted(numbers)):
        for incident_id, entity, story in connection.execute(query.where(alerts.c.number.in_(chunk))):
            stories.setdefault(story, []).append(Alert(incident_id, entity))
    return list(stories.values())


def reschedule(connection: Connection, watchlist: str, due_at: float | None) -> None:
    """Move what waits to another time. With None it is never sent."""
    for table in (alerts, sightings):
        waiting = update(table).where(table.c.watchlist == watchlist, table.c.due_at.is_not(None))
        connection.execute(waiting.values(due_at=due_at))


def waiting(connection: Connection) -> dict[str, int]:
    """By watchlist, the stories whose alerts are not yet in the outbox."""
    query = select(alerts.c.watchlist, func.count(_ITS_STORY.distinct())).where(alerts.c.due_at.is_not(None), _SPEAKS)
    return dict(connection.execute(query.group_by(alerts.c.watchlist)).all())


def latest(connection: Connection, watchlist: str, limit: int) -> list[tuple[str, float]]:
    """For each name in a story that it last alerted for, the first incident and the time."""
    query = select(*alerts.c["incident_id", "raised_at"]).where(alerts.c.watchlist == watchlist, alerts.c.is_news)
    query = query.where(_SPEAKS).order_by(alerts.c.number.desc()).limit(limit)
    return [(incident_id, raised_at) for incident_id, raised_at in connection.execute(query)]


def remove_orphans(connection: Connection) -> None:
    """An alert lasts as long as its incident."""
    connection.execute(
        delete(alerts).where(~select(incidents.c.id).where(incidents.c.id == alerts.c.incident_id).exists())
    )
