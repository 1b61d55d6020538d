"""Work that cannot move says why, holds up no other, and can be cancelled."""

import json
import re
import threading
import time

import pytest

from eventwire.engine import retries
from eventwire.engine.upkeep import clamp_deadlines
from eventwire.workers import heartbeat
from eventwire.workers.metrics import Metrics
from support.fleet import read_metrics, until
from support.model_server import ModelServer, error
from support.office import FIRMS, THEFT, reader, report
from support.site import item, rss
from support.web import Served

sqlite_only = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)

MANY = [f"Firm{number}" for number in range(60)]


def reasons(office):
    return {obstacle["kind"]: obstacle["reason"] for obstacle in office.status()["obstacles"]}


def test_a_model_that_does_not_exist_holds_up_no_other_and_its_work_can_be_cancelled(office):
    office.profile("wrong", THEFT, model="typo")
    office.profile("right", THEFT)
    office.run("submit", office.articles(MANY), "--profile", "wrong")
    office.run("submit", office.articles(FIRMS[:3], "good.jsonl"), "--profile", "right")
    assert "No worker is running" in reasons(office)["no_worker"]
    with office.worker(concurrency=4), Served(office.store, office.model) as web:
        until(lambda: office.status()["documents"]["done"] == 3)
        assert re.match("profile wrong: .*typo", until(lambda: reasons(office).get("configuration")))
        assert "typo" in office.run("status") and "typo" in web.client.get("/status").text
        assert read_metrics(Metrics(office.store).render())("eventwire_work_blocked", reason="configuration") == 1

        office.run("cancel", "--all", "--yes")
        assert "Cancelled 60 documents" in office.said
        status = office.status()
        assert {name: count for name, count in status["documents"].items() if count} == {"done": 3, "cancelled": 60}
        assert (status["backlog"], status["obstacles"], sum(status["queues"].values())) == (0, [], 0)


@sqlite_only
def test_correcting_a_model_drops_the_work_that_waited_for_the_wrong_one(office):
    office.profile("thefts", THEFT, model="typo")
    office.run("submit", office.articles(FIRMS[:2]), "--profile", "thefts")
    office.run("submit", office.articles(FIRMS[2:4], "more.jsonl"), "--schema", "casie", "--model", "typo")
    office.site.pages["/rss"] = rss(item(report("Velmark"), guid=1))
    office.run("feeds", "add", office.site.url + "/rss", "--schema", "news")
    with office.worker(model="typo", full_text=False):
        until(lambda: office.status()["documents"]["running"] == 5 and reasons(office))

    office.run("profiles", "add", "thefts", "--model", "m")
    assert "Queued 2 unfinished documents again" in office.said
    office.run("submit", "more.jsonl", "--schema", "casie", "--model", "m")
    office.work(model="m")
    assert [row["status"] for row in office.rows("export")] == ["done"] * 5


def test_cancelled_work_stores_nothing_more_and_resumes_from_its_finished_steps(office):
    coding, released = threading.Event(), threading.Event()

    def slow_coder(asked):
        if asked.agent == "coding":
            coding.set()
            released.wait(60)
        return reader(asked)

    office.model.respond = slow_coder
    office.profile("thefts", THEFT)
    office.run("submit", office.articles(FIRMS[:1]), "--profile", "thefts")
    with office.worker() as runtime:
        assert coding.wait(60)
        office.run("cancel", "--source", "elsewhere")
        assert office.status()["documents"]["running"] == 1
        office.run("cancel", "Norvane")
        released.set()
        until(lambda: not runtime.context.running)
    (record,) = office.rows("export")
    assert (record["status"], record["events"], office.incidents()) == ("cancelled", [], [])
    assert record["usage"]["calls"] == len(office.model.requests)

    (record,) = office.rows("extract", "news.jsonl", "--profile", "thefts")
    assert (record["status"], len(record["events"]), len(office.model.asked("planning"))) == ("done", 1, 1)


@sqlite_only
def test_text_goes_only_to_the_server_that_was_named_and_the_key_only_to_the_workers_own(office, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "the-workers-key")
    schema = office.write("thefts.py", THEFT)
    with ModelServer(reader) as private:
        office.run(
            "submit", office.articles(["Secretco"]), "--schema", schema, "--model", "m", "--base-url", private.url
        )
        office.run("submit", office.articles(["Openco"], "open.jsonl"), "--schema", schema, "--model", "m")
        office.work()
    assert [row["status"] for row in office.rows("export")] == ["done", "done"]
    assert not any("Secretco" in asked.prompt for asked in office.model.requests)
    assert not any("Openco" in asked.prompt or "workers-key" in str(asked.headers) for asked in private.requests)
    assert all("workers-key" in str(asked.headers) for asked in office.model.requests)


@sqlite_only
def test_documents_wait_for_a_model_that_is_down_while_another_answers(office, monkeypatch):
    monkeypatch.setattr(retries, "LONGEST_BACK_OFF", 0.01)
    monkeypatch.setattr(retries, "MAX_FAULTS", 1)
    office.model.respond = lambda asked: error(503, "overloaded") if asked.body["model"] == "down" else reader(asked)
    office.profile("down", THEFT, model="down")
    office.profile("up", THEFT)
    office.run("submit", office.articles(FIRMS[:1]), "--profile", "down")
    office.run("submit", office.articles(MANY[:10], "up.jsonl"), "--profile", "up")
    with office.worker():
        until(lambda: office.status()["documents"]["done"] == 10)
        until(lambda: office.sql("SELECT max(retries) FROM steps")[0][0] > retries.DOUBT_AFTER)
        assert office.status("--profile", "down")["documents"]["running"] == 1
        assert "down" in reasons(office)["outage"]


@sqlite_only
def test_a_frozen_server_is_named_for_as_long_as_it_is_silent(office, monkeypatch):
    monkeypatch.setattr(heartbeat, "SILENT_AFTER", 0.2)
    thawed = threading.Event()
    office.model.respond = lambda asked: thawed.wait(60) and reader(asked)
    office.profile("thefts", THEFT)
    office.run("submit", office.articles(FIRMS[:1]), "--profile", "thefts")
    with office.worker(lease=2):
        assert "m has sent nothing" in until(lambda: reasons(office).get("silence"))
        thawed.set()
        until(lambda: not reasons(office))


@sqlite_only
def test_a_stage_that_no_worker_takes_is_named(office):
    office.run("submit", office.articles(FIRMS[:1]), "--model", "m")
    columns = "id, lane, host, pid, started_at, capacity, expires_at, queues"
    office.sql(
        f"INSERT INTO workers ({columns}) VALUES ('w', 'shared', 'h', 1, 0, 5, :end, 'plan')", end=time.time() + 60
    )
    assert "No worker takes the retrieve queue" in reasons(office)["no_worker"]


def test_deadlines_that_a_clock_step_left_an_hour_ahead_are_brought_back(office):
    office.site.pages["/rss"] = rss()
    office.run("feeds", "add", office.site.url + "/rss", "--model", "m")
    office.run("webhooks", "add", office.site.url + "/hook")
    office.run("submit", office.articles(FIRMS[:1]), "--model", "typo")
    with office.worker() as runtime:
        until(lambda: reasons(office).get("configuration") and office.sql("SELECT last_success FROM feeds")[0][0])
    waits = {"steps": "due_at", "feeds": "next_at", "webhooks": "paused_until"}

    def ahead():
        return [office.sql(f"SELECT max({column}) FROM {table}")[0][0] - time.time() for table, column in waits.items()]

    clamp_deadlines(runtime.context)
    assert ahead()[1] > 200
    for table, column in waits.items():
        office.sql(f"UPDATE {table} SET {column} = :later", later=time.time() + 3600)
    clamp_deadlines(runtime.context)
    assert max(ahead()) < 1


@sqlite_only
def test_a_text_that_comes_back_is_announced_again(office):
    office.run("webhooks", "add", office.site.url + "/hook")
    office.profile("thefts", THEFT)
    for firm in ("Norvane", "Tidewell", "Norvane", "Norvane"):
        office.run("extract", office.articles(["a"], text=report(firm)), "--profile", "thefts")
    sent = [json.loads(visit.body) for visit in office.site.visits]
    assert [message["document"]["revision"] for message in sent] == [1, 2, 3]
    assert len(office.model.asked("planning")) == 2


@sqlite_only
def test_failures_are_counted_under_every_profile(office):
    office.model.respond = lambda asked: "No." if asked.body["model"] == "coy" and asked.text else reader(asked)
    office.profile("coy", THEFT, model="coy")
    office.profile("thefts", THEFT)
    office.run("extract", office.articles(FIRMS[:1]), "--profile", "coy", "--profile", "thefts", code=1)
    assert [office.status()["documents"][name] for name in ("failed", "done")] == [1, 1]
