"""Correcting, adding and marking events, from the command line."""

import json
from pathlib import Path

import pytest

from eventwire.evaluation.reading import read_labels
from eventwire.review.deciding import decide
from eventwire.review.labels import reviewed_articles
from eventwire.schemas.decision import Undo
from eventwire.schemas.queries import IncidentFilter
from eventwire.service import incidents, retention
from eventwire.tasks import resolve
from support.desk import breach
from support.labels import invented_article
from support.web import article

sqlite_only = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)

MISREAD = (
    "Intruders [Databreach stole] {number_of_data 48,000} files from Harbrook Freight, {victim Norvane} said. "
    "A gang later demanded $2 million on Friday."
)
PROTESTS = '''
from typing import Literal
class Protest:
    """People demonstrate."""
    mention: str
    arrests: int | None  # how many were arrested
    response: Literal["none", "tear gas", "batons"] | None  # what the police did
    banned: bool | None  # whether it was banned
'''


def told(event):
    return {role: [argument.text for argument in values] for role, values in event.arguments.items()}


def searched(desk, words):
    return [
        incident.id for incident in incidents.list_incidents(desk.store, IncidentFilter(words, all=True), 9, None)[0]
    ]


@sqlite_only
def test_a_correction_and_an_addition_reach_everything_at_once_and_outlast_another_reading(desk):
    desk.read(article(MISREAD, id="a"), breach("b", "Tidewell"))
    first, extracted = desk.picture(), desk.sql("SELECT events FROM extractions ORDER BY number")
    home = desk.home("a")
    desk.on("correct", "a", 0, "--set", "Victim=harbrook  freight")
    desk.review("add", "a", "ransom", "demanded", "--set", "price=$2 million", "--set", "time=Friday")
    assert desk.picture()[home] == ("Databreach: Harbrook Freight", "a")
    assert (searched(desk, "Ransom"), desk.event("a").review) == ([desk.home("a", 1)], "corrected")
    ransom = desk.event("a", 1).arguments
    assert (ransom["price"][0].value, ransom["price"][0].currency, ransom["time"][0].value) == (
        2e6,
        "USD",
        "2026-03-13",
    )
    assert desk.sql("SELECT events FROM extractions ORDER BY number") == extracted
    desk.survives()

    # A model with another trigger, another mistake and one more role, which also finds the added event.
    second = "{attacker Intruders} [Databreach stole 48,000 files] from Harbrook Freight, {victim Norvane} said. "
    desk.rerun(
        article(second + "|{attacker A gang} later [Ransom demanded] $2 million on Friday."), breach("b", "Tidewell")
    )
    assert [told(event) for event in desk.record("a").events] == [
        {"attacker": ["Intruders"], "victim": ["Harbrook Freight"]},
        {"attacker": ["A gang"], "price": ["$2 million"], "time": ["Friday"]},
    ]
    desk.rerun(article(MISREAD) | {"events": []}, breach("b", "Tidewell"))
    assert [event.event_type for event in desk.record("a").events] == ["Databreach", "Ransom"]

    desk.rerun(article(MISREAD), breach("b", "Tidewell"))
    desk.review("undo", 1)
    desk.review("undo")
    assert desk.picture() == first
    assert [(entry["kind"], entry["reviewer"], entry["undone_by"]) for entry in desk.log()] == [
        ("correct", "first", 3),
        ("add", "first", 4),
        ("undo", "first", None),
        ("undo", "first", None),
    ]
    assert desk.log()[0]["summary"] == "Corrected Databreach “stole”: victim “Norvane” → “Harbrook Freight”"


@sqlite_only
def test_a_corrected_victim_takes_its_report_to_that_victims_incident_and_back(desk):
    misread = article("Hackers [Databreach breached] Harbrook, {victim Norvane} said.", id="b")
    desk.read(breach("a", "Harbrook"), misread)
    first, own = desk.picture(), desk.home("b")
    desk.on("correct", "b", 0, "--set", "victim=Harbrook")
    assert desk.stories() == [("Databreach: Harbrook", "ab")]
    assert desk.incident(own).id == desk.home("a")
    desk.on("mark", "b", 0, "wrong")
    desk.review("undo", 1, code=1)  # undoing the mark would then put it back with Harbrook
    desk.review("undo")
    desk.review("undo")
    assert desk.picture() == first

    desk.on("correct", "a", 0, "--remove", "victim")
    assert desk.incident(desk.home("a")).entities == []
    desk.review("undo")
    desk.on("correct", "a", 0, "--type", "Ransom", "--modality", "Hypothetical", "--trigger", "Hackers breached")
    changed = desk.incident(desk.home("a"))
    assert (changed.event_type, changed.modality, desk.picture().keys()) == ("Ransom", "hypothetical", first.keys())


@sqlite_only
def test_decisions_follow_their_words_through_revisions(desk):
    patch = " |Velmark [PatchVulnerability patched] {vulnerable_system its portal} in the spring."
    desk.read(article(MISREAD + patch, id="a"))
    desk.on("correct", "a", 0, "--set", "victim=Harbrook Freight")
    desk.on("mark", "a", 1, "wrong")
    desk.review("complete", "a")

    desk.read(article("\n" + MISREAD.replace(". ", ".\r\n\r\n") + patch, id="a"))
    assert next(reviewed_articles(desk.store)).complete and len(desk.record("a").events) == 1

    desk.read(article("Updated 😀. Harbrook Freight is a carrier. " + MISREAD.replace("48,", "52,") + patch, id="a"))
    record = desk.record("a")
    (event,) = record.events
    assert told(event) == {"victim": ["Harbrook Freight"], "number_of_data": ["52,000"]}
    assert event.arguments["victim"][0].start == record.text.rindex("Harbrook")
    assert not next(reviewed_articles(desk.store)).complete
    desk.run("rebuild")
    assert desk.record("a") == record

    desk.read(article("Somebody [Databreach stole] a ledger at {victim Quillon}, not at Harbrook Freight.", id="a"))
    assert told(desk.event("a")) == {"victim": ["Quillon"]}


@sqlite_only
def test_numbers_and_choices_and_what_is_refused(desk):
    marked = "Crowds marched, and marched on. Police held two of the 61 and fired canisters."
    start = marked.index("marched")
    event = {"event_type": "Protest", "trigger": {"text": "marched", "start": start, "end": start + 7}, "arguments": {}}
    desk.read({"id": "a", "text": marked, "events": [event]}, schema=desk.write("protests.py", PROTESTS))
    desk.on("correct", "a", 0, "--set", "arrests=two", "--set", "response=canisters", "--value", "response=Tear-Gas")
    desk.on("correct", "a", 0, "--value", "banned=no")
    assert desk.event("a").arguments["arrests"][0].value == 2
    desk.on("correct", "a", 0, "--value", "arrests=3")
    facts = desk.incident(desk.home("a")).facts
    assert {role: (values[0].text, values[0].value) for role, values in facts.items()} == {
        "arrests": ("two", 3),
        "response": ("canisters", "tear gas"),
        "banned": ("marched", False),
    }
    for arguments, cause in (
        (["--set", "arrests=nine"], "not in the article"),
        (["--set", "arrests=Police"], "not one number"),
        (["--value", "arrests=2.5"], "not a whole number"),
        (["--add", "arrests=61"], "takes one value"),
        (["--value", "response=water"], "none, tear gas, batons"),
        (["--set", "leader=Police"], "it has arrests, response, banned"),
        (["--type", "Riot"], "it has Protest"),
        (["--remove", "arrests=61"], "no such arrests"),
        (["--value", "arrests=3"], "change nothing"),
    ):
        desk.on("correct", "a", 0, *arguments, code=1)
        assert cause in desk.said
    desk.on("correct", "a", 0, "--modality", "maybe", code=2)
    desk.review("add", "a", "Protest", "marched", code=1)
    assert "occur 2 times; say where they start: 7, 20" in desk.said
    desk.review("add", "a", "Protest", "marched@20")
    desk.review("add", "a", "Protest", "marched@20", code=1)
    desk.review("add", "a", "Protest", "marched@7", "--set", "arrests=61")
    assert [event.trigger.start for event in desk.record("a").events] == [7, 7, 20]
    desk.review("undo", 1, code=1)
    assert "Undo decision 3 first" in desk.said and len(desk.log()) == 5


@sqlite_only
def test_a_fully_reviewed_article_stays_as_reviewed_and_is_a_label_for_eval(desk):
    quiet = {"id": "quiet", "text": "Nobody breached anything.", "events": []}
    desk.read(invented_article(2), invented_article(1), invented_article(3), quiet)
    desk.on("mark", "2", 2, "wrong")
    desk.on("mark", "1", 0, "right")
    for name in ("2", "quiet"):
        desk.review("complete", name)
    assert "removed: wrong" in desk.review("show", "2")
    eager = article("Nobody [Databreach breached] anything.")
    desk.rerun(invented_article(2), invented_article(1), invented_article(3), eager)
    assert desk.record("quiet").events == []

    desk.review("export", "-o", "all.jsonl")
    labels = {passage.document.text[:6]: passage for passage in read_labels(Path("all.jsonl")).passages}
    assert labels["Nobody"].events == []
    assert sorted(
        (len(row.record.events), len(row.rejected), row.complete) for row in reviewed_articles(desk.store, "desk")
    ) == [(0, 0, True), (2, 0, False), (2, 1, True)]
    desk.review("export", "--complete", "-o", "whole.jsonl")
    report = json.loads(desk.run("eval", "whole.jsonl", "--schema", "casie", "--model", "m", "--json"))
    scores = report["runs"][0]["scores"]["TC"]
    assert (scores["precision"], scores["recall"]) == (50, 100)


def test_two_reviewers_get_a_conflict_and_a_resolving_worker_loses_no_decision(desk, monkeypatch):
    desk.read(article(MISREAD, id="a"))
    desk.on("correct", "a", 0, "--set", "victim=Harbrook Freight")
    desk.on("correct", "a", 0, "--set", "victim=Harbrook", "--reviewer", "second", code=1)
    assert "first got there first, in decision 1" in desk.said and "--seen 1" in desk.said
    desk.on("mark", "a", 0, "wrong", "--seen", 0, code=1)
    assert told(desk.event("a"))["victim"] == ["Harbrook Freight"]
    desk.on("correct", "a", 0, "--set", "victim=Harbrook", "--reviewer", "second", "--seen", 1)

    drain, undone = resolve.drain, []

    def overtaken(*arguments):
        if not undone:
            undone.append(decide(desk.store, Undo(reviewer="second")))
        return drain(*arguments)

    monkeypatch.setattr(resolve, "drain", overtaken)
    desk.rerun()
    assert undone and desk.stories() == [("Databreach: Harbrook Freight", "a")]


def test_deleting_and_pruning_take_an_articles_decisions_with_it(desk):
    desk.read(article(MISREAD, id="a"), breach("b", "Tidewell"))
    desk.on("correct", "a", 0, "--set", "victim=Harbrook Freight")
    desk.review("add", "a", "Ransom", "demanded")
    desk.review("undo")
    desk.review("join", desk.home("a"), desk.home("b"))
    desk.review("complete", "a")
    desk.run("delete", "a")
    words = ("harbrook", "norvane", "demanded", "stole")
    tables = desk.dump() | {"snapshots": ""}  # the schema has two of these words
    assert [(table, word) for table, rows in tables.items() for word in words if word in rows] == []
    assert [entry["summary"] for entry in desk.log()] == ["Joined “Databreach: Tidewell”"]
    desk.review("undo")
    assert desk.stories() == [("Databreach: Tidewell", "b")]
    desk.on("mark", "b", 0, "wrong")
    assert retention.prune(desk.store, -1, with_decisions=True) == 1
    assert desk.sql("SELECT * FROM rulings") == desk.log() == []
