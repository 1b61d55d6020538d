"""How much work there is, what it has cost, and why any of it cannot move."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from ..engine.upkeep import current_obstacles
from ..store import dialect
from ..store.database import Store
from ..store.work import status as stored
from ..store.work.workers import present
from ..workers.heartbeat import runs_here
from .database import reads

backlog = reads(stored.backlog)
clock = reads(dialect.clock)


def status(store: Store, profiles: Sequence[str] = ()) -> dict[str, Any]:
    """What `eventwire status --json` prints. `profiles` narrow the counts of documents."""
    with store.reading() as connection:
        figures = stored.status(connection, profiles)
    return figures | {"obstacles": [asdict(obstacle) for obstacle in current_obstacles(store)]}


def has_worker_here(store: Store) -> bool:
    with store.reading() as connection:
        return any(map(runs_here, present(connection)))
