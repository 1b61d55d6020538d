"""A watched name that extraction misses still alerts, once, and says that it is only a possible match."""

import json

import pytest

from eventwire.alerts import watchlists
from eventwire.alerts.informants import is_only_cited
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
        ("American Airlines", "Thieves hit an American, he said.", None),
    ],
)
def test_a_name_in_an_articles_words(listed, text, written):
    assert [text[one.start : one.end] for one in mentions_of(listed, text)] == [written] * bool(written)


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("A worm is about, said an analyst at Norvane.", True),
        ("Norvane has spotted a worm.", True),
        ("A worm is about, according to Norvane.", True),
        ("Norvane has found a worm in its tills.", False),
        ("Researchers at Orrin say Norvane left files open.", False),
        ("Norvane hired forensic experts.", False),
    ],
)
def test_a_name_that_is_only_cited(text, cited):
    assert is_only_cited(mentions_of("Norvane", text), "", text) == cited
