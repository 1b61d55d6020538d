"""Which incidents each watchlist knows of, and which of them it has yet to send."""

from collections.abc import Sequence

from sqlalchemy import Connection, Double, Select, delete, func, literal, select, update

from ..schemas.queries import IncidentFilter
from .dialect import NOW, chunks, insert_new
from .listing import matching
from .tables.incidents import incidents
from .tables.watchlists import alerts, watchlists

_DUE = select(alerts.c.watchlist).where(alerts.c.due_at <= NOW)
_DUE_UNPAUSED = _DUE.join(watchlists, watchlists.c.name == alerts.c.watchlist).where(watchlists.c.paused_until <= NOW)
_LEADS_TO = func.coalesce(incidents.c.merged_into, incidents.c.id)


def record(
    connection: Connection,
    watchlist: str,
    wanted: IncidentFilter,
    among: Sequence[str] | None = None,
    is_news: bool = False,
    due_at: float | None = None,
) -> None:
    """Note each matching incident that the watchlist knows neither by its id nor by one that leads to it.

    Needs the incidents' lock.
    """
    former = incidents.alias()
    own = select(alerts.c.number).where(alerts.c.watchlist == watchlist)
    known = own.where(alerts.c.incident_id == incidents.c.id).exists()
    known_before = own.join(former, former.c.id == alerts.c.incident_id).where(former.c.merged_into == incidents.c.id)
    values = select(literal(watchlist), incidents.c.id, literal(is_news), NOW, literal(due_at, Double))
    new = matching(connection, values, wanted, among).where(~known, ~known_before.exists())
    columns = ["watchlist", "incident_id", "is_news", "raised_at", "due_at"]
    connection.execute(insert_new(connection, alerts).from_select(columns, new))


def due(connection: Connection, even_paused: bool = False) -> set[str]:
    """The watchlists that have alerts to put into the outbox."""
    return set(connection.scalars(_DUE if even_paused else _DUE_UNPAUSED))


def take_due(connection: Connection, watchlist: str) -> list[str]:
    """The ids of the incidents whose alerts are due, oldest first. They are due no more."""
    taken = update(alerts).where(alerts.c.watchlist == watchlist, alerts.c.due_at <= NOW).values(due_at=None)
    rows = connection.execute(taken.returning(alerts.c.number, alerts.c.incident_id))
    return [incident_id for _, incident_id in sorted(map(tuple, rows))]


def reschedule(connection: Connection, watchlist: str, due_at: float | None) -> None:
    """Move what waits to another time. With None it is never sent."""
    waiting = update(alerts).where(alerts.c.watchlist == watchlist, alerts.c.due_at.is_not(None))
    connection.execute(waiting.values(due_at=due_at))


def waiting(connection: Connection) -> dict[str, int]:
    """By watchlist, the alerts that are not yet in the outbox."""
    query = select(alerts.c.watchlist, func.count()).where(alerts.c.due_at.is_not(None))
    return dict(connection.execute(query.group_by(alerts.c.watchlist)).all())


def to_tell(connection: Connection, watchlist: str, incident_ids: Sequence[str]) -> list[str]:
    """Where these alerts' incidents now lead. Of several that were joined while they waited, the first speaks."""
    told = _news(watchlist).add_columns(_LEADS_TO.label("successor"))
    told = told.join(incidents, incidents.c.id == alerts.c.incident_id).order_by(alerts.c.number)
    current = []
    for chunk in chunks(incident_ids):
        successors = list(connection.scalars(select(_LEADS_TO).where(incidents.c.id.in_(chunk))))
        kin = select(incidents.c.id).where(incidents.c.merged_into.in_(successors))
        family = [*successors, *connection.scalars(kin)]
        first: dict[str, str] = {}
        for row in connection.execute(told.where(alerts.c.incident_id.in_(family))):
            first.setdefault(row.successor, row.incident_id)
        asked = set(chunk)
        current += [successor for successor, incident_id in first.items() if incident_id in asked]
    return current


def latest(connection: Connection, watchlist: str, limit: int) -> list[tuple[str, float]]:
    """The incidents that it last alerted for, each with the time."""
    query = _news(watchlist).order_by(alerts.c.number.desc()).limit(limit)
    return [(incident_id, raised_at) for incident_id, raised_at in connection.execute(query)]


def remove_orphans(connection: Connection) -> None:
    """An alert lasts as long as its incident."""
    connection.execute(
        delete(alerts).where(~select(incidents.c.id).where(incidents.c.id == alerts.c.incident_id).exists())
    )


def _news(watchlist: str) -> Select[str, float]:
    return select(*alerts.c["incident_id", "raised_at"]).where(alerts.c.watchlist == watchlist, alerts.c.is_news)
