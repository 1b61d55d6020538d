import gc
import socket
import weakref

import httpx2
import pytest

from eventwire.schemas.errors import ConfigurationError
from eventwire.store.database import Store
from eventwire.workers.flower import _Tasks, start_flower
from eventwire.workers.metrics import Metrics
from eventwire.workers.runtime import Runtime
from support.fleet import backlog, configured, read_metrics, submit_articles, until
from support.labels import Labels, invented_article


@pytest.fixture
def watched(model):
    """A one-process service that has finished six documents, with its Flower and its metrics."""
    articles = [invented_article(number) for number in range(6)]
    model.respond = Labels(articles, spoil=0.5)
    settings = configured(model, flower_port=0, prompt_price=2)
    with Store(settings.db) as store, Runtime(settings, store, service=True, events=True) as runtime:
        metrics = Metrics(store, runtime.context)
        yield settings, store, runtime, metrics, articles


def test_flower_shows_each_stage_with_its_document(watched):
    settings, store, runtime, _, articles = watched
    thresholds = gc.get_threshold()
    address = start_flower(runtime.broker.app, settings)
    assert gc.get_threshold() == thresholds
    until(lambda: httpx2.get(f"{address}/workers?json=1").json()["data"])
    submit_articles(store, settings, articles)

    def stages():
        tasks = httpx2.get(f"{address}/api/tasks").json().values()
        return {task["name"] for task in tasks if "news #5" in (task["args"] or "") and task["state"] == "SUCCESS"}

    until(lambda: stages() >= {f"eventwire.{stage}" for stage in ("retrieve", "plan", "code", "verify", "resolve")})
    assert f"<td>{runtime.broker.queue('plan')}</td>" in httpx2.get(f"{address}/broker").raise_for_status().text
    assert "access-control-allow-origin" not in httpx2.get(f"{address}/api/tasks").headers
    assert httpx2.get(f"{address}/api/tasks", headers={"Host": "elsewhere.example"}).status_code == 403
    assert httpx2.post(f"{address}/api/task/async-apply/eventwire.plan", json={"args": ["x"]}).status_code == 403


def test_a_task_that_flower_forgets_is_freed_without_a_garbage_collection():
    tasks, kept = _Tasks(max_tasks_in_memory=2), []
    gc.disable()
    try:
        for number in range(10):
            ids = {"uuid": str(number), "root_id": "0", "parent_id": str(number - 1) if number else None}
            times = {"timestamp": number + 1.0, "local_received": number + 1.0, "clock": number + 1}
            tasks.event({"type": "task-received", "hostname": "w", "name": "eventwire.plan", **ids, **times})
            kept.append(weakref.ref(tasks.tasks[str(number)]))
        assert [number for number, task in enumerate(kept[1:-3], 1) if task()] == []
    finally:
        gc.enable()


def test_the_pages_token_closes_flower_too(watched):
    settings, _, runtime, _, _ = watched
    tasks = start_flower(runtime.broker.app, settings, token="a,long:token-of-the-page") + "/api/tasks"
    assert httpx2.get(tasks).status_code == 401
    assert httpx2.get(tasks, auth=("eventwire", "a,long:token-of-the-page")).status_code == 200


def test_metrics_agree_with_the_model_server(watched, model):
    settings, store, _, metrics, articles = watched
    submit_articles(store, settings, articles)
    until(lambda: not backlog(store))
    until(lambda: read_metrics(metrics.render())("eventwire_documents_total", status="done") == 6)
    value = read_metrics(metrics.render())
    prompt_tokens = sum(len(each.prompt) // 4 for each in model.requests)
    assert value("eventwire_model_calls_total") == len(model.requests)
    assert value("eventwire_tokens_total", kind="prompt") == prompt_tokens
    assert value("eventwire_cost_total") == pytest.approx(prompt_tokens * 2e-6) == value("eventwire_cost_today")
    assert value("eventwire_events_total") == value("eventwire_verdicts_total", action="accept") == 12
    patches = sum(each.is_patch for each in model.requests)
    assert 0 < patches == value("eventwire_verdicts_total", action="patch") <= value("eventwire_failed_checks_total")
    assert value("eventwire_stage_seconds_count", stage="plan") == 6


def test_backlog_is_read_from_the_store(store, model):
    submit_articles(store, configured(model), [invented_article(number) for number in range(3)])
    value = read_metrics(Metrics(store).render())
    assert (value("eventwire_backlog_documents"), value("eventwire_workers"), value("eventwire_store_up")) == (3, 0, 1)
    assert value("eventwire_backlog_age_seconds") > 0


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # Tornado drops the socket that it could not bind
def test_a_busy_port_stops_only_a_process_that_is_nothing_but_flower(watched, model):
    app = watched[2].broker.app
    with socket.create_server(("127.0.0.1", 0)) as taken:
        settings = configured(model, flower_port=taken.getsockname()[1])
        assert start_flower(app, settings) is None
        with pytest.raises(ConfigurationError, match="--flower-port"):
            start_flower(app, settings, required=True)
    gc.collect()


@pytest.mark.parametrize("login", ["", "name", "name:", ":secret"])
def test_flower_beyond_loopback_needs_a_login(login, model, monkeypatch):
    monkeypatch.setenv("FLOWER_BASIC_AUTH", login)
    with pytest.raises(ConfigurationError, match="FLOWER_BASIC_AUTH"):
        start_flower(None, configured(model, flower_host="0.0.0.0"))
