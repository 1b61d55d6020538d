import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventwire.text.numbers import find_numbers, read_number


@pytest.mark.parametrize(
    ("phrase", "value", "currency"),
    [
        ("about 1,500 users", 1500, None),
        ("1 500 000", 1_500_000, None),
        ("1'500", 1500, None),
        ("12,34,567", 1_234_567, None),
        ("1.234.567,89", 1_234_567.89, None),
        ("50.000", 50_000, None),
        ("0.125", 0.125, None),
        ("-5", -5, None),
        ("500-page", 500, None),
        ("５００", 500, None),
        ("five hundred", 500, None),
        ("two hundred and five", 205, None),
        ("Twenty-five thousand", 25_000, None),
        ("one million two hundred thousand", 1_200_000, None),
        ("half a million", 500_000, None),
        ("one and a half million", 1_500_000, None),
        ("a million and a half", 1_500_000, None),
        ("two dozen", 24, None),
        ("1.2 million", 1_200_000, None),
        ("4.35 million", 4_350_000, None),
        ("4.5m customers", 4_500_000, None),
        ("$4.5m", 4_500_000, "USD"),
        ("A$2bn", 2_000_000_000, "AUD"),
        ("$300 CAD", 300, "CAD"),
        ("EUR 40", 40, "EUR"),
        ("€3 Mio", 3_000_000, "EUR"),
        ("3,5 Mio. Euro", 3_500_000, "EUR"),
        ("5 млн рублей", 5_000_000, "RUB"),
        ("0.5 bitcoin", 0.5, "BTC"),
        ("¥500", 500, None),
        ("500 pounds of beef", 500, None),
        ("3.5亿元", 350_000_000, "CNY"),
        ("1亿2000万美元", 120_000_000, "USD"),
        ("三百零五万", 3_050_000, None),
        ("三万五", 35_000, None),
    ],
)
def test_a_definite_number_is_read(phrase, value, currency):
    number = read_number(phrase)
    assert (number.value, type(number.value), number.currency) == (value, type(value), currency)


@pytest.mark.parametrize(
    "phrase",
    [
        *("thousands", "hundreds of millions", "several million", "a few hundred", "no one", "数百万", "十几万"),
        *("1.500", "5m", "5-10 million", "between 5 and 10 million", "300 or 400", "three quarters of a million"),
        *("one third", "two-thirds of users", "CVE-2026-1234", "2026-03-13", "10:30", "10.2.3", "3rd", "9" * 5000, ""),
    ],
    ids=lambda phrase: phrase[:30],
)
def test_anything_else_stays_unknown(phrase):
    assert read_number(phrase) is None


def test_offsets_refer_to_the_whole_text():
    text = "In 2019, 😀 Acme paid $4.5 million to 300 people. Euro zone."
    assert [text[each.start : each.end] for each in find_numbers(text, 8)] == ["$4.5 million", "300"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(0, 10**15), st.sampled_from([",", " ", "\u202f", "'", ""]))
def test_any_grouping_of_digits_gives_the_same_value(value, mark):
    assert read_number(f"{value:,}".replace(",", mark)).value == value


PIECES = [
    "1",
    "20",
    "000",
    "٣",
    ".",
    ",",
    "-",
    "$",
    "€",
    "m",
    "k",
    "K",
    "İ",
    "ſ",
    "ſix",
    "million",
    "half",
    "a",
    "and",
    "one",
    "hundred",
    "quarter",
    "of",
    "万",
    "亿",
    "零",
    "两",
    "十",
    "多",
    "元",
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, " ", " ", " "]), max_size=10).map("".join))
def test_numbers_never_overlap_whatever_the_text(text):
    edges = [edge for number in find_numbers(text) for edge in (number.start, number.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)
