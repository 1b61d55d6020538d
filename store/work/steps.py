"""Steps: leased if they cost anything, and ended in one transaction that is conditional on their epoch.

Rows are always locked in the order step, extraction, spend, so that workers cannot deadlock.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, case, delete, insert, literal, select, update

from ...schemas.value import digest
from ...schemas.work import Obstacle, QueuedStep, Step
from ..bulk import among, listed
from ..dialect import NOW, chunks, insert_new
from ..packing import pack, unpack
from ..prepared import Prepared
from ..tables.core import documents, extractions, replies, steps
from .ledger import CHARGES, Charge, record_charges, totals

RESEND_AFTER = 10.0
"""Seconds before a step that nobody has claimed is sent again. It doubles each time, up to `MAX_RESEND_AFTER`."""
MAX_RESEND_AFTER = 160.0
"""No step waits longer than this before it is looked at again."""

_FIRST = ".0"
_OWNED = (steps.c.id == bindparam("step")) & (steps.c.epoch == bindparam("claimed")) & (steps.c.finished_at.is_(None))
_READY = Prepared(
    select(*steps.c["id", "extraction_id", "stage", "epoch", "job", "crashes", "retries", "faults"])
    .add_columns(*extractions.c["server", "priority", "label"], documents.c.updated_at)
    .add_columns(steps.c.epoch + steps.c.resends == 0, extractions.c.pending == 1)
    .join_from(steps, extractions, extractions.c.id == steps.c.extraction_id)
    .join(documents, documents.c.id == extractions.c.document_id)
    .where(steps.c.id == bindparam("step"), steps.c.state == "ready")
)
_CLAIM = Prepared(
    update(steps)
    .where(_OWNED, steps.c.state == "ready")
    .values(state="running", epoch=steps.c.epoch + 1, owner=bindparam("worker"), due_at=NOW + bindparam("lease"))
    .values(stage=bindparam("reached"), job=bindparam("kept"))
)
_END = Prepared(
    update(steps)
    .where(_OWNED)
    .values(state=bindparam("ending"), outcome=bindparam("result"), error=bindparam("reason"), job=bindparam("kept"))
    .values(stage=bindparam("reached"), due_at=None, finished_at=NOW, obstacle=None)
)
_JOIN = Prepared(
    update(extractions)
    .where(extractions.c.id == bindparam("extraction"))
    .values(pending=extractions.c.pending + bindparam("change"), **CHARGES)
    .returning(*extractions.c["pending", "priority", "label", "status"])
)
_CREATE = Prepared(insert(steps).values(state="ready", created_at=NOW, due_at=NOW + RESEND_AFTER))
_CREATE_FIRST = Prepared(
    insert(steps).from_select(
        ["id", "extraction_id", "stage", "state", "created_at", "due_at"],
        select(extractions.c.id + _FIRST, extractions.c.id, literal("retrieve"), literal("ready"))
        .add_columns(NOW, NOW + RESEND_AFTER)
        .where(among(extractions.c.id, "ids")),
    )
)


def finish_step_id(extraction_id: str) -> str:
    return f"{extraction_id}.f"


def first_step_id(extraction_id: str) -> str:
    return extraction_id + _FIRST


def create(connection: Connection, rows: Sequence[dict[str, Any]]) -> None:
    """Insert ready steps, each with `id`, `extraction_id`, `stage` and `job`."""
    _CREATE.execute(connection, *(row | {"job": row["job"] and pack(row["job"])} for row in rows))


def create_first(connection: Connection, extraction_ids: Sequence[str]) -> None:
    _CREATE_FIRST.execute(connection, {"ids": listed(extraction_ids)})


def discard(connection: Connection, condition: ColumnElement[bool]) -> None:
    """Delete steps. One that was just ending has a successor which, on PostgreSQL, only a further statement sees."""
    while connection.execute(delete(steps).where(condition)).rowcount:
        pass


def schedule_finish(connection: Connection, extraction_id: str) -> None:
    """A finish step for the sweeper to send."""
    row = {"id": finish_step_id(extraction_id), "extraction_id": extraction_id, "stage": "finish", "state": "waiting"}
    connection.execute(insert(steps).values(**row, created_at=NOW, due_at=NOW))


def ready(connection: Connection, step_id: str) -> Step | None:
    """None when the step is leased, ended or not due: a repeated message is harmless."""
    row = _READY.first(connection, {"step": step_id})
    step = Step(*row) if row else None
    if step and step.job:
        step.job = unpack(step.job)
    return step


def claim(connection: Connection, step: Step, worker: str, lease: float) -> bool:
    """Lease a step, and store how far it has come. False if it was leased, ended or cancelled since it was read."""
    values = {"step": step.id, "claimed": step.epoch, "reached": step.stage, "kept": step.job}
    if not _CLAIM.execute(connection, values | {"worker": worker, "lease": lease}):
        return False
    step.epoch, step.is_leased = step.epoch + 1, True
    return True


def renew(connection: Connection, step_ids: Sequence[str], worker: str, lease: float) -> None:
    for chunk in chunks(step_ids):
        own = select(steps.c.id).where(steps.c.id.in_(chunk), steps.c.owner == worker, steps.c.state == "running")
        connection.execute(
            update(steps).where(steps.c.id.in_(own.with_for_update(skip_locked=True))).values(due_at=NOW + lease)
        )


def close(connection: Connection, step: Step, outcome: str | None = None, error: str | None = None) -> bool:
    """End a step as done, or with `error` as failed. False if another worker has claimed it since."""
    values = {
        "step": step.id,
        "claimed": step.epoch,
        "reached": step.stage,
        "result": outcome and pack(outcome),
        "reason": error,
    }
    values |= {"ending": "failed", "kept": step.job} if error else {"ending": "done", "kept": None}
    return _END.execute(connection, values) == 1


def end(
    connection: Connection,
    step: Step,
    charges: Sequence[Charge],
    *,
    outcome: str | None = None,
    successors: Sequence[tuple[str, str]] = (),
    assembled: str | None = None,
    error: str | None = None,
) -> list[QueuedStep] | None:
    """Store a step's result, its successors (stage and job) and its calls.

    The last to end creates the resolve step with the job `assembled`, or without one the finish step.
    None if the step was no longer this worker's; nothing is stored then.
    """
    if not close(connection, step, outcome, error):
        return None
    change = {"extraction": step.extraction_id, "change": len(successors) - 1, **totals(charges)}
    pending, priority, label, status = _JOIN.first(connection, change)
    rows: list[dict[str, Any]] = [
        {"id": f"{step.extraction_id}.{digest(step.id, index)[:12]}", "stage": stage, "job": job}
        for index, (stage, job) in enumerate(successors)
    ]
    following = rows if pending else [_last_step(step.extraction_id, assembled)]
    if following:
        create(connection, [row | {"extraction_id": step.extraction_id} for row in following])
    record_charges(connection, step.extraction_id, charges)
    if status == "cancelled":  # while this transaction held the step's row
        hold(connection, [step.extraction_id])
        return []
    return [QueuedStep(row["id"], row["stage"], priority, label) for row in following]


def hand_on(connection: Connection, step: Step, job: str) -> list[QueuedStep]:
    """End a finish step, and create the resolve step. Nothing if the step was no longer this worker's."""
    if not close(connection, step):
        return []
    row = _last_step(step.extraction_id, job)
    create(connection, [row | {"extraction_id": step.extraction_id}])
    return [QueuedStep(row["id"], "resolve", step.priority, step.label)]


def _last_step(extraction_id: str, assembled: str | None) -> dict[str, Any]:
    if assembled is None:
        return {"id": finish_step_id(extraction_id), "stage": "finish", "job": None}
    return {"id": f"{extraction_id}.r", "stage": "resolve", "job": assembled}


def postpone(
    connection: Connection,
    step: Step,
    worker: str,
    delay: float,
    obstacle: Obstacle | None,
    is_retry: bool,
    is_fault: bool,
) -> None:
    """Without an obstacle, the step keeps the one that it had: waiting out a pause does not hide the pause's cause."""
    changes: dict[str, Any] = {"retries": steps.c.retries + int(is_retry), "faults": steps.c.faults + int(is_fault)}
    if obstacle:
        changes |= {"obstacle": obstacle.kind, "error": obstacle.reason}
    due_at = NOW + min(delay, MAX_RESEND_AFTER)
    changes |= {"epoch": step.epoch + 1, "owner": worker, "stage": step.stage, "job": step.job}
    statement = update(steps).where(_OWNED).values(state="waiting", due_at=due_at, resends=0, **changes)
    connection.execute(statement, {"step": step.id, "claimed": step.epoch})


def hold(connection: Connection, extraction_ids: Sequence[str]) -> None:
    """Stop the unfinished steps of cancelled extractions, and void their claims.

    A step that another transaction has locked is passed over; `end` or `sweep` holds it when they meet it.
    """
    live = select(steps.c.id).where(steps.c.extraction_id.in_(extraction_ids), steps.c.finished_at.is_(None))
    chosen = update(steps).where(steps.c.id.in_(live.with_for_update(skip_locked=True)))
    connection.execute(chosen.values(state="held", due_at=None, epoch=steps.c.epoch + 1, error=None, obstacle=None))


def release(connection: Connection, worker: str, crashed: bool = False) -> None:
    """Make a worker's running steps due at once."""
    own = steps.c.due_at.is_not(None) & (steps.c.owner == worker) & (steps.c.state == "running")
    connection.execute(update(steps).where(own).values(state="running" if crashed else "waiting", due_at=NOW))


def hand_back(connection: Connection, worker: str) -> None:
    """Make the steps that a worker postponed due at once, for the others."""
    _make_due(connection, (steps.c.owner == worker) & (steps.c.state == "waiting"))


def sweep(connection: Connection, lane: str, limit: int = 500, leases: bool = True) -> list[QueuedStep]:
    """Make ready whatever is overdue: a lost message, a wait that is over, and with `leases` a lease that ran out."""
    overdue = (
        select(steps.c.id, steps.c.stage, *extractions.c["priority", "label", "status"], steps.c.extraction_id)
        .join(extractions, extractions.c.id == steps.c.extraction_id)
        # The concatenation keeps the planner on the small index of due steps.
        .where(steps.c.due_at <= NOW, extractions.c.lane + "" == lane)
        .order_by(steps.c.due_at)
        .limit(limit)
        .with_for_update(skip_locked=True, of=steps)
    )
    if not leases:
        overdue = overdue.where(steps.c.state != "running")
    rows = connection.execute(overdue).all()
    if cancelled := [row.extraction_id for row in rows if row.status == "cancelled"]:
        hold(connection, cancelled)
    queued = [QueuedStep(row.id, row.stage, row.priority, row.label) for row in rows if row.status != "cancelled"]
    if queued:
        unclaimed = steps.c.state == "ready"
        waits = {count: min(RESEND_AFTER * 2 ** (count + 1), MAX_RESEND_AFTER) for count in range(4)}
        connection.execute(
            update(steps)
            .where(steps.c.id.in_([queued_step.step_id for queued_step in queued]))
            .values(
                state="ready",
                crashes=steps.c.crashes + case((steps.c.state == "running", 1), else_=0),
                resends=case((unclaimed, steps.c.resends + 1), else_=0),
                due_at=NOW
                + case((unclaimed, case(waits, value=steps.c.resends, else_=MAX_RESEND_AFTER)), else_=RESEND_AFTER),
            )
        )
    return queued


def resend_soon(connection: Connection, lane: str, waiting_too: bool = False) -> None:
    """For when the lane's messages are known to be lost: its unclaimed steps become due."""
    in_lane = select(extractions.c.id).where(extractions.c.status == "running", extractions.c.lane == lane)
    states = ["ready", "waiting"] if waiting_too else ["ready"]
    _make_due(connection, steps.c.state.in_(states) & steps.c.extraction_id.in_(in_lane))


def resend(connection: Connection, extraction_id: str) -> None:
    _make_due(connection, (steps.c.extraction_id == extraction_id) & (steps.c.state == "waiting"))


def _make_due(connection: Connection, condition: ColumnElement[bool]) -> None:
    chosen = select(steps.c.id).where(steps.c.due_at.is_not(None), condition).with_for_update(skip_locked=True)
    connection.execute(update(steps).where(steps.c.id.in_(chosen)).values(due_at=NOW, resends=0))


def keep_reply(connection: Connection, step_id: str, request: str, reply: str) -> None:
    """Remember an answer that a step with several calls already has, in case it does not live to end."""
    connection.execute(insert_new(connection, replies), {"step_id": step_id, "request": request, "reply": reply})


def kept_replies(connection: Connection, step_id: str) -> dict[str, str]:
    rows = connection.execute(select(replies.c.request, replies.c.reply).where(replies.c.step_id == step_id))
    return dict(rows.all())


def forget_replies(connection: Connection, step_id: str) -> None:
    connection.execute(delete(replies).where(replies.c.step_id == step_id))
