"""What every worker does beside its tasks, apart from sweeping: say why work waits, and distrust the clock."""

import time
from collections.abc import Iterable

import structlog

from ..alerts.sending import LONGEST_RETRY_AFTER, LONGEST_WAIT
from ..schemas.work import Obstacle
from ..store.database import Store
from ..store.work import deadlines
from ..store.work.obstacles import obstacles
from .context import Context

log = structlog.get_logger()

REMIND_EVERY = 60.0


def current_obstacles(store: Store, lane: str | None = None) -> list[Obstacle]:
    """Those in the store, and the one that cannot be written there."""
    with store.reading() as connection:
        stored = obstacles(connection, lane)
    return [Obstacle("store", store.full), *stored] if store.full else stored


class ObstacleLog:
    """Logs an obstacle when it appears and every minute while it lasts, and says when the last has gone."""

    def __init__(self) -> None:
        self._logged_at: dict[Obstacle, float] = {}

    def update(self, current: Iterable[Obstacle]) -> None:
        now, before = time.monotonic(), self._logged_at
        self._logged_at = {}
        for obstacle in current:
            if obstacle in before and now - before[obstacle] < REMIND_EVERY:
                self._logged_at[obstacle] = before[obstacle]
            else:
                self._logged_at[obstacle] = now
                log.warning("work is waiting", kind=obstacle.kind, reason=obstacle.reason)
        if before and not self._logged_at:
            log.warning("work is no longer waiting")

    def look(self, context: Context) -> None:
        self.update(current_obstacles(context.store, context.lane))


def clamp_deadlines(context: Context) -> None:
    with context.store.transaction() as connection:
        moved = deadlines.clamp(connection, context.settings.lease, LONGEST_WAIT, LONGEST_RETRY_AFTER)
    if moved:
        log.warning("the store's clock seems to have stepped back; deadlines were brought forward", count=moved)
