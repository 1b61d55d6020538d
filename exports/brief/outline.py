"""What a brief says, and in which order. Its words are plain text, which each format escapes."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import chain, islice
from typing import NamedTuple

from ...schemas.incident_detail import IncidentDetail, Quote, by_story
from ...schemas.ontology import Role
from ...schemas.queries import DatedBy
from ..wording import (
    ascii_link,
    cells_in,
    counted,
    day,
    one_line,
    outlet,
    roles_of,
    spaced,
    story_count,
    undated_note,
    values_in,
)

LEADS = 6
"""The stories that get a few lines. The rest get a row."""
FEW_WATCHED = 7
"""More names than these are listed without their types, which their stories give."""
MAX_WATCHED, MAX_COLUMNS, MAX_ROLES, MAX_VALUES = 30, 2, 4, 2
VALUE_LENGTH, HEADLINE_LENGTH, QUOTE_LENGTH = 60, 120, 320

Story = Sequence[IncidentDetail]


@dataclass(frozen=True, slots=True)
class Period:
    """Days, with their incidents by type."""

    first: date
    last: date
    counts: Counter[str]


@dataclass(frozen=True, slots=True)
class Hits:
    """What the watchlists match."""

    names: dict[str, list[str]] = field(default_factory=dict)
    """By incident id."""
    possible: list[str] = field(default_factory=list)
    """The names that have alerted as possible matches."""
    columns: dict[str, dict[str, str]] = field(default_factory=dict)
    """What else its lists say of a name."""


@dataclass(frozen=True, slots=True)
class Overview:
    """What the store says of a filter as a whole."""

    scope: str
    by: DatedBy
    period: Period | None
    before: Period | None
    """As many days again, if the filter has a first day."""
    starts: date | None
    """The store's first day of news."""
    undated: int
    watched: Hits | None
    """None where there is no watchlist."""


class Link(NamedTuple):
    text: str
    address: str | None


class TypeCount(NamedTuple):
    name: str
    now: int
    before: int

    @property
    def change(self) -> str:
        return f"{self.now - self.before:+,}".replace("-", "−") if self.now != self.before else "0"


class Row(NamedTuple):
    """A story on one line."""

    subject: str
    watched: list[str]
    types: list[Link]
    day: str
    figure: str
    headline: Link
    sources: int


class Lead(NamedTuple):
    """A story on a few lines."""

    row: Row
    remarks: list[str]
    values: list[tuple[str, str]]
    quotation: str
    credit: Link


@dataclass(frozen=True, slots=True)
class Outline:
    period: str
    summary: str
    types: list[TypeCount]
    is_compared: bool
    comparison: str
    """What the counts are set against, or why they are not."""
    watched: list[tuple[str, str]] | None
    """Each name that was hit, with what befell it. None where there is no watchlist."""
    leads: list[Lead]
    rest: dict[str, list[Row]]
    """By their types, in the order of rank."""
    dated: str
    """What the rows' days are."""
    notes: list[str]


def outline_of(
    overview: Overview, details: Iterable[IncidentDetail], with_evidence: Callable[[Story], Story], page: str
) -> Outline:
    """`details` come story by story, the newest first. Only the leading ones are read `with_evidence`."""
    ranked: list[tuple[tuple[float, ...], Row]] = []
    best: list[tuple[tuple[float, ...], Row, Story]] = []
    for story in by_story(details):
        row = _row(story, overview, page)
        confidence = max(detail.incident.confidence for detail in story)
        rank = bool(row.watched), row.sources, _largest_figure(story)[0], confidence, -len(ranked)
        ranked.append((rank, row))
        best = sorted([*best, (rank, row, story)], reverse=True)[:LEADS]
    rows = [row for _, row in sorted(ranked, reverse=True)]
    period, before = overview.period, overview.before
    return Outline(
        period=_days(period) if period else "",
        summary=_summary(overview, rows),
        is_compared=before is not None,
        comparison=_comparison(overview),
        types=_types(period.counts if period else Counter(), before.counts if before else Counter()),
        watched=None if overview.watched is None else _watched(rows, overview.watched),
        leads=[_lead(row, with_evidence(story) or story) for _, row, story in best],
        rest=_by_types(rows[LEADS:]),
        dated=overview.by.capitalize(),
        notes=_notes(overview),
    )


def _days(period: Period) -> str:
    return day(period.first) if period.first == period.last else f"{day(period.first)} to {day(period.last)}"


def _summary(overview: Overview, rows: Sequence[Row]) -> str:
    listed = sum(len(row.types) for row in rows)
    total = overview.period.counts.total() if overview.period else 0
    limited = f", the last reported of {total:,}" if listed < total else ""
    dated = "they were first reported" if overview.by == "reported" else "they happened"
    return f"{story_count(len(rows), listed)}{limited}, dated by when {dated}. {overview.scope}"


def _types(now: Counter[str], before: Counter[str]) -> list[TypeCount]:
    names = sorted(now | before, key=lambda name: (-now[name], -before[name], name))
    return [TypeCount(_label(name), now[name], before[name]) for name in names]


def _by_types(rows: Sequence[Row]) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(", ".join(sorted({link.text for link in row.types})), []).append(row)
    return groups


def _comparison(overview: Overview) -> str:
    before, starts = overview.before, overview.starts
    if before is None:
        return "Choose a first day to compare with the period before."
    gap = f", but the store's news starts on {day(starts)}" if starts and starts > before.first else ""
    return f"The period before is {_days(before)}{gap}."


def _watched(rows: Sequence[Row], hits: Hits) -> list[tuple[str, str]]:
    types: dict[str, list[str]] = {}
    for row in rows:
        for name in row.watched:
            types.setdefault(name, []).extend(link.text.lower() for link in row.types)
    if len(types) > FEW_WATCHED:
        types = {name: [] for name in types}
    # A watchlist also alerts for what is in no story here, and "none" would then be untrue.
    for name in hits.possible:
        types.setdefault(name, ["possible match"])
    for name in chain.from_iterable(hits.names.values()):
        types.setdefault(name, ["outside these stories"])
    listed = []
    for name, kinds in islice(types.items(), MAX_WATCHED):
        columns = islice(hits.columns.get(name, {}).items(), MAX_COLUMNS)
        remarks = [one_line(f"{heading}: {value}", VALUE_LENGTH) for heading, value in columns]
        listed.append((name, " · ".join(filter(None, [", ".join(dict.fromkeys(kinds)), *remarks]))))
    more = len(types) - len(listed)
    return listed + ([(f"and {more:,} more", "on the watchlists' pages")] if more else [])


def _notes(overview: Overview) -> list[str]:
    notes = ["Stories are ranked by watched names, then sources, then their largest figure."]
    notes += [undated_note(overview.undated)] if overview.undated else []
    return [*notes, "A model read these from the articles, so check the source before you act. Days are in UTC."]


def _row(story: Story, overview: Overview, page: str) -> Row:
    first, watched = story[0].incident, overview.watched.names if overview.watched else {}
    has_profiles = len({detail.incident.profile for detail in story}) > 1
    source = next(iter(story[0].quotes), None)
    occurred = (detail.incident.occurred for detail in story if detail.incident.occurred)
    return Row(
        subject=one_line(first.subject or "No subject", VALUE_LENGTH),
        watched=list(dict.fromkeys(name for detail in story for name in watched.get(detail.incident.id, ()))),
        types=[Link(_kind(detail, has_profiles), f"{page}/incidents/{detail.incident.id}") for detail in story],
        day=str(first.first_reported.date()) if overview.by == "reported" else next(occurred, ""),
        figure=_largest_figure(story)[1],
        headline=Link(
            one_line((source and source.title) or first.sentence, HEADLINE_LENGTH),
            ascii_link(source.url if source else None),
        ),
        sources=max(detail.incident.sources for detail in story),
    )


def _kind(detail: IncidentDetail, with_profile: bool) -> str:
    incident = detail.incident
    standing = "background" * incident.background if incident.modality == "actual" else incident.modality
    remarks = ", ".join(filter(None, [standing, incident.profile * with_profile]))
    return _label(incident.event_type) + (f" ({remarks})" if remarks else "")


def _largest_figure(story: Story) -> tuple[float, str]:
    """Of the first value of each count and amount, whatever its unit, with its words."""
    figures = [
        (float(cell.fact.value), f"{_label(role.name)}: {one_line(cell.fact.text, VALUE_LENGTH)}")
        for detail in story
        for role in roles_of(detail)
        if _is_figure(role)
        for cell in cells_in(detail, role)[:1]
        if cell.fact and isinstance(cell.fact.value, int | float)
    ]
    return max(figures, default=(0.0, ""))


def _lead(row: Row, story: Story) -> Lead:
    main = max(story, key=lambda detail: (_largest_figure([detail])[0], detail.incident.confidence))
    incident = main.incident
    remarks = [f"Happened {incident.occurred}"] if incident.occurred else []
    remarks += [
        f"First reported {story[0].incident.first_reported.date()}",
        counted(row.sources, "source"),
        f"Confidence {incident.confidence:.0%}",
    ]
    others = [detail for detail in story if detail is not main]
    quotation, source = _quotation(main)
    credit = Link(_credit(source), ascii_link(source.url)) if source else Link("", None)
    return Lead(row, remarks, _values([main, *others]), one_line(quotation, QUOTE_LENGTH), credit)


def _values(story: Story) -> list[tuple[str, str]]:
    """Figures, then names and codes, then descriptions. What the heading and the dates say is not repeated."""
    roles = [(role, detail) for detail in story for role in roles_of(detail)]
    roles.sort(key=lambda pair: (not _is_figure(pair[0]), pair[0].kind is None))
    found: dict[str, str] = {}
    for role, detail in roles:
        if role.name in detail.incident.disputed:
            claims = [f"{cell.text} ({counted(cell.sources, 'source')})" for cell in cells_in(detail, role)]
            found.setdefault(_label(role.name), f"sources disagree: {_first_few(claims)}")
        elif (values := _distinct(values_in(detail, role))) and not _is_said(detail, role, values):
            found.setdefault(_label(role.name), _first_few(values))
    return list(found.items())[:MAX_ROLES]


def _distinct(values: Sequence[str]) -> list[str]:
    """Without those that only shorten an earlier one."""
    words = [set(value.casefold().split()) for value in values]
    return [value for place, value in enumerate(values) if not any(words[place] <= other for other in words[:place])]


def _is_said(detail: IncidentDetail, role: Role, values: Sequence[str]) -> bool:
    incident = detail.incident
    dates_it = incident.occurred and any(fact.value == incident.occurred for fact in incident.facts.get(role.name, ()))
    return bool(dates_it) or values == [incident.subject]


def _quotation(detail: IncidentDetail) -> tuple[str, Quote | None]:
    """The sentence that bears out the most: the subject's name, its figure, and then its other values."""
    sources = {quote.document_id: quote for quote in detail.quotes}
    candidates = {quote.sentence: quote for quote in detail.quotes if quote.sentence}
    for fact, sentence in detail.sentences.items():
        if (source := sources.get(fact.document_id)) and sentence != one_line(source.title or ""):
            candidates.setdefault(sentence, source)
    firsts = [(role, cell.fact) for role in roles_of(detail) for cell in cells_in(detail, role)[:1] if cell.fact]

    def support(sentence: str) -> int:
        shown = one_line(sentence, QUOTE_LENGTH).casefold()
        names_subject = (detail.incident.subject or "").casefold() in shown
        return 2 * names_subject + sum(
            1 + 2 * _is_figure(role) for role, fact in firsts if fact.text.casefold() in shown
        )

    best = max(candidates, key=support, default=detail.incident.sentence)
    return best, candidates.get(best)


def _credit(source: Quote) -> str:
    return ": ".join(filter(None, [outlet(source), one_line(source.title or "", HEADLINE_LENGTH)]))


def _is_figure(role: Role) -> bool:
    return role.kind in ("amount", "count") or role.type in ("int", "float")


def _label(name: str) -> str:
    return spaced(name).capitalize()


def _first_few(values: Sequence[str]) -> str:
    more = [f"and {len(values) - MAX_VALUES:,} more"] if values[MAX_VALUES:] else []
    return "; ".join([*(one_line(value, VALUE_LENGTH) for value in values[:MAX_VALUES]), *more])
