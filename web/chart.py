"""Incidents over time, as bars of a day, a month or a year. A year's bar opens its months, and a month's its days."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from ..exports.wording import day

MIN_DAYS, MAX_BARS = 14, 92
STRAYS = 0.02
"""The share of incidents that may be left off either edge, so that one misdated article does not flatten the rest."""
FEW_STRAYS = 3
"""As many may be left off in a small store too, if they are under a quarter of it."""


class Bar(NamedTuple):
    first: date
    last: date
    label: str
    incidents: int


@dataclass(frozen=True, slots=True)
class Chart:
    unit: str
    bars: list[Bar]
    earlier: Bar | None
    """The incidents before the first bar."""
    later: Bar | None

    @property
    def peak(self) -> int:
        return max(bar.incidents for bar in self.bars)


def chart_of(counts: Mapping[date, int], since: date | None = None, until: date | None = None) -> Chart | None:
    """No bar reaches outside `since` and `until`, the filter that the counts were made under."""
    if not counts:
        return None
    days = sorted(counts)
    if since and until and (until - since).days <= 366:
        first, last = since, until
    else:
        first, last = _without_strays(days, counts)
        padded = date.fromordinal(max(1, last.toordinal() - MIN_DAYS + 1))
        first = max(min(first, padded), since or date.min)
    shown = {dated: count for dated, count in counts.items() if first <= dated <= last}
    unit, periods = _periods(first, last, shown)
    totals: Counter[date] = Counter()
    for dated, count in shown.items():
        totals[_start_of(unit, dated)] += count
    earlier = _strays([dated for dated in days if dated < first], counts, "earlier")
    later = _strays([dated for dated in days if dated > last], counts, "later")
    lowest = first if earlier else since or date.min
    highest = last if later else until or date.max
    bars = [
        Bar(max(start, lowest), min(_end_of(unit, start), highest), _label(unit, start), totals[start])
        for start in periods
    ]
    return Chart(unit, bars, earlier, later)


def _without_strays(days: list[date], counts: Mapping[date, int]) -> tuple[date, date]:
    """An edge is cut only where that more than halves the span."""
    total = sum(counts.values())
    spare = max(STRAYS * total, min(FEW_STRAYS, (total - 1) // 4))
    start, end = _past(days, counts, spare), _past(reversed(days), counts, spare)
    allowed = timedelta(max(MAX_BARS, (end - start).days))
    return (
        next(dated for dated in days if start - dated <= allowed),
        next(dated for dated in reversed(days) if dated - end <= allowed),
    )


def _past(days: Iterable[date], counts: Mapping[date, int], spare: float) -> date:
    """The first day at which more than `spare` incidents have been counted."""
    for dated in days:
        spare -= counts[dated]
        if spare < 0:
            break
    return dated


def _strays(days: list[date], counts: Mapping[date, int], label: str) -> Bar | None:
    return Bar(days[0], days[-1], label, sum(counts[dated] for dated in days)) if days else None


def _periods(first: date, last: date, days: Iterable[date]) -> tuple[str, list[date]]:
    if (last - first).days < MAX_BARS:
        return "day", [first + timedelta(offset) for offset in range((last - first).days + 1)]
    months = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
    if len(months) <= MAX_BARS:
        return "month", [date(month // 12, month % 12 + 1, 1) for month in months]
    years: Iterable[int] = range(first.year, last.year + 1)
    if last.year - first.year >= MAX_BARS:
        years = sorted({dated.year for dated in days})
    return "year", [date(year, 1, 1) for year in years]


def _start_of(unit: str, dated: date) -> date:
    return {"day": dated, "month": dated.replace(day=1), "year": dated.replace(month=1, day=1)}[unit]


def _end_of(unit: str, start: date) -> date:
    if unit == "day":
        return start
    if unit == "year" or start.month == 12:
        return date(start.year, 12, 31)
    return start.replace(month=start.month + 1) - timedelta(1)


def _label(unit: str, start: date) -> str:
    return {"day": day(start), "month": f"{start:%b} {start.year}", "year": str(start.year)}[unit]
