"""Running Eventwire's processes, and looking at what they have done."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from eventwire.schemas.document import Document
from eventwire.schemas.queries import RecordFilter
from eventwire.schemas.work import BULK, SHARED
from eventwire.service.profiles import ExtractionRequest
from eventwire.settings.loading import load_settings
from eventwire.store.documents import documents, records
from eventwire.store.work import extractions, status, steps, workers
from support.forking import Command
from support.labels import signature


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.05)
    return found


def configured(model, /, **settings):
    return load_settings(**{"schema": "casie", "model": "m", "base_url": model.url, **settings})


def submit_articles(store, settings, articles, priority=BULK):
    batch = [Document(source="news", source_id=row["id"], text=row["text"]) for row in articles]
    (target,) = ExtractionRequest(settings).targets(store)
    return store.run(lambda connection: documents.submit(connection, batch, target, priority=priority))


def claim(connection, step_id, worker, lease):
    step = steps.ready(connection, step_id)
    return step if step and steps.claim(connection, step, worker, lease) else None


def admit(connection, capacity):
    """Start queued documents on every route, as the sweeper does."""
    routes = extractions.routes(connection, SHARED, "queued")
    return [queued_step for route in routes for queued_step in extractions.admit(connection, SHARED, route, capacity)]


def backlog(store):
    with store.reading() as connection:
        return status.backlog(connection)


def present(store):
    with store.reading() as connection:
        return workers.present(connection)


def stored(store):
    """Every record, by its source's id."""
    return {each.source_id: each for each in records.all_records(store.reading, RecordFilter())}


def wrong(store, articles):
    """The ids of the articles that are not done with exactly their labelled events."""
    found = {key: each.model_dump() for key, each in stored(store).items() if each.status == "done"}
    return [
        row["id"]
        for row in articles
        if row["id"] not in found or signature(found[row["id"]]["events"]) != signature(row["events"])
    ]


def read_metrics(page):
    """A function that adds up the samples with a name and some labels."""
    samples = [each for family in text_string_to_metric_families(page.decode()) for each in family.samples]
    return lambda name, **labels: sum(
        each.value for each in samples if each.name == name and labels.items() <= each.labels.items()
    )


class Processes(ExitStack):
    """Starts commands with shared settings, logs them into a folder, and kills what is left at the end."""

    def __init__(self, folder, **settings):
        super().__init__()
        self.folder = Path(folder)
        self.started = []
        self._environment = {f"EVENTWIRE_{name.upper()}": str(value) for name, value in settings.items()}

    def start(self, *arguments, module="eventwire", **environment):
        path, environment = self.folder / f"{len(self.started)}.log", os.environ | self._environment | environment
        with path.open("wb") as log:
            if module == "eventwire" and "PYTEST_CURRENT_TEST" in os.environ:
                process = Command(arguments, environment, self.folder, stdout=path, stderr=path)
            else:
                command = [sys.executable, "-m", module, *map(str, arguments)]
                process = subprocess.Popen(command, env=environment, cwd=self.folder, stdout=log, stderr=log)
        self.started.append(process)
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def log(self, *processes):
        """What these processes have written, or all of them."""
        numbers = [self.started.index(each) for each in processes or self.started]
        return "".join((self.folder / f"{number}.log").read_text() for number in numbers)
