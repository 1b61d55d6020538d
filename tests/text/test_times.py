from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventwire.text.times import days_of, read_time

MONDAY = date(2026, 3, 16)


@pytest.mark.parametrize(
    ("phrase", "value"),
    [
        ("Friday", "2026-03-13"),
        ("Monday morning", "2026-03-16"),
        ("last Monday", "2026-03-09"),
        ("next Friday", "2026-03-20"),
        ("Tuesday last week", "2026-03-10"),
        ("the day before yesterday", "2026-03-14"),
        ("two days ago", "2026-03-14"),
        ("last week", "2026-W11"),
        ("earlier this month", "2026-03"),
        ("a year ago", "2025"),
        ("March", "2026-03"),
        ("last March", "2025-03"),
        ("mid-December", "2025-12"),
        ("February last year", "2025-02"),
        ("Tuesday, March 10", "2026-03-10"),
        ("the 3rd of May", "2025-05-03"),
        ("Sept. 7, 2017", "2017-09-07"),
        ("May 2017", "2017-05"),
        ("early 2017", "2017"),
        ("2026-03-13T10:00:00Z", "2026-03-13"),
        ("13/03/2026", "2026-03-13"),
        ("03/13/2026", "2026-03-13"),
        ("4.3.2026", "2026-03-04"),
        ("am 13. März", "2026-03-13"),
        ("13 de marzo de 2025", "2025-03-13"),
        ("в пятницу", "2026-03-13"),
        ("2019年3月5日", "2019-03-05"),
        ("去年5月", "2025-05"),
        ("昨天", "2026-03-15"),
    ],
)
def test_a_time_keeps_its_own_precision(phrase, value):
    assert read_time(phrase, MONDAY) == value


@pytest.mark.parametrize(
    "phrase",
    [
        *("recently", "a few days ago", "three months", "the last week", "two days later", "every Friday"),
        *("03/04/2026", "March 3-5", "between May and June", "2017-2019", "before Friday", "February 30, 2026"),
        *("March of that year", "9999999999 years ago", "3个月", "2017-18"),
    ],
)
def test_a_range_or_a_doubt_stays_unknown(phrase):
    assert read_time(phrase, MONDAY) is None


def test_tense_places_a_bare_weekday_or_month():
    assert [read_time(each, MONDAY, "future") for each in ("Friday", "January")] == ["2026-03-20", "2027-01"]


def test_without_a_publication_date_only_a_stated_year_counts():
    phrases = ("Friday", "March 13", "3月5日", "13 March 2026")
    assert [read_time(each, None) for each in phrases] == [None, None, None, "2026-03-13"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.dates(date(1990, 1, 1), date(2100, 1, 1)), st.integers(0, 6))
def test_a_past_weekday_falls_in_the_last_seven_days(today, weekday):
    name = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"][weekday]
    day, _ = days_of(read_time(name, today))
    assert day.weekday() == weekday and 0 <= (today - day).days < 7


PIECES = [
    "0",
    "13",
    "31",
    "2026",
    "-",
    "/",
    ".",
    "年",
    "月",
    "日",
    "去年",
    "may",
    "march",
    "last",
    "next",
    "year",
    "week",
    "ago",
    "a",
    "friday",
    "yesterday",
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, " ", " ", " "]), max_size=7).map("".join), st.none() | st.dates())
def test_every_value_is_a_real_stretch_of_days(phrase, today):
    value = read_time(phrase, today)
    assert value is None or value.startswith("9999") or days_of(value)
