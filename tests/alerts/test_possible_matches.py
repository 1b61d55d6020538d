"""A watched name that extraction misses still alerts, once, and says that it is only a possible match."""

import json

import pytest

from eventwire.alerts import watchlists
from eventwire.alerts.informants import is_only_cited
from eventwire.alerts.matching import NameSaver
from eventwire.alerts.mentions import find_mentions
from eventwire.alerts.watched_names import NameIndex, keys_of
from eventwire.schemas.watchlist import WatchedName
from eventwire.service import retention
from support.model_server import script
from support.wire import CREDIT, MORE, breach, open_wire, own_word

sqlite_only = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)

REMARK = 'Databreach("breached", 0.9, modality="generic")'
RERUN = ("rerun", "--profile", "desk", "--yes")


@pytest.fixture
def wire(store, db_url):
    """Its model takes each breach for a general remark, until `wire.mend()`."""
    with open_wire(store, db_url) as opened:
        rightly = opened.model.respond
        opened.model.respond = script(planning=lambda asked: REMARK if "breached" in asked.text else "[]")
        opened.mend = lambda: setattr(opened.model, "respond", rightly)
        yield opened


def messages(wire):
    wire.alerted()
    return [json.loads(visit.body) for visit in wire.site.visits if visit.path == "/alerts"]


def titles(wire):
    return [message["title"].removeprefix("all: ") for message in messages(wire)]


def mentions_of(listed, text, title=None):
    return find_mentions(NameIndex(keys_of(WatchedName(name=listed))), title, text).get(listed, [])


def test_it_alerts_once_through_copies_revisions_reruns_and_pruning(wire):
    wire.run("watchlists", "add", "all", "--names", wire.write("n.csv", 'name,Tier\n"Norvane Systems, Inc.",1\n'))
    wire.tell("a", breach())
    [message] = messages(wire)
    assert message["title"] == "all: possible match, Norvane Systems, Inc."
    assert message["message"].split("\n")[:2] == [
        "Possible match: Norvane Systems, Inc., named in an article on Databreach",
        f"“{breach().partition('. ')[0]}.”",
    ]
    assert "Norvane Systems, Inc. – Tier: 1" in message["message"]
    wire.tell("b", breach() + CREDIT)
    wire.tell("a", breach() + MORE)
    wire.tell("c", "Norvane will write to everyone whose booking was breached, it said after a week of silence.")
    wire.change_model()
    wire.run(*RERUN)
    assert [one.sentence[:18] for one in watchlists.other_articles(wire.store, "all", 5)[0]] == ["Norvane will write"]
    wire.let_days_pass(40)
    retention.prune(wire.store, 0)
    assert not wire.sql("SELECT name FROM sightings WHERE raised_at IS NULL")
    wire.tell("a", breach() + MORE + MORE)
    assert messages(wire) == [message]


@sqlite_only
def test_a_name_that_comes_often_or_as_rare_initials_is_possible(wire):
    names = "Norvane\nTidewell\nQuillon Valley Medical Center"
    wire.run("watchlists", "add", "all", "--names", wire.write("n.txt", names))
    scene = "A shop was breached. " + "It rained on the harbour all that day. " * 15
    wire.tell("a", f"QVMC is shut. {scene} Then Norvane rang Tidewell, and Norvane shut its doors.")
    assert sorted(titles(wire)[0].split(", ")) == ["Norvane", "Quillon Valley Medical Center", "possible match"]


@sqlite_only
def test_what_comes_while_a_list_is_prepared_is_kept(wire, monkeypatch):
    """Another writer could not come in at all if the lock were held."""
    prepare = NameSaver.prepare

    def meanwhile(change):
        def prepare_then_change(*arguments):
            monkeypatch.setattr(NameSaver, "prepare", prepare)
            prepare(*arguments)
            change()

        monkeypatch.setattr(NameSaver, "prepare", prepare_then_change)

    def tell_twice():
        wire.tell("a", breach().replace("Norvane", "Orrin"))
        wire.mend()
        wire.tell("a", breach("Tidewell").replace("Tidewell", "Dornex"), "second")

    meanwhile(tell_twice)
    wire.run("watchlists", "add", "all", "--names", wire.write("n.txt", "Orrin\nDornex"))
    assert [one.name for one in watchlists.other_articles(wire.store, "all", 5)[0]] == ["Orrin"]
    meanwhile(lambda: watchlists.answer_offer(wire.store, "all", "Orrin", "Bexley", True))
    watchlists.answer_offer(wire.store, "all", "Dornex", "Harbrook", True)
    assert [list(one.answers) for one in watchlists.names_on(wire.store, "all")] == [["Bexley"], ["Harbrook"]]
    wire.tell("a", breach("Tidewell").replace("Tidewell", "Dornex") + MORE, "second")
    assert titles(wire) == []


@sqlite_only
@pytest.mark.parametrize("digest", [False, True])
def test_a_possible_match_that_becomes_an_incident(wire, digest):
    wire.run("watchlists", "add", "all", "--digest-on", "mon" * digest)
    wire.tell("a", breach())
    wire.tell("a", breach("Tidewell"), "second")
    wire.mend()
    wire.tell("b", "Hackers breached Norvane, and its ferries are selling paper tickets for now.")
    for table in ("alerts", "sightings"):
        wire.sql(f"UPDATE {table} SET due_at = 1 WHERE due_at IS NOT NULL")
    if digest:
        assert titles(wire) == ["1 new incident, 1 possible match"]
        assert "Possible match: Tidewell" in messages(wire)[0]["message"]
    else:
        assert titles(wire) == ["possible match, Norvane", "possible match, Tidewell", "Databreach, Norvane"]
        assert "This follows a possible match" in messages(wire)[2]["message"]
    since = {one.name: one.incident_id for one in watchlists.latest_possible_matches(wire.store, "all", 5)}
    assert since == {"Norvane": wire.incidents()[0].id, "Tidewell": None}


@sqlite_only
def test_what_was_held_dismissed_or_deleted_is_no_possible_match(wire):
    remarking = wire.model.respond
    wire.run("watchlists", "add", "all", "--names", wire.write("n.txt", "Tidewell\nQuillon"), "--digest")
    wire.tell("a", breach())
    wire.run("watchlists", "add", "all", "--names", wire.write("n.txt", "Norvane\nTidewell\nQuillon"))
    assert [one.name for one in watchlists.other_articles(wire.store, "all", 5)[0]] == ["Norvane"]
    wire.tell("a", breach() + MORE)

    wire.tell("a", breach("Quillon"), "third")
    assert watchlists.get_watchlist(wire.store, "all").waiting == 1
    wire.run("delete", wire.records()["a-third"].id)
    assert own_word("Quillon") not in str(wire.dump())

    wire.mend()
    wire.tell("a", breach("Tidewell"), "second")
    wire.run("review", "dismiss", wire.incidents()[0].id)
    wire.model.respond = remarking
    wire.tell("a", breach("Tidewell").replace("are being written", "that were breached are written"), "second")
    wire.run("watchlists", "add", "all", "--no-digest")
    assert titles(wire) == []


@pytest.mark.parametrize(
    ("listed", "text", "written"),
    [
        ("Cisco Systems, Inc.", "Thieves hit Cisco's store.", "Cisco"),
        ("Chipotle Mexican Grill, Inc.", "Tills at Chipotle were hit.", "Chipotle"),
        ("Bank of the Orrin Valley", "Thieves hit the Bank of Orrin Valley.", "Bank of Orrin Valley"),
        ("Dorn & Bexley plc", "Thieves hit Dorn and Bexley.", "Dorn and Bexley"),
        ("Apple", "Thieves hit Apple, and then Applebee's.", "Apple"),
        ("Apple", "Thieves hit Applebee's in Apple Valley, and stole an apple.", None),
        ("Three", "Three hospitals were hit.", None),
        ("Delta Dental", "Thieves hit Delta Air Lines. On Monday Delta said so.", None),
        ("Norvane Energy", "Thieves hit Norvane Healthcare. On Monday Norvane said so.", None),
        ("Tidewell Logistics", "Thieves hit Tidewell Solar. On Monday Tidewell said so.", None),
        ("Tidewell 50 Freight", "Thieves hit Tidewell 731 Freight.", None),
        ("Tidewell Logistics", "Thieves hit Tidewell Quillonex.", "Tidewell"),
        ("University of Orrin", "Thieves hit Orrin University.", "Orrin University"),
        ("NHG Orrin Valley Medical Center", "Thieves hit Orrin Valley Medical Center.", "Orrin Valley Medical Center"),
        ("Orrin Savings Bank", "Thieves hit the Savings Bank.", None),
        ("University of San Orrin", "Thieves hit a shop in San Orrin.", None),
        (
            "Central City Medical Center at Orrin",
            "Thieves hit Central City Medical Center.",
            "Central City Medical Center",
        ),
        ("Norvane Grill", "Norvane was hit. Norvane Rewards is shut.", "Norvane Norvane"),
        ("Adobe Systems Incorporated", "A flaw is in Adobe Flash Player.", "Adobe"),
        ("First National Bank of Orrin", "Thieves hit First National Bank of Bexley.", None),
        ("New York City Transit Authority", "Thieves hit a shop in New York City.", None),
        ("LG", "Thieves hit LG Electronics.", "LG"),
        ("Orrin Bank (Leeds)", "Thieves hit a shop in Leeds.", None),
        ("American Airlines", "Thieves hit an American, he said.", None),
    ],
)
def test_a_name_in_an_articles_words(listed, text, written):
    assert " ".join(text[one.start : one.end] for one in mentions_of(listed, text)) == (written or "")


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("A worm is about, said an analyst at Norvane.", True),
        ("Norvane has spotted a worm.", True),
        ("A worm is about, according to Norvane.", True),
        ("Norvane has found a worm in its tills.", False),
        ("Researchers at Orrin say Norvane left files open.", False),
        ("Norvane hired forensic experts.", False),
        ("A Norvane database was found online.", False),
        ("Security firm Norvane confirms a theft.", False),
        ("Files were taken from Norvane. " * 4 + "They are safe, according to Norvane.", False),
    ],
)
def test_a_name_that_is_only_cited(text, cited):
    assert is_only_cited(mentions_of("Norvane", text), "", text) == cited
