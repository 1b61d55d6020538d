"""Which incidents each watchlist knows of, and which of them it has yet to send."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from sqlalchemy import (
    Boolean,
    ColumnElement,
    Connection,
    Double,
    Insert,
    Select,
    bindparam,
    cast,
    delete,
    func,
    insert,
    literal,
    select,
    update,
)

from ...schemas.queries import Watched
from ...schemas.watchlist import Watchlist
from ..dialect import NOW, chunks
from ..tables.incidents import incidents
from ..tables.watchlists import alerts, watchlists
from .watchlists import among_watched, on_watchlist

_DUE = select(alerts.c.watchlist).where(alerts.c.due_at <= NOW)
_DUE_UNPAUSED = _DUE.join(watchlists, watchlists.c.name == alerts.c.watchlist).where(watchlists.c.paused_until <= NOW)
_LEADS_TO = func.coalesce(incidents.c.merged_into, incidents.c.id)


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


def record_all(connection: Connection, watched: Watched) -> None:
    """Note every incident that matches, as no news."""
    connection.execute(_noting(watched.watchlist.name, on_watchlist(watched)), {"news": False, "due": None})


@lru_cache(maxsize=256)
def _recording(watchlist: Watchlist) -> Insert:
    return _noting(watchlist.name, among_watched(watchlist))


def _noting(watchlist: str, conditions: Sequence[ColumnElement[bool]]) -> Insert:
    """Skips an incident that the watchlist knows by its id, or by one that leads to it. Needs the incidents' lock."""
    former = incidents.alias()
    own = select(alerts.c.number).where(alerts.c.watchlist == watchlist)
    known = own.where(alerts.c.incident_id == incidents.c.id).exists()
    known_before = own.join(former, former.c.id == alerts.c.incident_id).where(former.c.merged_into == incidents.c.id)
    is_news, due_at = bindparam("news", type_=Boolean), cast(bindparam("due"), Double)
    new = select(literal(watchlist), incidents.c.id, is_news, NOW, due_at)
    new = new.where(incidents.c.sources > 0, *conditions, ~known, ~known_before.exists())
    return insert(alerts).from_select(["watchlist", "incident_id", "is_news", "raised_at", "due_at"], new)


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
