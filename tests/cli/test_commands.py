"""The commands, as a user runs them."""

import json
import os
import pty
import subprocess
import sys

from support.labels import Labels, invented_article, write_inputs
from support.model_server import completion

ARTICLES = [invented_article(number) for number in range(3)]


def options(model):
    return ["--schema", "casie", "--model", "m", "--base-url", model.url]


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_extract_show_status_retry_export(model, cli, tmp_path):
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

    shown = cli("show", records[0]["id"][:8]).stdout
    assert all(
        part in shown for part in ('Databreach "stole"', "h1 = Databreach(", " error [", "patch for h1", "accept")
    )

    status = json.loads(cli("status", "--json").stdout)
    assert (status["documents"]["done"], status["documents"]["failed"], status["calls"]) == (2, 1, len(model.requests))
    assert abs(status["cost"] - 2e-6 * status["prompt_tokens"]) < 1e-8

    model.respond = labels
    again = cli("retry", "--base-url", model.url)
    assert (again.returncode, [(each["source_id"], len(each["events"])) for each in lines(again.stdout)]) == (
        0,
        [("1", 2)],
    )
    assert [len(each["events"]) for each in lines(cli("export", "--type", "ransom").stdout)] == [1, 1]


def test_an_edited_file_is_a_revision(model, cli, tmp_path):
    model.respond = Labels(ARTICLES)
    for article in ARTICLES[:2]:
        (tmp_path / "story.txt").write_text(article["text"])
        assert cli("extract", "story.txt", *options(model), "-o", "out.jsonl").returncode == 0
    (record,) = lines(cli("export").stdout)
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


def test_wrong_configuration_exits_with_2(model, cli, tmp_path):
    (tmp_path / "schema.py").write_text('class Recall:\n    """A recall."""\n    units: dict\n')
    faulty = cli("extract", "-", "--schema", "schema.py", stdin="text")
    assert (faulty.returncode, "schema.py:3" in faulty.stderr) == (2, True)
    keyless = cli("extract", "-", "--model", "m", stdin="text")
    assert (keyless.returncode, "--base-url" in keyless.stderr) == (2, True)


def test_doctor_says_what_to_mend(model, cli, tmp_path):
    assert cli("doctor", *options(model)).returncode == 0
    (tmp_path / "notes.txt").write_text("not a database, and long enough to be read as none" * 5)
    sick = cli("doctor", *options(model), "--db", "sqlite:///notes.txt")
    assert (sick.returncode, "FAIL store" in sick.stdout, "ok   model" in sick.stdout) == (1, True, True)


def test_help_imports_nothing_heavy():
    probe = "import sys, eventwire.cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout.split()
    assert not {"celery", "sqlalchemy", "openai", "pydantic", "numpy", "fastapi", "structlog"} & set(loaded)


def test_closed_standard_streams(model):
    def run(redirection):
        command = [sys.executable, "-m", "eventwire", "extract", "-", *options(model)]
        shell = ["sh", "-c", f'exec "$@" {redirection}', "sh", *command]
        return subprocess.run(shell, input="outlet,id,text\nPost,1,All is quiet.\n", capture_output=True, text=True)

    assert "standard output is closed" in run(">&-").stderr
    done = run("2>&-")
    assert (done.returncode, [record["metadata"] for record in lines(done.stdout)]) == (0, [{"outlet": "Post"}])
