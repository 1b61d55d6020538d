"""How much work there is, and what it has cost."""

from collections.abc import Sequence
from typing import Any, get_args

from sqlalchemy import Connection, func, literal, select, true

from ...schemas.record import Status
from ...schemas.work import SHARED, STAGES
from ..dialect import NOW
from ..documents.records import CURRENT
from ..models.gates import pauses
from ..tables.core import extractions, records, steps
from .ledger import spending, spent_today
from .workers import present

_AMOUNTS = ("calls", "prompt_tokens", "completion_tokens", "cost")


def backlog(connection: Connection, lane: str = SHARED, at_most: int | None = None) -> int:
    """The lane's unfinished extractions. Counting stops at `at_most`."""
    waiting = select(extractions.c.number).where(
        extractions.c.status.in_(["queued", "running"]), extractions.c.lane == lane
    )
    return connection.execute(select(func.count()).select_from(waiting.limit(at_most).subquery())).scalar_one()


def backlog_age(connection: Connection, lane: str = SHARED) -> float:
    """Seconds since the lane's oldest unfinished extraction was submitted."""
    first = select(func.min(extractions.c.number)).where(
        extractions.c.status.in_(["queued", "running"]), extractions.c.lane == lane
    )
    return float(
        connection.scalar(
            select(NOW - extractions.c.submitted_at).where(extractions.c.number == first.scalar_subquery())
        )
        or 0
    )


def pending_steps(connection: Connection) -> dict[str, int]:
    by_stage = select(steps.c.stage, func.count()).where(steps.c.due_at.is_not(None)).group_by(steps.c.stage)
    counts = dict.fromkeys(STAGES, 0) | dict(connection.execute(by_stage).all())
    counts["finish"] += counts.pop("resolve", 0)  # they wait in one queue
    return counts


def record_statuses(connection: Connection, profiles: Sequence[str]) -> dict[str, int]:
    """Those that are done are the rest: looking each of them up takes ten times as long."""
    others = [name for name in get_args(Status) if name != "done"]
    counted = select(extractions.c.status, func.count()).select_from(CURRENT).where(extractions.c.status.in_(others))
    total = select(literal("all"), func.count()).select_from(records)
    own = records.c.profile.in_(profiles) if profiles else true()
    counts = dict(
        connection.execute(counted.where(own).group_by(extractions.c.status).union_all(total.where(own))).all()
    )
    done = counts.pop("all") - sum(counts.values())
    return dict.fromkeys(get_args(Status), 0) | counts | {"done": done}


def status(connection: Connection, profiles: Sequence[str] = ()) -> dict[str, Any]:
    """What `eventwire status --json` prints. `profiles` narrow the counts of documents."""
    rows = spending(connection)
    agents = sorted({row["agent"] for row in rows})
    return {
        "documents": record_statuses(connection, profiles),
        "queues": pending_steps(connection),
        "backlog": backlog(connection),
        "backlog_seconds": round(backlog_age(connection), 1),
        "workers": len(present(connection)),
        **_sums(rows),
        "failed_calls": sum(row["calls"] for row in rows if row["error"]),
        "cost_today": round(spent_today(connection), 9),
        "agents": {agent: _sums([row for row in rows if row["agent"] == agent]) for agent in agents},
        "paused": {pause.model: pause.reason for pause in pauses(connection) if pause.seconds > 0},
        "postponed": _postponed(connection),
    }


def _postponed(connection: Connection) -> dict[str, int]:
    """The commonest reasons for which steps wait, such as a spent budget or a wrong key."""
    waiting = steps.c.due_at.is_not(None) & (steps.c.state == "waiting") & steps.c.error.is_not(None)
    reasons = select(steps.c.error, func.count()).where(waiting).group_by(steps.c.error)
    return dict(connection.execute(reasons.order_by(func.count().desc()).limit(3)).all())


def _sums(rows: list[dict[str, Any]]) -> dict[str, float]:
    return {name: round(sum(row[name] for row in rows), 9) for name in _AMOUNTS}
