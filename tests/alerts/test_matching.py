from datetime import time, timedelta

import pytest
from sqlalchemy import text as sql
from sqlalchemy.event import listen

from eventwire.alerts import watchlists
from eventwire.alerts.matching import ResolvedArticle, raise_alerts
from eventwire.resolving.changes import Changes
from eventwire.resolving.removal import forget, forget_history
from eventwire.schemas.queries import IncidentFilter
from eventwire.schemas.watchlist import Watchlist
from eventwire.schemas.work import DocumentInfo
from eventwire.service import incidents
from eventwire.store.incidents import incidents as stored
from support.stories import MONDAY, story, tell

LATER = MONDAY + timedelta(days=200)


def breach(firm, count="48,000"):
    return f"Hackers [Databreach stole] {{number_of_data {count}}} customer records from {{victim {firm}}} on Friday."


def listed(store):
    found, _ = incidents.list_incidents(store, IncidentFilter(watchlist="suppliers"), 100, None)
    return sorted(incident.title for incident in found)


def join(store, one, other):
    with store.transaction() as connection:
        changes = Changes()
        changes.load(connection, stored.numbers_of(connection, [one, other]))
        changes.join(one, other)
        raise_alerts(connection, changes.write(connection).values())


def test_an_incident_alerts_once_and_only_for_the_entity_itself(desk):
    desk.watch("Harbrook Freight Ltd=Portline", "Apple")
    [first] = tell(desk.store, "a", breach("Portline"))
    [message] = desk.send()
    assert tell(desk.store, "b", breach("Portline") + " More follows.") == [first]
    tell(desk.store, "c", breach("Applebee's", "900"))
    tell(desk.store, "d", breach("Globex", "77") + " Its shops sell phones made by Apple.")
    assert desk.send() == [message] and listed(desk.store) == ["Databreach: Portline"]
    assert message["title"] == "suppliers: Databreach, Harbrook Freight Ltd"
    assert message["message"].split("\n")[:4] == [
        "Databreach: Harbrook Freight Ltd (victim, as Portline)",
        "“Hackers stole 48,000 customer records from Portline on Friday.”",
        "Source: wire, 2026-03-16",
        f"https://desk.example/incidents/{first}",
    ]


def test_what_the_store_held_never_alerts_and_a_new_happening_does(desk):
    [held] = tell(desk.store, "a", breach("Acme"))
    desk.watch("Acme")
    assert tell(desk.store, "b", breach("Acme") + " More follows.") == [held]
    assert desk.titles() == [] and listed(desk.store) == ["Databreach: Acme"]
    tell(desk.store, "c", breach("Acme", "12"), published=LATER)
    desk.watch(min_confidence=0.5)
    assert desk.titles() == ["Databreach, Acme"] and desk.state.size == 1


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
def test_an_alias_that_an_article_states_is_followed(desk):
    tell(desk.store, "a", "{attacker Grey Heron}, also known as Ashfall, [Ransom extorted] {victim Globex}.")
    desk.watch("Ashfall", roles=["attacker"])
    tell(desk.store, "b", "{attacker Grey Heron} [Databreach breached] {victim Initech}.")
    assert desk.titles() == ["Databreach, Ashfall"]
    assert listed(desk.store) == ["Databreach: Initech", "Ransom: Globex"]


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
def test_a_headline_names_the_victim_and_a_look_back_is_no_news(desk):
    desk.watch("Neiman Norvane", "Tidewell", roles=["Victim"])
    story = "Hackers [Databreach stole] card numbers. Neiman Norvane said so on Monday. " + "Shops stayed open. " * 40
    story += "|{time In 2019}, {victim Tidewell} was [Databreach breached] too."
    tell(desk.store, "a", story, title="Neiman Norvane loses card numbers")
    assert desk.titles() == ["Databreach, Neiman Norvane"]
    assert listed(desk.store) == ["Databreach: Neiman Norvane", "Databreach: Tidewell"]


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ({"any_role": True}, ["Databreach", "Phishing"]),
        ({"types": ["data breach"]}, ["Databreach"]),
        ({"roles": ["trusted-entity"]}, ["Phishing"]),
        ({"modalities": ["negated"]}, ["Ransom"]),
        ({"min_confidence": 0.95}, []),
        ({"profiles": ["other"]}, []),
    ],
)
def test_limits_hold_for_alerts_and_lists_alike(desk, limits, expected):
    assert desk.watch("Acme", **limits) == []
    tell(desk.store, "a", breach("Acme"))
    tell(desk.store, "b", "Scammers [Phishing posed as] {trusted_entity Acme} to rob {victim Globex}.")
    tell(desk.store, "c", "{victim Acme} was not [Ransom extorted].")
    assert [title.split()[0].rstrip(",") for title in desk.titles()] == expected
    assert [title.partition(":")[0] for title in listed(desk.store)] == expected


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
def test_a_subject_and_its_owner_alert_and_other_roles_are_listed(desk):
    desk.watch("Norvane Systems, Inc.", "Orrin Labs", "Tidewell")
    flaw = "{discoverer Orrin Labs} [DiscoverVulnerability found] a flaw in "
    tell(desk.store, "a", flaw + "{vulnerable_system Portline}, made by {vulnerable_system_owner Tidewell}.")
    tell(desk.store, "b", flaw + "{vulnerable_system Norvane Ledger}.", published=LATER)
    tell(desk.store, "c", flaw + "{vulnerable_system Quillon}.", published=LATER + timedelta(days=99))
    assert desk.titles() == ["Discover Vulnerability, Tidewell", "Discover Vulnerability, Norvane Systems, Inc."]
    assert len(listed(desk.store)) == 3


def test_a_doubtful_alias_is_offered_and_an_answer_outlasts_a_new_list(desk):
    def offered():
        return [tuple(dict(offer).values()) for offer in watchlists.offers_on(desk.store, "suppliers", 9)]

    names = ["Delta Air Lines", "Apple", "Norvane", "Orrin Mexican Grill"]
    tell(desk.store, "a", breach("Delta"))
    tell(desk.store, "b", breach("Norvane Technologies", "7"))
    desk.watch(*names, possible_matches=False)
    tell(desk.store, "c", breach("Apple Bank", "12"))
    assert offered() == [(names[0], "Delta", 1), ("Apple", "Apple Bank", 1), (names[3], "Orrin", 0)]
    watchlists.answer_offer(desk.store, "suppliers", names[0], "Delta", accepted=True)
    watchlists.answer_offer(desk.store, "suppliers", "apple", "Apple Bank", accepted=False)
    desk.watch(*names[:3], possible_matches=False)
    tell(desk.store, "d", breach("Delta") + " More follows.")
    assert (offered(), desk.titles()) == ([], [])
    assert listed(desk.store) == ["Databreach: Delta", "Databreach: Norvane Technologies"]
    tell(desk.store, "e", breach("Delta", "3"), published=LATER)
    assert desk.titles() == ["Databreach, Delta Air Lines"]


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
def test_a_remark_in_brackets_and_a_rewording_are_offered(desk):
    tell(desk.store, "a", breach("Norvane University"))
    desk.watch("First Mutual (Leeds)", "University of Norvane")
    assert [offer.alias for offer in watchlists.offers_on(desk.store, "suppliers", 9)] == [
        "Norvane University",
        "Leeds",
    ]


def test_an_earlier_releases_list_matches_better_without_alerting_for_what_it_held(desk):
    tell(desk.store, "a", breach("Norvane"))
    desk.watch("Norvane Systems, Inc.")
    as_it_was = [
        "DELETE FROM alerts",
        "DELETE FROM watched_entities WHERE form != 'given'",
        "UPDATE watchlists SET stamp = NULL, held_until = (SELECT max(number) FROM incidents)",
    ]
    desk.store.run(lambda connection: [connection.execute(sql(statement)) for statement in as_it_was])
    tell(desk.store, "b", breach("Norvane") + " More follows.")
    assert (desk.titles(), listed(desk.store)) == ([], ["Databreach: Norvane"])


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
def test_a_batchs_statements_do_not_grow_with_its_articles(desk):
    firms = [f"Firm{letter}x" for letter in "bcdfghjklm"]
    desk.watch(*firms, *(f"Other{firm}" for firm in firms))
    batch = []
    for firm in firms:
        text, [event] = story(breach("Globex" + firm) + f" Other{firm} was hit too.")
        [incident_id] = tell(desk.store, firm, breach(firm))
        document = DocumentInfo(firm, firm, "wire", None, None, MONDAY, 1, None, "casie", "snapshot")
        article = ResolvedArticle(document, text, [event.model_copy(update={"incident_id": incident_id})])
        batch.append((incidents.get_incident(desk.store, incident_id), article))
    statements, counts = [], []
    listen(desk.store.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    for part in (batch[:1], batch[1:]):
        statements.clear()
        with desk.store.transaction() as connection:
            raise_alerts(connection, *zip(*part, strict=True))
        counts.append(len(statements))
    assert counts[0] == counts[1] and desk.state.waiting == 20


@pytest.mark.parametrize("sent_between", [True, False])
def test_a_join_alerts_no_second_time(desk, sent_between):
    desk.watch("Acme")
    [unwatched] = tell(desk.store, "a", breach("Globex", "5"))
    [first] = tell(desk.store, "b", breach("Acme"))
    if sent_between:
        desk.send()
        join(desk.store, unwatched, first)
    else:
        [second] = tell(desk.store, "c", breach("Acme", "12"), published=LATER)
        join(desk.store, first, second)
    assert desk.titles() == ["Databreach, Acme"]


def test_an_alert_says_how_things_stand_when_it_is_sent(desk):
    desk.watch("Acme", "Globex", "Initech")
    tell(desk.store, "withdrawn", breach("Acme"))
    tell(desk.store, "withdrawn", "Nothing happened.")
    tell(desk.store, "deleted", breach("Globex", "7"))
    desk.store.run(lambda connection: forget(connection, ["deleted"]))
    tell(desk.store, "revised", breach("the company", "9"))
    tell(desk.store, "revised", breach("Initech", "9"))
    assert desk.titles() == ["Databreach, Initech"]
    desk.store.run(lambda connection: forget_history(connection, 1e12))
    assert desk.store.run(lambda connection: connection.scalar(sql("SELECT count(*) FROM alerts"))) == 1


def test_a_digest_waits_for_its_time_and_is_one_message(desk):
    desk.watch("Acme", "Globex", digest_at=time(7))
    tell(desk.store, "a", breach("Acme"))
    tell(desk.store, "b", breach("Globex", "7"))
    assert desk.send() == [] and desk.state.waiting == 2
    desk.store.run(lambda connection: connection.execute(sql("UPDATE alerts SET due_at = due_at - 86400")))
    [message] = desk.send()
    assert message["title"] == "suppliers: 2 new incidents"
    assert "from Acme on Friday" in message["message"] and "from Globex on Friday" in message["message"]
    assert desk.send() == [message] and desk.state.waiting == 0


def test_a_digest_is_due_at_the_next_such_time():
    nine = MONDAY.timestamp()
    waits = [Watchlist(name="w", digest_at=at).due_after(nine) - nine for at in ("10:30", "07:00", "12:00+02:00")]
    assert waits == [1.5 * 3600, 22 * 3600, 3600]
    weekly = [Watchlist(name="w", digest_at="07:00", digest_on=day).due_after(nine) for day in ("monday", "friday")]
    assert [(due - nine) / 3600 for due in weekly] == [7 * 24 - 2, 4 * 24 - 2]


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
def test_a_misspelt_type_or_role_is_pointed_out(desk):
    assert [
        "Databreech" in warning or "vicitm" in warning
        for warning in desk.watch("Acme", types=["Databreech"], roles=["vicitm"])
    ] == [True, True]


def test_a_list_with_its_counts_pages_as_the_plain_list_does(desk):
    firms = [f"Firm{letter}x" for letter in "bcdfghj"]
    desk.watch(*firms[1:])
    for number, firm in enumerate(firms):
        tell(desk.store, firm, breach(firm, str(number + 2)), published=MONDAY + timedelta(hours=9 * number))
    wanted, cursor, seen = IncidentFilter(watchlist="suppliers"), None, []
    for _ in range(3):
        page = incidents.list_stories(desk.store, wanted, 2, cursor)
        assert (page.incidents, page.older) == incidents.list_incidents(desk.store, wanted, 2, cursor)
        assert page.days == incidents.count_by_day(desk.store, wanted)
        seen, cursor = seen + page.incidents, page.older
    assert len(seen) == 6 and cursor is None
