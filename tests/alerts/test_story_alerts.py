"""One alert for a story."""

import re
from datetime import time, timedelta

import pytest
from sqlalchemy import text as sql

from eventwire.alerts.receivers import post_alerts
from eventwire.alerts.watchlists import add_watchlist, latest_alerts
from eventwire.schemas.entity import Evidence
from eventwire.schemas.event import Happening
from eventwire.schemas.watchlist import WatchedName, Watchlist
from eventwire.service.incidents import get_incident
from support.desk import Desk, breach
from support.stories import CASIE, MONDAY, commit, prepare, take_for_news, tell
from support.web import article

THEFT = "Hackers [Databreach stole] {number_of_data 48,000} ferry bookings from {victim Acme}."
RANSOM = "They [Ransom demanded] {price $2 million} from {victim Acme}."
OTHER = CASIE.model_copy(update={"name": "other"})

sqlite_only = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)


@pytest.fixture(autouse=True)
def all_is_news(monkeypatch):
    take_for_news(monkeypatch)


def test_one_alert_tells_of_all_that_is_known_when_it_is_sent(desk):
    desk.watch("Acme")
    [theft] = tell(desk.store, "a", THEFT)
    post_alerts(desk.store, "suppliers")
    _, ransom = tell(desk.store, "b", f"{THEFT} |{RANSOM}")
    [message] = desk.send()
    assert message["title"] == "suppliers: Databreach and Ransom, Acme"
    assert all(words in message["message"] for words in ("48,000", "$2 million", theft, ransom))
    tell(desk.store, "b", f"{THEFT} |{RANSOM}", OTHER)
    assert desk.state.waiting == 0
    assert desk.send() == [message] and len(latest_alerts(desk.store, "suppliers", 9)) == 1


@sqlite_only
def test_a_later_happening_alerts_though_a_look_back_is_taken_for_news(desk):
    desk.watch("Acme")
    [theft] = tell(desk.store, "a", THEFT)
    desk.send()
    assert tell(desk.store, "b", f"{RANSOM} |{THEFT}", published=MONDAY + timedelta(days=61))[1] == theft
    assert desk.titles() == ["Databreach, Acme", "Ransom, Acme"]


@sqlite_only
def test_background_links_nothing(desk, monkeypatch):
    desk.watch("Acme")
    [theft] = tell(desk.store, "a", THEFT)
    take_for_news(monkeypatch, but=["Databreach"])
    assert tell(desk.store, "b", f"{RANSOM} |{THEFT}", published=MONDAY + timedelta(days=2))[1] == theft
    assert desk.titles() == ["Databreach, Acme", "Ransom, Acme"]


@sqlite_only
def test_the_rest_of_a_story_alerts_if_its_first_incident_goes_while_it_waits(desk):
    desk.watch("Acme")
    tell(desk.store, "a", f"{THEFT} |{RANSOM}")
    post_alerts(desk.store, "suppliers")
    tell(desk.store, "a", RANSOM)
    assert desk.titles() == ["Ransom, Acme"]


@sqlite_only
def test_a_digest_has_one_entry_for_a_story(desk):
    desk.watch("Acme", digest_at=time(7))
    tell(desk.store, "a", f"{THEFT} |{RANSOM}")
    desk.store.run(lambda connection: connection.execute(sql("UPDATE alerts SET due_at = 1")))
    [message] = desk.send()
    assert message["title"] == "suppliers: 2 new incidents in 1 story"
    assert message["message"].startswith("Databreach and Ransom: Acme (victim)")


@sqlite_only
@pytest.mark.parametrize(("types", "expected"), [([], "Ransom, Acme"), (["Databreach"], "Databreach, Acme")])
def test_what_may_be_background_adds_no_alert_to_the_news_of_its_article(desk, monkeypatch, types, expected):
    desk.watch("Acme", types=types)
    take_for_news(monkeypatch, but=["Databreach"])
    _, theft = tell(desk.store, "a", f"{RANSOM} |{THEFT}")
    assert get_incident(desk.store, theft).background and desk.titles() == [expected]


@sqlite_only
def test_an_article_alerts_once_where_all_of_it_may_be_background(desk, monkeypatch):
    desk.watch("Acme")
    take_for_news(monkeypatch, but=["Databreach", "Ransom"])
    tell(desk.store, "a", f"{RANSOM} |{THEFT}")
    assert len(desk.titles()) == 1


ONE_VICTIM = "Hackers [Databreach stole] {number_of_data 48,000} ferry bookings from {victim Acme} on the Orrin line."
TWO_VICTIMS = ONE_VICTIM.replace("{victim Acme}", "{victim Acme} and {victim Norvane}")


@pytest.mark.parametrize("is_held", [False, True])
def test_a_further_victim_alerts_once_for_itself(desk, is_held):
    if not is_held:
        desk.watch("Acme", "Norvane")
    [theft] = tell(desk.store, "a", ONE_VICTIM)
    desk.watch("Acme", "Norvane")
    post_alerts(desk.store, "suppliers")  # the first is still unsent when the second name comes
    assert tell(desk.store, "b", TWO_VICTIMS) == tell(desk.store, "c", TWO_VICTIMS) == [theft]
    assert desk.state.waiting == 1
    expected = ["Databreach, Acme", "Databreach, Norvane"][is_held:]
    assert desk.titles() == expected
    for text in (ONE_VICTIM, TWO_VICTIMS):
        for name in "bc":
            tell(desk.store, name, text)
    assert desk.titles() == expected


@sqlite_only
def test_a_name_that_is_added_to_the_list_does_not_alert_with_its_incidents_next_source(desk):
    desk.watch("Acme")
    tell(desk.store, "a", TWO_VICTIMS)
    desk.send()
    desk.watch("Acme", "Norvane")
    tell(desk.store, "b", TWO_VICTIMS)
    assert desk.titles() == ["Databreach, Acme"]


@sqlite_only
def test_a_storys_later_incident_alerts_only_for_the_name_that_it_brings(desk):
    desk.watch("Acme", "Norvane")
    tell(desk.store, "a", ONE_VICTIM)
    desk.send()
    tell(desk.store, "b", f"{ONE_VICTIM} |{RANSOM.replace('.', ' and {victim Norvane}.')}")
    assert desk.titles() == ["Databreach, Acme", "Ransom, Norvane"]


NORVANE = ONE_VICTIM.replace("Acme", "Norvane")


def make_due(desk):
    for table in ("alerts", "sightings"):
        with desk.store.transaction() as connection:
            connection.execute(sql(f"UPDATE {table} SET due_at = 1 WHERE due_at IS NOT NULL"))


def told(desk):
    """Each message's lines that say who and what."""
    make_due(desk)
    return [re.findall(r"^(?:Databreach|Ransom|Possible match): [A-Z].*", one["message"], re.M) for one in desk.send()]


@pytest.fixture
def reviewer(desk, db_url, model, monkeypatch):
    monkeypatch.setenv("EVENTWIRE_DB", db_url)
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    return Desk(desk.store, model)


@sqlite_only
def test_a_digest_names_in_each_story_only_whom_it_is_about(desk):
    desk.watch("Acme", "Norvane", digest_at=time(7))
    tell(desk.store, "a", "{attacker Norvane} [Databreach stole] files from {victim Acme}.")
    tell(desk.store, "b", "Hackers [Ransom extorted] {victim Norvane}.")
    assert told(desk) == [["Databreach: Acme (victim)", "Ransom: Norvane (victim)"]]


def test_every_row_that_matches_is_named_with_its_own_columns(desk):
    rows = {"Acme Ltd": "Purchasing", "Acme GmbH": "Einkauf", "Acme Bank": "Treasury"}
    names = [WatchedName(name=name, columns={"Owner": owner}) for name, owner in rows.items()]
    add_watchlist(desk.store, Watchlist(name="suppliers", notify_env="TEAM"), names)
    tell(desk.store, "a", ONE_VICTIM)
    [message] = desk.send()
    assert re.findall(r"(.*) – Owner: (\w+)", message["message"]) == [
        ("Acme GmbH", "Einkauf"),
        ("Acme Ltd", "Purchasing"),
    ]


def test_what_waits_outlasts_a_list_that_spells_its_names_otherwise(desk, reviewer):
    desk.watch("Acme", "Norvane", "Tidewell", digest_at=time(7))
    tell(desk.store, "a", ONE_VICTIM)
    told(desk)
    tell(desk.store, "b", TWO_VICTIMS)
    reviewer.read(article("Tidewell is shut. Hackers [Ransom extorted] {victim Hooli}.", id="c", title="Tidewell shut"))
    assert desk.state.waiting == 2
    desk.watch("Acme", "Norvane Ltd", "Tidewell Ltd")
    make_due(desk)
    assert desk.titles() == ["1 new incident", "Databreach, Norvane Ltd", "possible match, Tidewell Ltd"]


@sqlite_only
def test_a_name_in_an_unwatched_type_is_still_news_in_a_watched_one(desk):
    desk.watch("Acme", "Norvane", types=["Ransom"], possible_matches=False)
    tell(desk.store, "a", f"{TWO_VICTIMS} |{RANSOM}")
    desk.send()
    tell(desk.store, "b", f"{TWO_VICTIMS} |{RANSOM.replace('.', ' and {victim Norvane}.')}")
    assert desk.titles() == ["Ransom, Acme", "Ransom, Norvane"]


@sqlite_only
def test_a_name_that_leaves_an_incident_and_returns_alerts_once(desk):
    desk.watch("Acme", "Norvane")
    tell(desk.store, "a", TWO_VICTIMS)
    desk.send()
    tell(desk.store, "a", ONE_VICTIM)
    tell(desk.store, "b", TWO_VICTIMS)
    assert desk.titles() == ["Databreach, Acme, Norvane"]


@sqlite_only
def test_a_listed_name_alerts_when_a_revision_makes_it_a_victim(desk):
    desk.watch("Acme", "Norvane")
    tell(desk.store, "a", ONE_VICTIM.replace("Hackers", "{attacker Norvane}"))
    desk.send()
    tell(desk.store, "a", TWO_VICTIMS)
    assert desk.titles() == ["Databreach, Acme", "Databreach, Norvane"]


@sqlite_only
def test_a_victim_that_a_reviewer_puts_in_alerts(desk, reviewer):
    desk.watch("Acme", "Norvane", possible_matches=False)
    reviewer.read(breach("a", "Acme", " and Norvane"))
    desk.send()
    reviewer.on("correct", "a", 0, "--set", "victim=Norvane")
    assert desk.titles() == ["Databreach, Acme", "Databreach, Norvane"]


def dated(text, name, year=2026):
    return article(text, id=name, published=f"{year}-03-16")


@pytest.mark.parametrize("case", ["joined", "split", "posted", "aliased", "also attacker"])
def test_an_alert_that_waits_follows_its_name_through_a_decision(desk, reviewer, case):
    desk.watch("Acme", "Norvane", digest_at=time(7))
    first = ONE_VICTIM.replace("Hackers", "{attacker Norvane}") if case == "also attacker" else ONE_VICTIM
    reviewer.read(dated(first, "a"), dated(f"{ONE_VICTIM} Police are told.", "c"))
    told(desk)
    reviewer.read(dated(NORVANE if case == "joined" else TWO_VICTIMS, "b"))
    if case == "posted":
        make_due(desk)
        post_alerts(desk.store, "suppliers")
    if case == "aliased":
        reviewer.review("alias", "Globex", "Norvane")
    if case == "joined":
        reviewer.review("join", reviewer.home("a"), reviewer.home("b"))
    else:
        reviewer.review("split", reviewer.home("a"), "b")
    assert [[line.partition(" (")[0] for line in lines] for lines in told(desk)] == [
        ["Databreach: Acme"],
        ["Databreach: Norvane"],
    ]


@sqlite_only
def test_a_dismissed_incidents_alert_goes_to_no_other(desk, reviewer):
    reviewer.read(dated(ONE_VICTIM, "a", 2025), dated(f"{ONE_VICTIM} Police are told.", "b", 2025))
    desk.watch("Acme", digest_at=time(7))
    reviewer.read(dated("Hackers [Ransom extorted] {victim Acme}.", "c"))
    assert desk.state.waiting == 1
    reviewer.review("dismiss", reviewer.home("c"))
    reviewer.review("split", reviewer.home("a"), "b")
    assert told(desk) == []


@sqlite_only
def test_a_story_that_an_earlier_release_told_of_does_not_alert_when_it_is_split(desk, reviewer):
    desk.watch("Acme", "Norvane", digest_at=time(7))
    reviewer.read(dated(ONE_VICTIM, "a"), dated(TWO_VICTIMS, "b"))
    [sent] = told(desk)
    with desk.store.transaction() as connection:
        connection.execute(sql("DELETE FROM alerts WHERE number > (SELECT min(number) FROM alerts)"))
        connection.execute(sql("UPDATE alerts SET entity = ''"))
    reviewer.read(dated(f"{ONE_VICTIM} Police are told.", "c"))
    reviewer.review("split", reviewer.home("a"), "b")
    assert told(desk) == [sent]


def test_a_name_that_left_before_it_was_sent_alerts_when_it_returns(desk):
    desk.watch("Acme", "Norvane")
    tell(desk.store, "a", TWO_VICTIMS)
    tell(desk.store, "a", ONE_VICTIM)
    desk.send()
    tell(desk.store, "b", TWO_VICTIMS)
    assert desk.titles() == ["Databreach, Acme", "Databreach, Norvane"]


@sqlite_only
def test_rows_that_share_an_alias_alert_once(desk):
    desk.watch("Norvane Systems=NVE", "Norvane Bank=NVE")
    [theft] = tell(desk.store, "a", TWO_VICTIMS.replace("Norvane", "NVE"))
    desk.send()
    assert tell(desk.store, "b", TWO_VICTIMS.replace("Norvane", "Norvane Systems")) == [theft]
    assert desk.titles() == ["Databreach, Norvane Bank, Norvane Systems"]


def test_the_latest_alerts_count_an_incident_once(desk):
    desk.watch("Acme", "Norvane")
    expected = tell(desk.store, "a", RANSOM) + tell(desk.store, "b", TWO_VICTIMS)
    assert [incident.id for _, incident in latest_alerts(desk.store, "suppliers", 2)] == expected[::-1]


@pytest.mark.parametrize("together", [False, True])
def test_another_articles_news_that_is_told_in_passing_does_not_alert_beside_the_articles_own(
    desk, monkeypatch, together
):
    desk.watch("Norvane")
    [theft] = tell(desk.store, "a", ONE_VICTIM)
    batch = [prepare("b", f"{RANSOM.replace('Acme', 'Norvane')} |{TWO_VICTIMS}"), prepare("c", ONE_VICTIM)]
    events = []
    for event in batch[0].extracted:
        subject = Evidence(**event.arguments["victim"][0].model_dump(include={"text", "start", "end"}))
        report = Happening(subject=subject, main=event.event_type == "Ransom", confidence=0.9)
        events.append(event.model_copy(update={"happening": event.event_type, "report": report}))
    batch[0].extracted = events
    for part in [batch] if together else [batch[:1], batch[1:]]:
        commit(desk.store, *part)
    assert [one.resolved[-1].incident_id for one in batch] == [theft, theft]
    assert desk.titles() == ["Ransom, Norvane"]
