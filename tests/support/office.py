"""A store, a model server and a site, with every command run in this process against them."""

import json
import re
import subprocess
import zlib
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import inspect, text
from typer.testing import CliRunner

from eventwire.cli import main
from eventwire.schemas.errors import ConfigurationError, EventwireError
from eventwire.schemas.queries import IncidentFilter
from eventwire.service import incidents
from eventwire.settings.loading import load_settings
from eventwire.store.packing import unpack
from eventwire.workers.runtime import Runtime
from support.fleet import backlog, until
from support.model_server import SENTENCES, error

THEFT = '''
class Theft:
    """Someone steals from an organisation."""
    mention: str
    victim: list[str]  # who lost it
'''
LOOT = THEFT + "    loot: list[str]  # what was taken\n"
APOLOGY = '''
class Apology:
    """An organisation says that it is sorry."""
    mention: str
    speaker: list[str]  # who says so
'''
FIRMS = ["Norvane", "Tidewell", "Harbrook", "Quillon", "Velmark", "Ostrava"]


def report(firm, loot="payroll ledgers"):
    return f"Burglars stole {loot} from {firm} overnight. {firm} apologised to its staff."


def reader(asked):
    """Answers for whichever of the classes above the prompt defines. The model `typo` does not exist."""
    if asked.body["model"] == "typo":
        return error(404, "The model `typo` does not exist", code="model_not_found")
    if asked.agent in ("retrieval", "verification"):
        return SENTENCES if asked.agent == "retrieval" else "[]"
    found = re.search(r"stole (.+) from (\w+)", asked.text)
    events = []
    if found and "Theft" in asked.prompt:
        events.append(
            (
                "Theft",
                "stole",
                {"victim": [found[2]]} | ({"loot": [found[1]]} if "what was taken" in asked.prompt else {}),
            )
        )
    if found and "Apology" in asked.prompt:
        events.append(("Apology", "apologised", {"speaker": [found[2]]}))
    if asked.agent == "planning":
        return json.dumps([{"trigger": word, "event_type": name, "confidence": 0.9} for name, word, _ in events])
    return "\n".join(
        f"EventObject(event_type={name!r}, trigger={word!r}, arguments={roles})" for name, word, roles in events
    )


def _readable(value):
    with suppress(ValueError, zlib.error):
        return unpack(value) if isinstance(value, str) else value
    return value


class Office:
    def __init__(self, store, model, site):
        self.store, self.model, self.site = store, model, site
        self.out = self.said = ""
        model.respond = reader

    def run(self, *arguments, code=0):
        result = CliRunner().invoke(main.app, list(map(str, arguments)))
        self.out, self.said, found = result.stdout, result.stderr, result.exit_code
        if isinstance(result.exception, EventwireError):
            self.said += str(result.exception)
            found = 2 if isinstance(result.exception, ConfigurationError) else 1
        elif not isinstance(result.exception, SystemExit | None):
            raise result.exception
        assert found == code, self.said
        return self.out

    def rows(self, *arguments, code=0):
        return [json.loads(line) for line in self.run(*arguments, code=code).splitlines()]

    def write(self, name, content):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(content)
        return name

    def articles(self, firms, name="news.jsonl", **details):
        return self.write(
            name, "".join(json.dumps({"id": firm, "text": report(firm), **details}) + "\n" for firm in firms)
        )

    def profile(self, name, schema, model="m"):
        self.run("profiles", "add", name, "--schema", self.write(f"{name}.py", schema), "--model", model)

    def status(self, *arguments):
        return json.loads(self.run("status", "--json", *arguments))

    def incidents(self, *profiles):
        return incidents.list_incidents(self.store, IncidentFilter(profiles=profiles, all=True), 100, None)[0]

    @contextmanager
    def worker(self, **settings):
        with Runtime(load_settings(**settings), self.store, service=True) as runtime:
            yield runtime

    def work(self, **settings):
        with self.worker(**settings):
            until(lambda: not backlog(self.store) and not any(self.status()["queues"].values()))

    def sql(self, statement, **values):
        with self.store.transaction() as connection:
            result = connection.execute(text(statement), values)
            return result.all() if result.returns_rows else None

    def on_disk(self):
        """The SQLite file and its log, in lower case. Closing them in this process would drop its locks."""
        files = Path(self.store.name).parent.glob(f"{Path(self.store.name).name}*")
        return subprocess.run(["cat", *files], capture_output=True, check=True).stdout.lower()

    def dump(self):
        """Every row of every table, unpacked and in lower case."""
        with self.store.reading() as connection:
            tables = inspect(connection).get_table_names()
        rows = {table: self.sql(f"SELECT * FROM {table}") for table in tables}
        return {table: str([tuple(map(_readable, row)) for row in rows[table]]).lower() for table in tables}
