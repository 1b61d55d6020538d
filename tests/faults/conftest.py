"""Runs a case of `cases/`: `case.json` has its command, and `replies.json` what a correct model answers."""

import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from eventwire.cli.main import app
from eventwire.producers.inputs import read_inputs
from eventwire.schemas.errors import InputError
from eventwire.schemas.loading import load_schema
from eventwire.settings.all import Settings
from support.model_server import script

CASES = Path(__file__).parent / "cases"


class Case:
    def __init__(self, folder, model):
        self.folder = folder
        self._model = model
        self._arguments = json.loads(self._read("case.json"))["command"].split()

    def documents(self):
        """What `submit` would store. Nothing may be refused."""
        (path,) = self.folder.glob("input.*")
        results = list(read_inputs([str(path)], Settings()))
        assert [str(result) for result in results if isinstance(result, InputError)] == []
        return results

    def document(self):
        (only,) = self.documents()
        return only

    def schema(self):
        return load_schema(self.folder / "schema.py")

    def output(self, *options):
        """What the case's `extract` command prints, with the model of `replies.json`."""
        self._model.respond = script(planning=self._plan, coding=self._code)
        arguments = [str(self.folder / word) if (self.folder / word).is_file() else word for word in self._arguments]
        result = CliRunner().invoke(app, [*arguments, *options, "--model", "m", "--base-url", self._model.url])
        assert result.exit_code == 0, (result.output, result.exception)
        return result.stdout

    def records(self):
        return [json.loads(line) for line in self.output("--format", "jsonl").splitlines()]

    def events(self):
        return [event for record in self.records() for event in record["events"]]

    def _read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def _replies(self, text):
        return [reply for reply in json.loads(self._read("replies.json")) if reply["find"] in text]

    def _plan(self, asked):
        mentions = [
            {"trigger": reply["trigger"], "event_type": reply["type"], "confidence": 0.9, "rationale": "It says so."}
            for reply in self._replies(asked.text)
        ]
        return json.dumps(mentions)

    def _code(self, asked):
        return "\n".join(
            "event = EventObject(event_type={type!r}, trigger={trigger!r}, arguments={args})".format(**reply)
            for reply in self._replies(asked.text)
        )


@pytest.fixture
def case(request, model):
    """The case that the test is named after: `test_pdf_hyphenation` gets `cases/pdf-hyphenation`."""
    return Case(CASES / re.sub(r"^test_", "", request.node.originalname).replace("_", "-"), model)
