"""One alert for a story."""

from datetime import time, timedelta

import pytest
from sqlalchemy import text as sql

from eventwire.alerts.receivers import post_alerts
from eventwire.alerts.watchlists import latest_alerts
from eventwire.service.incidents import get_incident
from support.stories import CASIE, MONDAY, take_for_news, tell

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
        for article in "bc":
            tell(desk.store, article, text)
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
