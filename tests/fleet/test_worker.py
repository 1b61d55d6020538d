"""Real worker processes on real brokers."""

import signal
import threading
from urllib.parse import urlsplit

import httpx2
import pytest
import redis

from eventwire.settings.loading import load_settings
from eventwire.store.database import Store
from eventwire.workers.health import ask
from support.fleet import Processes, backlog, configured, present, read_metrics, submit_articles, until, wrong
from support.labels import Labels, invented_article
from support.servers import Postgres, free_port
from support.services import started

ARTICLES = [invented_article(number) for number in range(12)]
KEY = "sk-only-for-this-endpoint"


@pytest.fixture
def fleet(tmp_path, postgres_url, redis_url, model):
    model.respond = Labels(ARTICLES)
    with Processes(tmp_path, db=postgres_url, broker=redis_url) as processes, Store(postgres_url) as store:
        yield processes, store


def test_a_worker_starts_before_its_servers_and_outlives_their_restarts(tmp_path, redis_server, model):
    model.respond = Labels(ARTICLES)
    probe = load_settings(metrics_port=free_port())
    with started(Postgres()) as postgres, Processes(tmp_path, db=postgres.url, broker=redis_server.url) as processes:
        postgres.stop()
        redis_server.stop()
        worker = processes.start("worker", "--base-url", model.url, "--metrics-port", probe.metrics_port, "--lease", 5)
        until(lambda: ask(probe) == "the store does not answer")
        postgres.start()
        until(lambda: ask(probe) == "the broker does not answer")
        redis_server.start()
        until(lambda: ask(probe) is None)

        # Half idle: some threads are in a call while the consumer waits for more.
        labels, held = model.respond, threading.Event()
        model.respond = lambda asked: (asked.agent != "planning" or held.wait(60)) and labels(asked)
        with Store(postgres.url) as store:
            submit_articles(store, configured(model), ARTICLES[:6])
        until(lambda: len(model.asked("planning")) == 6)
        redis_server.stop()
        postgres.crash()
        until(lambda: ask(probe))
        held.set()
        postgres.start()
        redis_server.start()
        with Store(postgres.url) as store:
            submit_articles(store, configured(model), ARTICLES)
            until(lambda: not backlog(store) or worker.poll() is not None)
            assert worker.poll() is None, processes.log()
            assert not wrong(store, ARTICLES)
        assert len(model.asked("planning")) == len(ARTICLES)
        page = httpx2.get(f"http://127.0.0.1:{probe.metrics_port}/metrics").content
        assert read_metrics(page)("eventwire_stage_seconds_count", stage="plan") == len(ARTICLES)


def test_sigterm_keeps_the_lease_until_the_call_has_ended_and_a_second_one_hands_back(fleet, model):
    processes, store = fleet
    labels, gates = model.respond, {"planning": threading.Event(), "coding": threading.Event()}
    model.respond = lambda asked: (asked.agent not in gates or gates[asked.agent].wait(60)) and labels(asked)
    submit_articles(store, configured(model), ARTICLES[:1])
    first = processes.start("worker", "--base-url", model.url, "--lease", 2)
    until(lambda: model.asked("planning"))
    first.terminate()
    second = processes.start("worker", "--base-url", model.url)
    until(lambda: "worker ready" in processes.log(second))
    assert sorted(each.capacity > 0 for each in present(store)) == [False, True]
    gates["planning"].set()
    assert first.wait(30) == 0
    until(lambda: model.asked("coding"))
    assert len(model.asked("planning")) == 1
    second.terminate()
    until(lambda: "draining" in processes.log(second))
    second.send_signal(signal.SIGINT)
    assert second.wait(30) == 130
    assert not present(store)
    gates["coding"].set()


def test_celerys_own_commands_work_and_the_key_stays_with_its_worker(fleet, model, redis_url, postgres_url):
    processes, store = fleet
    port, celery = free_port(), ("-A", "eventwire.workers.app")
    own = {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": model.url, "EVENTWIRE_LOG_LEVEL": "debug"}
    worker = processes.start(*celery, "worker", "--without-mingle", "-n", "one@test", module="celery", **own)
    beat = processes.start(*celery, "beat", module="celery")
    processes.start(*celery, "flower", module="celery", EVENTWIRE_FLOWER_PORT=str(port), FLOWER_BASIC_AUTH="a:b")
    until(lambda: "scheduler ready" in processes.log(beat) and "worker ready" in processes.log(worker))
    flower = httpx2.Client(base_url=f"http://127.0.0.1:{port}", transport=httpx2.HTTPTransport(retries=8))
    processes.callback(flower.close)
    assert flower.get("/api/workers").status_code == 401
    page = until(lambda: (text := flower.get("/api/workers?refresh=1", auth=("a", "b")).text).count("conf") and text)

    with redis.Redis.from_url(redis_url) as client, client.monitor() as monitor:
        # Whoever submits a document may name a server for it, but cannot draw the key there.
        submit_articles(store, configured(model, base_url=f"{model.url}/elsewhere"), ARTICLES[:2])
        until(lambda: not backlog(store))
        assert {asked.headers["authorization"] for asked in model.requests} == {"Bearer none"}
        model.requests.clear()
        submit_articles(store, configured(model, base_url=None), ARTICLES[2:])
        until(lambda: not backlog(store))
        client.echo("end")
        traffic = "".join(iter(lambda: monitor.next_command()["command"], "ECHO end"))
    assert not wrong(store, ARTICLES)
    assert {each.headers["authorization"] for each in model.requests} == {f"Bearer {KEY}"}
    with store.reading() as connection:
        tables = connection.exec_driver_sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").scalars()
        rows = [connection.exec_driver_sql(f"SELECT * FROM {table}").all() for table in list(tables)]
    dump = " ".join(str(value) for table in rows for row in table for value in row)
    assert "application/json" in traffic and "pickle" not in traffic and "Freight" in dump
    assert KEY not in traffic + dump + page + processes.log() and model.url not in traffic
    for url in (redis_url, postgres_url):
        assert urlsplit(url).password not in page + flower.get("/broker", auth=("a", "b")).text + processes.log()
    assert not list(processes.folder.glob("celerybeat*"))
    worker.terminate()
    assert worker.wait(30) == 0 and not present(store)


def test_a_worker_without_an_endpoint_leaves_the_work_to_one_that_has_it(fleet, model):
    processes, store = fleet
    lacking = processes.start("worker")
    submit_articles(store, configured(model, base_url=None), ARTICLES[:6])
    until(lambda: "needs a server" in processes.log(lacking))
    processes.start("worker", "--base-url", model.url)
    until(lambda: "leaving extraction to the other workers" in processes.log(lacking))
    submit_articles(store, configured(model, base_url=None), ARTICLES)
    until(lambda: not backlog(store), 25)  # sooner than the first worker's own postponements end
    assert not wrong(store, ARTICLES)
