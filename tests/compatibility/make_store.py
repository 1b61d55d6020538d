"""Make a release's stores, and write down what it answers and offers. Run it with that release installed:

    PYTHONPATH=tests python -m compatibility.make_store tests/compatibility/release-0.1.0

It needs PostgreSQL's and Redis's programs. What it wrote for a release is never changed afterwards.
"""

import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import chdir, closing
from pathlib import Path

import eventwire
from compatibility import newsroom, surface
from compatibility.newsroom import CHOICES, rows
from compatibility.observing import (
    answers_of_api,
    answers_of_commands,
    command,
    exported,
    get,
    process,
    serving,
    until,
)
from support.model_server import ModelServer
from support.servers import Postgres, Redis
from support.site import Page, Site


def make(db, dump, broker):
    """The dump, what the release answers about it, and the lines of its surface."""
    model = newsroom.Model(stalling=True)
    with ModelServer(model) as server, Site() as site:
        settings = {"db": db, "base_url": server.url, "allow_host": site.host, "webhook_secret": newsroom.SIGNING_KEY}
        os.environ.update({f"EVENTWIRE_{name.upper()}": value for name, value in settings.items()})
        site.pages["/hook"] = "Thank you"
        command("webhooks", "add", f"{site.url}/hook")
        eventwire.extract([newsroom.RECALL_TEXT], schema=newsroom.Recall, model="m")
        with process("extract", "-", *CHOICES, stdin=rows(*newsroom.PIPED)) as piped:
            assert piped.wait() == 1
        lines = follow_feeds(site)
        stop_mid_chain(model, broker)
        queue_more()
        model.released.set()
        answers = answers_of_commands()
        with serving("serve", *CHOICES, "--broker", broker) as client:
            answers |= answers_of_api(client)
        answers["sent"] = [json.loads(visit.body) for visit in site.visits if visit.body and visit.status == 200]
        answers["unsent"] = [json.loads(next(visit.body for visit in site.visits if visit.status == 503))]
        texts = [dump(), json.dumps(answers, indent=0) + "\n"]
        texts = [text.replace(site.host, newsroom.STORED_HOST) for text in texts]
        return *texts, {*lines, *surface.printed_fields(answers)}


def follow_feeds(site):
    """Two feeds with a story in common, a revised article, two marks, and a message that the receiver misses."""
    site.pages |= {"/first": newsroom.feed(*newsroom.FROM_FEED), "/second": newsroom.feed()}
    feeds = [f"{site.url}/first", f"{site.url}/second"]
    with serving("watch", *feeds, *CHOICES, "--interval", "0.2", "--flower-port", "0") as client:

        def settled(documents):
            status = get(client, "status")
            return not status["backlog"] and len(get(client, "records")["items"]) == documents

        def post(firm, count=None):
            article = {"id": firm, "published": "2026-03-16", "text": newsroom.text_about(firm, count)}
            return client.post("/api/v1/documents", json=article).raise_for_status().json()["id"]

        until(lambda: settled(6))
        site.pages["/second"] = newsroom.feed("Norvane")
        until(lambda: settled(7))
        for count in (40, 45):
            revised = post("Revisia", count)
            until(lambda: settled(8))
        patched = next(record["id"] for record in exported() if record["source_id"] == "Patchford")
        for record_id, mark in ((revised, "right"), (patched, "wrong")):
            page = client.get(f"/articles/{record_id}").text
            form = dict(re.findall(r'name="(version|event)" value="(\w+)"', page))
            assert client.post("/marks", data=form | {"mark": mark}).status_code == 303
        until(lambda: not json.loads(command("webhooks", "list", "--json"))[0]["pending"])
        site.pages["/hook"] = Page("Away", 503)
        post("Unsentia")
        until(lambda: any(visit.status == 503 for visit in site.visits))
        return {*surface.routes(client), *surface.metrics(client)}


def stop_mid_chain(model, broker):
    """Kill a command and a worker while the model holds their calls. No worker takes `finish`."""
    with process("extract", "-", *CHOICES, stdin=rows(newsroom.PIPED_AND_KILLED)):
        until(lambda: model.stalled)
    submitted = [firm for firm in newsroom.STOPPED_AT if firm != newsroom.PIPED_AND_KILLED]
    command("submit", "-", *CHOICES, stdin=rows(*submitted))
    Path("labour.yaml").write_text("types:\n  Walkout:\n    description: Workers stop work.\n    roles: [workers]\n")
    command("submit", "-", "--schema", "labour.yaml", "--model", "m", stdin=rows(newsroom.STOPPED_AT_RETRIEVAL))
    with process("worker", "--broker", broker, "--queues", "retrieve,plan,code,verify", "--lease", "2"):
        until(lambda: len(model.stalled) == len(newsroom.STOPPED_AT))
        until(lambda: json.loads(command("status", "--json"))["queues"]["finish"])


def queue_more():
    Path("prompts").mkdir()
    Path("prompts/planning.jinja").write_text(newsroom.OWN_PROMPT)
    for firm, flags in zip(newsroom.NOT_STARTED, ([], ["--strategy", "paper"], ["--prompts", "prompts"]), strict=True):
        command("submit", "-", *CHOICES, *flags, stdin=rows(firm))


def dump_sqlite(path):
    """Python's own dump cannot be loaded when it holds a full-text table, so that table is written as its rows."""
    with closing(sqlite3.connect(path)) as connection:
        statements = [line for line in connection.iterdump() if "incident_search" not in line.partition("\n")[0][:120]]
        statements = [line for line in statements if not line.startswith(("PRAGMA", "COMMIT"))]
        statements += connection.execute(
            "SELECT sql || ';' FROM sqlite_master WHERE name = 'incident_search'"
        ).fetchone()
        for number, words in connection.execute("SELECT rowid, quote(words) FROM incident_search"):
            statements.append(f"INSERT INTO incident_search (rowid, words) VALUES({number},{words});")
    return "\n".join([*statements, "COMMIT;\n"])


def dump_postgresql(url):
    options = ["--inserts", "--no-owner", "--no-privileges"]
    dumped = subprocess.run(["pg_dump", *options, url], capture_output=True, text=True, check=True).stdout
    return re.sub(r"^(--|\\(un)?restrict ).*\n+", "", dumped, flags=re.MULTILINE)


def anonymous(dump):
    """Without the name of the host whose workers were killed."""
    return re.sub(rf"'{re.escape(os.uname().nodename)}(/\d+)?'", "'worker.invalid'", dump)


def main(folder):
    lines = {*surface.commands(), *surface.settings(), *surface.python_names()}
    lines |= {*surface.celery_tasks(), *surface.templates()}
    with Postgres() as postgres:
        kinds = {
            "sqlite": ("sqlite:///store.db", lambda: dump_sqlite("store.db")),
            "postgresql": (postgres.url, lambda: dump_postgresql(postgres.url)),
        }
        for kind, (db, dump) in kinds.items():
            with tempfile.TemporaryDirectory() as scratch, chdir(scratch), Redis() as redis:
                dumped, answers, seen = make(db, dump, redis.url)
            (folder / f"{kind}.sql").write_text(anonymous(dumped))
            (folder / f"{kind}.json").write_text(answers)
            lines |= seen
    (folder / "surface.txt").write_text("\n".join(sorted(lines)) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
