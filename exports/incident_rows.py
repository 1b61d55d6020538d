"""An incident as one row of a table, with typed values. The CSV, the workbook and `read_incidents` share it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from ..schemas.incident import Fact
from ..schemas.incident_detail import IncidentDetail
from ..schemas.ontology import Role
from ..text.times import days_of
from .wording import Cell, ascii_link, cells_in, counted, evidence_of, outlet, roles_of

LEADING = (
    *("id", "title", "event_type", "modality", "confidence", "sources", "first_reported", "last_reported"),
    *("occurred", "occurred_precision", "disputed", "subject", "background", "story_id"),
)
TRAILING = ("other_values", "sentence", "evidence", "source", "source_title", "url", "page", "profile")


@dataclass(frozen=True, slots=True)
class IncidentRow:
    cells: dict[str, object]
    disputes: dict[str, str]
    """By column, all the values on which sources disagree."""


def row_of(detail: IncidentDetail, page: str) -> IncidentRow:
    incident = detail.incident
    occurred, precision = _day(incident.occurred)
    copied = ("id", "title", "event_type", "modality", "confidence", "sources", "first_reported", "last_reported")
    cells: dict[str, object] = {name: getattr(incident, name) for name in copied}
    cells |= {"occurred": occurred, "occurred_precision": precision, "disputed": "; ".join(incident.disputed) or None}
    cells |= {"subject": incident.subject, "background": incident.background, "story_id": incident.story_id}
    if detail.watched_columns:
        cells |= _watched_cells(detail)
    disputes, others = {}, []
    for role in roles_of(detail):
        column = f"role_{role.name}" if role.name in (*LEADING, "watched", *TRAILING) else role.name
        values = cells_in(detail, role)
        first = values[0] if values else None
        cells |= {column: first.text} if first and first.is_name else _role_cells(column, role, first and first.fact)
        if rest := [value.text if value.is_name else _supported(value) for value in values[1:]]:
            others.append(f"{role.name}: {', '.join(rest)}")
        if role.name in incident.disputed:
            disputes[column] = "\n".join(map(_supported, values))
    source = next((quote for quote in detail.quotes if incident.sentence in (quote.sentence, quote.title)), None)
    source = source or next(iter(detail.quotes), None)
    cells |= {
        "other_values": " | ".join(others) or None,
        "sentence": incident.sentence,
        "evidence": " | ".join(evidence_of(detail, [incident.sentence])) or None,
        "source": outlet(source) if source else None,
        "source_title": source.title if source else None,
        "url": ascii_link(source.url) if source else None,
        "page": f"{page}/incidents/{incident.id}",
        "profile": incident.profile,
    }
    return IncidentRow(cells, disputes)


def columns_of(rows: Iterable[IncidentRow], only_filled: bool = False) -> list[str]:
    """The fixed ones, around those of every role of the types that these rows have."""
    layouts = set()
    filled: set[str] = set()
    for row in rows:
        layouts.add((str(row.cells["event_type"]), tuple(row.cells)))
        filled.update(column for column, value in row.cells.items() if value is not None)
    roles = (column for _, columns in sorted(layouts) for column in columns if column not in TRAILING)
    columns = dict.fromkeys([*LEADING, *roles, *TRAILING])
    return [column for column in columns if column in filled or not (only_filled and filled)]


def _watched_cells(detail: IncidentDetail) -> dict[str, object]:
    """They are empty where a watched name has only another part, such as the attacker's."""
    cells: dict[str, object] = {"watched": "; ".join(detail.watched_names) or None}
    own = [detail.watched_columns.get(name, {}) for name in detail.watched_names]
    for heading in dict.fromkeys(heading for columns in detail.watched_columns.values() for heading in columns):
        values = [columns.get(heading, "") for columns in own]
        cells[f"watched_{heading}"] = "; ".join(values) if any(values) else None
    return cells


def _role_cells(column: str, role: Role, best: Fact | None) -> dict[str, object]:
    """A typed column holds only its type, so that it sorts and sums. The article's words stand beside it."""
    words, value = (best.text, best.value) if best else (None, None)
    if role.kind == "time":
        day, precision = _day(value)
        return {column: day, f"{column}_precision": precision, f"{column}_text": words}
    if isinstance(value, float) and value.is_integer() and role.type != "float" and abs(value) < 2**53:
        value = int(value)
    if role.kind == "amount":
        return {column: value, f"{column}_currency": best.currency if best else None, f"{column}_text": words}
    if role.kind == "count" or role.type != "text":
        return {column: value, f"{column}_text": words}
    return {column: words if value is None else value}


def _day(value: object) -> tuple[date | None, str | None]:
    """A time's first day, and whether it is known to the day, week, month or year."""
    if not isinstance(value, str) or not (days := days_of(value)):
        return None, None
    length = (days[1] - days[0]).days
    return days[0], "day" if length == 0 else "week" if length < 7 else "month" if length < 31 else "year"


def _supported(value: Cell) -> str:
    return f"{value.text} ({counted(value.sources, 'source')})"
