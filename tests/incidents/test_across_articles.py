"""Fitted grouping: an invented set, placing in batches, and the reasons and neighbours that are shown."""

from datetime import timedelta
from pathlib import Path

import pytest
import yaml

from eventwire.resolving.regrouping import Regrouping
from eventwire.schemas.entity import Evidence
from eventwire.schemas.event import Happening
from eventwire.schemas.loading import load_schema
from eventwire.service import incidents
from eventwire.store.incidents import coverage
from eventwire.store.incidents import incidents as stored_incidents
from support.stories import MONDAY, prepare, tell
from support.web import Served, article

SET = yaml.safe_load(Path(__file__).with_name("grouping_set.yaml").read_text(encoding="utf-8"))
FIRST, SECOND, BRIEF, PAYROLL = (text for _, _, _, text in SET["casie"][:4])


def articles_of(name):
    rows = sorted(SET[name], key=lambda row: row[1])
    return [(happening, text, MONDAY + timedelta(day - 400), title) for happening, day, title, text in rows]


def partition(happenings, homes):
    groups = {}
    for happening, home in zip(happenings, homes, strict=True):
        groups.setdefault(home, []).append(happening)
    return sorted(groups.values())


@pytest.mark.parametrize("name", SET)
def test_the_invented_set_is_grouped_rightly_in_a_store_and_as_one_batch(store, name):
    schema, rows = load_schema(name), articles_of(name)
    happenings = [row[0] for row in rows]
    stored = [
        tell(store, str(number), text, schema, published, title=title)[0]
        for number, (_, text, published, title) in enumerate(rows)
    ]
    assert partition(happenings, stored) == partition(happenings, happenings)

    batch = [prepare(str(at), text, schema, day, title=title) for at, (_, text, day, title) in enumerate(rows)]
    with Regrouping() as scratch:
        scratch.add_all(batch)
    assert [article.resolved[0].incident_id for article in batch] == stored


def test_an_older_article_that_comes_later_finds_its_follow_up(store):
    first, *_, fine = (row for row in articles_of("casie") if row[0] == "cards")
    homes = [tell(store, title, text, published=published, title=title) for _, text, published, title in (fine, first)]
    assert homes[0] == homes[1]


def test_two_sentences_on_one_place_need_more_than_the_place_in_common(store):
    news = load_schema("news")
    first = "Rebel shells [Attack hit] {place Qarmiya}, the health ministry says."
    second = "The health ministry says that rebel drones [Attack attacked] {place Qarmiya}."
    assert tell(store, "a", first, news) != tell(store, "b", second, news)


def test_undated_articles_that_name_different_places_join_by_their_wording(store):
    first = (
        "Rioters [Attack stormed] shops in {place Harnwick}, injuring {injured 12} people, after a vigil for Dario "
        "Quell, 17, turned violent. Bottles and bricks were hurled at constables, a pharmacy was looted and two "
        "buses were torched. Quell, an apprentice welder, died in custody at the Tolbeck Road station. Commissioner "
        "Ansa Veldt promised an independent inquest, while his grieving mother begged marchers to stay calm and "
        "respect the curfew."
    )
    second = (
        "A mob [Attack rampaged] through {place East Sarrow}, leaving {injured 30} hurt, as anger over the death of "
        "Dario Quell boiled over. The teenager, 17, collapsed in a Tolbeck Road cell. Youths overturned vans, smashed "
        "windscreens and ransacked a bakery before mounted officers dispersed them at dawn. Commissioner Ansa Veldt "
        "suspended three sergeants pending the coroner's verdict. Shopkeepers swept up glass, boarded doorways and "
        "phoned their insurers."
    )
    news = load_schema("news")
    assert tell(store, "a", first, news, None) == tell(store, "b", second, news, None)


def test_each_source_says_why_it_is_there(store):
    [home] = tell(store, "a", FIRST)
    tell(store, "b", SECOND, published=MONDAY + timedelta(1))
    tell(store, "copy", duplicate_of="b", published=MONDAY + timedelta(2))
    first, second, copy = (citation.match for citation in incidents.citations(store, home, 10, 0))
    assert (first.chance, first.reasons, copy) == (None, ["it matched no earlier report"], None)
    assert second.chance > 0.9 and "the same subject" in second.reasons


def test_near_misses_and_related_coverage_in_the_api(store, model):
    comment = (
        "Till malware is back, as Wexmoor Books has learned. Priya Tamsin, must now win back 86,000 customers "
        "whose payment card details were copied in 41 Yorkshire shops. Card issuers say that every bookseller should "
        "check its tills."
    )
    review = "Wexmoor Books has named a novel about Antarctic whalers as its pick of the spring."
    with Served(store, model, working=True) as served:
        [early], _ = served.extract(article(comment)), served.extract(article(review))
        [record] = served.extract(article(FIRST))
        home = record["events"][0]["incident_id"]
        [other] = tell(store, "later", BRIEF, published=MONDAY + timedelta(60))
        answer = served.client.get(f"/api/v1/incidents/{home}/related").json()
        sources = served.client.get(f"/api/v1/incidents/{home}/sources").json()["items"]
    assert [found["document_id"] for found in answer["coverage"]] == [early["id"]]
    [miss] = answer["near_misses"]
    assert miss["incident"]["id"] == other
    assert "the same subject" in miss["match"]["reasons"] and "reported later" in miss["match"]["against"]
    assert [source["match"]["reasons"] for source in sources] == [["it matched no earlier report"]]


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
def test_related_coverage_does_not_read_the_whole_store(store, model, monkeypatch):
    def instructions():
        steps = []
        with store.reading() as connection:
            driver = connection.connection.driver_connection
            [found] = stored_incidents.load(connection, ids=[record["events"][0]["incident_id"]]).values()
            coverage.nearby_articles(connection, found.incident, "Wexmoor")  # a new connection reads the tables' forms
            driver.set_progress_handler(lambda: steps.append(1), 1)
            coverage.nearby_articles(connection, found.incident, "Wexmoor")
            driver.set_progress_handler(None, 1)
        return len(steps)

    monkeypatch.setattr(coverage, "REACH", 0)
    with Served(store, model, working=True) as served:
        [record] = served.extract(article(FIRST))
        alone = instructions()
        served.extract(*(article(f"Tulip number {number} is in flower.") for number in range(30)))
        assert instructions() < alone + 30


def test_an_article_that_only_mentions_another_victim_is_not_that_victims_incident(store):
    first = tell(store, "a", "Hackers [Databreach breached] {victim Harbrook}.")
    assert tell(store, "b", "Hackers [Databreach breached] {victim Norvane}, a rival of Harbrook.") != first


@pytest.mark.parametrize("is_mixed", [False, True])
def test_notices_from_one_template_stay_apart_though_their_subject_is_the_same_description(is_mixed):
    """Nor does one wrong merge, whose weightiest name is the word that all share, draw in the rest."""
    notice = (
        "On Friday {0} Freight [PatchVulnerability patched] a flaw in its {{vulnerable_system booking portal}}, which "
        "let intruders read shipping manifests, invoices and customs declarations. Hauliers who use {0} Freight should "
        "reset their passwords. Deliveries ran on time, and no cargo went astray."
    )
    firms = ["Harbrook", "Norvane", "Tidewell"]
    mixed = ["Dorvel Freight and Kelmar", "Kelmar Freight and Velcor", "Velcor Freight and Dorvel"] * is_mixed
    batch = [prepare(firm, notice.format(firm), published=None) for firm in mixed + firms]
    for article_read in batch:
        [event] = article_read.extracted
        subject = Evidence(**event.arguments["vulnerable_system"][0].model_dump(include={"text", "start", "end"}))
        article_read.extracted = [event.model_copy(update={"happening": "1", "report": Happening(subject=subject)})]
    with Regrouping() as scratch:
        scratch.add_all(batch)
    assert len({article_read.resolved[0].incident_id for article_read in batch}) == 3 + is_mixed
