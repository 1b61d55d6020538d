"""Dismissing, joining and splitting incidents, aliases, and the queue."""

import json

import pytest

from eventwire.review import membership, proposal
from eventwire.schemas.incident import Webhook
from eventwire.service.entities import find_entities
from eventwire.service.incidents import get_incident, near_misses
from eventwire.store.alerts import outbox
from support.desk import breach
from support.stories import CASIE, tell
from support.web import article

sqlite_only = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)


def members(desk):
    return {key: names for key, (_, names) in desk.picture().items()}


def sources(desk):
    return sorted(names for _, names in desk.stories())


def test_a_join_a_split_and_a_dismissal_hold_and_each_undo_restores_the_ids(desk, monkeypatch):
    monkeypatch.setattr(membership, "ANCHORS", 2)  # so that a join leaves one source unpinned
    desk.read(
        *(breach(name, "Harbrook", f", {name} says", day) for name, day in (("a", 16), ("b", 17), ("c", 18))),
        breach("d", "Tidewell", day=15),
        breach("e", "Quillon"),
        breach("f", "Quillon", " again"),
    )
    hook = Webhook(id="hook", url="http://127.0.0.1:9/", secret_env="KEY", also=("join", "withdrawal"))
    desk.store.run(lambda connection: outbox.save_webhook(connection, hook))
    pictures = [members(desk)]
    large, small, other = desk.home("a"), desk.home("d"), desk.home("e")
    desk.review("join", small[:8], large)
    assert (desk.incident(small).id, sources(desk)) == (large, ["abcd", "ef"])
    pictures.append(members(desk))
    desk.review("split", large, "b", "c")
    assert (desk.home("a"), sources(desk)) == (large, ["ad", "bc", "ef"])
    pictures.append(members(desk))
    desk.review("dismiss", other)
    assert (desk.record("e").events, desk.incident(other).sources) == ([], 0)
    messages = [json.loads(body) for (body,) in desk.sql("SELECT body FROM deliveries ORDER BY number")]
    assert [message["type"] for message in messages] == ["join", "withdrawal"]
    desk.review("dismiss", other, code=1)
    assert "withdrawn by first, in decision 3" in desk.said
    desk.review("undo", 1, code=1)
    assert "Undo decision 2 first" in desk.said

    desk.store.run(lambda connection: outbox.remove_webhook(connection, "hook"))
    standing = members(desk)
    desk.rerun()
    desk.run("rebuild")
    assert members(desk) == standing
    split_off = desk.home("b")
    for picture in reversed(pictures):
        desk.review("undo")
        assert members(desk) == picture
    assert desk.incident(split_off).id == large
    desk.review("undo", code=1)


@sqlite_only
def test_mentions_of_one_article_are_parted_and_joined_and_no_later_article_undoes_a_split(desk):
    twice = "Hackers [Databreach breached] {victim Harbrook}. |They [Databreach stole] files of {victim Harbrook}. "
    story = article(twice + "|A gang [Ransom extorted] {victim Velmark}.", id="a")
    story["events"][0]["group"] = story["events"][1]["group"] = "one"
    desk.read(story, breach("b", "Harbrook", day=17))
    home = desk.home("a")
    desk.review("split", home, "a", "b", code=1)
    desk.review("join", home, desk.home("a", 2), code=1)
    assert "correct the type" in desk.said
    desk.review("split", home, "--event", desk.event("a", 0).id)
    assert desk.home("a", 0) == home != desk.home("a", 1) == desk.home("b")
    desk.survives()
    desk.review("join", home, desk.home("b"))
    assert sources(desk) == ["a", "ab"] and desk.incident(home).mentions == 3
    desk.survives()

    desk.review("split", home, "b")
    desk.read(breach("c", "Harbrook", " on a quiet day", 18))
    assert desk.home("a") != desk.home("b") and desk.home("c") in (desk.home("a"), desk.home("b"))


def test_an_alias_is_declared_and_denied(desk):
    desk.read(
        breach("a", "Harbrook Freight"),
        breach("b", "Blue Anchor"),
        breach("c", "Tidewell Water Board", " (TWB)"),
        breach("d", "TWB", day=17),
    )
    first = members(desk)
    assert sources(desk) == ["a", "b", "cd"]
    desk.review("alias", "Harbrook Freight", "Blue Anchor Ltd")
    desk.review("alias", "Tidewell Water Board", "TWB", "--deny")
    for _ in range(2):
        assert sources(desk) == ["ab", "c", "d"]
        names = {name: [entity.name for entity in find_entities(desk.store, name)] for name in ("blue anchor", "TWB")}
        assert names == {"blue anchor": ["Harbrook Freight"], "TWB": ["TWB"]}
        desk.run("rebuild")
    desk.review("alias", "Blue Anchor", "Harbrook Freight", code=1)
    assert "declared in decision 1, by first; there is nothing to change" in desk.said
    desk.review("alias", "Harbrook", "HARBROOK Inc.", code=1)
    parted, joined = ["a", "b", "c", "d"], ["ab", "c", "d"]
    for step, expected in (
        (("alias", "Blue Anchor", "Harbrook Freight", "--deny"), parted),
        (("alias", "Harbrook Freight", "Blue Anchor"), joined),
        (("undo",), parted),
        (("undo",), joined),
    ):
        desk.review(*step)
        assert sources(desk) == expected, step
    desk.review("undo")
    desk.review("undo")
    assert members(desk) == first
    assert [entity.name for entity in find_entities(desk.store, "blue anchor")] == ["Blue Anchor"]


def test_the_queue_offers_the_least_certain_first_and_a_sample_measures_accuracy(desk):
    firms = ["Harbrook", "Tidewell", "Quillon", "Velmark"]
    desk.read(*(breach(firm, firm) for firm in firms), unsure={"Quillon": 0.6, "Velmark": 0.7, "Harbrook": 0.8})

    def offered(*arguments):
        return [item["title"] for item in desk.rows("review", *arguments, "--json")]

    assert offered("queue") == ["Quillon", "Velmark", "Harbrook", "Tidewell"]
    drawn = offered("sample", "--seed", 7)
    assert sorted(drawn) == sorted(firms) and offered("sample", "--seed", 7, "--size", 2) == drawn[:2]
    assert len({tuple(offered("sample", "--seed", seed)) for seed in range(5)}) > 1
    desk.on("mark", "Quillon", 0, "wrong")
    desk.on("mark", "Velmark", 0, "right")
    desk.on("correct", "Tidewell", 0, "--set", "attacker=Hackers")
    assert offered("queue") == ["Harbrook"]
    desk.read(breach("Ostrava", "Ostrava"))
    assert offered("sample", "--seed", 7, "--last-record", 4) == drawn
    assert f"Judged {drawn.index('Harbrook')} of 4" in desk.said
    desk.on("mark", "Harbrook", 0, "right")
    offered("sample", "--seed", 7, "--last-record", 4)
    assert "2 right, 1 corrected, 1 wrong" in desk.said and "50% (95% interval 15% to 85%)" in desk.said
    desk.review("undo")
    desk.review("undo")
    assert offered("queue", "--limit", 1) == ["Harbrook"]
    desk.run("watchlists", "add", "suppliers", "--names", desk.write("names.txt", "Tidewell\n"))
    assert offered("queue") == ["Tidewell", "Harbrook", "Ostrava"]
    assert offered("queue", "--profile", "other") == []


@sqlite_only
def test_copies_follow_their_original_and_a_decision_has_a_limit(desk, monkeypatch):
    desk.read(breach("a", "Harbrook"), breach("b", "Tidewell"), breach("c", "Tidewell", " again"))
    own, other = desk.home("a"), desk.home("b")
    tell(desk.store, "copy", schema=CASIE.model_copy(update={"name": "desk"}), duplicate_of=desk.record("a").id)
    desk.review("join", own, other)
    assert desk.incident(own).sources == 4
    desk.review("undo")
    desk.on("mark", "a", 0, "wrong")
    assert (desk.incident(own).sources, desk.incident(other).sources) == (0, 2)
    desk.review("undo")
    assert desk.incident(own).sources == 2
    monkeypatch.setattr(proposal, "MAX_ARTICLES", 1)
    desk.review("dismiss", other, code=1)
    assert "2 articles, and the limit is 1" in desk.said


@sqlite_only
def test_watchlists_follow_decisions_and_a_dismissed_incident_takes_no_later_report(desk):
    misread = article("Hackers [Databreach breached] Harbrook, {victim Norvane} said.", id="a")
    desk.read(misread)
    desk.run("watchlists", "add", "suppliers", "--names", desk.write("names.txt", "Harbrook\n"))

    def alerted():
        return [row["id"] for row in desk.rows("incidents", "--watchlist", "suppliers", "--format", "jsonl")], desk.sql(
            "SELECT count(*) FROM alerts"
        )[0][0]

    assert alerted() == ([], 0)
    desk.on("correct", "a", 0, "--set", "victim=Harbrook")
    dismissed = desk.home("a")
    assert alerted() == ([dismissed], 1)
    desk.review("dismiss", dismissed)
    assert alerted()[0] == []
    desk.read(breach("b", "Harbrook"))
    assert alerted() == ([desk.home("b")], 2) and desk.home("b") != dismissed


def test_a_rebuild_keeps_an_early_report_with_the_incident_that_a_reviewer_made(desk):
    desk.read(breach("a", "Norvane"), breach("b", "Kelder"))
    desk.review("join", desk.home("a"), desk.home("b"))
    desk.read(breach("early", "Norvane", " again", day=14))
    before = desk.picture()
    desk.run("rebuild")
    assert desk.picture() == before and desk.home("early") == desk.home("a") == desk.home("b")


def test_what_a_reviewer_has_split_is_no_near_miss(desk):
    desk.read(breach("a", "Harbrook"), breach("b", "Harbrook", " again"))
    desk.review("split", desk.home("a"), "b")
    assert desk.home("a") != desk.home("b")
    assert near_misses(desk.store, get_incident(desk.store, desk.home("a"))) == []
