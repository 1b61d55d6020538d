"""Removing what finished long ago. A document's own row stays, so it is recognised when it comes again."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, func, select

from ...schemas.record import FINISHED
from ...schemas.work import SHARED
from ..tables.core import calls, documents, extractions, records, replies, steps, texts
from ..tables.feeds import stories
from ..work.extractions import SERVED_LANES

_ENDED_AT = func.coalesce(extractions.c.finished_at, extractions.c.submitted_at)


def old_documents(connection: Connection, before: float, after: int, limit: int) -> list[tuple[int, str]]:
    """Documents with an old extraction, each with the cursor that follows it. `remove` looks closer."""
    query = select(*extractions.c["number", "document_id"]).where(extractions.c.number > after, before > _ENDED_AT)
    return [(number, key) for number, key in connection.execute(query.order_by(extractions.c.number).limit(limit))]


def remove(connection: Connection, document_ids: Sequence[str], before: float) -> list[str]:
    """Remove the records, traces and calls of those that have nothing unfinished or newer. Returns their ids."""
    free = select(documents.c.id).where(documents.c.id.in_(document_ids), documents.c.updated_at < before)
    locked = connection.scalars(free.with_for_update(skip_locked=True, key_share=True)).all()
    states = select(*extractions.c["id", "document_id", "status"], _ENDED_AT.label("ended_at"))
    states = states.add_columns(
        ((extractions.c.lane != SHARED) & extractions.c.lane.in_(SERVED_LANES)).label("awaited")
    )
    rows = connection.execute(states.where(extractions.c.document_id.in_(locked)).with_for_update(of=extractions)).all()
    # A duplicate counts as finished from the start, while its last step may still be due. Cancelled steps never are.
    uncancelled = [row.id for row in rows if row.status != "cancelled"]
    due = select(steps.c.extraction_id).where(steps.c.extraction_id.in_(uncancelled))
    busy = set(connection.scalars(due.where(steps.c.finished_at.is_(None))))
    busy |= {row.id for row in rows if row.awaited}  # by a command that has yet to print it
    kept = {row.document_id for row in rows if row.status not in FINISHED or row.ended_at >= before or row.id in busy}
    remove_extractions(connection, [row.id for row in rows if row.document_id not in kept])
    return sorted({row.document_id for row in rows} - kept)


def remove_extractions(connection: Connection, extraction_ids: Sequence[str]) -> None:
    own_steps = steps.c.extraction_id.in_(extraction_ids)
    connection.execute(delete(replies).where(replies.c.step_id.in_(select(steps.c.id).where(own_steps))))
    connection.execute(delete(steps).where(own_steps))
    connection.execute(delete(calls).where(calls.c.extraction_id.in_(extraction_ids)))
    connection.execute(delete(extractions).where(extractions.c.id.in_(extraction_ids)))
    connection.execute(delete(records).where(records.c.extraction_id.in_(extraction_ids)))


def remove_texts(connection: Connection, after: str, limit: int) -> str | None:
    """Remove texts of pruned documents, and return the cursor to go on from.

    One that the index of stories still holds stays, since a copy is told from a correction by its words.
    """
    needed = select(extractions.c.id).where(extractions.c.document_id == texts.c.document_id).exists()
    indexed = select(stories.c.number).where(
        stories.c.document_id == texts.c.document_id, stories.c.revision == texts.c.revision
    )
    page = select(texts.c.document_id).where(texts.c.document_id > after).order_by(texts.c.document_id).limit(limit)
    ids = connection.scalars(page).all()
    spare = select(texts.c.document_id).where(texts.c.document_id.in_(ids), ~needed)
    # A submission holds its document's row, and may be about to use the text again.
    free = select(documents.c.id).where(documents.c.id.in_(spare)).with_for_update(skip_locked=True, key_share=True)
    locked = connection.scalars(free).all()
    connection.execute(delete(texts).where(texts.c.document_id.in_(locked), ~needed, ~indexed.exists()))
    return ids[-1] if ids else None
