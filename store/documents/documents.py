"""Storing documents and their revisions."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, insert, select, update

from ...schemas.document import Document
from ...schemas.value import digest
from ...schemas.work import BULK, SHARED, Purpose, Submitted
from ...settings.snapshot import Target
from ..dialect import NOW, chunks, insert_new, lock_intake
from ..tables.core import documents, texts
from ..work.queueing import Queueing, StoredText, label_of

_DETAILS = ("source_id", "title", "url", "published", "note", "metadata")
_IN_INCIDENTS = ("title", "url", "published")

Row = dict[str, Any]


def submit(
    connection: Connection,
    batch: Sequence[Document],
    target: Target,
    *,
    priority: int = BULK,
    lane: str = SHARED,
    duplicate_of: Mapping[str, str] | None = None,
    redo_pruned: bool = False,
    purpose: Purpose = "record",
) -> list[Submitted]:
    """Store documents and queue what is new, in order. Safe to repeat.

    A changed text under one identity is a revision. `duplicate_of` maps a document's id to that of the document which
    carries its story: it is stored and not extracted, and any events that it had are withdrawn. A pruned
    document that comes again unchanged is only recognised, unless `redo_pruned`.
    """
    lock_intake(connection)
    queueing = Queueing(connection, target, priority, lane, purpose)
    submission = _Submission(connection, queueing, duplicate_of or {}, redo_pruned)
    return [submitted for chunk in chunks(batch) for submitted in submission.add(chunk)]


def deleted(connection: Connection, document_ids: Sequence[str]) -> set[str]:
    query = select(documents.c.id).where(documents.c.id.in_(document_ids), documents.c.deleted_at.is_not(None))
    return set(connection.scalars(query))


class _Submission:
    def __init__(
        self, connection: Connection, queueing: Queueing, duplicate_of: Mapping[str, str], redo_pruned: bool
    ) -> None:
        self._connection = connection
        self._queueing = queueing
        self._duplicate_of = duplicate_of
        self._redo_pruned = redo_pruned

    def add(self, batch: Sequence[Document]) -> list[Submitted]:
        rows = [_row(document) for document in batch]
        results = self._create(rows, batch)
        known = [place for place in range(len(rows)) if place not in results]
        if known:
            ids = sorted({rows[place]["id"] for place in known})
            locked = select(documents).where(documents.c.id.in_(ids)).order_by("id").with_for_update(key_share=True)
            stored = {row["id"]: dict(row) for row in self._connection.execute(locked).mappings()}
            self._queueing.load(ids)
            for place in known:
                results[place] = self._update(rows[place], batch[place].text, stored[rows[place]["id"]])
        return [results[place] for place in range(len(rows))]

    def _create(self, rows: list[Row], batch: Sequence[Document]) -> dict[int, Submitted]:
        """Insert and queue the documents never seen before. The results are by their places in the batch."""
        first = {row["id"]: place for place, row in reversed(list(enumerate(rows)))}
        statement = insert_new(self._connection, documents).values(revision=1, updated_at=NOW).returning(documents.c.id)
        inserted = self._connection.scalars(statement, [rows[place] for place in sorted(first.values())]).all()
        created = sorted(first[document_id] for document_id in inserted)
        if not created:
            return {}
        bodies = [{"document_id": rows[place]["id"], "revision": 1, "text": batch[place].text} for place in created]
        self._connection.execute(insert(texts), bodies)
        queued = self._queueing.add_first([self._text(rows[place], 1) for place in created])
        return dict(zip(created, queued, strict=True))

    def _update(self, row: Row, body: str, stored: Row) -> Submitted:
        """A known document, perhaps with another text or other details. `stored` is brought up to date."""
        revised = stored["digest"] != row["digest"]
        text = self._text(row, stored["revision"] + revised)
        is_empty = not self._queueing.has_extractions(row["id"])
        if is_empty and not (revised or self._redo_pruned or stored["deleted_at"]):
            return Submitted(row["id"], self._queueing.id_for(text), is_new=False)
        moved = any(stored[name] != row[name] for name in _IN_INCIDENTS)
        if is_empty or revised or any(stored[name] != row[name] for name in _DETAILS):
            changes = row | {"revision": text.revision, "deleted_at": None}
            self._connection.execute(
                update(documents).where(documents.c.id == row["id"]).values(**changes, updated_at=NOW)
            )
            stored |= changes
        if is_empty or revised:
            new_text = {"document_id": row["id"], "revision": text.revision, "text": body}
            self._connection.execute(insert_new(self._connection, texts), new_text)
        return self._queueing.add(text, moved)

    def _text(self, row: Row, revision: int) -> StoredText:
        return StoredText(row["id"], revision, row["digest"], label_of(row), self._duplicate_of.get(row["id"]))


def _row(document: Document) -> Row:
    return {
        "id": document.id,
        "source": document.source,
        "source_id": document.source_id,
        "title": document.title,
        "url": document.url,
        "published": document.published and document.published.isoformat(),
        "note": document.note,
        "metadata": json.dumps(document.metadata, ensure_ascii=False) if document.metadata else None,
        "digest": digest(document.text),
    }
