"""Many feeds, many copies and long texts: what one poll costs the others."""

import random
import threading
import time
from contextlib import contextmanager

import pytest
from sqlalchemy import func, insert, select, update

from eventwire.producers.feeds import comparisons, poll
from eventwire.producers.feeds import jobs as tasks
from eventwire.settings.loading import load_settings
from eventwire.store.database import Store
from eventwire.store.feeds import feeds
from eventwire.store.tables.feeds import feed_entries, versions
from eventwire.workers.runtime import Runtime
from support.fleet import until
from support.site import breach, item, rss

sqlite_only = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)


@sqlite_only
def test_feeds_that_hang_starve_no_other_and_take_no_thread_for_their_leases(desk, model, monkeypatch):
    for module, name, value in ((tasks, "CROWD", 1), (tasks, "SLOW_AT_ONCE", 2), (poll, "SLOW_SECONDS", 0.3)):
        monkeypatch.setattr(module, name, value)
    hanging = [f"/hanging/{number}" for number in range(8)]
    for path in hanging:
        desk.site.pages[path] = lambda visit: desk.site.closing.wait() and None
    assert desk.run("add", *(desk.site.url + path for path in hanging), "--model", "m") == 0

    def listed():
        with desk.store.reading() as connection:
            return feeds.all_feeds(connection)

    with Runtime(load_settings(base_url=model.url, lease=2), desk.store, service=True):
        until(lambda: sum(feed.slow for feed in listed()) >= 6)
        monkeypatch.setattr(poll, "SLOW_SECONDS", 20)
        desk.add("/healthy", rss(), "--model", "m")
        until(lambda: any(feed.last_success for feed in listed()), 20)
        time.sleep(2.2)  # longer than a lease
        assert [thread.name for thread in threading.enumerate()].count("eventwire-poll-leases") == 1
        assert not any(feed.failures for feed in listed())
        # Only two were asked again: the slow polls are full, and keep their leases.
        assert sum(path in hanging for path in desk.site.paths()) <= len(hanging) + 2
        desk.site.closing.set()


def test_long_texts_are_compared_outside_the_transaction(desk, monkeypatch):
    rng = random.Random(1)
    report = " ".join(rng.choice(breach().lower().split()) for _ in range(700))
    inside, transaction, compare, compared = threading.local(), Store.transaction, comparisons.compare, []

    @contextmanager
    def noted(store, durable=True):
        with transaction(store, durable) as connection:
            inside.now = True
            yield connection
            inside.now = False

    monkeypatch.setattr(Store, "transaction", noted)
    monkeypatch.setattr(comparisons, "compare", lambda *texts: compared.append(inside.now) or compare(*texts))
    desk.add("/a", rss(*(item(f"At Firm{number} {report}", guid=number) for number in range(4))))
    assert desk.poll() == 0
    desk.add("/b", rss(item(f"At Firm2 {report} (Reporting by Harbour Wire)")))
    assert desk.poll() == 0
    assert [record.status for record in desk.records()] == ["queued"] * 4 + ["duplicate"]
    assert compared == [False] * (1 + 2 + 3 + 4)


@sqlite_only
def test_one_round_of_expiry_takes_more_than_one_batch(desk, model):
    row = {"profile": "p", "revision": 1, "feed_id": "f", "original": "c", "newest": True, "unsettled": False}
    rows = [row | {"document_id": str(number), "exact": number, "stored_at": 0} for number in range(600)]
    desk.store.run(lambda connection: connection.execute(insert(versions), rows))
    tasks.expire_copies(Runtime(load_settings(), desk.store).context)
    with desk.store.reading() as connection:
        assert connection.scalar(select(func.count()).select_from(versions)) == 0


def test_an_entry_is_forgotten_long_after_it_left_its_feed_and_never_before(desk):
    def show(*firms):
        desk.site.pages["/feed"] = rss(*(item(breach(firm), guid=firm) for firm in firms))
        assert desk.poll() == 0

    desk.add("/feed", rss())
    show("Pinned", "Gone")
    desk.store.run(lambda connection: connection.execute(update(feed_entries).values(stored_at=0)))
    show("Pinned", "Fresh")
    with desk.store.reading() as connection:
        assert connection.scalar(select(func.count()).select_from(feed_entries)) == 2
    assert desk.health()[0]["documents"] == 3
    show("Pinned", "Fresh", "Gone")
    assert [(record.source_id, record.revision) for record in desk.records()] == [
        ("Pinned", 1),
        ("Gone", 1),
        ("Fresh", 1),
    ]
