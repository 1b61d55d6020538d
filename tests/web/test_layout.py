import random
from datetime import date, timedelta

import pytest

from eventwire.schemas.event import Argument
from eventwire.web.chart import MAX_BARS, chart_of
from eventwire.web.highlights import Highlight, cut
from eventwire.web.rendering import resolved


def test_each_character_is_under_exactly_its_own_highlights():
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices("ab <&😀𝒳é\n", k=rng.randrange(40)))
        spans = [sorted(rng.choices(range(len(text) + 1), k=2)) for _ in range(rng.randrange(8))]
        start, end = sorted(rng.choices(range(len(text) + 1), k=2))
        pieces = cut(text, [Highlight(*span, "argument", f"r{n}", n) for n, span in enumerate(spans)], start, end)
        assert "".join(piece.text for piece in pieces) == text[start:end]
        for piece in pieces:
            last = piece.start + len(piece.text)
            for at in range(piece.start, last):
                assert piece.events == [n for n, span in enumerate(spans) if span[0] <= at < span[1]]
            assert set(piece.labels) == {f"r{n}" for n in piece.events if spans[n][1] == last}


def test_a_chart_counts_each_incident_once_over_any_span_of_days():
    rng = random.Random(0)
    for span in (1, 14, 91, 92, 93, 640, 645, 2780, 2820, 34_000, 700_000) * 10:
        last = date(2026, 3, 16) - timedelta(rng.randrange(400))
        counts = {last - timedelta(rng.randrange(span)): rng.randrange(1, 9) for _ in range(60)}
        chart = chart_of(counts)
        assert len(chart.bars) <= MAX_BARS
        bars = [*chart.bars, *filter(None, (chart.earlier, chart.later))]
        assert sum(bar.incidents for bar in bars) == sum(counts.values())
        for bar in bars:
            assert bar.incidents == sum(count for day, count in counts.items() if bar.first <= day <= bar.last)


def test_one_misdated_article_does_not_flatten_the_chart():
    chart = chart_of({date(1970, 1, 1): 1, date(2026, 3, 1): 60, date(2026, 3, 16): 40})
    assert (chart.unit, len(chart.bars), chart.earlier.incidents, chart.peak) == ("day", 16, 1, 60)


def test_nor_does_an_undated_one_among_a_few():
    chart = chart_of({date(2017, 3, 1): 5, date(2017, 3, 16): 4, date(2026, 12, 25): 1})
    assert (chart.unit, len(chart.bars), chart.later.first) == ("day", 16, date(2026, 12, 25))


def test_any_month_is_two_bars_away_and_no_bar_leaves_the_filter():
    rng = random.Random(1)
    counts = {date(2009, 1, 1) + timedelta(rng.randrange(6000)): 1 for _ in range(200)}

    def opened(first, last):
        chart = chart_of({day: count for day, count in counts.items() if first <= day <= last}, first, last)
        assert all(first <= bar.first <= bar.last <= last for bar in chart.bars)
        return chart

    years = chart_of(counts)
    assert years.unit == "year"
    for year in years.bars:
        months = opened(year.first, year.last)
        assert (months.unit, len(months.bars)) == ("month", 12)
        assert all(opened(month.first, month.last).unit == "day" for month in months.bars if month.incidents)
    for _ in range(50):
        first, last = sorted(rng.sample(sorted(counts), 2))
        opened(first - timedelta(rng.randrange(5)), last + timedelta(rng.randrange(5)))


@pytest.mark.parametrize(
    ("text", "value", "currency", "shown"),
    [
        ("$2 million", 2e6, "USD", "2,000,000 USD"),
        ("none", 0, None, "0"),
        ("48,000", 48000, None, ""),
        ("2026", 2026, None, ""),
        ("unpaid", False, None, "no"),
        ("Friday", "2026-03-13", None, "2026-03-13"),
        ("Acme", None, None, ""),
    ],
)
def test_a_value_is_shown_when_it_adds_to_its_text(text, value, currency, shown):
    assert resolved(Argument(text=text, start=0, end=len(text), value=value, currency=currency)) == shown
