"""Asking for a stored text's extraction: reuse one that will do or queue a new one, and drop what it supersedes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from sqlalchemy import Connection, select, update

from ...schemas.document import Document
from ...schemas.value import digest
from ...schemas.work import LAST_STAGES, SHARED, Purpose, Submitted
from ...settings.snapshot import Snapshot, Target
from ..bulk import insert_rows
from ..dialect import NOW, clock, upsert
from ..profiles.snapshots import load_snapshot, save_snapshot
from ..tables.core import extractions, records, steps
from . import readings
from .extractions import IS_CURRENT, SERVED_LANES, UNFINISHED, cancel, replay
from .steps import discard, resend, schedule_finish

SUPERSEDED = "a newer text or snapshot took its place"

_NOT_FOR_LABELS = re.compile(r"[^\w .,:#/()'’-]+")
_STATE = select(
    *extractions.c["id", "document_id", "profile", "snapshot_id", "server", "status", "revision", "duplicate_of"],
    extractions.c.purpose,
    IS_CURRENT.label("is_current"),
    ((extractions.c.lane != SHARED) & extractions.c.lane.in_(SERVED_LANES)).label("is_awaited"),
).with_for_update(of=extractions, key_share=True)

State = Any
"""A row of `_STATE`."""


@dataclass(frozen=True, slots=True)
class StoredText:
    """One revision of a stored document."""

    document_id: str
    revision: int
    digest: str
    label: str
    duplicate_of: str | None = None


class Queueing:
    """For one target, inside one transaction that holds the intake lock."""

    def __init__(self, connection: Connection, target: Target, priority: int, lane: str, purpose: Purpose) -> None:
        self._connection = connection
        self._target = target
        self._purpose = purpose
        self._placement = {"lane": lane, "priority": priority, "server": target.server}
        self._states: dict[str, list[State]] = {}
        self._reusable: dict[str, Snapshot | None] = {target.snapshot.id: target.snapshot}
        save_snapshot(connection, target.snapshot)

    def add_first(self, texts: Sequence[StoredText]) -> list[Submitted]:
        """For documents that have just been created."""
        queued = self._insert(texts)
        if self._purpose == "record":
            rows = [{"document_id": item.document_id, "extraction_id": item.extraction_id} for item in queued]
            shared = {"profile": self._target.profile, "submitted_at": clock(self._connection)}
            insert_rows(self._connection, records, [row | shared for row in rows])
        return queued

    def load(self, document_ids: Sequence[str]) -> None:
        """Read and lock the extractions of the documents that `add` will be given."""
        self._states |= {document_id: [] for document_id in document_ids}
        for state in self._connection.execute(_STATE.where(extractions.c.document_id.in_(document_ids))):
            self._states[state.document_id].append(state)

    def has_extractions(self, document_id: str) -> bool:
        return bool(self._known(document_id))

    def add(self, text: StoredText, moved: bool = False) -> Submitted:
        """`moved` says that the document's title, address or date has changed."""
        own = [state for state in self._known(text.document_id) if state.profile == self._target.profile]
        reusable = [state for state in own if self._will_do(state, text)]
        state = max(reusable, key=lambda state: (state.is_current, state.status == "done"), default=None)
        if state and self._is_in_place(state, text) and not moved:
            if state.server != self._target.server and state.status != "done":
                self._redirect(state)
            return Submitted(text.document_id, state.id, is_new=False)

        submitted = self._reinstate(state, text, moved) if state else self._insert([text])[0]
        if self._purpose == "record":
            make_current(self._connection, text.document_id, self._target.profile, submitted.extraction_id)
        if self._purpose != "trial":
            unfinished = [other for other in own if other.status in UNFINISHED and other is not state]
            # A command that is still running prints a record for everything that it was given.
            cancel(self._connection, [other.id for other in unfinished if not other.is_awaited], SUPERSEDED)
        del self._states[text.document_id]
        return submitted

    def id_for(self, text: StoredText) -> str:
        return extraction_id(text.document_id, text.digest, self._target.snapshot, self._target.profile)

    def _known(self, document_id: str) -> list[State]:
        if document_id not in self._states:
            self.load([document_id])
        return self._states[document_id]

    def _will_do(self, state: State, text: StoredText) -> bool:
        if state.snapshot_id not in self._reusable:
            stored = load_snapshot(self._connection, state.snapshot_id)
            self._reusable[state.snapshot_id] = stored if will_do(stored, self._target) else None
        snapshot = self._reusable[state.snapshot_id]
        return snapshot is not None and state.id == extraction_id(
            text.document_id, text.digest, snapshot, state.profile
        )

    def _is_in_place(self, state: State, text: StoredText) -> bool:
        if state.status == "cancelled" or state.duplicate_of != text.duplicate_of:
            return False
        if self._purpose == "record":
            return bool(state.is_current) and state.revision == text.revision
        if state.status == "failed":
            return False
        is_under_way = state.status in UNFINISHED and state.purpose == "rerun"
        return self._purpose == "trial" or state.is_current or is_under_way

    def _redirect(self, state: State) -> None:
        """What is left to do goes to the server that was named last, without waiting for the one before."""
        this = update(extractions).where(extractions.c.id == state.id)
        self._connection.execute(this.values(server=self._target.server))
        resend(self._connection, state.id)

    def _reinstate(self, state: State, text: StoredText, moved: bool) -> Submitted:
        """Take a stored extraction up again. Its finished steps are kept, so only what it never did costs a call."""
        changes: dict[str, Any] = {"revision": text.revision, "duplicate_of": text.duplicate_of}
        changes["server"] = self._target.server
        if self._purpose != "trial" and not (state.is_current and moved):
            changes["purpose"] = self._purpose
        if state.revision != text.revision:
            changes["restorations"] = extractions.c.restorations + 1
        if state.status in ("failed", "partial") and not (self._purpose == "record" and state.is_current):
            replay(self._connection, [state.id])
        if state.status != "running":
            last_steps = (steps.c.extraction_id == state.id) & steps.c.stage.in_(LAST_STAGES)
            discard(self._connection, last_steps)
            status = "duplicate" if text.duplicate_of else "queued"
            changes |= {"status": status, "events": None, "error": None, **self._placement}
            if text.duplicate_of:
                schedule_finish(self._connection, state.id)
        self._connection.execute(update(extractions).where(extractions.c.id == state.id).values(changes))
        return Submitted(text.document_id, state.id, is_new=state.status == "cancelled")

    def _insert(self, texts: Sequence[StoredText]) -> list[Submitted]:
        rows: list[dict[str, Any]] = [
            {
                "id": self.id_for(text),
                "document_id": text.document_id,
                "revision": text.revision,
                "label": text.label,
                "status": "duplicate" if text.duplicate_of else "queued",
                "duplicate_of": text.duplicate_of,
            }
            for text in texts
        ]
        shared = {"snapshot_id": self._target.snapshot.id, "profile": self._target.profile, "purpose": self._purpose}
        placed = {**shared, **self._placement, "submitted_at": clock(self._connection)}
        insert_rows(self._connection, extractions, [row | placed for row in rows])
        for row in rows:
            if row["duplicate_of"]:
                schedule_finish(self._connection, row["id"])
        return [Submitted(row["document_id"], row["id"], is_new=True) for row in rows]


def has_result(connection: Connection, batch: Sequence[Document], target: Target, redo_pruned: bool) -> list[bool]:
    """For each document, whether submitting it would need no model call."""
    finished = select(*extractions.c["id", "snapshot_id"]).where(
        extractions.c.document_id.in_([document.id for document in batch]),
        extractions.c.profile == target.profile,
        (extractions.c.status + "").not_in([*UNFINISHED, "cancelled"]),
    )
    made_with: dict[str, str] = dict(connection.execute(finished).all())
    stored = [load_snapshot(connection, key) for key in set(made_with.values())]
    reusable = [snapshot for snapshot in stored if will_do(snapshot, target)]
    pruned = {} if redo_pruned else readings.pruned(connection, [document.id for document in batch], target.profile)
    return [
        pruned.get(document.id) == digest(document.text)
        or any(
            extraction_id(document.id, digest(document.text), snapshot, target.profile) in made_with
            for snapshot in reusable
        )
        for document in batch
    ]


def extraction_id(document_id: str, text_digest: str, snapshot: Snapshot, profile: str) -> str:
    # A profile that is named after its schema adds nothing, which keeps the ids from before there were profiles.
    qualifier = [] if profile == snapshot.ontology.name else [profile]
    return digest(document_id, text_digest, snapshot.id, *qualifier)


def will_do(stored: Snapshot, target: Target) -> bool:
    """Whether a result of a stored snapshot spares the target a new extraction."""
    return stored.has_values_of(target.snapshot) if target.exact else stored.honours_choices_of(target.snapshot)


def make_current(connection: Connection, document_id: str, profile: str, current: str) -> None:
    values = {"extraction_id": current, "submitted_at": NOW}
    statement = upsert(connection.dialect.name, records).values(document_id=document_id, profile=profile, **values)
    connection.execute(statement.on_conflict_do_update(index_elements=["document_id", "profile"], set_=values))


def label_of(document: Mapping[Any, Any]) -> str:
    """The document's short id and a name that people know it by, with nothing that a page could take for markup."""
    file = PurePath(document["source"].partition("?")[0]).name
    name = document["title"] or (f"{file} #{document['source_id']}" if document["source_id"] else file)
    return f"{document['id'][:12]} {_NOT_FOR_LABELS.sub(' ', name[:80]).strip()}"
