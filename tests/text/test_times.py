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
        ("2000 hours on Friday", "2026-03-13"),
        ("around 10:30 a.m. local time on Friday", "2026-03-13"),
        ("Fri, 13 Mar 2026 10:00:00 +0100", "2026-03-13"),
        ("March '19", "2019-03"),
        ("summer of 2016", "2016"),
        ("yesterday, Sunday", "2026-03-15"),
        ("am Freitagabend", "2026-03-13"),
        ("il y a 2 semaines", "2026-W10"),
        ("13 Mart 2025'te", "2025-03-13"),
        ("١٣ مارس ٢٠٢٥", "2025-03-13"),
        ("2025년 3월 13일", "2025-03-13"),
        ("2025年3月13日（木）午後3時ごろ", "2025-03-13"),
        ("平成元年5月", "1989-05"),
    ],
)
def test_a_time_keeps_its_own_precision(phrase, value):
    assert read_time(phrase, MONDAY) == value


@pytest.mark.parametrize(
    "phrase",
    [
        *("recently", "a few days ago", "three months", "the last week", "two days later", "every Friday"),
        *("03/04/2026", "March 3-5", "between May and June", "2017-2019", "before Friday", "February 30, 2026"),
        *("at 1800", "13 March 2019 GMT", "2011-12", "Friday, March 10", "seit März", "fiscal 2025", "the 1990s"),
        *("the week of March 3", "a week from Friday", "the second Tuesday of March", "May Day", "am Morgen", "out"),
        *("listopada 2025", "March 2025²", "2000年前"),
        *("March of that year", "9999999999 years ago", "3个月", "2017-18"),
    ],
)
def test_a_range_or_a_doubt_stays_unknown(phrase):
    assert read_time(phrase, MONDAY) is None


def test_tense_places_a_bare_weekday_or_month():
    assert [read_time(phrase, MONDAY, "future") for phrase in ("Friday", "January")] == ["2026-03-20", "2027-01"]


def test_without_a_publication_date_only_a_stated_year_counts():
    phrases = ("Friday", "March 13", "3月5日", "13 March 2026")
    assert [read_time(phrase, None) for phrase in phrases] == [None, None, None, "2026-03-13"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.dates(date(1990, 1, 1), date(2100, 1, 1)), st.integers(0, 6))
def test_a_past_weekday_falls_in_the_last_seven_days(today, weekday):
    name = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"][weekday]
    day, _ = days_of(read_time(name, today))
    assert day.weekday() == weekday and 0 <= (today - day).days < 7


SPELLINGS = [
    *("{d:%B} {d.day}, {d.year}", "{d:%A} {d.day} {d:%b} {d.year}", "{d:%d-%b-%y}", "{d:%Y/%m/%d}", "{d:%d.%m.%Y}"),
    *(
        "{d.year}年{d.month}月{d.day}日",
        "{d.year}년 {d.month}월 {d.day}일",
        "ngày {d.day} tháng {d.month} năm {d.year}",
    ),
]
LEFT_OVER = [
    "a year before {}",
    "{} to 30 June",
    "until {}",
    "the week after {}",
    "{} + 3 days",
    "vor dem {}",
    "{}以前",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.dates(date(1995, 1, 1), date(2040, 1, 1)), st.times(), st.sampled_from(SPELLINGS), st.sampled_from(LEFT_OVER))
def test_a_value_never_contradicts_its_span(day, clock, spelling, left_over):
    phrase = spelling.format(d=day)
    assert read_time(phrase, MONDAY) == day.isoformat()
    assert read_time(f"{phrase} at {clock:%H%M} GMT", MONDAY) in (day.isoformat(), None)
    assert read_time(left_over.format(phrase), MONDAY) is None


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
