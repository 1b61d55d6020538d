"""An extraction's life: admitted, joined, finished, and perhaps cancelled or replayed."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, bindparam, case, delete, func, select, update

from ...schemas.queries import WorkFilter
from ...schemas.work import BULK, LAST_STAGES, LIVE, SHARED, DocumentInfo, DocumentText, QueuedStep, Route
from ..bulk import among, listed, update_rows
from ..dialect import NOW, chunks
from ..packing import unpack
from ..prepared import Prepared
from ..tables.core import documents, extractions, records, steps, texts, workers
from ..tables.feeds import versions
from .readings import IS_LAST_READING, READ_BEFORE, keep_whole
from .steps import RESEND_AFTER, create, create_first, finish_step_id, first_step_id, hold

UNFINISHED = ("queued", "running")
IS_CURRENT = select(records.c.number).where(records.c.extraction_id == extractions.c.id).exists()
SHOWN_EVENTS = func.coalesce(extractions.c.corrected, extractions.c.events)
SERVED_LANES = select(workers.c.lane).where(workers.c.expires_at > NOW)

_THIS = extractions.c.id == bindparam("extraction")
_IN_LANE = extractions.c.lane == bindparam("own_lane")
TEXT_OF_EXTRACTION = (texts.c.document_id == extractions.c.document_id) & (texts.c.revision == extractions.c.revision)

_ON_ROUTE = (extractions.c.snapshot_id == bindparam("snapshot")) & (extractions.c.server == bindparam("address"))
_RUNNING = Prepared(
    select(extractions.c.priority, func.count())
    .where(extractions.c.status == "running", _IN_LANE, _ON_ROUTE)
    .group_by(extractions.c.priority)
)
_NEXT = Prepared(
    select(*extractions.c["id", "priority", "label", "started_at"])
    .where(extractions.c.status == "queued", _IN_LANE, _ON_ROUTE, extractions.c.priority <= bindparam("lowest"))
    .order_by(extractions.c.priority, extractions.c.number)
    .limit(bindparam("room"))
    .with_for_update(skip_locked=True)
)
_FIRST_ROUTE = (
    select(*extractions.c["snapshot_id", "server"])
    .where(extractions.c.status == bindparam("state"), _IN_LANE)
    .order_by(*extractions.c["snapshot_id", "server"])
    .limit(1)
)
_NEXT_SERVER = _FIRST_ROUTE.where(
    extractions.c.snapshot_id == bindparam("snapshot"), extractions.c.server > bindparam("address")
)
_NEXT_SNAPSHOT = _FIRST_ROUTE.where(extractions.c.snapshot_id > bindparam("snapshot"))
_START = Prepared(
    update(extractions)
    .where(among(extractions.c.id, "ids"))
    .values(status="running", started_at=NOW, pending=bindparam("unfinished"))
)
_TEXT = Prepared(
    select(extractions.c.document_id, extractions.c.snapshot_id, texts.c.text, *documents.c["title", "published"])
    .add_columns(case((extractions.c.purpose != "trial", extractions.c.profile)))
    .select_from(extractions)
    .join(texts, TEXT_OF_EXTRACTION)
    .join(documents, documents.c.id == extractions.c.document_id)
    .where(_THIS)
)
DOCUMENT_INFO = (
    *extractions.c["id", "document_id"],
    *documents.c["source", "title", "url", "published"],
    *extractions.c["revision", "duplicate_of", "profile", "snapshot_id", "purpose", "restorations"],
    READ_BEFORE,
    IS_CURRENT,
)
_INFO = Prepared(
    select(*DOCUMENT_INFO)
    .join_from(extractions, documents, documents.c.id == extractions.c.document_id)
    .where(_THIS, extractions.c.status != "cancelled")
)
_ENDINGS = Prepared(
    select(*steps.c["id", "outcome", "error"])
    .where(steps.c.extraction_id == bindparam("extraction"), steps.c.stage.not_in(LAST_STAGES))
    .order_by(steps.c.id)
)


class Ending(NamedTuple):
    """An extraction's last columns."""

    id: str
    status: str
    error: str | None
    events: str = "[]"
    tally: str = "{}"
    corrected: str | None = None


def routes(connection: Connection, lane: str, status: str) -> list[Route]:
    """The routes that have work of a status, by index probes: DISTINCT would read the whole backlog."""
    found: list[Route] = []
    values = {"own_lane": lane, "state": status}
    row = connection.execute(_FIRST_ROUTE, values).first()
    while row:
        found.append(Route(*row))
        after = values | {"snapshot": row.snapshot_id, "address": row.server}
        row = connection.execute(_NEXT_SERVER, after).first() or connection.execute(_NEXT_SNAPSHOT, after).first()
    return found


def admit(connection: Connection, lane: str, route: Route, capacity: int) -> list[QueuedStep]:
    """Start a route's queued extractions, oldest first, until `capacity` of them are running.

    Live ones do not wait for bulk ones.
    """
    place = {"own_lane": lane, "snapshot": route.snapshot_id, "address": route.server}
    running = dict(_RUNNING.rows(connection, place))
    room, lowest = capacity - sum(running.values()), BULK
    if room <= 0:
        room, lowest = capacity - running.get(LIVE, 0), LIVE
    if room <= 0:
        return []
    chosen = _NEXT.rows(connection, {**place, "lowest": lowest, "room": room})
    queued = [queued_step for row in chosen if row.started_at is not None for queued_step in _resume(connection, row)]
    if fresh := [row for row in chosen if row.started_at is None]:
        _START.execute(connection, {"ids": listed(row.id for row in fresh), "unfinished": 1})
        create_first(connection, [row.id for row in fresh])
        queued += [QueuedStep(first_step_id(row.id), "retrieve", row.priority, row.label) for row in fresh]
    return queued


def _resume(connection: Connection, row: Row[*tuple[Any, ...]]) -> list[QueuedStep]:
    unfinished = update(steps).where(steps.c.extraction_id == row.id, steps.c.finished_at.is_(None))
    freed = connection.execute(
        unfinished.values(state="ready", due_at=NOW + RESEND_AFTER).returning(steps.c.id, steps.c.stage)
    ).all()
    _START.execute(connection, {"ids": listed([row.id]), "unfinished": len(freed)})
    if freed:
        return [QueuedStep(step_id, stage, row.priority, row.label) for step_id, stage in freed]
    create(connection, [{"id": finish_step_id(row.id), "extraction_id": row.id, "stage": "finish", "job": None}])
    return [QueuedStep(finish_step_id(row.id), "finish", row.priority, row.label)]


def document_text(connection: Connection, extraction_id: str) -> DocumentText | None:
    """None if the document has been deleted."""
    row = _TEXT.first(connection, {"extraction": extraction_id})
    if row is None:
        return None
    document_id, snapshot_id, text, title, published, profile = row
    return DocumentText(document_id, snapshot_id, text, title, _moment(published), profile)


def document_info(connection: Connection, extraction_id: str) -> tuple[DocumentInfo, bool] | None:
    """With whether the extraction is its document's record. None if it was cancelled."""
    row = _INFO.first(connection, {"extraction": extraction_id})
    return to_document_info(row) if row else None


def to_document_info(row: Sequence[Any]) -> tuple[DocumentInfo, bool]:
    """From the columns `DOCUMENT_INFO`."""
    *values, is_current = row
    values[5] = _moment(values[5])
    return DocumentInfo(*values), bool(is_current)


def _moment(published: str | None) -> datetime | None:
    return datetime.fromisoformat(published) if published else None


def endings(connection: Connection, extraction_id: str) -> dict[str, tuple[str | None, str | None]]:
    """Each step's outcome, or its error, in the order of their ids."""
    rows = _ENDINGS.rows(connection, {"extraction": extraction_id})
    return {key: (outcome and unpack(outcome), error) for key, outcome, error in rows}


def finish(connection: Connection, ended: Sequence[Ending]) -> None:
    update_rows(connection, extractions, "id", [ending._asdict() for ending in ended], now="finished_at")
    if failed := [ending.id for ending in ended if ending.status == "failed"]:
        _ended_unread(connection, failed)


def save_corrected(connection: Connection, extraction_id: str, events: str) -> None:
    connection.execute(update(extractions).where(extractions.c.id == extraction_id).values(corrected=events))


def unfinished_work(connection: Connection, wanted: WorkFilter) -> list[str]:
    query = select(extractions.c.id).where(extractions.c.status.in_(UNFINISHED), *_conditions(wanted))
    return list(connection.scalars(query.order_by(extractions.c.number.desc())))


def cancel(connection: Connection, extraction_ids: Sequence[str], reason: str | None = None) -> int:
    """End those that are unfinished, and return how many. Their finished steps are kept for a later try.

    No result is lost: one that is being retried is partial again, and one that is only being resolved again goes on.
    """
    ending = update(extractions).values(status="cancelled", error=reason, finished_at=NOW).returning(extractions.c.id)
    if reason is None:
        ending = ending.where(extractions.c.events.is_not(None) | ~IS_LAST_READING)
    count = 0
    for chunk in chunks(extraction_ids):
        # The concatenation keeps the planner on the index of ids.
        unfinished = ending.where(extractions.c.id.in_(chunk), (extractions.c.status + "").in_(UNFINISHED))
        ended = connection.scalars(unfinished).all()
        hold(connection, ended)
        retried = update(extractions).where(extractions.c.id.in_(ended), IS_LAST_READING)
        if reason is None:
            connection.execute(retried.values(status="partial", error="its retry was cancelled"))
            _ended_unread(connection, ended)
        count += len(ended)
    return count


def _ended_unread(connection: Connection, extraction_ids: Sequence[str]) -> None:
    """An earlier whole reading takes their place, or else one of their copies will."""
    keep_whole(connection, extraction_ids)
    theirs = select(extractions.c.document_id).where(extractions.c.id.in_(extraction_ids))
    originals = update(versions).where(versions.c.document_id.in_(theirs), versions.c.newest)
    connection.execute(originals.values(unsettled=True))


def adopt(connection: Connection, extraction_ids: Sequence[str], lane: str) -> int:
    """Move unfinished extractions to `lane`, unless a live worker is on theirs. Returns how many moved."""
    orphaned = (
        extractions.c.status.in_(UNFINISHED)
        & (extractions.c.lane + "" != lane)
        & extractions.c.lane.not_in(SERVED_LANES)
    )
    moved = 0
    for chunk in chunks(extraction_ids):
        free = select(extractions.c.id).where(extractions.c.id.in_(chunk)).with_for_update(skip_locked=True)
        moved += connection.execute(
            update(extractions).where(extractions.c.id.in_(free), orphaned).values(lane=lane)
        ).rowcount
    return moved


def broken(connection: Connection, wanted: WorkFilter) -> list[str]:
    """The records that are failed or partial."""
    query = select(extractions.c.id).where(extractions.c.status.in_(["failed", "partial"]), IS_CURRENT)
    return list(connection.scalars(query.where(*_conditions(wanted)).order_by(extractions.c.number)))


def routes_of(connection: Connection, extraction_ids: Sequence[str]) -> set[Route]:
    query = select(*extractions.c["snapshot_id", "server"]).distinct()
    batches = (connection.execute(query.where(extractions.c.id.in_(chunk))) for chunk in chunks(extraction_ids))
    return {Route(*row) for batch in batches for row in batch}


def replay(connection: Connection, extraction_ids: Sequence[str], lane: str = SHARED, server: str = "") -> list[str]:
    """Queue the failed steps of failed and partial extractions again; finished steps are kept. Returns their ids."""
    fresh = {"state": "held", "error": None, "finished_at": None, "crashes": 0, "retries": 0, "faults": 0, "resends": 0}
    queued = {"status": "queued", "error": None, "lane": lane} | ({"server": server} if server else {})
    replayed: list[str] = []
    for chunk in chunks(extraction_ids):
        still_broken = select(extractions.c.id).where(
            extractions.c.id.in_(chunk), (extractions.c.status + "").in_(["failed", "partial"])
        )
        found = connection.scalars(still_broken.order_by(extractions.c.number).with_for_update(skip_locked=True)).all()
        own = steps.c.extraction_id.in_(found)
        connection.execute(delete(steps).where(own, steps.c.stage.in_(LAST_STAGES)))
        connection.execute(update(steps).where(own, steps.c.state == "failed").values(fresh))
        connection.execute(update(extractions).where(extractions.c.id.in_(found)).values(queued))
        replayed += found
    return replayed


def _conditions(wanted: WorkFilter) -> list[ColumnElement[bool]]:
    conditions: list[ColumnElement[bool]] = []
    if wanted.documents:
        conditions.append(extractions.c.document_id.in_(wanted.documents))
    if wanted.profiles:
        conditions.append(extractions.c.profile.in_(wanted.profiles))
    if wanted.source:
        from_source = select(documents.c.id).where(
            documents.c.id == extractions.c.document_id, documents.c.source.contains(wanted.source, autoescape=True)
        )
        conditions.append(from_source.exists())
    return conditions
