import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest
from sqlalchemy import event as sql_event
from sqlalchemy import text as sql

from eventwire.resolving.removal import forget, forget_history
from eventwire.schemas.ontology import EventType, Role, Schema
from eventwire.schemas.queries import IncidentFilter
from eventwire.store.incidents import listing
from support.stories import CASIE, INCIDENT_TABLES, MONDAY, NEWS, tell

ACME = "Hackers [Databreach stole] {number_of_data 500} records from {victim Acme} on {time Friday}."
GLOBEX = ACME.replace("Acme", "Globex")
NAMELESS = "Hackers [Databreach stole] records from {victim a hospital}."


def read(store, function, *arguments):
    with store.reading() as connection:
        return function(connection, *arguments)


def titles(store, **wanted):
    return [
        incident.title for _, incident in read(store, listing.list_incidents, IncidentFilter(all=True, **wanted), 100)
    ]


def test_sources_merge_with_their_conflicts_side_by_side(store):
    [first] = tell(store, "a", ACME)
    other = "{victim Acme Corp.} [Databreach lost] {number_of_data 800} records on {time 12 March}."
    assert tell(store, "b", other, published=MONDAY + timedelta(2)) == [first]
    assert tell(store, "c", other.replace("800", "eight hundred")) == [first]
    incident = read(store, listing.get_incident, first)
    assert (incident.title, incident.sources, incident.occurred) == ("Databreach: Acme Corp.", 3, "2026-03-12")
    counts = [(fact.value, fact.sources, fact.document_id) for fact in incident.facts["number_of_data"]]
    assert counts == [(800, 2, "b"), (500, 1, "a")]
    assert [each.document_id for each in read(store, listing.citations, first)] == ["a", "c", "b"]


def test_a_denial_is_a_mention_of_the_incident_and_adds_nothing_to_it(store):
    denials = (
        " |{victim Acme} [Databreach lost] no {compromised_data cards}. |{victim Globex} was not [Databreach hit]."
    )
    acme, cards, globex = tell(store, "a", ACME + denials)
    assert acme == cards != globex
    assert read(store, listing.get_incident, globex).modality == "negated"
    assert "compromised_data" not in read(store, listing.get_incident, acme).facts


def breach(victim, more=""):
    return f"Hackers [Databreach breached] {{victim {victim}}}{more}."


FRIDAY = " on {time 13 March 2026}"
FLAW = "They [DiscoverVulnerability found] {cve CVE-2026-1111} in {vulnerable_system Acme Hub}."
QUAKE = "An {hazard earthquake} [Disaster hit] {place Eastmoor} on {time Friday}, killing {killed 5}."
DEAL = "{buyer Acme} [Acquisition bought] {acquired Globex}."
ROLES = Role(name="company", kind="party", identifies=True), Role(name="product", identifies=True)
RECALLS = Schema(name="own", types=(EventType(name="Recall", roles=ROLES),))
RECALL = "{company Acme} [Recall recalled] {product toasters}."
PAIRS = [
    (CASIE, breach("Acme"), breach("Acme's customers"), 20, True),
    (CASIE, breach("Acme"), breach("Acme"), 90, False),
    (CASIE, breach("Acme", FRIDAY), breach("Acme", FRIDAY), 200, True),
    (CASIE, breach("Acme", FRIDAY), breach("Acme", " in {time 2019}"), 0, False),
    (CASIE, breach("Acme"), breach("Acme", " on {time 28 March}"), 14, False),
    (CASIE, ACME, GLOBEX, 0, False),
    (CASIE, NAMELESS, NAMELESS, 0, False),
    (CASIE, breach("Northwind Traders", FRIDAY), breach("Northwind", FRIDAY), 1, True),
    (CASIE, breach("Delta Dental"), breach("Delta"), 0, False),
    (CASIE, breach("Acme Bank", FRIDAY), breach("Acme Health", FRIDAY), 0, False),
    (CASIE, breach("Bank of Eastmoor", FRIDAY), breach("Eastmoor", FRIDAY), 0, False),
    (CASIE, breach("Acme"), "{victim Acme} was not [Databreach breached].", 0, False),
    (CASIE, breach("Acme"), "{victim Acme} could be [Databreach breached].", 0, False),
    (CASIE, FLAW, FLAW.replace("Acme Hub", "the firmware"), 200, True),
    (CASIE, FLAW, FLAW.replace("1111", "2222"), 0, False),
    (NEWS, QUAKE, QUAKE.replace("5", "9"), 1, True),
    (NEWS, QUAKE, QUAKE.replace("earthquake", "avalanche"), 0, False),
    (NEWS, QUAKE, QUAKE.replace("Friday", "Sunday"), 0, False),
    (NEWS, DEAL, DEAL, 5, True),
    (NEWS, DEAL, DEAL.replace("Globex", "Initech"), 0, False),
    (NEWS, DEAL, DEAL.replace("Globex", "a rival"), 0, False),
    (RECALLS, RECALL, RECALL.replace("toasters", "its toaster"), 1, True),
    (RECALLS, RECALL, RECALL.replace("toasters", "kettles"), 0, False),
]


def test_which_articles_are_about_one_incident(store):
    wrong = []
    for at, (schema, one, other, days, same) in enumerate(PAIRS):
        own = schema.model_copy(update={"name": f"pair{at}"})
        if (tell(store, "a", one, own) == tell(store, "b", other, own, MONDAY + timedelta(days))) != same:
            wrong.append((one, other, days))
    assert not wrong, "\n".join(map(str, wrong))


@pytest.mark.parametrize("marked", [ACME, NAMELESS])
def test_a_revision_keeps_the_id_and_replaces_the_values(store, marked):
    [first] = tell(store, "a", marked)
    assert tell(store, "a", "Update. " + marked.replace("records", "{compromised_data cards}")) == [first]
    incident = read(store, listing.get_incident, first)
    assert (incident.sources, incident.mentions, incident.facts["compromised_data"][0].text) == (1, 1, "cards")


def test_a_corrected_victim_leaves_the_incident_to_its_other_sources(store):
    [acme] = tell(store, "a", ACME)
    tell(store, "b", ACME.replace("500", "900"))
    assert tell(store, "a", GLOBEX) != [acme]
    incident = read(store, listing.get_incident, acme)
    assert (incident.sources, [fact.value for fact in incident.facts["number_of_data"]]) == (1, [900])


def test_a_revision_that_names_the_victim_joins_the_known_incident(store):
    known = tell(store, "a", ACME)
    tell(store, "b", NAMELESS)
    assert tell(store, "b", ACME) == known
    assert titles(store) == ["Databreach: Acme"]


@pytest.mark.parametrize("marked", [ACME, NAMELESS])
def test_a_retraction_withdraws_and_a_restoration_revives(store, marked):
    [first] = tell(store, "a", marked)
    cursor = read(store, listing.last_change)
    tell(store, "a", "Nothing happened.")
    assert titles(store) == []
    assert [(each.id, each.sources) for _, each in read(store, listing.changes_after, cursor, 10)] == [(first, 0)]
    assert tell(store, "a", marked) == [first]


def test_a_long_document_keeps_every_id_through_a_revision(store):
    marked = "|".join(breach(f"Firm{number}") + " " for number in range(210))
    first = tell(store, "a", marked)
    assert len(set(first)) == 210
    assert tell(store, "a", marked.replace("Hackers", "Thieves")) == first


def test_duplicates_are_sources_whichever_finishes_first(store):
    tell(store, "early", duplicate_of="a", source="one")
    [first] = tell(store, "a", ACME)
    for _ in range(2):
        tell(store, "late", duplicate_of="early", source="two")
    tell(store, "a", "Update. " + ACME)
    incident = read(store, listing.get_incident, first)
    assert (incident.sources, incident.facts["victim"][0].sources) == (3, 1)
    assert titles(store, source="two") == ["Databreach: Acme"]
    tell(store, "late", GLOBEX, source="two")
    assert titles(store, source="two") == ["Databreach: Globex"]
    assert read(store, listing.get_incident, first).sources == 2


def test_a_correction_from_another_feed_takes_over_the_incident(store):
    [first] = tell(store, "a", ACME)
    tell(store, "copy", duplicate_of="a")
    tell(store, "a", duplicate_of="b")
    assert tell(store, "b", ACME.replace("500", "50")) == [first]
    incident = read(store, listing.get_incident, first)
    assert (incident.sources, [fact.value for fact in incident.facts["number_of_data"]]) == (3, [50])


def test_concurrent_workers_neither_split_an_incident_nor_hide_a_change(store):
    seen, done = {}, threading.Event()

    def follow():
        cursor, last_round = 0, False
        while not last_round:
            last_round = done.wait(0.005)
            for change, incident in read(store, listing.changes_after, cursor, 100):
                cursor, seen[incident.title] = change, incident.sources

    def write(number):
        stories = [ACME, GLOBEX][:: 1 if number % 2 else -1]
        return tell(store, str(number), " |".join([*stories, breach(f"Firm{number}")]))

    with ThreadPoolExecutor(7) as pool:
        follower = pool.submit(follow)
        try:
            ids = {each for found in pool.map(write, range(24)) for each in found}
        finally:
            done.set()
        follower.result()
    assert len(ids) == len(seen) == 26
    assert seen["Databreach: Acme"] == seen["Databreach: Globex"] == 24


def test_statements_do_not_grow_with_events_or_namesakes(store):
    statements = []
    sql_event.listen(store.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))

    def cost(document_id, marked):
        statements.clear()
        tell(store, document_id, marked)
        return len([each for each in statements if not each.startswith("BEGIN")])

    few = cost("first", ACME)
    for number in range(15):
        tell(store, str(number), breach(f"Acme Branch{number}"))
    assert cost("last", "|".join(breach(name) for name in ("Acme", "Globex", "Initech", "Umbra"))) <= few + 3 <= 24


def test_filters_search_pages_and_counts(store):
    tell(store, "a", breach("Société Lumen"), published=MONDAY - timedelta(1))
    tell(store, "b", "{victim Globex} was not [Databreach breached].", source="other")
    tell(store, "c", "黑客[Ransom 勒索]了{victim 星河科技}。", published=MONDAY + timedelta(1))
    ransom, globex, lumen = everything = titles(store)
    assert everything == ["Ransom: 星河科技", "Databreach: Globex", "Databreach: Société Lumen"]
    assert titles(store, modalities=["actual"], types=["Databreach"]) == titles(store, words="SOCIETE lum") == [lumen]
    assert titles(store, since=MONDAY.date(), until=MONDAY.date()) == titles(store, source="other") == [globex]
    assert titles(store, words="星河") == [ransom]
    assert titles(store, min_confidence=0.95) == titles(store, words="\" OR * ' & !\x00 \\") == []
    [(cursor, _)] = read(store, listing.list_incidents, IncidentFilter(all=True), 1)
    assert [each.title for _, each in read(store, listing.list_incidents, IncidentFilter(all=True), 5, cursor)] == [
        globex,
        lumen,
    ]
    assert read(store, listing.count_by_day, IncidentFilter(types=["Databreach"], all=True)) == {
        date(2026, 3, 15): 1,
        date(2026, 3, 16): 1,
    }


def test_pruning_leaves_nothing_behind(store):
    [acme] = tell(store, "a", ACME)
    tell(store, "b", ACME.replace("500", "900"))
    tell(store, "copy", duplicate_of="b")
    tell(store, "retracted", GLOBEX)
    tell(store, "retracted")
    store.run(lambda connection: forget(connection, ["a"]))
    assert [fact.document_id for fact in read(store, listing.get_incident, acme).facts["victim"]] == ["b"]
    store.run(lambda connection: forget(connection, ["b", "copy"]))
    store.run(lambda connection: forget_history(connection, MONDAY.timestamp() + 1))
    with store.reading() as connection:
        for table in INCIDENT_TABLES:
            assert connection.scalar(sql(f"SELECT count(*) FROM {table}")) == 0, table
