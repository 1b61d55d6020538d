"""The web server on loopback, with a client, and articles whose events are known."""

import json
import time
from contextlib import ExitStack, contextmanager

import httpx2

from eventwire.service.visitors import Reception
from eventwire.settings.all import Settings
from eventwire.web.server import WebServer
from eventwire.workers.runtime import Runtime
from support.labels import Labels
from support.stories import story

TOKEN = "correct-horse-battery-staple"


def article(marked, **details):
    """A labelled article, from the notation of `support.stories`."""
    text, events = story(marked)
    return {"text": text, "published": "2026-03-16", **details, "events": [event.model_dump() for event in events]}


class Served:
    def __init__(self, store, model, working=False, **settings):
        self.store, self.model, self._working = store, model, working
        defaults = {"port": 0, "schema": "casie", "model": "m", "base_url": model.url, "concurrency": 2}
        self.settings = Settings(**defaults | settings)
        self._stack = ExitStack()
        self._articles = []

    def __enter__(self):
        self.reception = Reception(self.store, self.settings)
        self.snapshot = self.reception.snapshot
        self.url = self._stack.enter_context(WebServer(self.settings, self.store, self.reception)).url
        self.client = self._stack.enter_context(httpx2.Client(base_url=self.url, trust_env=False, timeout=30))
        if self._working:
            self._stack.enter_context(Runtime(self.settings, self.store, service=True))
        return self

    def __exit__(self, *_):
        self._stack.close()

    def teach(self, *articles, **manner):
        """Make the model answer with these articles' events."""
        self._articles += articles
        self.model.respond = Labels(self._articles, **manner)

    def extract(self, *articles, source="wire", **manner):
        """Submit labelled articles through the API, and return their finished records."""
        self.teach(*articles, **manner)
        documents = [{key: value for key, value in each.items() if key != "events"} for each in articles]
        answer = self.client.post("/api/v1/documents/batch", json={"source": source, "documents": documents})
        return [self.finished(receipt["id"]) for receipt in answer.raise_for_status().json()["items"]]

    def finished(self, record_id):
        def look():
            record = self.client.get(f"/api/v1/records/{record_id}").json()
            return record if record["status"] not in ("queued", "running") else None

        return eventually(look)

    @contextmanager
    def stream(self, query="", last_event_id=None):
        """The stream's messages, each as a dict of its fields."""
        headers = {} if last_event_id is None else {"Last-Event-ID": last_event_id}
        with self.client.stream("GET", f"/api/v1/stream?{query}", headers=headers) as answer:
            yield _messages(answer.raise_for_status().iter_lines())


def eventually(look):
    deadline = time.monotonic() + 60
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def _messages(lines):
    fields = {}
    for line in lines:
        if line:
            name, _, value = line.partition(": ")
            fields[name] = json.loads(value) if name == "data" else value
        else:
            yield fields
            fields = {}
