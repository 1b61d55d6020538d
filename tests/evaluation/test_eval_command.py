import json

import pytest

from support.labels import Labels, invented_article
from support.model_server import error

ARTICLES = [invented_article(number) for number in range(6)]


@pytest.fixture
def labels(tmp_path):
    path = tmp_path / "labels.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in ARTICLES))
    return path


@pytest.fixture
def evaluate(cli, model, labels):
    return lambda *more: cli("eval", labels, "--schema", "casie", "--model", "m", "--base-url", model.url, *more)


def test_runs_are_compared_resumed_saved_and_scored_again(evaluate, cli, model, labels, tmp_path):
    from_labels = Labels(ARTICLES)
    direct = '[{"trigger": "stole", "event_type": "Databreach", "arguments": {"victim": ["Zorvex"]}}]'
    model.respond = lambda asked: direct if asked.prompt.startswith("Extract every event") else from_labels(asked)
    options = "--compare", "direct", "--json", "--save", "runs", "--report", "report.html"
    first = evaluate(*options)
    assert first.returncode == 0, first.stderr
    method, baseline = runs = json.loads(first.stdout)["runs"]
    assert {each["f1"] for each in method["scores"].values()} == {100}
    assert [baseline["scores"]["TC"][key] for key in ("predicted", "labelled", "matched")] == [6, 12, 6]
    assert [baseline["effort"][key] for key in ("proposed", "invented", "invented_published")] == [12, 6, 0]
    assert method["effort"]["calls"] + baseline["effort"]["calls"] == (calls := len(model.requests))
    assert "Missed event: 6" in (tmp_path / "report.html").read_text(encoding="utf-8")

    assert json.loads(evaluate(*options).stdout)["runs"] == runs
    assert len(model.requests) == calls

    saved = cli("eval", labels, "--predictions", "runs/eventwire.jsonl", "--predictions", "runs/direct.jsonl", "--json")
    assert json.loads(saved.stdout)["runs"] == runs


def test_a_failed_text_is_scored_as_missed_and_said_so(evaluate, model):
    from_labels = Labels(ARTICLES)
    refusal = error(400, "The prompt was filtered.", code="content_filter")
    model.respond = lambda asked: refusal if asked.text == ARTICLES[2]["text"] else from_labels(asked)
    result = evaluate()
    assert result.returncode == 1
    assert "1 of 6 texts did not finish" in result.stdout
    assert "9/9/12" in result.stdout


def test_the_labels_are_never_overwritten(evaluate, model, labels):
    before = labels.read_bytes()
    result = evaluate("--report", labels)
    assert (result.returncode, labels.read_bytes(), model.requests) == (2, before, [])
