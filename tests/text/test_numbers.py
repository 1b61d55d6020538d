import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventwire.text.numbers import find_numbers, may_state, read_number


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
        ("$A5 million", 5_000_000, "AUD"),
        ("Z$500", 500, None),
        ("$300 (CAD)", 300, "CAD"),
        ("$5 million in Canadian dollars", 5_000_000, "CAD"),
        ("$5 million in Canada", 5_000_000, "USD"),
        ("gave Canada $5 million", 5_000_000, "USD"),
        ("a $6 million Canadian contract", 6_000_000, None),
        ("a $300 bitcoin ransom", 300, "USD"),
        ("€5 million dollars", 5_000_000, None),
        ("$5 millones", 5_000_000, None),
        ("5 millions de dollars canadiens", 5_000_000, "CAD"),
        ("5 million Egyptian pounds", 5_000_000, "EGP"),
        ("six millions d'euros", 6_000_000, "EUR"),
        ("2 mil millones de euros", 2_000_000_000, "EUR"),
        ("R$ 2,5 bi", 2_500_000_000, "BRL"),
        ("₹2 lakh crore", 2 * 10**12, "INR"),
        ("2 млн 300 тыс. человек", 2_300_000, None),
        ("50 ألف دولار", 50_000, "USD"),
        ("1억 2000만 원", 120_000_000, "KRW"),
        ("3兆円", 3 * 10**12, "JPY"),
        ("5 ล้านบาท", 5_000_000, "THB"),
        ("500 military bases", 500, None),
        ("40 Milwaukee schools", 40, None),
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
        *("2 billones", "$5 mil", "5 mil. Kč", "1 Billion Euro", "3兆元", "Rp 5 M", "2 mdkr", "5 కోట్లు", "milioni 5"),
        *("un millón 200 mil", "2 millones y medio", "half of the 500 users", "2½ million", "10⁶", "50 cents"),
        *("5 à 10 millions", "$5-10m", "1,250 mln", "12\u200b300", "2 x 500"),
        *("one third", "two-thirds of users", "CVE-2026-1234", "2026-03-13", "10:30", "10.2.3", "3rd", "9" * 5000, ""),
    ],
    ids=lambda phrase: phrase[:30],
)
def test_anything_else_stays_unknown(phrase):
    assert read_number(phrase) is None


def test_offsets_refer_to_the_whole_text():
    text = "In 2019, 😀 Acme paid $4.5 million to 300 people. Euro zone."
    assert [text[number.start : number.end] for number in find_numbers(text, 8)] == ["$4.5 million", "300"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(0, 10**15), st.sampled_from([",", " ", "\u202f", "'", ""]))
def test_any_grouping_of_digits_gives_the_same_value(value, mark):
    assert read_number(f"{value:,}".replace(",", mark)).value == value


@pytest.mark.parametrize(
    ("words", "right", "wrong"),
    [
        ("200 mil", 200_000, 200),
        ("2 billones", 2 * 10**12, 2),
        ("un millón 200 mil", 1_200_000, 200_000),
        ("1.500", 1500, 16),
    ],
)
def test_a_models_reading_must_fit_the_words(words, right, wrong):
    assert may_state(words, right) and not may_state(words, wrong)


# How a language writes a sum, its decimal mark, and what that means.
SUMS = [
    *(("{} million", ".", 10**6, None), ("CAD ${}bn", ".", 10**9, "CAD"), ("£{}k", ".", 10**3, "GBP")),
    *(("{} Mio. Euro", ",", 10**6, "EUR"), ("{} Md€", ",", 10**9, "EUR"), ("{} mila euro", ",", 10**3, "EUR")),
    *(("R$ {} mil", ",", 10**3, "BRL"), ("{} тыс. рублей", ",", 10**3, "RUB"), ("{} mld zł", ",", 10**9, "PLN")),
    *(("{} milyar TL", ",", 10**9, "TRY"), ("Rp {} juta", ",", 10**6, "IDR"), ("₹{} crore", ".", 10**7, "INR")),
    *(("{}万円", ".", 10**4, "JPY"), ("{}억 원", ".", 10**8, "KRW"), ("{} مليون يورو", ".", 10**6, "EUR")),
    *(("{} tuhat eurot", ",", 10**3, None), ("{} milijuna", ",", 10**6, None), ("{} लाख", ".", 10**5, None)),
]
SPOILERS = ["half of {}", "{} to 7", "3-{}", "{} and a half", "tens of {}", "{}½", "thousands of {}", "{} or 9 million"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.decimals(1, 999, places=2), st.sampled_from(SUMS), st.sampled_from(SPOILERS))
def test_a_value_never_contradicts_its_span(figure, written, spoiler):
    form, mark, factor, currency = written
    phrase = form.format(f"{figure.normalize():f}".replace(".", mark))
    number = read_number(phrase)
    assert (number.value, number.currency) == (figure * factor, currency)
    assert read_number(spoiler.format(phrase)) is None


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
