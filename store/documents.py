"""Storing documents, and asking for their extraction."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from ..schemas.document import Document
from ..schemas.value import digest
from ..schemas.work import BULK, SHARED, Submitted
from ..settings.snapshot import Snapshot
from .dialect import NOW, chunks, insert_new
from .snapshots import save_snapshot
from .steps import finish_step_id, schedule_finish
from .tables.core import documents, extractions, steps, texts

_DETAILS = ("source_id", "title", "url", "published", "note")
_NOT_FOR_LABELS = re.compile(r"[^\w .,:#/()'’-]+")


def submit(
    connection: Connection,
    batch: Sequence[Document],
    snapshot: Snapshot,
    *,
    priority: int = BULK,
    lane: str = SHARED,
    duplicate_of: Mapping[str, str] | None = None,
    redo_pruned: bool = False,
) -> list[Submitted]:
    """Store documents and queue what is new, in order. Safe to repeat.

    A changed text under one identity is a revision. `duplicate_of` maps a document's id to that of the document which
    carries its story: it is stored and not extracted, and any events that it had are withdrawn. A pruned
    document that comes again unchanged is only recognised, unless `redo_pruned`.
    """
    save_snapshot(connection, snapshot)
    submission = _Submission(connection, snapshot, priority, lane, duplicate_of or {}, redo_pruned)
    return [submitted for chunk in chunks(batch) for submitted in submission.add(chunk)]


class _Submission:
    def __init__(
        self,
        connection: Connection,
        snapshot: Snapshot,
        priority: int,
        lane: str,
        duplicate_of: Mapping[str, str],
        redo_pruned: bool,
    ) -> None:
        self._connection = connection
        self._snapshot = snapshot
        self._priority = priority
        self._lane = lane
        self._duplicate_of = duplicate_of
        self._redo_pruned = redo_pruned

    def add(self, batch: Sequence[Document]) -> list[Submitted]:
        rows = [_row(document) for document in batch]
        created = self._create(rows, batch)
        others = sorted({row["id"] for index, row in enumerate(rows) if index not in created})
        stored, states = self._stored(others) if others else ({}, {})
        results = []
        for index, (row, document) in enumerate(zip(rows, batch, strict=True)):
            extraction_id = self._extraction_id(row)
            is_new = index in created
            if not is_new:
                before, state = stored[row["id"]], states.get(extraction_id)
                unchanged = all(before[name] == row[name] for name in ("digest", *_DETAILS))
                if not (
                    unchanged and state and state.newest and state.duplicate_of == self._duplicate_of.get(row["id"])
                ):
                    is_new = self._change(row, document, before, state)
                    again = self._stored([row["id"]])
                    stored |= again[0]
                    states |= again[1]
            results.append(Submitted(row["id"], extraction_id, is_new))
        return results

    def _create(self, rows: list[dict[str, Any]], batch: Sequence[Document]) -> set[int]:
        """Insert the documents never seen before; returns their places in the batch."""
        first = {row["id"]: index for index, row in reversed(list(enumerate(rows)))}
        statement = insert_new(self._connection, documents).values(revision=1, updated_at=NOW).returning(documents.c.id)
        inserted = self._connection.scalars(statement, [rows[index] for index in sorted(first.values())]).all()
        created = sorted(first[document_id] for document_id in inserted)
        if created:
            bodies = [{"document_id": rows[at]["id"], "revision": 1, "text": batch[at].text} for at in created]
            self._connection.execute(insert(texts), bodies)
            self._queue([(rows[at], 1) for at in created])
        return set(created)

    def _stored(self, ids: list[str]) -> tuple[dict[str, Any], dict[str, Row[*tuple[Any, ...]]]]:
        locked = (
            select(documents).where(documents.c.id.in_(ids)).order_by(documents.c.id).with_for_update(key_share=True)
        )
        stored = {row["id"]: row for row in self._connection.execute(locked).mappings()}
        columns = extractions.c["id", "newest", "wanted", "status", "revision", "duplicate_of"]
        states = self._connection.execute(
            select(*columns).where(extractions.c.document_id.in_(ids)).with_for_update(key_share=True)
        )
        return stored, {state.id: state for state in states}

    def _change(
        self, row: dict[str, Any], document: Document, before: Any, state: Row[*tuple[Any, ...]] | None
    ) -> bool:
        """A known document with another text, other details or another snapshot. Returns whether that is new work."""
        execute = self._connection.execute
        own = extractions.c.document_id == row["id"]
        revised = before["digest"] != row["digest"]
        if (
            not revised
            and not self._redo_pruned
            and execute(select(extractions.c.id).where(own).limit(1)).first() is None
        ):
            return False
        revision = before["revision"] + revised
        execute(update(documents).where(documents.c.id == row["id"]).values(**row, revision=revision, updated_at=NOW))
        execute(
            insert_new(self._connection, texts), {"document_id": row["id"], "revision": revision, "text": document.text}
        )
        same_schema = own & (extractions.c.schema_name == self._snapshot.ontology.name)
        others = extractions.c.id != self._extraction_id(row)
        execute(update(extractions).where(own, extractions.c.newest).values(newest=False))
        execute(update(extractions).where(same_schema, others, extractions.c.wanted).values(wanted=False))
        # Nobody should pay for a text that was corrected before its turn came.
        unstarted = (extractions.c.status == "queued") & extractions.c.started_at.is_(None)
        execute(
            delete(extractions).where(
                same_schema, others, unstarted, extractions.c.revision < revision, extractions.c.lane == SHARED
            )
        )
        if state is None:
            self._queue([(row, revision)])
            return True
        self._reinstate(
            state,
            revision,
            moved=any(before[name] != row[name] for name in ("title", "url", "published")),
            original=self._duplicate_of.get(row["id"]),
        )
        return False

    def _reinstate(self, state: Row[*tuple[Any, ...]], revision: int, moved: bool, original: str | None) -> None:
        """Make a stored extraction the document's own again. Its finish step runs anew, which costs no call."""
        changes: dict[str, Any] = {"newest": True, "wanted": True, "revision": revision, "duplicate_of": original}
        stale = state.duplicate_of != original or (state.status != "queued" and (moved or not state.wanted))
        if stale and state.status != "running":
            self._connection.execute(delete(steps).where(steps.c.id == finish_step_id(state.id)))
            changes |= {
                "status": "duplicate" if original else "queued",
                "events": None,
                "lane": self._lane,
                "priority": self._priority,
            }
            if original:
                schedule_finish(self._connection, state.id)
        self._connection.execute(update(extractions).where(extractions.c.id == state.id).values(changes))

    def _queue(self, items: list[tuple[dict[str, Any], int]]) -> None:
        rows = [
            {
                "id": self._extraction_id(row),
                "document_id": row["id"],
                "revision": revision,
                "label": _label(row),
                "status": "duplicate" if row["id"] in self._duplicate_of else "queued",
                "duplicate_of": self._duplicate_of.get(row["id"]),
            }
            for row, revision in items
        ]
        shared = {
            "snapshot_id": self._snapshot.id,
            "schema_name": self._snapshot.ontology.name,
            "newest": True,
            "wanted": True,
        }
        statement = insert(extractions).values(**shared, lane=self._lane, priority=self._priority, submitted_at=NOW)
        self._connection.execute(statement, rows)
        for row in rows:
            if row["duplicate_of"]:
                schedule_finish(self._connection, row["id"])

    def _extraction_id(self, row: dict[str, Any]) -> str:
        return digest(row["id"], row["digest"], self._snapshot.id)


def _row(document: Document) -> dict[str, Any]:
    return {
        "id": document.id,
        "source": document.source,
        "source_id": document.source_id,
        "title": document.title,
        "url": document.url,
        "published": document.published and document.published.isoformat(),
        "note": document.note,
        "digest": digest(document.text),
    }


def _label(row: dict[str, Any]) -> str:
    """The document's short id and a name that people know it by, with nothing that a page could take for markup."""
    file = PurePath(row["source"].partition("?")[0]).name
    name = row["title"] or (f"{file} #{row['source_id']}" if row["source_id"] else file)
    return f"{row['id'][:12]} {_NOT_FOR_LABELS.sub(' ', name[:80]).strip()}"
