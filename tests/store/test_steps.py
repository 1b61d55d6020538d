import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import text, true

from eventwire.engine.context import Context
from eventwire.engine.sweeping import sweep
from eventwire.schemas.model import Call
from eventwire.schemas.work import LIVE, SHARED
from eventwire.store.models import gates
from eventwire.store.work import ledger, status, steps, workers
from support.fleet import admit, claim, configured, submit_articles, until
from support.labels import invented_article

ARTICLES = [invented_article(number) for number in range(20)]


@pytest.fixture
def first(store, model):
    """The id of a document's first step, ready."""
    submit_articles(store, configured(model), ARTICLES[:1])
    return store.run(lambda connection: admit(connection, 1))[0].step_id


def at_once(store, work, items):
    with ThreadPoolExecutor(6) as pool:
        return list(pool.map(lambda item: store.run(lambda connection: work(connection, item)), items))


def test_one_claim_wins_and_only_the_last_branch_finishes(store, first):
    (step,) = filter(None, at_once(store, lambda connection, name: claim(connection, first, name, 30), "abcdef"))
    queued = store.run(lambda connection: steps.end(connection, step, [], successors=[("plan", "{}")] * 12))
    branches = at_once(store, lambda connection, queued_step: claim(connection, queued_step.step_id, "a", 30), queued)
    charge = (Call("planning", "m", 2**31 - 1, 1), 0.25)
    following = at_once(store, lambda connection, branch: steps.end(connection, branch, [charge]), branches)
    assert [queued_step.stage for each in following for queued_step in each] == ["finish"]
    found = store.run(status.status)
    assert (found["calls"], found["prompt_tokens"], found["cost"]) == (12, 12 * (2**31 - 1), 3)
    assert store.run(ledger.spent_today) == 3


def test_a_step_that_called_several_models_is_charged_for_each(store, first):
    charges = [(Call("planning", name, 10, 1), 0.25) for name in ("one", "other", "other")]
    with store.transaction() as connection:
        steps.end(connection, claim(connection, first, "a", 30), charges)
    assert {row["model"]: row["calls"] for row in store.run(ledger.spending)} == {"one": 1, "other": 2}


def test_a_renewed_lease_holds_and_a_lost_one_stores_nothing(store, first):
    with store.transaction() as connection:
        slow = claim(connection, first, "slow", lease=-1)
        steps.renew(connection, [first], "slow", 30)
        assert steps.sweep(connection, SHARED) == []
        steps.renew(connection, [first], "slow", -1)
        assert [queued_step.step_id for queued_step in steps.sweep(connection, SHARED)] == [first]
        second = claim(connection, first, "second", 30)
        assert second.crashes == 1
        assert steps.end(connection, slow, [], successors=[("plan", "{}")]) is None
        assert [queued_step.stage for queued_step in steps.end(connection, second, [])] == ["finish"]


def test_no_lease_ends_just_after_an_outage_of_the_store(store, first, model):
    sent = []
    context = Context(configured(model), store, lambda _, step_id, *__: sent.append(step_id))
    with store.transaction() as connection:
        workers.announce(connection, workers.Presence("w", SHARED, "host", 1, 0, capacity=1), 30)
        claim(connection, first, "w", lease=-1)
    store.lost_at = time.monotonic()
    sweep(context)
    assert sent == []
    store.lost_at -= 60
    sweep(context)
    assert sent == [first]


def test_an_unclaimed_step_is_resent_ever_less_often(store, first):
    waits = []
    for _ in range(6):
        with store.transaction() as connection:
            connection.execute(text("UPDATE steps SET due_at = 0"))
            assert len(steps.sweep(connection, SHARED)) == 1
            waits.append(connection.scalar(text("SELECT due_at FROM steps")) - time.time())
    assert waits == pytest.approx([20, 40, 80, 160, 160, 160], abs=5)


def test_sweepers_at_once_admit_each_document_once_and_live_ones_first(store, model):
    submit_articles(store, configured(model), ARTICLES[:-1])
    submit_articles(store, configured(model), ARTICLES[-1:], priority=LIVE)
    assert [each.priority for each in store.run(lambda connection: admit(connection, 1))] == [LIVE]
    admitted = at_once(store, lambda connection, room: admit(connection, room), [*range(2, 21), 40])
    ids = [queued_step.step_id for queued in admitted for queued_step in queued]
    assert len(ids) == len(set(ids)) == 19


def test_turns_booked_at_once_do_not_overlap(store):
    waits = at_once(store, lambda connection, _: gates.reserve(connection, "m", 100, 0, horizon=350), range(6))
    assert sorted(waits) == pytest.approx([0, 100, 200, 300, 400, 400], abs=20)


def test_failures_during_one_pause_count_once(store):
    pauses = at_once(store, lambda connection, _: gates.pause(connection, "m", "429", 60), range(6))
    assert {pause.count for pause in pauses} == {1}
    store.run(lambda connection: gates.resume(connection, "m"))
    assert store.run(status.status)["paused"] == {"m": "429"}


@pytest.mark.parametrize("db_url", ["postgresql"], indirect=True)
def test_discarding_a_step_as_it_ends_takes_its_successor_too(store, first):
    """A copy that took over just as its `finish` ended was left with that step's empty result."""
    blocked = text("SELECT count(*) FROM pg_locks WHERE NOT granted")
    with ThreadPoolExecutor(1) as pool:
        with store.transaction() as connection:
            steps.hand_on(connection, steps.ready(connection, first), "{}")
            discarding = pool.submit(store.run, lambda other: steps.discard(other, true()))
            until(lambda: connection.scalar(blocked))
        discarding.result()
    assert store.run(lambda connection: connection.scalar(text("SELECT count(*) FROM steps"))) == 0
