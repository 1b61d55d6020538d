"""An incident as one row of a table, with typed values. The CSV, the workbook and `read_incidents` share it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from ..schemas.incident import Fact
from ..schemas.incident_detail import IncidentDetail
from ..schemas.ontology import Role
from ..text.times import days_of
from .wording import ascii_link, counted, fact_text, names_in, outlet, roles_of

LEADING = (
    *("id", "title", "event_type", "modality", "confidence", "sources", "first_reported", "last_reported"),
    *("occurred", "occurred_precision", "disputed"),
)
TRAILING = ("other_values", "sentence", "source", "source_title", "url", "page", "profile")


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
    if detail.watched_names:
        cells["watched"] = "; ".join(detail.watched_names)
    disputes, others = {}, []
    for role in roles_of(detail):
        column = f"role_{role.name}" if role.name in (*LEADING, "watched", *TRAILING) else role.name
        facts, names = incident.facts.get(role.name, []), names_in(detail, role)
        best = next((fact for fact in facts if fact.value is not None), facts[0] if facts else None)
        cells |= {column: names[0]} if names else _role_cells(column, role, best)
        if rest := names[1:] if names else [_supported(fact) for fact in facts if fact is not best]:
            others.append(f"{role.name}: {', '.join(rest)}")
        if role.name in incident.disputed:
            disputes[column] = "\n".join(map(_supported, facts))
    source = next((quote for quote in detail.quotes if incident.sentence in (quote.sentence, quote.title)), None)
    source = source or next(iter(detail.quotes), None)
    cells |= {
        "other_values": " | ".join(others) or None,
        "sentence": incident.sentence,
        "source": outlet(source) if source else None,
        "source_title": source.title if source else None,
        "url": ascii_link(source.url) if source else None,
        "page": f"{page}/incidents/{incident.id}",
        "profile": incident.profile,
    }
    return IncidentRow(cells, disputes)


def columns_of(rows: Iterable[IncidentRow]) -> list[str]:
    """The fixed ones, around those of every role of the types that these rows have."""
    layouts = {(str(row.cells["event_type"]), tuple(row.cells)) for row in rows}
    roles = (column for _, columns in sorted(layouts) for column in columns if column not in TRAILING)
    return list(dict.fromkeys([*LEADING, *roles, *TRAILING]))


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


def _supported(fact: Fact) -> str:
    return f"{fact_text(fact)} ({counted(fact.sources, 'source')})"
