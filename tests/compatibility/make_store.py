"""Make a release's stores, and write down what it answers and offers. Run it with that release installed:

    PYTHONPATH=tests python -m compatibility.make_store tests/compatibility/release-0.2.0

It needs torch, and PostgreSQL's and Redis's programs. What it wrote for a release is never changed afterwards.
"""

import gzip
import json
import os
import re
import shutil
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
from support.students import SCHEMA, labelled_sentence, write_encoder

# A worker that begins no task which the file `held` names.
HOLDING_WORKER = """
import pathlib, threading
from celery.signals import task_prerun
from eventwire.cli.main import main

@task_prerun.connect
def hold(task, **_):
    if task.name.rpartition(".")[2] in pathlib.Path("held").read_text().split():
        print("holding", task.name, flush=True)
        threading.Event().wait()

main()
"""


def train_student(folder):
    """A tiny one. Its card names the encoder by a relative path, so that it runs wherever the two are copied."""
    from eventwire.training import fitting, network

    fitting.MEMBERS, fitting.LEAST_STEPS, fitting.ADAM_RATE, fitting.MUON_RATE = 2, 120, 0.02, 0.03
    network.DROPOUT, network.WIDTH, network.HIDDEN = 0.1, 32, 16
    write_encoder(folder / "encoder")
    Path("plant.yaml").write_text(SCHEMA)
    Path("labels.jsonl").write_text("".join(json.dumps(labelled_sentence(number)) + "\n" for number in range(150)))
    places = ["--encoder", str(folder / "encoder"), "-o", str(folder / "student")]
    command("train", "labels.jsonl", "--schema", "plant.yaml", "--no-compare", "--db", "sqlite:///training.db", *places)
    card = folder / "student/student.json"
    card.write_text(card.read_text().replace(str(folder / "encoder"), "encoder"))


def make(db, dump, broker):
    """The dump, what the release answers about it, and the lines of its surface."""
    model = newsroom.Model(stalling=True)
    with ModelServer(model) as server, Site() as site:
        settings = {"db": db, "base_url": server.url, "allow_host": site.host, "webhook_secret": newsroom.SIGNING_KEY}
        os.environ.update({f"EVENTWIRE_{name.upper()}": value for name, value in settings.items()})
        os.environ["TEAM_CHAT"] = f"json://{site.host}/chat"
        site.pages["/hook"] = site.pages["/chat"] = "Thank you"
        for name, flags in {"firms": [], "daily": ["--digest"]}.items():
            names = "\n".join(newsroom.WATCHED)
            command("watchlists", "add", name, "--names", "-", "--notify-env", "TEAM_CHAT", *flags, stdin=names)
        command("profiles", "add", "careful", *CHOICES, "--separate-calls")
        command("profiles", "add", "plant", "--student", "student")
        command("webhooks", "add", f"{site.url}/hook")
        eventwire.extract([newsroom.RECALL_TEXT], schema=newsroom.Recall, model="m")
        eventwire.extract(newsroom.STUDENT_TEXTS[0], profile="plant")
        with process("extract", "-", *CHOICES, stdin=rows(*newsroom.PIPED)) as piped:
            assert piped.wait() == 1
        lines = follow_feeds(site)
        stop_mid_chain(model, broker)
        queue_more()
        model.released.set()
        answers = answers_of_commands()
        with serving("serve", *CHOICES, "--broker", broker) as client:
            answers |= answers_of_api(client)
        messages = [visit for visit in site.visits if visit.path == "/hook"]
        answers["sent"] = [json.loads(visit.body) for visit in messages if visit.status == 200]
        answers["unsent"] = [json.loads(next(visit.body for visit in messages if visit.status == 503))]
        texts = [dump(), json.dumps(answers, indent=0) + "\n"]
        texts = [
            text.replace(site.host, newsroom.STORED_HOST).replace(server.url, newsroom.STORED_MODEL_URL)
            for text in texts
        ]
        return *texts, {*lines, *surface.printed_fields(answers)}


def follow_feeds(site):
    """Two feeds with a story in common, a revised article, decisions, and messages that the receivers miss."""
    site.pages |= {"/first": newsroom.feed(*newsroom.FROM_FEED), "/second": newsroom.feed()}
    feeds = [f"{site.url}/first", f"{site.url}/second"]
    with serving("watch", *feeds, *CHOICES, "--interval", "0.2", "--flower-port", "0") as client:

        def settled(documents):
            status = get(client, "status")
            return not status["backlog"] and len(get(client, "records")["items"]) == documents

        def post(firm, count=None, again=""):
            article = {"id": firm + again, "published": "2026-03-16", "text": newsroom.text_about(firm, count)}
            client.post("/api/v1/documents", json=article).raise_for_status()

        until(lambda: settled(7))
        site.pages["/second"] = newsroom.feed("Norvane")
        until(lambda: settled(8))
        for count in (40, 45):
            post("Revisia", count)
            until(lambda: settled(9))
        for firm in (*newsroom.REVIEWED, newsroom.ALERTED):
            post(firm)
        post("Splitby", again=" again")
        until(lambda: settled(19))
        decide()
        until(lambda: not json.loads(command("webhooks", "list", "--json"))[0]["pending"])
        until(lambda: site.paths().count("/chat") == 2)
        site.pages["/hook"] = site.pages["/chat"] = Page("Away", 503)
        post("Unsentia")
        until(lambda: {visit.path for visit in site.visits if visit.status == 503} == {"/hook", "/chat"})
        return {*surface.routes(client), *surface.metrics(client)}


def decide():
    """One decision of each kind."""
    records = {record["source_id"]: record for record in exported()}

    def review(*arguments):
        command("review", *arguments, "--reviewer", "analyst")

    def event_of(firm):
        return records[firm]["id"], records[firm]["events"][0]["id"]

    def incident_of(firm):
        return records[firm]["events"][0]["incident_id"]

    review("mark", *event_of("Revisia"), "right")
    review("mark", *event_of("Patchford"), "wrong")
    review("correct", *event_of("Corrigan"), "--set", "attacker=Intruders", "--remove", "time")
    review("add", records["Addley"]["id"], "Ransom", "Intruders", "--set", "victim=Addley")
    review("complete", records["Wholeby"]["id"])
    review("dismiss", incident_of("Dismay"))
    review("join", incident_of("Joinby"), incident_of("Unionby"))
    review("split", incident_of("Splitby"), records["Splitby again"]["id"])
    review("alias", "Corrigan", "Corrigan Mills")
    review("alias", "Addley", "Wholeby", "--deny")
    review("dismiss", incident_of("Undonne"))
    review("undo")


def stop_mid_chain(model, broker):
    """Kill a command and a worker while the model holds their calls, and while documents wait for each task."""
    with process("extract", "-", *CHOICES, stdin=rows(newsroom.PIPED_AND_KILLED)):
        until(lambda: model.stalled)
    held = Path("held")
    held.touch()
    with process("worker", "--broker", broker, "--lease", "2", program=("-c", HOLDING_WORKER)) as worker:
        for firm, task in newsroom.WAITING_FOR.items():
            held.write_text(f"{held.read_text()} {task}")
            command("submit", "-", *CHOICES, stdin=rows(firm))
            until(lambda task=task: re.search(rf"holding \S*{task}", worker.log()))
            if task == "finish":
                stall_in_calls(model)


def stall_in_calls(model):
    submitted = [firm for firm in newsroom.STOPPED_AT if firm != newsroom.PIPED_AND_KILLED]
    command("submit", "-", "--profile", "careful", stdin=rows(*submitted))
    Path("labour.yaml").write_text("types:\n  Walkout:\n    description: Workers stop work.\n    roles: [workers]\n")
    labour = ["--schema", "labour.yaml", "--model", "m", "--separate-calls"]
    command("submit", "-", *labour, stdin=rows(newsroom.STOPPED_AT_RETRIEVAL))
    until(lambda: len(model.stalled) == len(newsroom.STOPPED_AT))
    until(lambda: json.loads(command("status", "--json"))["queues"]["finish"] >= 3)


def queue_more():
    Path("prompts").mkdir()
    Path("prompts/planning.jinja").write_text(newsroom.OWN_PROMPT)
    for firm, flags in zip(newsroom.NOT_STARTED, ([], ["--strategy", "paper"], ["--prompts", "prompts"]), strict=True):
        command("submit", "-", *CHOICES, *flags, stdin=rows(firm))
    command("submit", "-", "--profile", "plant", stdin=json.dumps({"text": newsroom.STUDENT_TEXTS[1]}))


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
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        train_student(folder)
    with Postgres() as postgres:
        kinds = {
            "sqlite": ("sqlite:///store.db", lambda: dump_sqlite("store.db")),
            "postgresql": (postgres.url, lambda: dump_postgresql(postgres.url)),
        }
        for kind, (db, dump) in kinds.items():
            with tempfile.TemporaryDirectory() as scratch, chdir(scratch), Redis() as redis:
                for part in ("student", "encoder"):
                    shutil.copytree(folder / part, part)
                dumped, answers, seen = make(db, dump, redis.url)
            (folder / f"{kind}.sql.gz").write_bytes(gzip.compress(anonymous(dumped).encode(), mtime=0))
            (folder / f"{kind}.json").write_text(answers)
            lines |= seen
    (folder / "surface.txt").write_text("\n".join(sorted(lines)) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
