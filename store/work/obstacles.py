"""Why work cannot move, as far as the store can tell."""

from sqlalchemy import Connection, func, select

from ...schemas.work import LAST_STAGES, SHARED, STAGES, Obstacle
from ..tables.core import extractions, steps
from .extractions import SERVED_LANES, UNFINISHED
from .workers import Presence, present

MAX_REASONS = 10


def obstacles(connection: Connection, lane: str | None = None) -> list[Obstacle]:
    """Of one lane's work, or of all."""
    workers = present(connection)
    silences = {worker.silence for worker in workers if worker.silence and lane in (None, worker.lane)}
    found = [*_postponed(connection, lane), *(Obstacle("silence", reason) for reason in sorted(silences))]
    if lane in (None, SHARED):
        found += _unserved(connection, [worker for worker in workers if worker.lane == SHARED])
    if lane is None:
        found += _abandoned(connection)
    return found


def _postponed(connection: Connection, lane: str | None) -> list[Obstacle]:
    """A step keeps its obstacle while it is tried again, so the reason does not flicker."""
    keys = steps.c.obstacle, extractions.c.profile, steps.c.error
    query = (
        select(*keys)
        .join_from(steps, extractions, extractions.c.id == steps.c.extraction_id)
        .where(steps.c.due_at.is_not(None), steps.c.obstacle.is_not(None))
        .where((extractions.c.lane + "").in_(SERVED_LANES) if lane is None else extractions.c.lane + "" == lane)
    )
    rows = connection.execute(query.group_by(*keys).order_by(func.count().desc(), *keys).limit(MAX_REASONS))
    return [Obstacle(kind, f"profile {profile}: {reason}" if profile else reason) for kind, profile, reason in rows]


def _unserved(connection: Connection, workers: list[Presence]) -> list[Obstacle]:
    waiting = select(extractions.c.status).where(extractions.c.status.in_(UNFINISHED), extractions.c.lane == SHARED)
    if connection.scalar(waiting.limit(1)) is None:
        return []
    if not workers:
        advice = "start `eventwire watch`, or `eventwire worker` with the same --db"
        return [Obstacle("no_worker", f"No worker is running, so nothing is being read; {advice}")]
    taken = {queue for worker in workers for queue in (worker.queues or "").split(",")}
    if taken >= {*STAGES, *LAST_STAGES} or any(worker.queues is None for worker in workers):
        return []
    due = select(steps.c.stage).join(extractions, extractions.c.id == steps.c.extraction_id)
    needed = set(
        connection.scalars(due.where(steps.c.due_at.is_not(None), extractions.c.lane + "" == SHARED).distinct())
    )
    return [
        Obstacle("no_worker", f"No worker takes the {stage} queue; start one with `eventwire worker --queues {stage}`")
        for stage in sorted((needed or {"retrieve"}) - taken)
    ]


def _abandoned(connection: Connection) -> list[Obstacle]:
    lanes = extractions.c.lane
    left = select(lanes).where(extractions.c.status.in_(UNFINISHED), lanes != SHARED, lanes.not_in(SERVED_LANES))
    if connection.scalar(left.limit(1)) is None:
        return []
    advice = "run it again to resume them, or end them with `eventwire cancel`"
    return [Obstacle("abandoned", f"A command stopped before it had finished its documents; {advice}")]
