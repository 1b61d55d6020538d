"""The `resolve` task: batches, and what may go wrong in one."""

import random
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import text as sql
from structlog.testing import capture_logs

from eventwire.engine.context import Context
from eventwire.resolving import placement
from eventwire.resolving.draining import drain
from eventwire.resolving.regrouping import Regrouping
from eventwire.store.work import waiting
from support.fleet import stored
from support.stories import MONDAY, prepare, story
from support.waiting import Backlog


def breach(victim):
    return f"Hackers [Databreach breached] {{victim {victim}}}."


def backlog_of(store, *victims, window=100):
    told = (story(breach(victim)) for victim in victims)
    rows = [{"text": text, "title": None, "published": MONDAY, "events": events} for text, events in told]
    return Backlog(store, rows, window)


def statuses(store):
    return [record.status for _, record in sorted(stored(store).items())]


def run(store, statement):
    store.run(lambda connection: connection.execute(sql(statement)))


def poison(monkeypatch, error):
    place = placement.place

    def failing(article, *others, **options):
        if article.reports[0].traits.incident.subject == "Poison":
            raise error
        return place(article, *others, **options)

    monkeypatch.setattr(placement, "place", failing)


def test_the_size_of_a_batch_changes_nothing(monkeypatch):
    monkeypatch.setattr(placement, "PER_KEY", 2)  # so that keys are crowded
    monkeypatch.setattr(placement, "_SPARE", 0)
    rng, firms = random.Random(1), ["Kelder", "Norvane", "Acme", "Globex", "Tidewell", "Quillon"]
    forms = [
        breach("A"),
        breach("A") + " |A gang later [Ransom demanded] {price $2 million} from {victim A}.",
        "Hackers [Databreach breached] {victim A}, formerly known as B.",
    ]
    texts = []
    for number in range(70):
        one, other = rng.sample(firms[number % 3 * 2 :][:2], 2)
        form = rng.choices(forms, (4, 4, number // 20))[0].replace(" A}", f" {one}}}").replace(" B.", f" {other}.")
        original = str(rng.randrange(70)) if number % 11 == 10 else None
        day = MONDAY + timedelta(100 * rng.randrange(3) + rng.randrange(3))
        texts.append((str(number), "" if original else form, {"published": day, "duplicate_of": original}))

    def outcome(size):
        with Regrouping() as scratch:
            for at in range(0, len(texts), size):
                scratch.add_all([prepare(key, form, **options) for key, form, options in texts[at : at + size]])
            with scratch.store.reading() as connection:
                ids = list(connection.scalars(sql("SELECT id FROM incidents ORDER BY number")))
            return ids, scratch.incidents(ids), scratch.successors()

    alone = outcome(1)
    assert alone[2] and any(incident.story_id != incident.id for incident in alone[1])  # joins and stories
    assert outcome(7) == outcome(70) == alone


def test_one_message_takes_all_that_wait_and_admits_more(store):
    backlog = backlog_of(store, "Acme", "Acme", "Globex", "Initech", window=3)
    first, *others = backlog.read()
    assert drain(backlog.context, first) == "finished 3"
    assert {drain(backlog.context, step_id) for step_id in others} == {"in another task's batch"}
    assert (statuses(store), [message[0] for message in backlog.sent]) == (["done"] * 3 + ["running"], ["retrieve"])


# On SQLite another process waits its turn.
@pytest.mark.parametrize(("db_url", "is_same_process"), [("sqlite", True), ("postgresql", False)], indirect=["db_url"])
def test_an_article_whose_message_found_the_queue_taken_is_not_stranded(store, monkeypatch, is_same_process):
    backlog = backlog_of(store, "Acme", "Globex")
    first, second = backlog.read()
    run(store, f"UPDATE steps SET state = 'waiting' WHERE id = '{second}'")
    other = backlog.context if is_same_process else Context(backlog.context.settings, store, lambda *_: True)
    close, answers = waiting.close, []

    def arriving(connection, step_ids):
        close(connection, step_ids)
        if not answers:
            ready = sql(f"UPDATE steps SET state = 'ready' WHERE id = '{second}'")
            connection.execute(ready) if store.is_sqlite else run(store, ready.text)
            with ThreadPoolExecutor(1) as pool:
                answers.append(pool.submit(drain, other, second).result(30))

    monkeypatch.setattr(waiting, "close", arriving)
    assert (drain(backlog.context, first), answers) == ("finished 2", ["in another task's batch"])


def test_an_article_that_cannot_be_placed_or_read_holds_up_no_other(store, monkeypatch):
    backlog = backlog_of(store, "Acme", "Poison", "Globex", "Initech")
    step_ids = backlog.read()
    garbled = next(key for key in step_ids if "Globex" in backlog.context.document_text(key[:-2]).text)
    run(store, f"UPDATE steps SET job = '[]' WHERE id = '{garbled}'")
    poison(monkeypatch, ValueError)
    with capture_logs() as logged:
        assert drain(backlog.context, step_ids[0]) == "finished 4"
    assert sum(entry["log_level"] == "error" for entry in logged) == 2
    assert statuses(store) == ["done", "partial", "failed", "done"]
    [event] = stored(store)["1"].events
    assert (event.incident_id, event.arguments["victim"][0].entity) == (None, None)


def test_an_article_that_kills_its_workers_ends_up_alone_and_is_given_up(store, monkeypatch):
    backlog = backlog_of(store, "Acme", "Poison", "Globex")
    step_ids = backlog.read()
    run(store, "UPDATE steps SET created_at = created_at - 60")
    poison(monkeypatch, SystemExit)
    for _ in range(10):
        backlog.context.worker += "'s heir"
        try:
            drain(backlog.context, step_ids[0])
        except SystemExit:
            continue
    assert statuses(store) == ["done", "partial", "done"]
    assert "5 workers died" in stored(store)["1"].error
