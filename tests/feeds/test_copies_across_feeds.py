"""Each text once, across feeds and corrections, through the real pipeline."""

import time

import pytest
from sqlalchemy import func, select, update

from eventwire.producers.feeds import comparisons
from eventwire.schemas.queries import IncidentFilter
from eventwire.service import retention
from eventwire.settings.loading import load_settings
from eventwire.store.feeds import copies
from eventwire.store.incidents import listing
from eventwire.store.tables.core import steps
from eventwire.store.tables.feeds import version_keys, versions
from eventwire.workers.runtime import Runtime
from support.model_server import error
from support.site import breach, breach_model, item, rss

sqlite_only = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)

MONDAY, LATER, NEXT_WEEK = (f"{when} GMT" for when in ("2 Mar 2020 09:00", "2 Mar 2020 15:00", "9 Mar 2020 09:00"))


def tell(desk, feed, text, *options, date=MONDAY, guid=1):
    """One feed shows one entry, and all feeds are polled."""
    desk.add(f"/{feed}", rss(item(text, guid=guid, link=f"/{feed}/{guid}", date=date)), "--model", "m", *options)
    assert desk.poll() == 0


def statuses(desk):
    return "".join(record.status[:2] for record in sorted(desk.records(), key=lambda record: record.source))


def extract(desk, model, until):
    """Run the pipeline until the documents, by feed, have statuses that start with these pairs of letters."""
    with Runtime(load_settings(base_url=model.url), desk.store, service=True):
        deadline = time.monotonic() + 30
        while statuses(desk) != until or unfinished_steps(desk):
            assert time.monotonic() < deadline, statuses(desk)
            time.sleep(0.02)


def unfinished_steps(desk):
    with desk.store.reading() as connection:
        return connection.scalar(select(func.count()).where(steps.c.finished_at.is_(None)))


def incidents(desk):
    with desk.store.reading() as connection:
        found = listing.list_incidents(connection, IncidentFilter(), 10)
    return [(each.id, each.sources, [fact.text for fact in each.facts["number_of_data"]]) for _, each in found]


def test_copies_and_a_correction_through_another_feed(desk, model):
    model.respond = breach_model()
    tell(desk, "a", breach())
    tell(desk, "b", breach() + " (Reporting by Harbour Wire)")
    extract(desk, model, "dodu")
    ((incident_id, sources, counts),) = incidents(desk)
    assert (sources, counts) == (2, ["500"])
    tell(desk, "c", breach(count="5,000"), date=LATER)
    assert statuses(desk) == "doduqu"
    tell(desk, "d", breach(), date=LATER)
    extract(desk, model, "dududodu")
    assert incidents(desk) == [(incident_id, 4, ["5,000"])]
    (original,) = (record for record in desk.records() if record.events)
    assert {record.duplicate_of for record in desk.records()} == {None, original.id}
    assert len(model.asked("planning")) == 2


@sqlite_only
def test_a_failed_correction_withdraws_nothing(desk, model):
    model.respond = breach_model()
    tell(desk, "a", breach())
    extract(desk, model, "do")
    model.respond = lambda asked: error(400, "Refused.", code="content_filter")
    tell(desk, "b", breach(count="5,000"))
    extract(desk, model, "dofa")
    desk.store.run(copies.settle)
    assert statuses(desk) == "dofa"


@sqlite_only
@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([("a", 500), ("a", 5000), ("b", 500)], "qudu"),
        ([("a", 500), ("b", 500), ("a", 5000), ("b", 5000)], "qudu"),
        ([("a", 500), ("b", 500), ("b", 5000)], "duqu"),
        ([("a", 500), ("b", 500), ("b", 5000), ("a", 5000)], "duqu"),
        ([("a", 500), ("b", 5000), ("a", 6000)], "qudu"),
        ([("a", 500), ("b", 5000), ("b", 500)], "duqu"),
        ([("a", 500), ("b", 500), ("a", 5000), ("b", 5000), ("b", 500)], "duqu"),
    ],
)
def test_the_latest_correction_is_the_original(desk, steps, expected):
    for feed, count in steps:
        tell(desk, feed, breach(count=count))
    assert statuses(desk) == expected


@sqlite_only
@pytest.mark.parametrize(
    ("feed", "text", "options"),
    [
        ("b", breach("Kelder"), {}),
        ("b", breach(count=900), {"date": NEXT_WEEK}),
        ("b", breach(count=900), {"date": "2 Mar 2020 08:00 GMT"}),
        ("a", breach(count=900), {"guid": 2}),
    ],
)
def test_two_articles(desk, feed, text, options):
    tell(desk, "a", breach())
    tell(desk, feed, text, **options)
    assert statuses(desk) == "ququ"


@sqlite_only
def test_once_for_each_schema(desk):
    tell(desk, "a", breach())
    tell(desk, "b", breach(), "--schema", "news")
    tell(desk, "c", breach(), "--schema", "news")
    assert statuses(desk) == "ququdu"


def test_feeds_that_bring_one_text_at_once(desk):
    for number in range(6):
        desk.add(f"/{number}", rss(item(breach(), date=MONDAY), item(breach("Kelder", number), date=MONDAY)))
    desk.poll()
    found = [(record.status, "Kelder" in record.text) for record in desk.records()]
    # Nothing shows which of the six figures is the latest, so none of them is dropped.
    assert sorted(found) == [("duplicate", False)] * 5 + [("queued", False)] + [("queued", True)] * 6


def test_a_copy_takes_over_when_its_original_becomes_another_article(desk, model):
    model.respond = breach_model()
    tell(desk, "a", breach())
    tell(desk, "b", breach())
    tell(desk, "a", "The harbour bridge closed after a barge struck a pier.")
    extract(desk, model, "dodo")
    assert [(sources, counts) for _, sources, counts in incidents(desk)] == [(1, ["500"])]


@sqlite_only
def test_a_pruned_article_does_not_come_back_through_its_feed(desk, model):
    model.respond = breach_model()
    tell(desk, "a", breach())
    extract(desk, model, "do")
    assert retention.prune(desk.store, -1) == 1
    tell(desk, "a", breach(), guid=2)
    assert statuses(desk) == ""


@sqlite_only
def test_a_copy_is_found_among_many_from_its_template_without_reading_them(desk, monkeypatch):
    firms = [f"Firm{number}" for number in range(60)]
    desk.add("/a", rss(*(item(breach(firm), guid=firm, date=MONDAY) for firm in firms)))
    desk.poll()
    compared, compare = [], comparisons.compare
    monkeypatch.setattr(comparisons, "compare", lambda old, new: compared.append(old) or compare(old, new))
    tell(desk, "b", breach("Firm3") + " (Reporting by Harbour Wire)")
    assert statuses(desk) == "qu" * 60 + "du"
    assert 0 < len(compared) <= copies.CANDIDATES


def test_the_index_forgets_old_texts(desk):
    tell(desk, "a", breach())
    with desk.store.transaction() as connection:
        copies.expire(connection)
        assert connection.scalar(select(func.count()).select_from(version_keys))
        connection.execute(update(versions).values(stored_at=0))
        copies.expire(connection)
        assert not connection.scalar(select(func.count()).select_from(version_keys))
