"""Several workers on one store and one model. Each is a `Runtime`, with its own gate and connections."""

import threading
from contextlib import ExitStack

import pytest
from sqlalchemy import text

from eventwire.engine.claims import MAX_CRASHES
from eventwire.schemas.queries import WorkFilter
from eventwire.schemas.work import LIVE, SHARED
from eventwire.service.work import retry
from eventwire.store.database import Store
from eventwire.store.work import ledger, steps
from eventwire.store.work.status import status
from eventwire.workers.runtime import Runtime
from support.fleet import admit, backlog, claim, configured, stored, submit_articles, until, wrong
from support.labels import Labels, invented_article
from support.model_server import error

ARTICLES = [invented_article(number) for number in range(12)]


@pytest.fixture
def store(postgres_url):
    with Store(postgres_url) as opened:
        yield opened


@pytest.fixture
def join(postgres_url, model):
    """Adds a worker."""
    model.respond = Labels(ARTICLES)
    with ExitStack() as stack:

        def start(**settings):
            own = stack.enter_context(Store(postgres_url))
            return stack.enter_context(Runtime(configured(model, **settings), own, service=True))

        yield start


@pytest.mark.parametrize("limit", ["requests", "tokens"])
def test_three_workers_together_keep_a_limit(limit, join, store, model):
    per_second = {"requests": 12, "tokens": 8000}[limit]
    submit_articles(store, configured(model), ARTICLES)
    for _ in range(3):
        join(**{f"{limit}_per_minute": 60 * per_second}, concurrency=2)
    until(lambda: not backlog(store))
    assert not wrong(store, ARTICLES)
    used = sum(1 if limit == "requests" else len(each.prompt) // 4 for each in model.requests[1:-1])
    assert used / (model.requests[-1].at - model.requests[0].at) <= 1.1 * per_second
    with store.reading() as connection:
        assert connection.scalar(text("SELECT count(DISTINCT owner) FROM steps")) > 1


def test_a_429_to_one_worker_pauses_another_and_both_recover(join, store, model):
    labels, refusals = model.respond, [error(429, "Slow down.", {"Retry-After": "2"})]
    model.respond = lambda asked: refusals.pop() if refusals else labels(asked)
    submit_articles(store, configured(model), ARTICLES[:3])
    first = join(concurrency=1)
    until(lambda: any(health.failure for health in first.context.gate.health().values()))
    join()
    until(lambda: not backlog(store))
    assert model.requests[1].at - model.requests[0].at >= 2
    assert not wrong(store, ARTICLES[:3])
    with store.reading() as connection:
        assert [(row["error"], row["calls"]) for row in ledger.spending(connection) if row["error"]] == [("429", 1)]


def test_a_spent_budget_pauses_work_and_the_next_day_resumes_it(join, store, model):
    settings = {"prompt_price": 1000, "daily_budget": 8, "concurrency": 1}
    submit_articles(store, configured(model), ARTICLES)
    workers = [join(**settings), join(**settings)]
    until(lambda: any("budget of 8 is spent" in str(worker.context.refusals()) for worker in workers))
    until(lambda: not any(each.context.running for each in workers))
    costs = [len(each.prompt) // 4 / 1000 for each in model.requests]
    assert sum(costs[:-6]) < 8 <= sum(costs)  # each of six threads may have had a step in flight
    assert "budget of 8" in " ".join(store.run(status)["postponed"])
    assert backlog(store) and not [each for each in stored(store).values() if each.error]

    def next_day():
        with store.transaction() as connection:
            connection.execute(text("DELETE FROM spend"))
            steps.resend_soon(connection, SHARED, waiting_too=True)
        return not backlog(store)

    until(next_day)
    assert not wrong(store, ARTICLES)


def test_a_live_document_overtakes_a_backfill(join, store, model):
    labels, opened = model.respond, threading.Event()
    model.respond = lambda asked: (asked.agent != "planning" or opened.wait(60)) and labels(asked)
    submit_articles(store, configured(model), ARTICLES[:-1])
    finished = []
    join(concurrency=1).context.on_finished.append(finished.append)
    until(lambda: model.asked("planning"))
    (live,) = submit_articles(store, configured(model), ARTICLES[-1:], priority=LIVE)
    until(lambda: stored(store)["11"].status == "running")
    opened.set()
    until(lambda: len(finished) == len(ARTICLES))
    assert finished.index(live.extraction_id) < 5  # the window held four before it came


def test_a_step_that_kills_its_workers_fails_alone_and_can_be_replayed(join, store, model):
    submit_articles(store, configured(model), ARTICLES[:2])
    with store.transaction() as connection:
        killer, bystander = admit(connection, 2)
    for death in range(MAX_CRASHES):
        with store.transaction() as connection:
            for queued_step in (killer, bystander)[: 2 if death < 2 else 1]:
                assert claim(connection, queued_step.step_id, f"dead {death}", lease=-1)
            steps.sweep(connection, SHARED)
    join()
    until(lambda: not backlog(store))
    assert wrong(store, ARTICLES[:2]) == ["0"]
    assert (stored(store)["0"].status, stored(store)["0"].error) == (
        "failed",
        "5 workers died or froze while running its retrieve step",
    )
    assert len(retry(store, WorkFilter())) == 1
    until(lambda: not backlog(store))
    assert not wrong(store, ARTICLES[:2])


def test_a_host_programs_celery_variables_are_ignored(extract, model, monkeypatch):
    for name in ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND", "CONFIG_MODULE", "LOADER"):
        monkeypatch.setenv(f"CELERY_{name}", "nothing_of_ours://")
    model.respond = Labels(ARTICLES)
    assert [len(each.events) for each in extract([ARTICLES[1]["text"]])] == [2]
