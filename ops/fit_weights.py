"""Fit the weights of `agents/strategies/local/weights.py` on development data, and print them.

Usage: python ops/fit_weights.py [FILE:SCHEMA[:SAMPLE] ...]

The sentences in ops/fitting are always used, as one set. An `ontology.json` beside a file restricts the schema's types.
Every set counts the same, whatever its size. A candidate is right if it overlaps a labelled trigger of its type, and a
span if it is a labelled argument exactly.
"""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from eventwire.agents.strategies.local import coding, planning, weights
from eventwire.agents.strategies.local.candidates import Candidate, Proposer
from eventwire.agents.strategies.local.examples import write_examples
from eventwire.agents.values import Window
from eventwire.evaluation import naming, reading
from eventwire.evaluation.labels import Passage
from eventwire.evaluation.pairing import role_key
from eventwire.llm.local.model import open_local_model
from eventwire.schemas.loading import load_schema
from eventwire.schemas.local import LocalModel
from eventwire.settings.all import Settings
from eventwire.settings.snapshot import Snapshot
from eventwire.tasks.snapshots import make_snapshot
from eventwire.text.english.words import MAX_SENTENCE
from eventwire.text.spans import overlap
from eventwire.text.windows import sentence_around

OWN = Path(__file__).with_name("fitting")
POSITIVES = 150
"""Each set's rows are weighted so that it has this many right ones."""
PENALTY = 0.3
"""On the squares of the weights."""


@dataclass(frozen=True)
class Source:
    group: str
    snapshot: Snapshot
    passages: list[Passage]


@dataclass(frozen=True)
class Row:
    group: str
    features: Mapping[str, float]
    right: bool


def sources(named: Sequence[str]) -> list[Source]:
    found = []
    for path in sorted(OWN.glob("*.jsonl")):
        schema = path.with_suffix(".py")
        found.append(source("own", path, str(schema) if schema.exists() else path.stem))
    for each in named:
        file, schema_name, *size = each.split(":")
        found.append(source(file, Path(file), schema_name, *map(int, size)))
    return found


def source(group: str, path: Path, schema_name: str, size: int = sys.maxsize) -> Source:
    dataset, schema = reading.read_labels(path), load_schema(schema_name)
    reading.sample(dataset, size, 0)
    if (types := path.with_name("ontology.json")).exists():
        schema = naming.restrict(schema, naming.read_types(str(types)))
    names = [each.name for each in schema.types]
    for passage in dataset.passages:
        known = ((each, naming.same_name(each.event_type, names)) for each in passage.events)
        passage.events = [replace(each, event_type=name) for each, name in known if name]
    return Source(group, make_snapshot(Settings(), schema), dataset.passages)


def fit(rows: Sequence[Row], names: Sequence[str]) -> dict[str, float]:
    """A logistic regression, by Newton's method. The empty name is the intercept."""
    positives = Counter(row.group for row in rows if row.right)
    rows = [row for row in rows if positives[row.group]]
    x = np.array([[row.features[name] if name else 1 for name in names] for row in rows], float)
    y = np.array([row.right for row in rows], float)
    shares = np.array([POSITIVES / positives[row.group] for row in rows])
    penalty = np.diag([PENALTY * bool(name) for name in names])
    found = np.zeros(len(names))
    for _ in range(30):
        p = 1 / (1 + np.exp(-x @ found))
        found -= np.linalg.solve(x.T * (shares * p * (1 - p)) @ x + penalty, x.T @ (shares * (p - y)) + penalty @ found)
    return dict(zip(names, found.round(2).tolist(), strict=True))


def proposals(model: LocalModel, each: Source) -> Iterator[tuple[Source, Passage, list[Candidate]]]:
    types, proposer = each.snapshot.ontology.types, Proposer(model)
    examples = {event_type.name: write_examples(each.snapshot, model, event_type) for event_type in types}
    for passage in each.passages:
        yield each, passage, proposer.propose(Window(passage.text, 0, len(passage.text)), types, examples)


def is_trigger(passage: Passage, candidate: Candidate) -> bool:
    return any(
        each.event_type == candidate.event_type.name
        and overlap(passage.characters(each.trigger), (candidate.word.start, candidate.word.end))
        for each in passage.events
    )


def fit_triggers(model: LocalModel, data: Sequence[Source]) -> None:
    proposed = [found for each in data for found in proposals(model, each)]
    rows = [Row(each.group, one.features, is_trigger(text, one)) for each, text, found in proposed for one in found]
    # The second regression reads the first one's log odds.
    weights.PROPOSED.update(fit(rows, list(weights.PROPOSED)))
    rows = []
    for each, passage, found in proposed:
        asked = [one for one in found if weights.probability(weights.PROPOSED, one.features) >= planning.WORTH_ASKING]
        evidence = planning.evidence(each.snapshot, model, passage.text, asked)
        rows += [Row(each.group, row, is_trigger(passage, one)) for one, row in zip(asked, evidence, strict=True)]
    weights.SCORED.update(fit(rows, list(weights.SCORED)))


def argument_rows(model: LocalModel, each: Source, passage: Passage) -> Iterator[Row]:
    """The possible arguments of the labelled triggers."""
    text, types = passage.text, {event_type.name: event_type for event_type in each.snapshot.ontology.types}
    tasks = []
    for event in passage.events:
        event_type, trigger = types[event.event_type], passage.characters(event.trigger)
        tasks.append(coding.Task(event_type, trigger, sentence_around(text, *trigger, MAX_SENTENCE), event_type.roles))
    for event, fillers in zip(passage.events, coding.fillers(each.snapshot, model, text, tasks), strict=True):
        labelled = {(role_key(role), place) for role, place in event.arguments}
        for filler in fillers:
            values = coding.values_of(each.snapshot, text, filler)
            places = [passage.units((value["start"], value["start"] + len(value["text"]))) for value in values]
            yield Row(each.group, filler.features, any((role_key(filler.role.name), at) in labelled for at in places))


def main(model: LocalModel, named: Sequence[str]) -> None:
    data = sources(named)
    fit_triggers(model, data)
    rows = [row for each in data for passage in each.passages for row in argument_rows(model, each, passage)]
    weights.ARGUMENT.update(fit(rows, list(weights.ARGUMENT)))
    for name in ("PROPOSED", "SCORED", "ARGUMENT"):
        print(name, "=", getattr(weights, name))


if __name__ == "__main__":
    main(open_local_model(None), sys.argv[1:])
