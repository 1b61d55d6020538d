"""The three things that are measured: Eventwire in one process, an Eventwire fleet, and LangExtract."""

import compileall
import io
import json
import subprocess
import tarfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import psycopg

from eventwire.schemas.loading import load_schema
from support.labels import write_inputs
from support.servers import Postgres, Redis

from . import ROOT
from .corpus import Article
from .processes import Model, Process, Unmeasurable, eventwire

WORK = ("--schema", "casie", "--model", "simulated")

_EXAMPLES = {
    "Databreach": ("Intruders stole payroll files from Belcor Freight.", "stole", "victim", "Belcor Freight"),
    "Phishing": ("Swindlers posed as Dunfen Bank in text messages.", "posed as", "trusted_entity", "Dunfen Bank"),
    "Ransom": ("A gang demanded $40,000 from the port.", "demanded", "price", "$40,000"),
    "DiscoverVulnerability": ("Galhol Labs found a flaw in the router.", "found", "discoverer", "Galhol Labs"),
    "PatchVulnerability": ("Jaskel fixed the bug on Monday.", "fixed", "releaser", "Jaskel"),
}


def extract(folder: Path, articles: list[Article], model: Model, *options: object, code: Path | None = None) -> Process:
    """`eventwire extract` on SQLite, with the model's slots."""
    inputs = write_inputs(folder / "articles.jsonl", articles)
    settings = ("--base-url", model.url, "--concurrency", model.slots, "--db", folder / "store.db")
    return eventwire(folder / "extract", "extract", inputs, *WORK, *settings, *options, code=code)


def export(commit: str, folder: Path) -> Path:
    """A folder from which `eventwire` is imported as it was at a commit, already compiled."""
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise Unmeasurable(f"commit {commit} cannot be read: {archive.stderr.decode().strip()}")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder / "eventwire", members=(file for file in files if not file.issym()), filter="data")
    compileall.compile_dir(folder, quiet=2)
    return folder


def langextract(folder: Path, articles: list[Article], model: Model, tuning: str) -> Process:
    """It is told the same definitions, with one short example of each type, from which it derives its JSON schema."""
    if not find_spec("langextract"):
        raise Unmeasurable("LangExtract is not installed; run `make bench`, or install the `bench` extra")
    lines, examples = ["Extract every event trigger, exactly as written, with its roles as attributes."], []
    for event_type in load_schema("casie").types:
        roles = "; ".join(f"{role.name}: {role.description}" for role in event_type.roles)
        lines.append(f"{event_type.name}: {event_type.description} Roles: {roles}.")
        text, trigger, filled, value = _EXAMPLES[event_type.name]
        values = {role.name: [value] * (role.name == filled) for role in event_type.roles}
        examples.append({"text": text, "type": event_type.name, "trigger": trigger, "roles": values})
    task = folder / "task.json"
    task.write_text(json.dumps({"description": "\n".join(lines), "examples": examples}))
    inputs = write_inputs(folder / "articles.jsonl", articles)
    script = Path(__file__).with_name("peer.py")
    return Process(folder / "langextract", "-P", script, task, inputs, model.url, model.slots, tuning)


@contextmanager
def postgresql() -> Iterator[Postgres]:
    """Default settings, so commits are durable, and a count of statements."""
    with Postgres(fsync=True) as server:
        with psycopg.connect(server.url, autocommit=True) as connection:
            connection.execute("ALTER SYSTEM SET shared_preload_libraries = pg_stat_statements")
        server.stop()
        server.start()
        yield server


@dataclass(frozen=True)
class Fleet:
    folder: Path
    postgres: Postgres
    redis: Redis
    db: str
    members: list[Process]

    def submit(self, articles: list[Article], name: str = "articles") -> None:
        inputs = write_inputs(self.folder / f"{name}.jsonl", articles)
        with eventwire(self.folder / "submit", "submit", inputs, *WORK, "--db", self.db) as command:
            command.finish()

    def ask(self, query: str) -> Any:
        """The first value that a statement returns, if any."""
        with psycopg.connect(self.db, autocommit=True) as connection:
            cursor = connection.execute(query)
            return cursor.description and cursor.fetchone()[0]

    def check(self) -> None:
        for member in self.members:
            member.check()
        if error := self.ask("SELECT min(error) FROM extractions"):
            raise Unmeasurable(f"a document failed on the fleet: {error}")

    def pids(self) -> dict[str, list[int]]:
        return {
            "Eventwire": [member.pid for member in self.members],
            "PostgreSQL": [self.postgres.process.pid],
            "Redis": [self.redis.process.pid],
        }


@contextmanager
def fleet(folder: Path, postgres: Postgres, model: Model, workers: int) -> Iterator[Fleet]:
    """Workers that share the model's slots, and a scheduler, on an empty database and broker."""
    name = f"bench_{uuid.uuid4().hex}"
    with psycopg.connect(postgres.url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    db = f"{postgres.url.rpartition('/')[0]}/{name}"
    with ExitStack() as stack:
        redis = stack.enter_context(Redis())
        shared = ("--db", db, "--broker", redis.url)
        worker = ("worker", "--base-url", model.url, "--concurrency", model.slots // workers)
        commands = {"scheduler": ("scheduler",)} | {f"worker-{number}": worker for number in range(workers)}
        members = [stack.enter_context(eventwire(folder / stem, *words, *shared)) for stem, words in commands.items()]
        for member in members:
            member.until(lambda log=member.log: ' ready"' in log.read_text())
        yield Fleet(folder, postgres, redis, db, members)
