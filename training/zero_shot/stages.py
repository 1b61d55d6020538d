"""The examples that each set of weights learns from, gathered by the method's own code."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...agents.strategies.local.agents import LocalAgents
from ...agents.strategies.local.arguments import Slot
from ...agents.strategies.local.coding import Coder, EventToFill, Filler
from ...agents.strategies.local.numbers import is_numeric
from ...agents.strategies.local.similarity import Pairing
from ...agents.strategies.local.triggers import Judged, judge_sentences, worth_reading
from ...agents.values import Window
from ...evaluation.labels import Label, Passage
from ...evaluation.pairing import role_key
from ...text.english.words import Word, passage_around
from ...text.spans import overlap
from .learners import Contest, Row
from .sources import LabelledSet

PUBLIC_EVENTS = 200
"""A public set counts as this many events at most, so that no one field's habits prevail."""
EXAMPLES = 3
SHORTENED = 30_000
"""Characters."""


def weight_of(source: LabelledSet) -> float:
    return min(1.0, PUBLIC_EVENTS / sum(len(passage.events) for passage in source.passages))


def is_trigger(passage: Passage, pairing: Pairing, word: Word) -> bool:
    return any(
        label.event_type == pairing.event_type.name
        and overlap(passage.characters(label.trigger), (word.start, word.end))
        for label in passage.events
    )


def pairings(agents: LocalAgents, passage: Passage) -> list[Pairing]:
    return agents.planner.pairings(Window(passage.text, 0, len(passage.text)), agents.lessons)


def judged(agents: LocalAgents, passage: Passage) -> list[Judged]:
    planner = agents.planner
    chosen = worth_reading(pairings(agents, passage), planner.weights.similarity)
    return judge_sentences(planner.snapshot, planner.model, passage.text, chosen)


def similarity_rows(agents: LocalAgents, source: LabelledSet) -> Iterator[Row]:
    """Most words are plainly no trigger, so a tenth of those stand for the rest."""
    weight, chance = weight_of(source), random.Random(0)
    for passage in source.passages:
        for pairing in pairings(agents, passage):
            for word, features in zip(pairing.words, pairing.features, strict=True):
                right = is_trigger(passage, pairing, word)
                if right or features["nearest"] > 0.5:
                    yield Row(features, right, weight)
                elif chance.random() < 0.1:
                    yield Row(features, right, weight * 10)


def trigger_contests(agents: LocalAgents, source: LabelledSet) -> Iterator[Contest]:
    weight = weight_of(source)
    for passage in source.passages:
        for sentence in judged(agents, passage):
            right = [is_trigger(passage, sentence.pairing, word) for word in sentence.pairing.words]
            yield Contest(sentence.evidence.astype(np.float16), np.array(right), weight)


def confidence_rows(agents: LocalAgents, source: LabelledSet) -> Iterator[Row]:
    weight = weight_of(source)
    for passage in source.passages:
        for found in agents.planner.candidates(passage.text, judged(agents, passage), agents.lessons):
            yield Row(found.features, is_trigger(passage, found.pairing, found.word), weight)


def shortened(source: LabelledSet) -> LabelledSet:
    """Its first texts. A regression needs few rows, and each costs two passes through a network."""
    lengths = np.cumsum([len(passage.text) for passage in source.passages])
    return replace(source, passages=source.passages[: int(np.searchsorted(lengths, SHORTENED))])


def with_examples(source: LabelledSet) -> LabelledSet:
    """The source as if a user had put a few of each type's sentences in the schema. They are not scored."""
    schema, chance = source.snapshot.ontology, random.Random(0)
    types, taken = [], set()
    for event_type in schema.types:
        showing = [p.text for p in source.passages if any(label.event_type == event_type.name for label in p.events)]
        examples = chance.sample(showing, min(EXAMPLES, len(showing) // 2))
        types.append(event_type.model_copy(update={"examples": tuple(examples)}))
        taken.update(examples)
    ontology = schema.model_copy(update={"types": tuple(types)})
    passages = [passage for passage in source.passages if passage.text not in taken]
    return replace(source, snapshot=source.snapshot.model_copy(update={"ontology": ontology}), passages=passages)


def labelled_tasks(source: LabelledSet) -> Iterator[tuple[Passage, list[EventToFill]]]:
    """A task for each labelled trigger. A set that labels no argument has none."""
    if not any(label.arguments for passage in source.passages for label in passage.events):
        return
    types = {event_type.name: event_type for event_type in source.snapshot.ontology.types}
    for passage in source.passages:
        tasks = []
        for label in passage.events:
            event_type = types[label.event_type]
            trigger = passage.characters(label.trigger)
            sentence = passage_around(passage.text, trigger)
            tasks.append(EventToFill(event_type, trigger, sentence, event_type.roles))
        yield passage, tasks


def argument_contests(coder: Coder, source: LabelledSet) -> Iterator[Contest]:
    weight = weight_of(source)
    for passage, tasks in labelled_tasks(source):
        for label, slots in zip(passage.events, coder.evidence(passage.text, tasks), strict=True):
            for slot, rows in slots:
                right = _right_spans(coder, passage, label, slot)
                # Where the label is none of the spans, "none" would be the wrong lesson.
                if right.any() or not _labelled(label, slot.role.name):
                    yield Contest(rows.astype(np.float16), right, weight)


def number_rows(coder: Coder, source: LabelledSet) -> Iterator[Row]:
    weight = weight_of(source)
    for passage, tasks in labelled_tasks(source):
        for label, task, slots in zip(passage.events, tasks, coder.evidence(passage.text, tasks), strict=True):
            for slot, rows in slots:
                if is_numeric(slot.role):
                    evidence = coder.number_evidence(passage.text, task, slot, coder.weights.argument.log_odds(rows))
                    for features, right in zip(evidence, _right_spans(coder, passage, label, slot), strict=True):
                        yield Row(features, bool(right), weight)


def choice_rows(coder: Coder, source: LabelledSet) -> Iterator[Row]:
    for passage, tasks in labelled_tasks(source):
        for label, task in zip(passage.events, tasks, strict=True):
            chosen = {(found.role, found.value) for found in label.values}
            for role in task.roles:
                for option in coder.options(passage.text, task, role) if role.type == "choice" else ():
                    yield Row(option.features, (role.name, option.choice) in chosen)


def _labelled(label: Label, role: str) -> Sequence[tuple[int, int]]:
    return [place for name, place in label.arguments if role_key(name) == role_key(role)]


def _right_spans(coder: Coder, passage: Passage, label: Label, slot: Slot) -> np.ndarray:
    """A span is right if it gives the most labelled values and no other. A number need only lie in its label."""
    wanted = _labelled(label, slot.role.name)
    if is_numeric(slot.role):
        return np.array([any(overlap(passage.units(span), place) for place in wanted) for span in slot.spans])
    gains = []
    for span in slot.spans:
        values = coder.written(passage.text, Filler(slot.role, span, None, 1.0))
        places = [passage.units((value["start"], value["start"] + len(value["text"]))) for value in values]
        gains.append(sum(1 if place in wanted else -1 for place in places))
    return np.array(gains) >= max(1, *gains)
