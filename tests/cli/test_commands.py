"""The commands, as a user runs them. One has a process of its own only where that is what is checked."""

import json
import os
import pty
import subprocess
import sys

import pytest

from support.labels import Labels, invented_article, write_inputs
from support.model_server import completion
from support.office import Office

ARTICLES = [invented_article(number) for number in range(3)]


def options(model):
    return ["--schema", "casie", "--model", "m", "--base-url", model.url]


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def office(model):
    return Office(None, model, None)


def test_extract_show_status_retry_export(model, cli, office, tmp_path):
    labels = Labels(ARTICLES, spoil=1)
    model.respond = lambda asked: (
        completion(None, "content_filter") if ARTICLES[1]["text"] in asked.user else labels(asked)
    )
    path = write_inputs(tmp_path / "in.jsonl", ARTICLES)
    path.write_text(path.read_text() + "{broken\n")

    done = cli("extract", path, *options(model), "--prompt-price", "2")
    records = lines(done.stdout)
    assert done.returncode == 1
    assert [(each["source_id"], each["status"]) for each in records] == [("0", "done"), ("1", "failed"), ("2", "done")]
    assert records[0]["published"] == "2026-03-16T00:00:00Z"
    assert records[0]["events"][0]["arguments"]["time"][0]["value"] == "2026-03-13"
    logs = lines(done.stderr)
    assert any("in.jsonl" in each.get("input", "") and "4" in each["input"] for each in logs)
    assert any(each.get("document") == records[1]["id"] for each in logs)

    shown = office.run("show", records[0]["id"][:8])
    assert all(
        part in shown for part in ('Databreach "stole"', "h1 = Databreach(", " error [", "patch for h1", "accept")
    )

    status = office.status()
    assert (status["documents"]["done"], status["documents"]["failed"], status["calls"]) == (2, 1, len(model.requests))
    assert abs(status["cost"] - 2e-6 * status["prompt_tokens"]) < 1e-8

    model.respond = labels
    again = office.rows("retry", "--base-url", model.url)
    assert [(each["source_id"], len(each["events"])) for each in again] == [("1", 2)]
    assert [len(each["events"]) for each in office.rows("export", "--type", "ransom")] == [1, 1]


def test_an_edited_file_is_a_revision(model, office, tmp_path):
    model.respond = Labels(ARTICLES)
    for article in ARTICLES[:2]:
        (tmp_path / "story.txt").write_text(article["text"])
        office.run("extract", "story.txt", *options(model), "-o", "out.jsonl")
    (record,) = office.rows("export")
    assert (record["revision"], len(record["events"])) == (2, 2)
    assert lines((tmp_path / "out.jsonl").read_text()) == [record]


def test_a_terminal_gets_evidence_and_no_escape_from_the_text(model, tmp_path):
    article = ARTICLES[0] | {"title": "[bold]Hi\x1b]0;owned\x07"}
    model.respond = Labels([article])
    command = [
        sys.executable,
        "-m",
        "eventwire",
        "extract",
        str(write_inputs(tmp_path / "in.jsonl", [article])),
        *options(model),
    ]
    ours, theirs = pty.openpty()
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm", "COLUMNS": "150"}):
        os.close(theirs)
        screen = b""
        try:
            while chunk := os.read(ours, 65536):
                screen += chunk
        except OSError:  # the other end has closed
            os.close(ours)
    assert all(
        part in screen
        for part in (b"[bold]Hi", b"mstole\x1b[0m", b"Friday = 2026-03-13", b"1 event in 1 document, 8 calls")
    )
    assert b"\x1b]0;" not in screen


def test_wrong_configuration_exits_with_2(cli, office, tmp_path):
    (tmp_path / "schema.py").write_text('class Recall:\n    """A recall."""\n    units: dict\n')
    faulty = cli("extract", "-", "--schema", "schema.py", stdin="text")
    assert (faulty.returncode, "schema.py:3" in faulty.stderr) == (2, True)
    office.run("extract", "-", "--model", "m", code=2)
    assert "--base-url" in office.said


@pytest.mark.parametrize(
    "command",
    [
        ["export", "-o"],
        ["incidents", "-o"],
        ["review", "log", "-o"],
        ["eval", "labels.jsonl", "--schema", "casie", "--report"],
    ],
)
def test_a_store_is_never_overwritten_as_an_output(office, tmp_path, command):
    office.write("labels.jsonl", json.dumps(ARTICLES[0]))
    office.status()
    before = (tmp_path / "eventwire.db").read_bytes()
    office.run(*command, "eventwire.db", code=2)
    assert "eventwire.db is a database" in office.said and (tmp_path / "eventwire.db").read_bytes() == before


def test_text_is_not_written_under_a_workbooks_name(office, tmp_path):
    office.status()
    office.run("export", "-o", "Events.XLSX", code=2)
    assert "name a .csv" in office.said and not (tmp_path / "Events.XLSX").exists()


def test_doctor_says_what_to_mend(model, office, tmp_path):
    model.respond = Labels(ARTICLES)
    office.run("doctor", *options(model))
    (tmp_path / "notes.txt").write_text("not a database, and long enough to be read as none" * 5)
    sick = office.run("doctor", *options(model), "--db", "sqlite:///notes.txt", code=1)
    assert "FAIL store" in sick and "ok   model" in sick


def test_help_imports_nothing_heavy():
    probe = "import sys, eventwire.cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout.split()
    assert not {"rich", "celery", "sqlalchemy", "openai", "pydantic", "numpy", "fastapi", "structlog"} & set(loaded)


def test_closed_standard_streams(model):
    def run(redirection):
        command = [sys.executable, "-m", "eventwire", "extract", "-", *options(model)]
        shell = ["sh", "-c", f'exec "$@" {redirection}', "sh", *command]
        return subprocess.run(shell, input="outlet,id,text\nPost,1,All is quiet.\n", capture_output=True, text=True)

    assert "standard output is closed" in run(">&-").stderr
    done = run("2>&-")
    assert (done.returncode, [record["metadata"] for record in lines(done.stdout)]) == (0, [{"outlet": "Post"}])
