"""Reading the log of decisions."""

from datetime import UTC, datetime

from ..schemas.decision import Decision
from ..schemas.errors import InputError
from ..schemas.queries import DecisionFilter
from ..store.database import Connection, Store
from ..store.review import decisions
from ..store.review.decisions import LogEntry
from .proposal import quoted

_WORDING = {
    "correct": "Corrected {}",
    "add": "Added {}",
    "mark": "Marked {}",
    "reviewed": "Fully reviewed {}",
    "dismiss": "Dismissed {}",
    "join": "Joined {}",
    "split": "Split {}",
    "subject": "Changed the subject of {}",
    "news": "Marked {}",
}


def list_decisions(
    store: Store, wanted: DecisionFilter, limit: int | None, before: int | None = None
) -> list[Decision]:
    """The latest first."""
    with store.reading() as connection:
        return [_decision(connection, entry) for entry in decisions.entries(connection, wanted, limit, before)]


def find_decision(store: Store, number: int | None) -> Decision | None:
    found = list_decisions(store, DecisionFilter(numbers=[number]), 1) if number else []
    return found[0] if found else None


def decision_numbered(connection: Connection, number: int) -> Decision:
    return _decision(connection, entry_numbered(connection, number))


def entry_numbered(connection: Connection, number: int) -> LogEntry:
    if found := decisions.entries(connection, DecisionFilter(numbers=[number]), 1):
        return found[0]
    raise InputError(f"decision {number}", "there is no such decision; its article may have been pruned or deleted")


def _decision(connection: Connection, entry: LogEntry) -> Decision:
    subject = entry_numbered(connection, entry.undoes) if entry.undoes else entry
    summary = _summary(subject)
    note = subject.notes[0] if subject.notes and subject.kind in ("correct", "add", "mark", "reviewed") else None
    return Decision(
        number=entry.number,
        time=datetime.fromtimestamp(round(entry.made_at), UTC),
        reviewer=entry.reviewer,
        kind=entry.kind,
        summary=f"Undid decision {entry.undoes} ({summary})" if entry.undoes else summary,
        document_id=note.document_id if note else None,
        profile=note.profile if note else None,
        event_id=note.event_id or None if note else None,
        incident_id=entry.incident,
        moved_to=entry.effects.moved_to,
        undoes=entry.undoes,
        undone_by=entry.undone_by,
    )


def _summary(entry: LogEntry) -> str:
    if entry.effects.names:
        name, alias = map(quoted, entry.effects.names)
        return f"{'Declared' if entry.effects.same else 'Denied'} that {alias} is {name}"
    return _WORDING[entry.kind].format(" and ".join(note.text for note in entry.notes) or "an incident")
