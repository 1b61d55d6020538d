"""Removing what finished long ago. A document's own row and its readings stay, so it is still known."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, func, or_, select

from ...schemas.record import FINISHED
from ...schemas.work import SHARED
from ..dialect import chunks, lock_intake
from ..feeds import copies
from ..incidents.incidents import lock
from ..tables.core import calls, documents, extractions, records, replies, steps, texts
from ..tables.decisions import rulings
from ..tables.feeds import versions
from ..work.extractions import SERVED_LANES
from . import search

_ENDED_AT = func.coalesce(extractions.c.finished_at, extractions.c.submitted_at)
# A text that the index of copies still holds stays, since a copy is told from a correction by its words.
_IS_SPARE = (
    ~select(extractions.c.id).where(extractions.c.document_id == texts.c.document_id).exists(),
    ~select(versions.c.number)
    .where(versions.c.document_id == texts.c.document_id, versions.c.revision == texts.c.revision)
    .exists(),
)


def old_documents(connection: Connection, before: float, after: int, limit: int) -> list[tuple[int, str]]:
    """Documents with an old extraction, each with the cursor that follows it. `remove` looks closer."""
    query = select(*extractions.c["number", "document_id"]).where(extractions.c.number > after, before > _ENDED_AT)
    return [(number, key) for number, key in connection.execute(query.order_by(extractions.c.number).limit(limit))]


def remove(connection: Connection, document_ids: Sequence[str], before: float, with_decisions: bool) -> list[str]:
    """Remove the records, traces and calls of those that are out of use, and whose copies are. Returns their ids."""
    lock_intake(connection)  # no feed brings a copy meanwhile
    lock(connection)  # and nobody makes a decision
    free = select(documents.c.id).where(documents.c.id.in_(document_ids), documents.c.updated_at < before)
    locked = connection.scalars(free.with_for_update(skip_locked=True, key_share=True)).all()
    own = select(*extractions.c["id", "document_id"]).where(extractions.c.document_id.in_(locked))
    rows = connection.execute(own.with_for_update()).all()
    originals = copies.of_originals(connection, locked)
    concerned = list({*locked, *(copy for copy, _ in originals)})
    kept = {key for chunk in chunks(concerned) for key in _in_use(connection, chunk, before, with_decisions)}
    kept |= {original for copy, original in originals if copy in kept}
    remove_extractions(connection, [row.id for row in rows if row.document_id not in kept])
    return sorted({row.document_id for row in rows} - kept)


def count_reviewed(connection: Connection, before: float) -> int:
    """The old documents that have a decision."""
    old = select(func.count()).where(documents.c.updated_at < before)
    return connection.execute(old.where(documents.c.id.in_(select(rulings.c.document_id)))).scalar_one()


def _in_use(connection: Connection, document_ids: Sequence[str], before: float, with_decisions: bool) -> set[str]:
    # A copy counts as finished from the start, while its last step may still be due. A held step never is.
    due = select(steps.c.id).where(steps.c.extraction_id == extractions.c.id, steps.c.due_at.is_not(None))
    awaited = (extractions.c.lane != SHARED) & extractions.c.lane.in_(SERVED_LANES)  # a command has yet to print it
    reasons = [extractions.c.status.not_in(FINISHED), before <= _ENDED_AT, due.exists(), awaited]
    if not with_decisions:
        # A copy that is revised inherits its original's decisions, so it must still know its original.
        for reviewed in extractions.c["document_id", "duplicate_of"]:
            reasons.append(select(rulings.c.number).where(rulings.c.document_id == reviewed).exists())
    query = select(extractions.c.document_id).where(extractions.c.document_id.in_(document_ids), or_(*reasons))
    return set(connection.scalars(query))


def remove_extractions(connection: Connection, extraction_ids: Sequence[str]) -> None:
    own_steps = steps.c.extraction_id.in_(extraction_ids)
    connection.execute(delete(replies).where(replies.c.step_id.in_(select(steps.c.id).where(own_steps))))
    connection.execute(delete(steps).where(own_steps))
    connection.execute(delete(calls).where(calls.c.extraction_id.in_(extraction_ids)))
    connection.execute(delete(extractions).where(extractions.c.id.in_(extraction_ids)))
    connection.execute(delete(records).where(records.c.extraction_id.in_(extraction_ids)))


def spare_texts(connection: Connection) -> list[str]:
    """The pruned documents that still have a text to remove, in the order of the search index."""
    spare = select(documents.c.id).where(documents.c.id.in_(select(texts.c.document_id).where(*_IS_SPARE)))
    return list(connection.scalars(spare.order_by(documents.c.number)))


def remove_texts(connection: Connection, document_ids: Sequence[str]) -> None:
    search.remove_texts(connection, texts.c.document_id.in_(document_ids), *_IS_SPARE)
