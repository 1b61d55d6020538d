"""Nothing is lost, and nothing is paid for twice."""

import json
import signal
import subprocess
import sys
import threading
from collections import Counter

import pytest

from support.labels import Labels, invented_article, signature, write_inputs
from support.model_server import error, script

ARTICLES = [invented_article(number) for number in range(40)]
TEXT = ARTICLES[0]["text"]


def test_a_second_run_makes_no_call(model, extract):
    model.respond = Labels(ARTICLES)
    first = extract(ARTICLES[:5])
    made = len(model.requests)
    assert extract(ARTICLES[:5]) == first
    assert len(model.requests) == made == sum(each.usage.calls for each in first) == 5 + 5 * 3


@pytest.mark.parametrize("change", [{"model": "other"}, {"schema": "news"}, {"attempts": 2}, {"prompts": "prompts"}])
def test_a_change_is_new_work_and_undoing_it_is_not(model, extract, tmp_path, change):
    (tmp_path / "prompts").mkdir()
    (tmp_path / "prompts/verification.jinja").write_text("{{ hypotheses }}")
    model.respond = Labels(ARTICLES)
    (first,) = extract(TEXT)
    extract(TEXT, **change)
    planned = len(model.asked("planning"))
    (again,) = extract(TEXT, concurrency=3)
    assert len(model.asked("planning")) == planned > 1
    assert again.events == first.events != []


def test_a_step_with_several_calls_repeats_none(model, extract):
    plan = json.dumps([{"trigger": word, "event_type": "Databreach"} for word in ("Intruders", "stole")])
    code = "Databreach(mention='Intruders')\nDatabreach(mention='stole')"
    model.respond = script(planning=plan, coding=code, verification=['["No."]', '["No."]', error(500, "boom"), "[]"])
    assert [each.trigger.text for each in extract(TEXT)[0].events] == ["stole"]
    assert len(model.asked("verification")) == 4


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_command_resumes(model, cli, tmp_path, stop):
    labels, halfway, released = Labels(ARTICLES), threading.Event(), threading.Event()

    def respond(asked):
        if len(model.requests) > 60 and not released.is_set():
            halfway.set()
            released.wait(60)
        return labels(asked)

    model.respond = respond
    inputs = write_inputs(tmp_path / "in.jsonl", ARTICLES)
    arguments = [
        "extract",
        str(inputs),
        "--schema",
        "casie",
        "--model",
        "m",
        "--base-url",
        model.url,
        "--concurrency",
        "4",
    ]
    with subprocess.Popen([sys.executable, "-m", "eventwire", *arguments], stdout=subprocess.DEVNULL) as process:
        assert halfway.wait(60)
        process.send_signal(stop)
        assert process.wait(20) == {signal.SIGKILL: -9, signal.SIGINT: 130}[stop], "it does not wait for its calls"
    released.set()
    done = cli(*arguments)
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 0
    assert [(each["source_id"], signature(each["events"])) for each in records] == [
        (each["id"], signature(each["events"])) for each in ARTICLES
    ]
    assert sum(count - 1 for count in Counter(each.prompt for each in model.requests).values()) <= 4 + 2


def test_a_command_pays_for_its_own_documents_only(model, extract, cli, tmp_path):
    model.respond = Labels(ARTICLES)
    cli("submit", write_inputs(tmp_path / "in.jsonl", ARTICLES[1:]), "--schema", "casie", "--model", "m")
    extract(TEXT)
    assert len(model.asked("planning")) == 1


def test_two_runs_in_one_process_keep_apart(model, extract, tmp_path):
    model.respond = Labels(ARTICLES)
    results = {}

    def run(name):
        results[name] = extract(ARTICLES[:6], db=f"sqlite:///{tmp_path}/{name}.db")

    threads = [threading.Thread(target=run, args=(name,)) for name in "ab"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [[len(each.events) for each in results[name]] for name in "ab"] == [[1, 2, 3] * 2] * 2


def test_bad_texts_fail_alone_and_a_long_report_fits(model, extract):
    report = "The committee met again and adjourned without a vote. " * 30_000
    records = extract(
        [None, "x" * 5_000_001, report, "", "nul \x00 and \ud800", {"text": "x", "published": "soon"}],
        window_size=100_000,
    )
    assert [each.status for each in records] == ["failed", "failed", "done", "done", "done", "failed"]
    assert "texts[0]" in records[0].error
    assert "5,000,000" in records[1].error
    assert sum(len(each.text) for each in model.asked("planning")) >= len(report)
