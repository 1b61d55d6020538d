"""Seeded properties of the reply parsers, the span finder and the window cutter."""

import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventwire.agents.prompting.replies import read_items
from eventwire.agents.verification.syntax import parse_program
from eventwire.text.spans import Finder, fold
from eventwire.text.windows import sentences, windows

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
PIECES = [
    "Acme",
    "acme",
    " ",
    "  ",
    "\n",
    "\n\n",
    ". ",
    "5",
    ",",
    "é",
    "e\u0301",
    "ß",
    "ss",
    "’",
    "'",
    "黑客",
    "。",
    "😀",
    "-",
    "İ",
]
prose = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)
noise = st.lists(
    st.sampled_from([*"[]{}()\"',:=\\\n#\x00", "h1", "A", "mention", "None", "```", "1", "import "]), max_size=40
).map("".join)


@seeded
@given(prose, prose)
def test_a_found_span_is_the_value_in_another_spelling(text, value):
    for start, end in Finder(text).find(value):
        assert 0 <= start < end <= len(text)
        assert fold(text[start:end]) == fold(value)


@seeded
@given(
    prose,
    st.lists(st.sampled_from(["Café", "d’Or", "Straße", "黑客", "42"]), min_size=1, max_size=3).map(" ".join),
    prose,
)
def test_a_respelt_span_is_found_whole(before, value, after):
    text = f"{before} ({value}) {after}"
    respelt = unicodedata.normalize("NFD", value).upper().replace("’", "'").replace(" ", "  ")
    assert (len(before) + 2, len(before) + 2 + len(value)) in Finder(text).loose(respelt)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("5,500 files", "500"),
        ("5,500 files", "5"),
        ("500.25 euros", "500"),
        ("500 files", "5 00"),
        ("CVE-2024-1234", "CVE-2024"),
        ("CVE-2024-1234", "1234"),
        ("COVID-19", "19"),
        ("10² files", "102"),
        ("it can't leak", "can"),
        ("a notable leak", "not able"),
        ("it was not leaked", "was leaked"),
        ("unpatched", "patched"),
        ("cafe\u0301", "cafe"),
        ("взломали", "взлом"),
    ],
)
def test_what_never_matches(text, value):
    assert Finder(text).find(value) == []


@pytest.mark.parametrize(
    ("text", "value"), [("Acme's files", "Acme"), ("10-20 people", "20"), ("于2019年", "2019"), ("삼성은", "삼성")]
)
def test_what_is_a_whole_word(text, value):
    assert Finder(text).find(value) == [(text.index(value), text.index(value) + len(value))]


@seeded
@given(prose, st.integers(1, 40))
def test_windows_cover_the_text_once(text, size):
    found = windows(text, size)
    assert all(0 < end - start <= size for start, end in found)
    assert "".join("".join(text[start:end].split()) for start, end in found) == "".join(text.split())


@seeded
@given(prose)
def test_sentences_are_in_order_and_lose_no_word(text):
    assert "".join("".join(text[start:end].split()) for start, end in sentences(text)) == "".join(text.split())


@pytest.mark.parametrize("sentence", ["Dr. Example met the U.S. envoy at 5 p.m. today. ", "黑客周五窃取了银行的数据。"])
def test_windows_end_where_sentences_do(sentence):
    assert all(end % len(sentence) == 0 for _, end in windows(sentence * 50, 300))


@seeded
@given(st.lists(st.text(), min_size=1, max_size=4), st.data())
def test_a_cut_list_gives_only_whole_items(triggers, data):
    items = [{"trigger": each, "alternatives": [{"trigger": "x"}]} for each in triggers]
    reply = json.dumps({"mentions": items})
    assert read_items(reply, lambda item: "trigger" in item) == (items, True)
    cut = reply[: data.draw(st.integers(0, len(reply) - 3))]
    found = read_items(cut, lambda item: isinstance(item, dict) and "trigger" in item)
    assert found is None or found == (items[: len(found[0])], False)


@seeded
@given(st.text(min_size=1), st.lists(st.text()), noise)
def test_literals_survive_beside_a_broken_line(trigger, values, junk):
    line = f"h2 = Attack(mention={trigger!r}, target={values!r})"
    (call,) = [each for each in parse_program(f"{line}\nh1 = Attack(mention='x', ]").constructions if each.readable]
    assert (call.number, call.trigger, call.arguments) == (2, trigger, {"target": values})
    assert all(each.readable or each.faults for each in parse_program(junk).constructions)
