"""The log of decisions. Writing needs the incidents' lock."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, func, insert, or_, select, update

from ...schemas.decision import Kind
from ...schemas.queries import DecisionFilter
from ...schemas.ruling import Effects
from ..dialect import NOW
from ..tables.decisions import decisions, rulings
from ..tables.incidents import incidents
from . import rulings as filing


@dataclass(frozen=True, slots=True)
class Note:
    """One ruling's part of a decision's summary."""

    text: str
    document_id: str
    profile: str
    event_id: str


@dataclass(frozen=True, slots=True)
class LogEntry:
    number: int
    made_at: float
    reviewer: str
    kind: Kind
    incident: str | None
    undoes: int | None
    undone_by: int | None
    effects: Effects
    notes: list[Note] = field(default_factory=list)


def last_number(connection: Connection) -> int:
    return connection.scalar(select(func.max(decisions.c.number))) or 0


def begin(connection: Connection, reviewer: str, kind: Kind, undoes: int | None = None) -> int:
    values = {"made_at": NOW, "reviewer": reviewer, "kind": kind, "undoes": undoes, "effects": "{}"}
    number: int = connection.execute(insert(decisions).values(values).returning(decisions.c.number)).scalar_one()
    if undoes:
        connection.execute(update(decisions).where(decisions.c.number == undoes).values(undone_by=number))
        overruled = (decisions.c.kind == "alias") & (decisions.c.undone_by == undoes)
        connection.execute(update(decisions).where(overruled).values(undone_by=None))
        filing.undo(connection, undoes, number)
    return number


def overrule(connection: Connection, numbers: Sequence[int], by: int) -> None:
    if numbers:
        connection.execute(update(decisions).where(decisions.c.number.in_(numbers)).values(undone_by=by))


def finish(connection: Connection, number: int, incident_id: str | None, effects: Effects) -> None:
    values = {"incident": incident_id, "effects": effects.model_dump_json(exclude_defaults=True)}
    connection.execute(update(decisions).where(decisions.c.number == number).values(values))


def entries(
    connection: Connection, wanted: DecisionFilter, limit: int | None, before: int | None = None
) -> list[LogEntry]:
    """The latest first."""
    query = select(decisions).order_by(decisions.c.number.desc()).limit(limit)
    if before is not None:
        query = query.where(decisions.c.number < before)
    if wanted.numbers:
        query = query.where(decisions.c.number.in_(wanted.numbers))
    if wanted.reviewer:
        query = query.where(decisions.c.reviewer == wanted.reviewer)
    if wanted.kinds:
        query = query.where(decisions.c.kind.in_(wanted.kinds))
    if wanted.standing:
        query = query.where(decisions.c.undone_by.is_(None), decisions.c.kind != "undo")
    concerning = select(rulings.c.decision)
    if wanted.document:
        own = concerning.where(rulings.c.document_id == wanted.document, rulings.c.action != "moved")
        query = query.where(decisions.c.number.in_(own) | decisions.c.undoes.in_(own))
    if wanted.incident:
        led_here = select(incidents.c.id).where(incidents.c.merged_into == wanted.incident)
        own = concerning.where(rulings.c.incident == wanted.incident)
        involved = [decisions.c.incident == wanted.incident, decisions.c.incident.in_(led_here)]
        query = query.where(or_(*involved, decisions.c.number.in_(own), decisions.c.undoes.in_(own)))
    found = []
    for row in connection.execute(query).mappings():
        values = dict(row)
        values["effects"] = Effects.model_validate_json(row["effects"])
        found.append(LogEntry(**values))
    _add_notes(connection, [entry for entry in found if entry.kind != "alias"])
    return found


def remove_undone(connection: Connection, before: float) -> None:
    filing.remove_decisions(connection, decisions.c.undone_by.is_not(None) & (decisions.c.made_at < before))


def _add_notes(connection: Connection, found: Sequence[LogEntry]) -> None:
    by_number = {entry.number: entry for entry in found}
    query = select(*rulings.c["decision", "note", "document_id", "profile", "event_id"]).order_by(rulings.c.number)
    query = query.where(rulings.c.decision.in_(by_number), rulings.c.note.is_not(None))
    for number, *note in connection.execute(query) if found else ():
        by_number[number].notes.append(Note(*note))
