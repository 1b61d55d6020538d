"""Polls, failures, commands and decisions in any order lose nothing, even where the model misses a happening.

`EVENTWIRE_TEST_SEED=7 EVENTWIRE_TEST_RUNS=200 pytest tests/losses/test_any_order.py` tries other and more orders.
"""

import os
import re
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from eventwire.engine.indexing import catch_up
from eventwire.resolving.rebuilding import rebuild
from eventwire.review.deciding import decide
from eventwire.schemas.decision import Complete, Dismiss, Judge, Undo
from eventwire.schemas.errors import Conflict, InputError
from eventwire.schemas.queries import RecordFilter, WorkFilter
from eventwire.schemas.work import BULK, SHARED
from eventwire.service import incidents, reruns, retention, work
from eventwire.service.records import all_records
from eventwire.settings.loading import load_settings
from eventwire.store.database import Store
from eventwire.store.scratch import empty_store
from eventwire.store.work.reruns import queue_again
from support.model_server import script
from support.receivers import taken
from support.wire import BREACHES, CREDIT, MORE, breach, open_wire, own_word

SEED = int(os.environ.get("EVENTWIRE_TEST_SEED", "0"))
RUNS = int(os.environ.get("EVENTWIRE_TEST_RUNS", "9"))
REMARK = 'Databreach("breached", 0.9, modality="generic")'

feeds = st.sampled_from("abc")
firms = st.sampled_from(["Norvane", "Norvane", "Tidewell"])
choices = st.integers(0, 5)
steps = st.sampled_from([1000, 1000, 0, 3, 8])
"""How far the worker gets before the next thing happens."""


def firm_of(record):
    return re.search(r"breached (\w+)", record.text)[1]


def is_missed(record):
    return bool(record.events) and all(event.modality == "generic" for event in record.events)


class Newsroom(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.exits = ExitStack()
        path = Path(self.exits.enter_context(tempfile.TemporaryDirectory()), "store.db")
        path.write_bytes(empty_store())
        self.store = self.exits.enter_context(Store(str(path)))
        self.wire = self.exits.enter_context(open_wire(self.store, f"sqlite:///{path}"))
        self.rightly = self.wire.model.respond
        self.wire.types.append("Ransom")  # so that each article tells of two incidents
        self.idle = True
        self.untraceable = set()
        """Firms of which the store may no longer link every text to the others. A new one is then another article."""
        self.articles = Counter(list(BREACHES))
        """How many unrelated articles each firm may have had."""
        self.figures = {firm: set() for firm in BREACHES}
        self.deleted = set()
        self.overruled = set()
        self.reviewed = set()
        """Firms whose article a reviewer has ruled on, which then gives no possible match."""
        self.missed = set()
        self.decisions = set()
        self.whole = set()

    def teardown(self):
        try:
            self.wire.refusing = None
            self.work(1000)
            self.read_articles_are_sources()
            self.each_happening_alerts_once()
        finally:
            self.exits.close()

    @rule(
        feed=feeds,
        firm=firms,
        count=st.sampled_from([500, 500, 700]),
        more=st.booleans(),
        credit=st.booleans(),
        then=steps,
    )
    def publish(self, feed, firm, count, more, credit, then):
        """A new entry, or a revision: a copy of another feed's, an update or a correction."""
        if firm in self.deleted and count not in self.figures[firm]:
            return  # with other figures it is no copy
        self._publish(feed, firm, firm, breach(firm, count) + MORE * more + CREDIT * credit, then)
        self.figures[firm].add(count)

    @rule(feed=feeds, firm=firms, then=steps)
    def publish_plainly(self, feed, firm, then):
        self.publish(feed, firm, 500, False, False, then)

    @rule(feed=feeds, then=steps)
    def rewrite(self, feed, then):
        """An entry becomes another article."""
        if "Norvane" in self.wire.entries.get(feed, {}) and "Quillon" not in self.deleted:
            self.untraceable |= {"Norvane", "Quillon"}
            self._publish(feed, "Norvane", "Quillon", breach("Quillon"), then)

    @rule()
    def search(self):
        for firm in BREACHES:
            found = {record.id for record in all_records(self.store, RecordFilter(words=own_word(firm)))}
            latest = "SELECT id FROM documents JOIN texts ON document_id = id AND texts.revision = documents.revision"
            holding = {key for (key,) in self.wire.sql(f"{latest} WHERE text LIKE '%{own_word(firm)}%'")}
            assert found == holding & {record.id for record in self.wire.records().values()}

    @rule(refusing=st.sampled_from([None, None, "", "Hackers", " will get", "700"]))
    def refuse(self, refusing):
        self.wire.refusing = refusing

    @initialize(missing=st.booleans(), firm=firms, then=steps)
    def begin(self, missing, firm, then):
        self.miss(missing)
        self.publish_plainly("a", firm, then)

    @rule(missing=st.booleans())
    def miss(self, missing):
        """The model takes each breach for a general remark, so only a possible match can tell of it."""
        remarking = script(planning=lambda asked: REMARK if "Hackers breached" in asked.text else "[]")

        def respond(asked):
            is_refused = self.wire.refusing is not None and self.wire.refusing in asked.text
            return (remarking if missing and not is_refused else self.rightly)(asked)

        self.wire.model.respond = respond

    @rule(then=steps)
    def work(self, then):
        self.wire.work(then)
        catch_up(self.store, batches=int(then > 3))
        self.idle = then == 1000

    @rule(then=steps)
    def retry(self, then):
        work.retry(self.store, WorkFilter())
        self.work(then)

    @rule(another_model=st.booleans(), then=steps)
    def rerun(self, another_model, then):
        if another_model:
            self.wire.change_model()
        plan = reruns.plan_rerun(self.store, load_settings(profile=["desk"]), False, None, None, None)
        ids = [record.document_id for record in plan.chosen]
        self.store.run(lambda connection: queue_again(connection, ids, plan.target, "rerun", BULK, SHARED))
        self.work(then)

    @precondition(lambda self: not self.idle)
    @rule(then=steps)
    def cancel(self, then):
        self.wire.run("cancel", "--all")
        self.work(then)

    @rule(kind=st.sampled_from(["dismiss", "dismiss", "right", "wrong", "complete", "undo"]), choice=choices)
    def decide(self, kind, choice):
        read = [record for record in self.wire.records().values() if record.events]
        record = read[choice % len(read)] if read else None
        if kind == "undo":
            request = Undo(reviewer="ada")
        elif record is None or (kind == "dismiss" and record.events[0].modality == "generic"):
            return
        elif kind == "dismiss":
            request = Dismiss(reviewer="ada", incident=record.events[0].incident_id)
        elif kind == "complete":
            request = Complete(reviewer="ada", document=record.id)
        else:
            request = Judge(reviewer="ada", document=record.id, event=record.events[0].id, mark=kind)
        try:
            self.decisions.add(decide(self.store, request).number)
        except (Conflict, InputError):
            return
        if kind != "undo":
            self.reviewed |= {"Tidewell"} if firm_of(record) == "Tidewell" else {"Norvane", "Quillon"}  # see `rewrite`
        if kind in ("dismiss", "wrong"):
            self.overruled.add(firm_of(record))

    @rule(days=st.sampled_from([1, 1, 31]))
    def wait(self, days):
        # Two days after a text, one with other figures is another article.
        self.untraceable |= {firm for firm, figures in self.figures.items() if figures}
        self.wire.let_days_pass(days)

    @rule(days=st.sampled_from([0, 0.5]), reviewed=st.sampled_from([False, False, True]))
    def prune(self, days, reviewed):
        retention.prune(self.store, days, reviewed)
        if reviewed:
            self.decisions = self._logged()

    @rule(choice=choices)
    def delete(self, choice):
        stored = list(self.wire.records().values())
        if not stored:
            return
        record = stored[choice % len(stored)]
        firm = firm_of(record)
        originals = {other.duplicate_of or other.id for other in stored if firm_of(other) == firm}
        if len(originals) > 1 and len(self.figures[firm]) > 1:
            # With other figures and other wording it is no copy: it stays, and alerts by itself.
            self.untraceable.add(firm)
            self.articles[firm] += 1
        self.wire.run("delete", record.id)
        while advice := re.search(r"eventwire delete (.*)", self.wire.said):
            self.wire.run("delete", *advice[1].split())
        self.decisions = self._logged()
        if firm not in self.untraceable:
            self.deleted.add(firm)
        self.untraceable.add(firm)

    @precondition(lambda self: self.idle and self.wire.listed())  # its scratch store takes longer than any other step
    @rule()
    def rebuild(self):
        before = self.wire.listed()
        rebuild(self.store)
        assert {firm for firm, _ in self.wire.listed()} == {firm for firm, _ in before}

    @precondition(lambda self: self.idle)
    @invariant()
    def read_articles_are_sources(self):
        records = {record.id: record for record in self.wire.records().values()}
        sources = {
            (source.document_id, incident.facts["victim"][0].text)
            for incident in self.wire.incidents()
            for source in incidents.citations(self.store, incident.id, 100, 0)
        }
        for record in records.values():
            assert record.status not in ("queued", "running")
            original = records.get(record.duplicate_of or record.id)
            assert original, "a copy points at nothing"
            is_read = record.status in ("done", "duplicate") and original.status != "partial"
            if (is_read or record.events) and firm_of(record) not in self.overruled and not is_missed(original):
                assert (record.id, firm_of(record)) in sources

    @invariant()
    def each_happening_alerts_once(self):
        """A possible match may come before its incident's alert, and never after."""
        told = set(self.wire.alerted())
        titles = [alert["title"] for alert in taken(self.wire.site, "/alerts")]
        for firm, articles in self.articles.items():
            possible = ["possible match" in title for title in titles if firm in title]
            assert max(possible.count(True), possible.count(False)) <= articles
            assert articles > 1 or possible != [False, True]
        missed = {firm_of(record) for record in self.wire.records().values() if is_missed(record)}
        self.missed |= missed
        assert {firm for firm, _ in self.wire.listed()} - self.overruled - (self.reviewed & self.missed) <= told
        assert not self.idle or missed - self.reviewed <= told

    @precondition(lambda self: self.idle)
    @invariant()
    def an_article_is_one_story(self):
        stories = {incident.id: incident.story_id for incident in self.wire.incidents() if incident.is_news}
        assert set(stories.values()) <= stories.keys()
        for record in self.wire.records().values():
            assert len({stories[event.incident_id] for event in record.events if event.incident_id in stories}) <= 1

    @invariant()
    def decisions_stay(self):
        assert self.decisions <= self._logged()

    @invariant()
    def whole_results_stay(self):
        now = {(record.id, record.revision): record.status for record in self.wire.records().values()}
        assert not {now.get(text) for text in self.whole} & {"partial", "failed", "cancelled"}
        self.whole = {
            text for text, status in now.items() if status == "done" or (text in self.whole and status != "duplicate")
        }

    @precondition(lambda self: self.deleted)
    @invariant()
    def deleted_words_are_nowhere(self):
        tables = self.wire.dump()
        assert not [(firm, table) for firm in self.deleted for table in tables if own_word(firm) in tables[table]]
        file = self.wire.on_disk()
        assert not [firm for firm in self.deleted if own_word(firm)[1:-3].encode() in file]  # the index cuts its words

    def _publish(self, feed, entry, firm, text, then):
        if firm in self.untraceable and firm not in self.wire.entries.get(feed, {}).get(entry, ""):
            self.articles[firm] += 1
        self.wire.publish(feed, text, entry)
        self.work(then)

    def _logged(self):
        return {number for (number,) in self.wire.sql("SELECT number FROM decisions")}


def test_nothing_is_lost_in_any_order():
    chosen = settings(
        max_examples=RUNS,
        stateful_step_count=30,
        deadline=None,
        database=None,
        phases=[Phase.generate],  # shrinking would take many minutes
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(SEED)(Newsroom), settings=chosen)
