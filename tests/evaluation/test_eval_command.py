import json
from pathlib import Path

import pytest
import typer

from eventwire.cli import eval as command
from eventwire.schemas.errors import ConfigurationError
from eventwire.settings.all import Settings
from support.labels import Labels, invented_article
from support.model_server import error

ARTICLES = [invented_article(number) for number in range(6)]


@pytest.fixture
def labels(tmp_path):
    path = tmp_path / "labels.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in ARTICLES))
    return path


@pytest.fixture
def evaluate(model, labels):
    """The command in this process, which is several times quicker. It prints to the file `out`."""

    def run(**options):
        settings = Settings(schema="casie", model="m", base_url=model.url, output="out")
        command.evaluate.__wrapped__(labels, settings, **options)
        return Path("out").read_text(encoding="utf-8")

    return run


def test_runs_are_compared_resumed_saved_and_scored_again(evaluate, model, tmp_path):
    from_labels = Labels(ARTICLES)
    direct = '[{"trigger": "stole", "event_type": "Databreach", "arguments": {"victim": ["Zorvex"]}}]'
    model.respond = lambda asked: direct if asked.prompt.startswith("Extract every event") else from_labels(asked)
    options = {"compare": ["direct"], "as_json": True, "save": Path("runs"), "report": Path("report.html")}
    method, baseline = runs = json.loads(evaluate(**options))["runs"]
    assert {each["f1"] for each in method["scores"].values()} == {100}
    assert [baseline["scores"]["TC"][key] for key in ("predicted", "labelled", "matched")] == [6, 12, 6]
    assert [baseline["effort"][key] for key in ("proposed", "invented", "invented_published")] == [12, 6, 0]
    assert method["effort"]["calls"] + baseline["effort"]["calls"] == (calls := len(model.requests))
    assert "Missed event: 6" in (tmp_path / "report.html").read_text(encoding="utf-8")

    assert json.loads(evaluate(**options))["runs"] == runs
    assert len(model.requests) == calls
    assert [path.name for path in tmp_path.rglob("*.db")] == ["evaluation.db"]

    saved = [Path("runs/eventwire.jsonl"), Path("runs/direct.jsonl")]
    assert json.loads(evaluate(predictions=saved, as_json=True))["runs"] == runs


def test_a_failed_text_is_scored_as_missed_and_said_so(evaluate, model):
    from_labels = Labels(ARTICLES)
    refusal = error(400, "The prompt was filtered.", code="content_filter")
    model.respond = lambda asked: refusal if asked.text == ARTICLES[2]["text"] else from_labels(asked)
    with pytest.raises(typer.Exit) as ended:
        evaluate()
    assert ended.value.exit_code == 1
    assert "1 of 6 texts did not finish" in (printed := Path("out").read_text(encoding="utf-8"))
    assert "9/9/12" in printed


def test_the_labels_are_never_overwritten(evaluate, model, labels):
    before = labels.read_bytes()
    with pytest.raises(ConfigurationError, match="is also an input"):
        evaluate(report=labels)
    assert (labels.read_bytes(), model.requests) == (before, [])
