"""`eventwire train --teacher`, with a loopback teacher that answers from labels."""

import json
import re
import threading
from collections import Counter

import pytest

from eventwire.schemas.errors import ConfigurationError, EventwireError
from eventwire.schemas.loading import load_schema
from eventwire.service.database import Store
from eventwire.store.work.ledger import spending
from eventwire.training.corpus import hold_out
from eventwire.training.course import Course
from support.fleet import Processes, until
from support.labels import Labels, write_inputs
from support.model_server import completion, error


def article(number, verb="praised"):
    """Four sentences, of which the first may be a recall or a strike."""
    text = f"Harlow {verb} {number} times. It sold kettles. It showed ladders. It painted heaters."
    events = []
    if event_type := {"recalled": "Recall", "walked out": "Strike"}.get(verb):
        trigger = {"text": verb, "start": 7, "end": 7 + len(verb)}
        arguments = {"company" if event_type == "Recall" else "employer": [{"text": "Harlow"}]}
        events = [{"event_type": event_type, "trigger": trigger, "arguments": arguments}]
    return {"id": str(number), "title": f"Harlow, {number}", "published": "2026-03-16", "text": text, "events": events}


TEXTS = [
    article(number, "recalled" if number < 26 else "walked out" if number < 28 else "sold") for number in range(32)
]
STRIKES = [article(number, "walked out") for number in range(100, 106)]
NEAR_MISSES = [article(number, "walked") for number in range(200, 203)]


def teaching(texts=TEXTS):
    labels = Labels([*texts, *STRIKES], drafts=True)

    def respond(asked):
        if "small model" not in asked.prompt:
            return labels(asked)
        written = NEAR_MISSES if "near miss" in asked.prompt else [*STRIKES, *texts[26:28]]
        return "\n".join(row["text"] for row in written)

    return respond


def writing(model):
    return [asked for asked in model.asked("retrieval") if "small model" in asked.prompt]


@pytest.fixture
def arguments(workshop, model, tmp_path):
    model.respond = teaching()
    write_inputs(tmp_path / "texts.jsonl", TEXTS)
    return ["texts.jsonl", "--schema", workshop.schema, "--teacher", "big", "--base-url", model.url, "-o", "student"]


@pytest.fixture
def taught(workshop, arguments, monkeypatch):
    """Runs the command as far as fitting, and returns the corpus."""

    class Ready(Exception):
        pass

    def stop(_, corpus):
        raise Ready(corpus)

    def run(*more):
        with pytest.raises(Ready) as ready:
            workshop.train(*arguments, *more)
        return ready.value.args[0]

    monkeypatch.setattr(Course, "run", stop)
    return run


def test_a_student_learns_from_unlabelled_texts_and_sentences_written_for_the_rare_type(
    workshop, arguments, model, capsys, tmp_path
):
    printed = workshop.train(*arguments, "--prompt-price", 1)
    assert "(big labelled the texts, and wrote 9 of them). Held out: 5 texts." in printed
    assert float(re.search(r"agreement with the teacher, big, .* is F1 ([\d.]+) on triggers", printed)[1]) > 80
    assert "accuracy" not in printed.lower()
    assert re.match(r"To label 32 texts: about 34 calls to big, .* cost 0\.0", capsys.readouterr().err)
    assert [("class Strike" in asked.user) for asked in writing(model)] == [True, True]
    assert len(model.requests) == 2 + 32 + 2 + 9

    workshop.command("incidents", "-o", "incidents.csv")
    assert workshop.command("export") == "" and "Harlow" not in (tmp_path / "incidents.csv").read_text()
    with Store(f"sqlite:///{tmp_path}/eventwire.db") as store, store.reading() as connection:
        assert sum(row["calls"] for row in spending(connection)) == len(model.requests)


def test_training_gets_whole_events_and_nothing_is_paid_for_twice(workshop, taught, model, arguments):
    workshop.command("extract", "texts.jsonl", "--schema", workshop.schema, "--model", "big", "--base-url", model.url)
    corpus = taught()
    assert max(Counter(asked.prompt for asked in model.requests).values()) == 1
    recall = next(passage for passage in corpus.passages if passage.document.source_id == "3")
    assert (recall.document.title, recall.document.published.day) == ("Harlow, 3", 16)
    assert recall.events[0].happening and recall.events[0].report.subject.text == "Harlow"
    assert Counter(len(passage.events) for passage in corpus.written) == {1: 6, 0: 3}
    learned, held_out = hold_out(corpus, 0.5, 0)
    assert all(passage in learned and passage not in held_out for passage in corpus.written)

    model.requests.clear()
    assert taught() == corpus and not model.requests


def test_killed_while_it_writes_it_repeats_only_the_call_in_flight(workshop, arguments, taught, model, tmp_path):
    respond, killed = model.respond, threading.Event()

    def stall(asked):
        if "near miss" in asked.prompt:
            killed.wait(60)
        return respond(asked)

    model.respond = stall
    with Processes(tmp_path, lease=1, concurrency=1) as processes:
        processes.start("train", *arguments)
        until(lambda: len(writing(model)) == 2)
    killed.set()
    assert len(taught().written) == 9
    repeated = [prompt for prompt, count in Counter(asked.prompt for asked in model.requests).items() if count > 1]
    assert len(repeated) == 1 and "near miss" in repeated[0]


def test_writing_waits_for_the_budget(workshop, arguments, model, tmp_path):
    prices = ("--completion-price", 1, "--daily-budget", 1e-6)
    workshop.command(
        "extract", "texts.jsonl", "--schema", workshop.schema, "--model", "big", "--base-url", model.url, *prices[:2]
    )
    with Processes(tmp_path) as processes:
        processes.start("train", *arguments, *prices)
        until(lambda: "budget of 1e-06 is spent" in processes.log())
    assert not writing(model)


def test_a_dry_run_says_the_cost_and_calls_nothing(workshop, arguments, model, tmp_path):
    estimate = json.loads(workshop.train(*arguments, "--dry-run", "--json", "--sample", 30))
    types = len(load_schema(workshop.schema).types)
    assert (estimate["labelling"]["calls"], estimate["further_sentences"]["calls"]) == (30 + types, 42 * types)
    assert not model.requests and not (tmp_path / "student").exists()


@pytest.mark.parametrize("rows", [TEXTS[:24], TEXTS[:1] * 40, [{"text": f"Harlow sold {n}."} for n in range(99)]])
def test_too_little_text_is_refused_before_any_call(workshop, arguments, model, rows):
    write_inputs("texts.jsonl", rows)
    with pytest.raises(ConfigurationError, match=r"texts\.jsonl: too little text"):
        workshop.train(*arguments)
    assert not model.requests


def test_without_torch_nothing_is_called(workshop, arguments, model, monkeypatch):
    monkeypatch.setattr("eventwire.training.course.find_spec", lambda _: None)
    with pytest.raises(ConfigurationError, match=r"eventwire\[train\]"):
        workshop.train(*arguments)
    assert not model.requests


@pytest.mark.parametrize(
    ("respond", "message"),
    [
        (Labels([], drafts=True), "big found no event of the schema plant in 25 texts"),
        (lambda _: completion(None, refusal="Not this."), "big failed on 25 of the first 25 texts.*Not this"),
    ],
)
def test_a_teacher_that_finds_nothing_gets_only_the_first_texts(workshop, arguments, model, respond, message):
    model.respond = respond
    with pytest.raises(EventwireError, match=message):
        workshop.train(*arguments)
    assert len({asked.text for asked in model.asked("planning")}) == 25 and not writing(model)


def test_a_refused_text_is_left_out_and_writing_outlasts_an_error(workshop, arguments, model, monkeypatch):
    respond, faults = model.respond, [error(503, "busy")]

    def unsteady(asked):
        if "near miss" in asked.prompt and faults:
            return faults.pop()
        return completion(None, refusal="Not this.") if asked.text == TEXTS[0]["text"] else respond(asked)

    model.respond = unsteady
    monkeypatch.setattr("eventwire.training.fitting.LEAST_STEPS", 1)
    printed = workshop.train(*arguments)
    assert re.search("the teacher failed on them: 1. One: .*Not this", printed) and "wrote 9 of them" in printed
