"""Incidents over time, as bars of a day, a week, a month or some years."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from itertools import accumulate
from typing import NamedTuple

from .rendering import day

MIN_DAYS, MAX_BARS = 14, 92
STRAYS = 0.02
"""The share of incidents that may be left off the left edge, so that one misdated article does not flatten the rest."""


class Bar(NamedTuple):
    first: date
    last: date
    label: str
    incidents: int


@dataclass(frozen=True, slots=True)
class Chart:
    unit: str
    bars: list[Bar]
    peak: int
    earlier: int
    """Incidents before the first bar."""


def chart_of(counts: Mapping[date, int]) -> Chart | None:
    if not counts:
        return None
    days = sorted(counts)
    running = list(accumulate(counts[dated] for dated in days))
    first, last = days[0].toordinal(), days[-1].toordinal()
    bulk = days[bisect_right(running, STRAYS * running[-1])].toordinal()
    if last - first > max(MAX_BARS, 2 * (last - bulk)):
        first = bulk
    unit, starts = _periods(max(1, min(first, last - MIN_DAYS + 1)), last)
    totals = [0] * (len(starts) + 1)
    for dated in days:
        totals[bisect_right(starts, dated)] += counts[dated]
    ends = [date.fromordinal(start.toordinal() - 1) for start in starts[1:]] + [days[-1]]
    bars = [Bar(start, end, _label(unit, start), n) for start, end, n in zip(starts, ends, totals[1:], strict=True)]
    return Chart(unit, bars, max(totals[1:]), totals[0])


def _periods(first: int, last: int) -> tuple[str, list[date]]:
    start, end = date.fromordinal(first), date.fromordinal(last)
    for unit, step, origin in (("day", 1, first), ("week", 7, first - start.weekday())):
        if last - origin < step * MAX_BARS:
            return unit, [date.fromordinal(ordinal) for ordinal in range(origin, last + 1, step)]
    months = range(start.year * 12 + start.month - 1, end.year * 12 + end.month)
    if len(months) <= MAX_BARS:
        return "month", [date(month // 12, month % 12 + 1, 1) for month in months]
    years = (end.year - start.year) // MAX_BARS + 1
    unit = "year" if years == 1 else f"{years} years"
    return unit, [date(year, 1, 1) for year in range(start.year, end.year + 1, years)]


def _label(unit: str, start: date) -> str:
    if unit in ("day", "week"):
        return day(start)
    return f"{start:%b} {start.year}" if unit == "month" else str(start.year)
