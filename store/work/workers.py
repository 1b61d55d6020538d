"""Which workers are alive. The admission window is the sum of their capacities."""

from dataclasses import asdict, dataclass

from sqlalchemy import Connection, delete, select

from ..dialect import NOW, upsert
from ..tables.core import workers
from .steps import release

FORGET_AFTER = 86_400


@dataclass(frozen=True, slots=True)
class Presence:
    id: str
    lane: str
    host: str
    pid: int
    started_at: float
    capacity: int
    queues: str | None = None
    silence: str | None = None


def announce(connection: Connection, presence: Presence, lease: float) -> None:
    statement = upsert(connection.dialect.name, workers).values(**asdict(presence), expires_at=NOW + lease)
    changes = {"expires_at": NOW + lease, "capacity": presence.capacity, "silence": presence.silence}
    connection.execute(statement.on_conflict_do_update(index_elements=["id"], set_=changes))


def leave(connection: Connection, worker: str, crashed: bool = False) -> None:
    release(connection, worker, crashed)
    connection.execute(delete(workers).where((workers.c.id == worker) | (workers.c.expires_at < NOW - FORGET_AFTER)))


def lane_workers(connection: Connection, lane: str) -> list[int]:
    """The capacity of each worker that takes the lane's steps."""
    taking = select(workers.c.capacity).where(
        workers.c.lane == lane, workers.c.expires_at > NOW, workers.c.capacity > 0
    )
    return list(connection.scalars(taking))


def present(connection: Connection) -> list[Presence]:
    columns = workers.c["id", "lane", "host", "pid", "started_at", "capacity", "queues", "silence"]
    return [Presence(*row) for row in connection.execute(select(*columns).where(workers.c.expires_at > NOW))]
