"""Stages that cost nothing take no lease and commit nothing, and may be lost or repeated."""

import random
import re

import pytest

from eventwire.agents.coding.quotations import as_offsets, with_words
from eventwire.engine.context import Context
from eventwire.service.records import explain
from eventwire.store.work import steps
from eventwire.workers.routes import TASKS
from support.fleet import admit, configured, stored, submit_articles, wrong
from support.labels import Labels, invented_article

ARTICLE = invented_article(2)
BODIES = {task.name: task.body for task in TASKS}


class Workers:
    """Each message goes to a worker that has seen no other."""

    def __init__(self, store, model, spoil=0.0):
        model.respond = Labels([ARTICLE], drafts=True, spoil=spoil)
        self.store, self.settings, self.sent, self.waiting = store, configured(model), [], []
        [self.submitted] = submit_articles(store, self.settings, [ARTICLE])
        self.waiting += [(step.stage, step.step_id) for step in store.run(lambda connection: admit(connection, 1))]

    def send(self, task, message, *_):
        self.waiting.append((task, message))
        return True

    def run(self, task, message):
        self.sent.append((task, message))
        context = Context(self.settings, self.store, self.send)
        try:
            return BODIES[task](context, message)
        finally:
            context.close()

    def work(self, until=None, times=1):
        while self.waiting and self.waiting[0][0] != until:
            message = self.waiting.pop(0)
            for _ in range(times):
                self.run(*message)

    def rows(self):
        query = "SELECT stage, state, epoch FROM steps WHERE stage != 'resolve' ORDER BY created_at"
        return [tuple(row) for row in self.store.run(lambda connection: connection.exec_driver_sql(query).all())]


@pytest.fixture
def workers(store, model):
    """The first article of a store also pays for the schema's examples, so another has gone before."""
    model.respond = Labels([], drafts=True)
    earlier = Context(configured(model), store, lambda *_: False)
    [submitted] = submit_articles(store, earlier.settings, [{"id": "first", "text": "Nothing happened."}])
    store.run(lambda connection: admit(connection, 1))
    BODIES["retrieve"](earlier, steps.first_step_id(submitted.extraction_id))
    earlier.close()
    for table in ("steps", "records", "extractions"):
        store.run(lambda connection, table=table: connection.exec_driver_sql(f"DELETE FROM {table}"))
    return lambda **options: Workers(store, model, **options)


def test_four_tasks_take_one_lease_and_their_messages_hold_no_words(store, workers):
    fleet = workers()
    fleet.work()
    assert [task for task, _ in fleet.sent] == ["retrieve", "plan", "code", "verify", "resolve"]
    assert fleet.rows() == [("plan", "done", 1), ("verify", "done", 0)]
    assert not wrong(store, [ARTICLE])
    messages = " ".join(message for _, message in fleet.sent)
    assert "Databreach(mention=@" in messages
    assert not [word for word in re.findall(r"[A-Za-z]{5,}", ARTICLE["text"]) if word in messages]
    trace = explain(store, fleet.submitted.extraction_id).trace
    assert [step.stage for step in trace] == ["retrieve", "plan", "code", "verify", "resolve"]
    assert trace[0].windows == 1 and "mention='stole'" in trace[2].code and len(trace[2].attempts) == 3


def test_every_message_twice_pays_for_no_second_plan_or_patch(store, model, workers):
    fleet = workers(spoil=1.0)
    fleet.work(times=2)
    assert (len(model.asked("planning")), len(model.asked("coding"))) == (1, 3)
    assert not wrong(store, [ARTICLE])


@pytest.mark.parametrize("lost", ["plan", "code", "verify"])
def test_after_a_lost_message_the_sweeper_starts_from_the_last_commit(store, model, workers, lost):
    fleet = workers()
    fleet.work(until=lost)
    late = fleet.waiting.pop()
    store.run(lambda connection: steps.resend_soon(connection, "shared"))
    fleet.waiting += [(step.stage, step.step_id) for step in store.run(lambda each: steps.sweep(each, "shared"))]
    fleet.work()
    assert fleet.run(*late) == "already taken"
    assert len(model.asked("planning")) == 1 and len(stored(store)["2"].events) == 3


@pytest.mark.parametrize("seed", range(3))
def test_code_survives_as_offsets(seed):
    rng = random.Random(seed)
    for _ in range(200):
        text = "".join(rng.choices("ab '\"\\\n:@1é\u2028😀", k=30))
        one, other = (text[start : start + rng.randrange(6)] for start in rng.sample(range(30), 2))
        code = f"h1 = Theft(mention={one!r}, victim={[{'text': other, 'start': 4}]!r})"
        handed = as_offsets(code, text)
        assert re.fullmatch(r"h1 = Theft\(mention=@[\d:]+, victim=\[\{'text': @[\d:]+, 'start': 4\}\]\)", handed)
        assert with_words(handed, text) == code
        assert as_offsets(code + "\nTheft(mention='absent')", text) is None
