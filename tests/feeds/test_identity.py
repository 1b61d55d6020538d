"""The pure deciders: which entry is which, and when to poll."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from eventwire.producers.feeds.identity import identify, mark
from eventwire.producers.feeds.schedule import DAY, may_revise, next_delay
from eventwire.schemas.feed import Entry

MONDAY, TUESDAY = datetime(2026, 3, 2, tzinfo=UTC), datetime(2026, 3, 3, tzinfo=UTC)
HOME = "https://a.example/"
FIRE = Entry("A fire at the Kelder depot destroyed 2 buses late on Monday.", "1", f"{HOME}fire", "Depot fire", MONDAY)
STRIKE = Entry("Workers walked out of the Orrin paper mill over pay.", "2", f"{HOME}strike", "Mill strike", MONDAY)
FIXED = FIRE.text.replace("2", "11")
ELSEWHERE = FIRE.text.replace("Kelder", "Tarnby")


def polls(*lists):
    """For each poll, the number of the document that each entry became."""
    known, numbers, result = {}, {}, []
    for entries in lists:
        matches = identify(mark(entries), list(known.values())[::-1])
        known |= {match.key: match.marks.seen(match.key) for match in matches}
        result.append([numbers.setdefault(match.key, len(numbers)) for match in matches])
    return result


@pytest.mark.parametrize(
    "change",
    [
        {"guid": "new"},
        {"guid": None},
        {"link": None},
        {"link": "http://www.a.example/fire/"},
        {"guid": "new", "link": f"{HOME}fire?session=2"},
        {"guid": "new", "published": TUESDAY},
        {"guid": "new", "text": FIXED},
        {"guid": "new", "text": FIXED, "title": "Eleven buses burn", "published": TUESDAY},
        {"link": f"{HOME}buses-burn", "title": "Buses burn", "text": FIXED},
        {"text": "Rewritten from top to bottom.", "title": "Arson", "published": TUESDAY},
        {"text": ELSEWHERE},
    ],
)
def test_the_same_entry(change):
    assert polls([FIRE, STRIKE], [STRIKE, replace(FIRE, **change)]) == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    "ids", [{"guid": None}, {"link": None}, {"guid": None, "link": None}, {"guid": None, "link": HOME}]
)
def test_a_correction_with_ids_missing(ids):
    fire, strike = replace(FIRE, **ids), replace(STRIKE, **ids)
    assert polls([fire, strike], [replace(fire, text=FIXED), strike]) == [[0, 1], [0, 1]]


def test_a_correction_in_a_script_without_capitals():
    old = Entry("凯尔德车库发生火灾，两辆公交车被烧毁。", "1", None, "车库火灾")
    assert polls([old], [replace(old, text="凯尔德车库发生火灾，十一辆客车被烧毁。")]) == [[0], [0]]


@pytest.mark.parametrize(
    "second",
    [
        replace(STRIKE, guid="1"),
        replace(FIRE, text=ELSEWHERE, link=f"{HOME}fire-2"),
        replace(FIRE, text=FIXED, guid="2", link=f"{HOME}fire-2"),
        replace(FIRE, guid="2", link=f"{HOME}fire-2", published=TUESDAY),
        replace(STRIKE, link=FIRE.link),
    ],
)
def test_another_entry_although_an_id_or_the_wording_repeats(second):
    assert polls([FIRE], [second]) == [[0], [1]]
    assert polls([FIRE, second], [second, FIRE]) == [[0, 1], [1, 0]]


def test_one_template_without_any_ids():
    fire = replace(FIRE, guid=None, link=None)
    assert polls([fire], [replace(fire, text=ELSEWHERE)]) == [[0], [1]]


def test_guids_that_are_positions():
    storm = Entry("A storm cut power.", "1", None, "Storm", MONDAY)
    first = [replace(FIRE, link=None), replace(STRIKE, link=None)]
    assert polls(first, [storm, replace(first[0], guid="2")]) == [[0, 1], [2, 0]]


def test_one_guid_for_every_entry():
    strike = replace(STRIKE, guid="1")
    assert polls([FIRE, strike], [replace(FIRE, text=FIXED), strike]) == [[0, 1], [0, 1]]


def test_an_entry_listed_twice_is_kept_in_its_newest_version():
    assert len(mark([FIRE, FIRE])) == 1
    old, new = replace(FIRE, updated=MONDAY), replace(FIRE, text=FIXED, updated=TUESDAY)
    assert [marks.entry for marks in mark([old, new])] == [new]


@pytest.mark.parametrize(
    ("failures", "hints", "delay"),
    [
        (0, [None, 10], 60),
        (0, [600, 90], 600),
        (0, [1e12], DAY),
        (1, [], 60),
        (3, [], 240),
        (3, [900], 900),
        (5000, [], DAY / 4),
    ],
)
def test_next_delay(failures, hints, delay):
    assert next_delay(60, failures, hints, 0) == delay
    assert next_delay(60, failures, hints, 1) == delay + 6


def test_endless_edits_are_slowed_but_never_refused_for_good():
    seen = mark([FIRE])[0].seen("key")
    assert may_revise(seen.model_copy(update={"revisions": 9}), 1)
    assert not may_revise(seen.model_copy(update={"revisions": 10}), 1)
    assert may_revise(seen.model_copy(update={"revisions": 5000}), DAY)
