"""Feeds that tell of invented breaches, a watchlist on every victim, and a worker that takes one step when told to."""

import json
import re
from collections import deque
from contextlib import ExitStack, contextmanager

import pytest

from eventwire.alerts.sending import flush
from eventwire.engine.context import Context
from eventwire.net.client import shared_client
from eventwire.producers.feeds import jobs
from eventwire.schemas.queries import IncidentFilter, RecordFilter
from eventwire.service import feeds, incidents, records
from eventwire.settings.loading import load_settings
from eventwire.store.feeds import copies
from eventwire.store.work import workers
from eventwire.workers.routes import TASKS
from support.fleet import admit
from support.model_server import ModelServer, error, script
from support.office import Office
from support.receivers import taken
from support.site import Site, item, rss

# Each fills two windows. Its first word after the figure is in no other text.
BREACHES = {
    "Norvane": (
        "Hackers breached Norvane and took {count} ferrybooking files from its harbour office, the shipping line said. "
        "Sailings to the islands kept to their timetable all week.\n\n"
        "Passwords in the files were encrypted, and no card numbers were among them. Passengers who travelled last "
        "winter will get a letter, while the quayside kiosks stay shut until engineers have replaced every terminal."
    ),
    "Tidewell": (
        "Hackers breached Tidewell and copied {count} toothbrace scans from a dental clinic that it owns in the north. "
        "Appointments are being written on paper for now.\n\n"
        "A nurse noticed odd messages on a screen in reception and called her manager. Patients can ring a help line "
        "on weekdays, and the health regulator has opened an inquiry that may well last into next autumn."
    ),
    "Quillon": (
        "Hackers breached Quillon and leaked {count} orchardlease contracts belonging to fruit growers across the "
        "valley. Cider pressing went ahead as planned.\n\n"
        "Farmers first heard about it at their monthly market, where several asked for compensation. The cooperative's "
        "board meets soon to choose an outside auditor and to vote on whether its treasurer should resign."
    ),
}
CREDIT = " (Reporting by Harbour Wire)"
MORE = " Police have since taken up the case."
DAY = 86_400

_TIMES = {
    "documents": ["updated_at"],
    "extractions": ["submitted_at", "finished_at"],
    "stories": ["stored_at"],
    "decisions": ["made_at"],
    "deliveries": ["delivered_at"],
}
_TASKS = {task.name: task.body for task in TASKS}


def breach(firm="Norvane", count=500):
    return BREACHES[firm].format(count=count)


def own_word(firm):
    return re.search(r"\} (\w+)", BREACHES[firm])[1]


class Wire(Office):
    """The model refuses each window that holds the words in `refusing`; "" refuses all."""

    def __init__(self, store, model, site):
        super().__init__(store, model, site)
        model.respond = self._respond
        self.refusing = None
        self.types = ["Databreach"]
        self.entries = {}
        self.settings = load_settings(full_text=False)
        self._models = 0
        self._messages = deque()
        self.context = Context(self.settings, store, self._send)
        site.pages |= {"/alerts": "ok", "/hook": "ok"}
        self.run("profiles", "add", "desk", "--schema", "casie", "--model", "m0", "--window-size", "300")
        self.run("watchlists", "add", "all", "--names", self.write("n.txt", "\n".join(BREACHES)), "--notify-env", "TO")

    def publish(self, feed, text, entry="first"):
        """A feed adds or changes an entry, and is polled."""
        if feed not in self.entries:
            self.run("feeds", "add", f"{self.site.url}/{feed}", "--profile", "desk")
        self.entries.setdefault(feed, {})[entry] = text
        listed = (item(text, None, f"{feed}-{key}", f"/{feed}/{key}") for key, text in self.entries[feed].items())
        self.site.pages[f"/{feed}"] = rss(*(entry.replace("\n\n", "&lt;p&gt;") for entry in listed))
        ids = [each.feed.id for each in feeds.list_feeds(self.store) if each.feed.url.endswith(f"/{feed}")]
        (outcome,) = feeds.poll_feeds(self.store, self.settings, ids)
        assert not outcome.error, outcome.error
        return outcome

    def tell(self, feed, text, entry="first"):
        self.publish(feed, text, entry)
        self.work()

    def work(self, steps=10_000):
        """Take so many steps, or all that there are."""
        for _ in range(steps):
            if not (self._messages or self._look_for_work()):
                return
            task, step = self._messages.popleft()
            _TASKS[task](self.context, step)
            if task == "resolve":
                flush(self.store, self.settings)

    def change_model(self):
        self._models += 1
        self.run("profiles", "add", "desk", "--model", f"m{self._models}")

    def let_days_pass(self, days):
        for table, columns in _TIMES.items():
            self.sql(f"UPDATE {table} SET " + ", ".join(f"{name} = {name} - {days * DAY}" for name in columns))
        self.store.run(copies.expire)

    def records(self):
        return {record.source_id: record for record in records.all_records(self.store, RecordFilter())}

    def statuses(self):
        return [record.status for _, record in sorted(self.records().items())]

    def listed(self):
        """Each incident's victim and number of sources."""
        found = incidents.list_incidents(self.store, IncidentFilter(all=True), 500, None)[0]
        return sorted((incident.facts["victim"][0].text, incident.sources) for incident in found)

    def alerted(self):
        """The firms that the receiver has been told of, once for each alert."""
        flush(self.store, self.settings)
        return sorted(firm for alert in taken(self.site, "/alerts") for firm in BREACHES if firm in alert["title"])

    def hooked(self):
        flush(self.store, self.settings)
        return [message["type"] for message in taken(self.site, "/hook")]

    def decisions(self):
        return [row["number"] for row in self.rows("review", "log", "--json")]

    def _send(self, task, reference, label="", priority=0):
        if task != "poll":
            self._messages.append((task, reference))
        return True

    def _look_for_work(self):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(workers, "lane_workers", lambda *_: [1])  # this worker has no heartbeat
            jobs.send_due_polls(self.context)
        self.store.run(lambda connection: admit(connection, 100))
        self.sql("UPDATE steps SET state = 'ready' WHERE state = 'waiting'")
        self._messages.extend(self.sql("SELECT stage, id FROM steps WHERE state = 'ready' ORDER BY created_at"))
        return self._messages

    def _respond(self, asked):
        if asked.text and self.refusing is not None and self.refusing in asked.text:
            return error(400, "Refused.", code="content_filter")
        victims = re.findall(r"Hackers breached (\w+)", asked.text)
        drafts = [
            {"trigger": "breached", "event_type": name, "confidence": 0.9, "arguments": {"victim": [victim]}}
            for victim in victims
            for name in self.types
        ]
        return script(planning=json.dumps(drafts))(asked)


@contextmanager
def open_wire(store, db_url):
    with ExitStack() as stack:
        model, site = stack.enter_context(ModelServer()), stack.enter_context(Site())
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setenv("EVENTWIRE_DB", db_url)
        patch.setenv("EVENTWIRE_ALLOW_HOST", site.host)
        patch.setenv("EVENTWIRE_WEBHOOK_SECRET", "a key for tests only")
        patch.setenv("OPENAI_BASE_URL", model.url)
        patch.setenv("TO", f"json://{site.host}/alerts")
        shared_client.cache_clear()
        wire = Wire(store, model, site)
        stack.callback(wire.context.close)
        yield wire
