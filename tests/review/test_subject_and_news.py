"""Changing an incident's subject, and marking it as news or background."""

import json

import pytest

from eventwire.review.training_data import lessons
from support.desk import breach
from support.labels import Labels, write_inputs
from support.stories import CASIE
from support.web import article

sqlite_only = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)

MISREAD = "Hackers [Databreach stole] 900 files with a tool of {victim Orrin Labs}. Eastmoor Freight lost them."


def news(desk):
    return [(row["title"], row["sources"]) for row in desk.rows("incidents")]


def victims(desk):
    (incident,) = desk.incidents()
    return [named.name for named in incident.entities if named.role == "victim"]


def test_a_subject_replaces_the_misread_victim_and_holds(desk):
    lacking = "Hackers [Databreach stole] 900 files with a tool of {victim Orrin Labs}, police say."
    desk.read(article(MISREAD, id="a"), article(lacking, id="b"))
    incident = desk.home("a")
    desk.review("subject", incident, "Tidewell", code=1)
    assert "in none of the incident's articles" in desk.said
    assert "to “Eastmoor Freight”" in desk.review("subject", incident[:8], "Eastmoor Freight")
    assert (news(desk), victims(desk)) == ([("Databreach: Eastmoor Freight", 2)], ["Eastmoor Freight"])
    assert (desk.home("a"), desk.event("a").review) == (incident, None), "it vouches for no argument"
    desk.survives()
    desk.read(article(f"Updated at noon. {MISREAD}", id="a"))
    assert news(desk) == [("Databreach: Eastmoor Freight", 2)]
    desk.review("undo")
    assert (news(desk), victims(desk), desk.home("a")) == ([("Databreach: Orrin Labs", 2)], ["Orrin Labs"], incident)


@sqlite_only
def test_a_subject_may_come_from_the_headline_and_fill_no_role(desk):
    desk.read(article("Hackers [Databreach stole] files.", id="a", title="Inside Grey Heron"))
    assert news(desk) == [] and "--all" in desk.said
    desk.review("subject", desk.home("a"), "Grey Heron", "--no-role")
    assert (news(desk), victims(desk)) == ([("Databreach: Grey Heron", 1)], [])
    assert "victim" not in desk.run("incidents", "--format", "misp") + desk.run("incidents", "--format", "stix")
    desk.run("watchlists", "add", "hit", "--names", desk.write("names.txt", "Grey Heron"), "--role", "victim")
    assert desk.rows("incidents", "--watchlist", "hit") == []


@sqlite_only
def test_background_holds_against_later_news_until_it_is_undone(desk):
    desk.read(breach("a", "Harbrook"))
    incident = desk.home("a")
    assert "as background" in desk.review("background", incident)
    desk.read(breach("a", "Harbrook"), breach("b", "Harbrook", " again", 17))
    desk.survives()
    assert (news(desk), desk.home("b"), desk.incident(incident).background) == ([], incident, True)
    desk.review("news", incident)
    desk.review("undo", 1, code=1)
    assert news(desk) == [("Databreach: Harbrook", 2)]
    desk.review("undo", 2)
    assert news(desk) == []
    desk.review("undo", 1)
    assert news(desk) == [("Databreach: Harbrook", 2)]


@sqlite_only
@pytest.mark.parametrize("drafts", [True, False])
def test_a_mention_that_a_rerun_finds_follows_the_reviewer(desk, drafts):
    text = "Hackers [Databreach breached] {victim Orrin Labs}. |They %s files from %s. Eastmoor Freight lost them."
    before = article(text % ("stole", "Orrin Labs"), id="a")
    after = article(text % ("[Databreach stole]", "{victim Orrin Labs}"), id="a")
    after["events"] = [event | {"group": 1} for event in after["events"]]
    desk.read(before)
    desk.review("subject", desk.home("a"), "Eastmoor Freight")
    desk.model.respond = Labels([after], drafts=drafts, plain=not drafts)
    desk.rerun()
    assert [(incident.title, incident.mentions) for incident in desk.incidents()] == [
        ("Databreach: Eastmoor Freight", 2)
    ]


@sqlite_only
def test_labels_carry_the_happenings_as_the_reviewer_left_them(desk):
    articles = [article(MISREAD, id="a"), breach("b", "Tidewell"), breach("c", "Quillon")]
    desk.model.respond = Labels(articles, plain=True)
    desk.run("extract", write_inputs("news.jsonl", articles), "--schema", "casie", "--model", "m")
    desk.review("subject", desk.home("a"), "Eastmoor Freight")
    desk.review("background", desk.home("a"))
    desk.review("complete", "b")
    desk.on("mark", "c", 0, "right")
    labels = {row["source_id"]: row["events"][0] for row in map(json.loads, desk.review("export").splitlines())}
    assert (labels["a"]["report"]["subject"]["text"], labels["a"]["report"]["main"]) == ("Eastmoor Freight", False)
    assert (labels["b"]["report"]["subject"]["text"], labels["b"]["happening"]) == ("Tidewell", "0:h1")
    assert "mark" not in labels["a"] and "report" not in labels["c"]
    taught = [event.report for lesson in lessons(desk.store, CASIE, None, 10_000) for event in lesson.record.events]
    assert sorted(report.subject.text for report in taught if report) == ["Eastmoor Freight", "Tidewell"]


@sqlite_only
def test_a_general_remark_is_reviewed_without_an_incident(desk):
    remark = breach("a", "Harbrook")
    remark["events"][0]["realis"] = "Generic"
    desk.read(remark)
    assert "incident none" in desk.review("show", "a")
    desk.on("mark", "a", 0, "right")
    assert (desk.event("a").review, desk.incidents()) == ("confirmed", [])
    desk.on("correct", "a", 0, "--modality", "actual")
    assert desk.stories() == [("Databreach: Harbrook", "a")]
    desk.review("undo")
    assert (desk.home("a"), desk.incidents()) == (None, [])
