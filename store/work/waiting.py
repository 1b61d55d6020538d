"""The articles that wait for `resolve`. They are not leased: the transaction that takes them also ends them."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Text, bindparam, case, func, select, true, update

from ...schemas.work import DocumentInfo, Obstacle, Route
from ..bulk import among, listed
from ..dialect import NOW
from ..packing import unpack
from ..prepared import Prepared
from ..tables.core import documents, extractions, steps, texts, workers
from ..tables.decisions import rulings
from ..tables.feeds import versions
from .extractions import DOCUMENT_INFO, TEXT_OF_EXTRACTION, to_document_info
from .steps import MAX_RESEND_AFTER, RESEND_AFTER

_DRAINING = 0x6576_6472  # any number that other applications are unlikely to use for a lock


class Queue(NamedTuple):
    """A lane's waiting articles of one profile, told by the one that has waited longest."""

    profile: str
    snapshot_id: str
    server: str
    step_id: str
    crashes: int
    waited: float
    took: float
    """Seconds for which it was being read."""
    running: int
    """The lane's documents that are being read or waiting."""
    is_free: bool
    """Whether no other process is taking a batch."""

    @property
    def route(self) -> Route:
        return Route(self.snapshot_id, self.server)


class Waiting(NamedTuple):
    step_id: str
    job: str
    text: str
    has_reviewed_copy: bool
    document: DocumentInfo
    is_record: bool


_LANE, _PROFILE = bindparam("own_lane", type_=Text), bindparam("of_profile", type_=Text)
_STEPS = steps.join(extractions, extractions.c.id == steps.c.extraction_id)
# The concatenation keeps the planner on the small index of due steps.
_WAITS = (steps.c.due_at > 0) & (steps.c.stage == "resolve") & (steps.c.state == "ready")
_WAITS &= (extractions.c.lane + "" == _LANE) & (extractions.c.status != "cancelled")
_ITS_PROFILE = select(extractions.c.profile).select_from(_STEPS).where(steps.c.id == bindparam("step")).correlate(None)
_RUNNING = select(func.count()).where(extractions.c.status == "running", extractions.c.lane == _LANE).correlate(None)
_OLDEST = (
    select(*extractions.c["profile", "snapshot_id", "server"], *steps.c["id", "crashes"])
    .add_columns((NOW - steps.c.created_at).label("waited"))
    .add_columns(func.coalesce(steps.c.created_at - extractions.c.started_at, 0).label("took"))
    .select_from(_STEPS)
    .where(_WAITS, extractions.c.profile == func.coalesce(_PROFILE, _ITS_PROFILE.scalar_subquery()))
    .order_by(steps.c.created_at, extractions.c.number)
    .limit(1)
    .subquery()
)


def _try_lock(profile: ColumnElement[str]) -> ColumnElement[bool]:
    return func.pg_try_advisory_xact_lock(_DRAINING, func.hashtext(_LANE + profile))


_QUEUE = {
    "sqlite": Prepared(select(_OLDEST, _RUNNING.scalar_subquery(), true())),
    "postgresql": Prepared(select(_OLDEST, _RUNNING.scalar_subquery(), _try_lock(_OLDEST.c.profile))),
}
# A plan that was kept while the tables were small would read the whole of each.
_BEGIN = select(_try_lock(_PROFILE), func.set_config("plan_cache_mode", "force_custom_plan", True))

_CHOSEN = _WAITS & (extractions.c.profile == _PROFILE) & (extractions.c.server == bindparam("address"))
_CHOSEN &= extractions.c.snapshot_id == bindparam("snapshot")
_CHOSEN &= (steps.c.id == bindparam("step")) | (steps.c.crashes < bindparam("most_crashes"))
_FIRST = (
    select(steps.c.id)
    .select_from(_STEPS)
    .where(_CHOSEN)
    .order_by(steps.c.created_at, extractions.c.number)
    .limit(bindparam("size"))
)
_HAS_REVIEWED_COPY = (
    select(versions.c.number)
    .join(rulings, rulings.c.document_id == versions.c.document_id)
    .where(versions.c.original == extractions.c.document_id, versions.c.document_id != versions.c.original)
    .exists()
)
_TAKE = Prepared(
    _FIRST.with_only_columns(steps.c.id, steps.c.job, texts.c.text, _HAS_REVIEWED_COPY, *DOCUMENT_INFO)
    .join(documents, documents.c.id == extractions.c.document_id)
    .join(texts, TEXT_OF_EXTRACTION)
    .with_for_update(skip_locked=True, key_share=True, of=[steps, extractions])
)
_CLOSE = Prepared(
    update(steps)
    .where(among(steps.c.id, "ids"))
    .values(state="done", job=None, error=None, obstacle=None, due_at=None, finished_at=NOW)
)


def queue(connection: Connection, lane: str, step_id: str, profile: str | None = None) -> Queue | None:
    """That of a profile, or else of a step's. None if it is empty."""
    row = _QUEUE[connection.dialect.name].first(connection, {"own_lane": lane, "step": step_id, "of_profile": profile})
    return Queue(*row) if row else None


def begin(connection: Connection, lane: str, profile: str) -> bool:
    """Become the one that takes a queue's batch, until the commit. False if another is."""
    is_sqlite = connection.dialect.name == "sqlite"
    return is_sqlite or bool(connection.scalar(_BEGIN, {"own_lane": lane, "of_profile": profile}))


def take(connection: Connection, lane: str, first: Queue, size: int, most_crashes: int) -> list[Waiting]:
    """Lock the first article and those that follow it on its route, but none that has had `most_crashes`."""
    rows = _TAKE.rows(connection, _chosen(lane, first, size, most_crashes))
    return [Waiting._make([row[0], unpack(row[1]), *row[2:4], *to_document_info(row[4:])]) for row in rows]


def sign(connection: Connection, lane: str, first: Queue, size: int, most_crashes: int, worker: str) -> None:
    """Note who is about to `take` these, if they are overdue, and count a crash where the last to do so has died."""
    overdue = _FIRST.where(steps.c.created_at < NOW - RESEND_AFTER).correlate(None)
    alive = select(workers.c.id).where(workers.c.id == steps.c.owner, workers.c.expires_at > NOW).exists()
    signing = update(steps).where(steps.c.id.in_(overdue.with_for_update(skip_locked=True, of=steps)))
    signing = signing.where(steps.c.owner.is_distinct_from(worker), ~alive)
    crashes = steps.c.crashes + case((steps.c.owner.is_(None), 0), else_=1)
    connection.execute(signing.values(owner=worker, crashes=crashes), _chosen(lane, first, size, most_crashes))


def close(connection: Connection, step_ids: Sequence[str]) -> None:
    _CLOSE.execute(connection, {"ids": listed(step_ids)})


def set_aside(connection: Connection, step_id: str, obstacle: Obstacle) -> None:
    """Leave a step to the sweeper."""
    waiting = update(steps).where(steps.c.id == step_id, steps.c.state == "ready")
    changes = {"obstacle": obstacle.kind, "error": obstacle.reason}
    connection.execute(waiting.values(state="waiting", due_at=NOW + MAX_RESEND_AFTER, **changes))


def _chosen(lane: str, first: Queue, size: int, most_crashes: int) -> dict[str, object]:
    place = {"own_lane": lane, "of_profile": first.profile, "snapshot": first.snapshot_id, "address": first.server}
    return place | {"step": first.step_id, "size": size, "most_crashes": most_crashes}
