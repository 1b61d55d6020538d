"""Storing documents and their revisions."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, select, update

from ...schemas.document import Document
from ...schemas.value import digest
from ...schemas.work import BULK, SHARED, Purpose, Submitted
from ...settings.snapshot import Target
from ..bulk import insert_rows
from ..dialect import NOW, chunks, insert_new, lock_intake
from ..tables.core import documents, texts
from ..work import readings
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

    A changed text under one identity is a revision. `duplicate_of` maps a document's id to that of its original:
    it is stored and not extracted, and any events that it had are withdrawn. A text that the profile has read and
    that has since been pruned is only recognised, unless `redo_pruned`.
    """
    lock_intake(connection)
    queueing = Queueing(connection, target, priority, lane, purpose)
    submission = _Submission(connection, queueing, duplicate_of or {}, None if redo_pruned else target.profile)
    return [submitted for chunk in chunks(batch) for submitted in submission.add(chunk)]


def are_deleted(connection: Connection, document_ids: Sequence[str]) -> dict[str, bool]:
    """For those that have ever been stored."""
    query = select(documents.c.id, documents.c.deleted_at.is_not(None)).where(documents.c.id.in_(document_ids))
    return dict(connection.execute(query).all())


class _Submission:
    def __init__(
        self, connection: Connection, queueing: Queueing, duplicate_of: Mapping[str, str], known_to: str | None
    ) -> None:
        """`known_to` is the profile whose pruned readings count."""
        self._connection = connection
        self._queueing = queueing
        self._duplicate_of = duplicate_of
        self._known_to = known_to

    def add(self, batch: Sequence[Document]) -> list[Submitted]:
        rows = [_row(document) for document in batch]
        results = self._create(rows, batch)
        known = [place for place in range(len(rows)) if place not in results]
        if known:
            ids = sorted({rows[place]["id"] for place in known})
            locked = select(documents).where(documents.c.id.in_(ids)).order_by("id").with_for_update(key_share=True)
            stored = {row["id"]: dict(row) for row in self._connection.execute(locked).mappings()}
            self._queueing.load(ids)
            pruned = readings.pruned(self._connection, ids, self._known_to) if self._known_to else {}
            for place in known:
                row = rows[place]
                if pruned.get(row["id"]) == row["digest"] == stored[row["id"]]["digest"]:
                    known_as = self._queueing.id_for(self._text(row, stored[row["id"]]["revision"]))
                    results[place] = Submitted(row["id"], known_as, is_new=False)
                else:
                    pruned.pop(row["id"], None)
                    results[place] = self._update(row, batch[place].text, stored[row["id"]])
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
        insert_rows(self._connection, texts, bodies)
        queued = self._queueing.add_first([self._text(rows[place], 1) for place in created])
        return dict(zip(created, queued, strict=True))

    def _update(self, row: Row, body: str, stored: Row) -> Submitted:
        """A known document, perhaps with another text or other details. `stored` is brought up to date."""
        revised = stored["digest"] != row["digest"]
        text = self._text(row, stored["revision"] + revised)
        is_empty = not self._queueing.has_extractions(row["id"])
        moved = any(stored[name] != row[name] for name in _IN_INCIDENTS)
        if is_empty or revised or any(stored[name] != row[name] for name in _DETAILS):
            changes = row | {"revision": text.revision, "deleted_at": None, "is_indexed": False}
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
