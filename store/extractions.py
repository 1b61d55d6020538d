"""An extraction's life: admitted, joined, finished, and perhaps replayed."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, func, select, update

from ..schemas.work import BULK, LIVE, SHARED, Finishing, Subject, Ticket
from .dialect import NOW, chunks
from .steps import RESEND_AFTER, create, finish_step_id, first_step_id
from .tables.core import documents, extractions, steps, texts, workers

_THIS = extractions.c.id == bindparam("extraction")
_IN_LANE = extractions.c.lane == bindparam("own_lane")
TEXT_OF_EXTRACTION = (texts.c.document_id == extractions.c.document_id) & (texts.c.revision == extractions.c.revision)

_RUNNING = (
    select(extractions.c.priority, func.count())
    .where(extractions.c.status == "running", _IN_LANE, ~_THIS)
    .group_by(extractions.c.priority)
)
_NEXT = (
    select(*extractions.c["id", "priority", "label", "started_at"])
    .where(extractions.c.status == "queued", _IN_LANE, extractions.c.priority <= bindparam("lowest"))
    .order_by(extractions.c.priority, extractions.c.number)
    .limit(bindparam("room"))
    .with_for_update(skip_locked=True)
)
_START = update(extractions).where(_THIS).values(status="running", started_at=NOW, pending=bindparam("unfinished"))
_SUBJECT = (
    select(extractions.c.document_id, extractions.c.snapshot_id, texts.c.text)
    .join(texts, TEXT_OF_EXTRACTION)
    .where(_THIS)
)
_FINISHING = (
    select(*extractions.c["id", "document_id"], *documents.c["source", "title", "url", "published"])
    .add_columns(*extractions.c["revision", "duplicate_of", "wanted", "lane"])
    .join_from(extractions, documents, documents.c.id == extractions.c.document_id)
    .where(_THIS)
    .with_for_update(of=extractions, key_share=True)
)
_ENDINGS = (
    select(steps.c.outcome, steps.c.error)
    .where(steps.c.extraction_id == bindparam("extraction"), steps.c.stage != "finish")
    .order_by(steps.c.id)
)
_FINISH = (
    update(extractions)
    .where(_THIS)
    .values(status=bindparam("ending"), error=bindparam("reason"), events=bindparam("found"), tally=bindparam("counts"))
    .values(finished_at=NOW)
)


def admit(connection: Connection, lane: str, capacity: int, leaving: Finishing | None = None) -> list[Ticket]:
    """Start queued extractions, oldest first, until `capacity` are running. Live ones do not wait for bulk ones."""
    others = {"own_lane": lane, "extraction": leaving.extraction_id if leaving else ""}
    running = dict(connection.execute(_RUNNING, others).all())
    room, lowest = capacity - sum(running.values()), BULK
    if room <= 0:
        room, lowest = capacity - running.get(LIVE, 0), LIVE
    if room <= 0:
        return []
    chosen = connection.execute(_NEXT, {"own_lane": lane, "lowest": lowest, "room": room}).all()
    tickets = [ticket for row in chosen if row.started_at is not None for ticket in _resume(connection, row)]
    if fresh := [row for row in chosen if row.started_at is None]:
        connection.execute(_START, [{"extraction": row.id, "unfinished": 1} for row in fresh])
        create(
            connection,
            [{"id": first_step_id(row.id), "extraction_id": row.id, "stage": "retrieve", "job": None} for row in fresh],
        )
        tickets += [Ticket(first_step_id(row.id), "retrieve", row.priority, row.label) for row in fresh]
    return tickets


def _resume(connection: Connection, row: Row[*tuple[Any, ...]]) -> list[Ticket]:
    held = update(steps).where(steps.c.extraction_id == row.id, steps.c.state == "held")
    freed = connection.execute(
        held.values(state="ready", due_at=NOW + RESEND_AFTER).returning(steps.c.id, steps.c.stage)
    ).all()
    connection.execute(_START, {"extraction": row.id, "unfinished": len(freed)})
    if freed:
        return [Ticket(step_id, stage, row.priority, row.label) for step_id, stage in freed]
    create(connection, [{"id": finish_step_id(row.id), "extraction_id": row.id, "stage": "finish", "job": None}])
    return [Ticket(finish_step_id(row.id), "finish", row.priority, row.label)]


def subject(connection: Connection, extraction_id: str) -> Subject:
    return Subject(*connection.execute(_SUBJECT, {"extraction": extraction_id}).one())


def finishing(connection: Connection, extraction_id: str) -> Finishing:
    """Lock an extraction for its last step."""
    values = list(connection.execute(_FINISHING, {"extraction": extraction_id}).one())
    values[5] = datetime.fromisoformat(values[5]) if values[5] else None
    return Finishing(*values)


def endings(connection: Connection, extraction_id: str) -> list[tuple[str | None, str | None]]:
    """Each step's outcome, or its error."""
    return [(outcome, error) for outcome, error in connection.execute(_ENDINGS, {"extraction": extraction_id})]


def finish(connection: Connection, extraction_id: str, status: str, error: str | None, events: str, tally: str) -> None:
    values = {"extraction": extraction_id, "ending": status, "reason": error, "found": events, "counts": tally}
    connection.execute(_FINISH, values)


def adopt(connection: Connection, extraction_ids: Sequence[str], lane: str) -> int:
    """Move unfinished extractions to `lane`, unless a live worker is on theirs. Returns how many moved."""
    served = select(workers.c.lane).where(workers.c.expires_at > NOW)
    orphaned = (
        extractions.c.status.in_(["queued", "running"])
        & (extractions.c.lane + "" != lane)
        & extractions.c.lane.not_in(served)
    )
    moved = 0
    for chunk in chunks(extraction_ids):
        free = select(extractions.c.id).where(extractions.c.id.in_(chunk)).with_for_update(skip_locked=True)
        moved += connection.execute(
            update(extractions).where(extractions.c.id.in_(free), orphaned).values(lane=lane)
        ).rowcount
    return moved


def replay(connection: Connection, document_ids: Sequence[str] | None = None, lane: str = SHARED) -> list[str]:
    """Queue the failed steps of failed and partial extractions again; finished steps are kept. Returns their ids."""
    broken = select(extractions.c.id).where(extractions.c.status.in_(["failed", "partial"]), extractions.c.wanted)
    if document_ids is not None:
        broken = broken.where(extractions.c.document_id.in_(document_ids))
    found = connection.scalars(broken.order_by(extractions.c.number).with_for_update(skip_locked=True)).all()
    for chunk in chunks(found):
        own = steps.c.extraction_id.in_(chunk)
        connection.execute(delete(steps).where(own, steps.c.stage == "finish"))
        fresh = {
            "state": "held",
            "error": None,
            "finished_at": None,
            "crashes": 0,
            "setbacks": 0,
            "strikes": 0,
            "resends": 0,
        }
        connection.execute(update(steps).where(own, steps.c.state == "failed").values(fresh))
        connection.execute(
            update(extractions).where(extractions.c.id.in_(chunk)).values(status="queued", error=None, lane=lane)
        )
    return list(found)
