"""Joins, batches, and what a change costs and leaves behind."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import event as sql_event
from sqlalchemy import text as sql

from eventwire.incidents.summary import sums
from eventwire.resolving import placement
from eventwire.resolving.removal import forget, forget_history
from eventwire.schemas.incident import Summary, Webhook
from eventwire.service import incidents
from eventwire.store.alerts import outbox
from eventwire.store.packing import unpack
from support.stories import INCIDENT_TABLES, MONDAY, commit, prepare, take_for_news, tell

ACME = "Hackers [Databreach stole] {number_of_data 500} records from {victim Acme} on {time Friday}."
OLD_NAME, NEW_NAME = (f"Hackers [Databreach breached] {{victim {name}}}." for name in ("Kelder", "Norvane"))
BOTH_NAMES = "Hackers [Databreach breached] {victim Norvane}, formerly known as Kelder."


def column(store, query):
    with store.reading() as connection:
        return list(connection.scalars(sql(query)))


def everything(store):
    with store.reading() as connection:
        rows = [connection.execute(sql(f"SELECT * FROM {table}")).all() for table in INCIDENT_TABLES]
    return str(rows + [unpack(summary) for summary in column(store, "SELECT summary FROM reports") if summary]).lower()


def book(count, verb="breached"):
    return "|".join(f"Hackers [Databreach {verb}] {{victim Firm{number}}}. " for number in range(count))


def test_a_later_report_joins_two_incidents(store):
    [kelder] = tell(store, "a", OLD_NAME)
    norvane, denial = tell(store, "b", NEW_NAME + " |{victim Norvane} [Databreach lost] no {compromised_data cards}.")
    tell(store, "copy", duplicate_of="b")
    tell(store, "a2", OLD_NAME)
    tell(store, "a3", OLD_NAME)
    cursor = incidents.last_change(store)
    assert tell(store, "c", BOTH_NAMES) == [kelder]

    joined = incidents.get_incident(store, norvane)
    assert (joined.id, joined.sources, len(incidents.citations(store, kelder, 10, 0))) == (kelder, 6, 6)
    assert denial == norvane
    changed = {incident.id: incident.merged_into for _, incident in incidents.changes_after(store, cursor, 10)}
    assert changed == {kelder: None, norvane: kelder}

    store.run(lambda connection: forget_history(connection, MONDAY.timestamp() + 1))
    assert incidents.get_incident(store, norvane).id == kelder
    store.run(lambda connection: forget(connection, ["a", "a2", "a3", "b", "c", "copy"]))
    assert everything(store) == str([[]] * len(INCIDENT_TABLES))


def test_incidents_that_an_article_told_apart_are_never_joined(store):
    apart = tell(store, "a", OLD_NAME + " |" + NEW_NAME)
    tell(store, "b", BOTH_NAMES)
    assert [incidents.get_incident(store, key).id for key in apart] == apart


def test_only_a_webhook_that_asks_hears_of_joins_and_withdrawals(store):
    for name, also in (("plain", ()), ("keen", ("join", "withdrawal"))):
        webhook = Webhook(id=name, url="http://127.0.0.1/", secret_env="KEY", also=also)
        store.run(lambda connection, webhook=webhook: outbox.save_webhook(connection, webhook))
    [kelder], [norvane], [acme] = tell(store, "a", OLD_NAME), tell(store, "b", NEW_NAME), tell(store, "x", ACME)
    tell(store, "c", BOTH_NAMES)
    tell(store, "x", "Nothing happened.")

    def notices(name):
        bodies = map(
            json.loads, column(store, f"SELECT body FROM deliveries WHERE webhook_id = '{name}' ORDER BY number")
        )
        return [
            (body["type"], body["incident"]["id"], body["incident"]["merged_into"])
            for body in bodies
            if body["type"] != "event"
        ]

    assert notices("plain") == []
    assert notices("keen") == [("join", norvane, kelder), ("withdrawal", acme, None)]


def test_a_webhook_hears_which_story_an_incident_is_in(store, monkeypatch):
    take_for_news(monkeypatch)
    webhook = Webhook(id="plain", url="http://127.0.0.1/", secret_env="KEY")
    store.run(lambda connection: outbox.save_webhook(connection, webhook))
    theft, _ = tell(store, "a", ACME + " |A gang [Ransom extorted] {victim Acme}.")
    [alone] = tell(store, "b", NEW_NAME)
    bodies = map(json.loads, column(store, "SELECT body FROM deliveries ORDER BY number"))
    assert [body["incident"]["story_id"] for body in bodies] == [theft, theft, alone]


def test_four_workers_that_all_found_nothing_make_one_incident(store):
    prepared = [prepare(str(number), ACME) for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        ids = {incident_id for found in pool.map(lambda ready: commit(store, ready), prepared) for incident_id in found}
    assert [incidents.get_incident(store, key).sources for key in ids] == [4]


def test_a_long_document_is_placed_in_parts(store, monkeypatch):
    monkeypatch.setattr(placement, "AT_ONCE", 4)
    first = tell(store, "a", book(10))
    tell(store, "copy", duplicate_of="a")
    assert column(store, "SELECT sources FROM incidents") == [2] * 10
    assert tell(store, "a", book(3, "robbed")) == first[:3]
    assert sorted(column(store, "SELECT sources FROM incidents")) == [0] * 7 + [2] * 3


def test_a_revision_or_a_copy_costs_the_same_in_a_larger_incident(store, monkeypatch):
    monkeypatch.setattr(sums, "SAMPLE", 3)
    work = []
    read = Summary.model_validate_json
    monkeypatch.setattr(Summary, "model_validate_json", lambda body: work.append(1) or read(body))
    sql_event.listen(
        store.engine,
        "after_cursor_execute",
        lambda *call: work.append(1 + max(0, call[1].rowcount if "SELECT" not in call[2][:7] else 0)),
    )
    costs = []
    for numbers in (range(6), range(6, 18)):
        for number in numbers:
            [incident_id] = tell(store, f"d{number:02}", ACME, published=MONDAY + timedelta(minutes=number))
            tell(store, f"copy{number}", duplicate_of="d00")
        work.clear()
        tell(store, "d00", f"Update {numbers.stop}. " + ACME)
        tell(store, f"late{numbers.stop}", duplicate_of="d00")
        costs.append(sum(work))
    assert costs[1] <= costs[0]
    incident = incidents.get_incident(store, incident_id)
    assert (incident.sources, incident.mentions, incident.facts["number_of_data"][0].sources) == (38, 18, 18)


@pytest.mark.parametrize("others", [2, 22])
def test_a_forgotten_document_leaves_no_word_and_its_values_find_other_evidence(store, others):
    secret = (
        "Zanzibar {attacker Quokka}, also known as Wombat, [Databreach stole] {number_of_data 77} from {victim Acme}."
    )
    [incident_id] = tell(store, "secret", secret, title="Xylophone")
    for number in range(others):
        tell(store, str(number), ACME, published=MONDAY + timedelta(minutes=1 + number))
    tell(store, "late", ACME.replace("500", "77"), published=MONDAY + timedelta(1))
    store.run(lambda connection: forget(connection, ["secret"]))
    assert not [word for word in ("zanzib", "quokka", "wombat", "xyloph", "secret") if word in everything(store)]
    facts = incidents.get_incident(store, incident_id).facts["number_of_data"]
    assert [(fact.value, fact.sources, fact.document_id) for fact in facts] == [(500, others, "0"), (77, 1, "late")]
