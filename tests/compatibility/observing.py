"""Running Eventwire as its users do, and reading what it tells them. It works on every release."""

import csv
import io
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx2
from typer.testing import CliRunner

from eventwire.cli.main import app

EVERY = {"modality": ["actual", "negated", "hypothetical", "generic"]}
"""Lists every incident in every release."""


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.1)
    return found


def command(*arguments, stdin=None):
    """What a quick command prints, run in this process."""
    result = CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def exported(*filters):
    return json_lines(command("export", *filters))


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


@contextmanager
def process(*arguments, stdin="", program=("-m", "eventwire"), **environment):
    """A command in a process of its own, which is killed at the end. `log()` is its output so far."""
    with tempfile.TemporaryDirectory() as folder:
        given, log = Path(folder, "input"), Path(folder, "log")
        given.write_text(stdin)
        with given.open() as source, log.open("w") as sink:
            streams = {"stdin": source, "stdout": sink, "stderr": sink}
            started = subprocess.Popen([sys.executable, *program, *arguments], env=os.environ | environment, **streams)
        started.log = log.read_text
        try:
            yield started
        except Exception as error:
            error.add_note(started.log()[-3000:])
            raise
        finally:
            started.kill()
            started.wait()


@contextmanager
def serving(*arguments, **environment):
    """A client of `serve` or `watch`, which is then stopped in good order."""
    with process(*arguments, "--port", "0", **environment) as server:
        until(lambda: '"web": ' in server.log() or server.poll() is not None)
        address = re.search(r'"web": "([^"]+)"', server.log())
        assert address, "it did not start"
        with httpx2.Client(base_url=address[1], trust_env=False, timeout=60) as client:
            yield client
        server.terminate()
        assert server.wait(60) == 0


def get(client, route, **query):
    return client.get(f"/api/v1/{route}", params=query).raise_for_status().json()


def answers_of_commands():
    records = exported()
    return {
        "export": records,
        "export --format csv": list(csv.DictReader(io.StringIO(command("export", "--format", "csv")))),
        "show --json": [json.loads(command("show", record["id"], "--json")) for record in records],
        "status --json": json.loads(command("status", "--json")),
        "feeds list --json": json.loads(command("feeds", "list", "--json")),
        "webhooks list --json": json.loads(command("webhooks", "list", "--json")),
        "profiles list --json": json.loads(command("profiles", "list", "--json")),
        "watchlists list --json": json.loads(command("watchlists", "list", "--json")),
        "review log --json": json_lines(command("review", "log", "--json")),
        "review export": json_lines(command("review", "export")),
    }


def answers_of_api(client):
    incidents = get(client, "incidents", **EVERY)["items"]
    watchlists = [watchlist["name"] for watchlist in get(client, "watchlists")["items"]]
    return {
        "records": get(client, "records")["items"],
        "incidents": incidents,
        "sources": {incident["id"]: get(client, f"incidents/{incident['id']}/sources") for incident in incidents},
        "marks": json_lines(client.get("/api/v1/marks").raise_for_status().text),
        "watchlists": [get(client, f"watchlists/{name}") for name in watchlists],
        "alerts": [alert for name in watchlists for alert in get(client, f"watchlists/{name}/alerts")["items"]],
        "status": get(client, "status"),
    }
