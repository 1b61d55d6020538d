"""Running a student's heads over a text: its possible triggers, and for each its possible arguments."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ....schemas.local import Floats
from ....schemas.student import REACH, Calibration, Integers, StudentNetworks
from .lattice import Lattice, Tagged, apart
from .sentences import Sentence

FLOOR = 0.1
"""A span with a lower score is not looked at further."""

_BATCH_WORDS = 1500


@dataclass
class ScoredTrigger:
    """Scores are the lattice's, before calibration."""

    sentence: Sentence
    trigger: Tagged
    """Its label is the type's place in the card's schema."""
    arguments: list[Tagged] = field(default_factory=list)
    """Their labels are places in the card's roles. Within a tier they are apart, and the likeliest come first."""
    classes: Sequence[float] = ()
    """Log odds of the card's modalities, and then of its classes."""


@dataclass
class Tagging:
    candidates: list[ScoredTrigger] = field(default_factory=list)
    expected_triggers: float = 0.0
    """With those under the floor."""


def tag(networks: StudentNetworks, sentences: Sequence[Sentence], words: Floats) -> Tagging:
    """`words` has a vector for each word of these sentences, which are one text."""
    tagging = Tagging()
    lengths = np.array([len(sentence.words) for sentence in sentences])
    offsets = np.cumsum(lengths) - lengths
    topic = words.mean(axis=0, keepdims=True)
    for batch in _batches(lengths.tolist()):
        positions = np.arange(lengths[batch].max())
        mask = (positions < lengths[batch, None]).astype(np.float32)
        padded = words[np.minimum(offsets[batch, None] + positions, len(words) - 1)]
        scores, memory = networks.tag_triggers(padded, topic, mask)
        lattice = Lattice(scores, mask)
        tagging.expected_triggers += sum(map(lattice.expected_spans, range(len(batch))))
        found = [
            (row, ScoredTrigger(sentences[index], trigger))
            for row, index in enumerate(batch)
            for trigger in apart(lattice.spans(row, FLOOR))
        ]
        at_once = max(1, _BATCH_WORDS // len(positions))
        for first in range(0, len(found), at_once):
            _tag_arguments(networks, found[first : first + at_once], memory, mask)
        tagging.candidates += [candidate for _, candidate in found]
    tagging.candidates.sort(key=lambda candidate: (candidate.sentence.start, candidate.trigger.first))
    return tagging


def distances(triggers: Sequence[tuple[int, int]], length: int) -> Integers:
    """For each trigger's first and last word, how far every word lies from it, shifted so that its own are `REACH`."""
    first, last = np.array(triggers, np.int64).T[:, :, None]
    positions = np.arange(length)
    return np.array(REACH + np.clip(positions - last, 0, REACH) + np.clip(positions - first, -REACH, 0), np.int64)


def log_odds(probability: float) -> float:
    bounded = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(bounded / (1 - bounded))


def calibrated(score: float, calibration: Calibration) -> float:
    return (1 + math.tanh((calibration.slope * log_odds(score) + calibration.shift) / 2)) / 2


def _tag_arguments(
    networks: StudentNetworks, found: list[tuple[int, ScoredTrigger]], memory: Floats, mask: Floats
) -> None:
    card = networks.card
    passes = [
        (row, candidate, number)
        for row, candidate in found
        for number in card.tiers_of[card.ontology.types[candidate.trigger.label].name]
    ]
    rows = [row for row, _, _ in passes]
    places = distances([candidate.trigger[:2] for _, candidate, _ in passes], mask.shape[1])
    scores, classes = networks.tag_arguments(memory[rows], mask[rows], places, [number for _, _, number in passes])
    lattice = Lattice(scores, mask[rows])
    for index, (_, candidate, _) in enumerate(passes):
        candidate.arguments += apart(lattice.spans(index, FLOOR))
        candidate.classes = candidate.classes or classes[index].tolist()


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """Sentences of like length go together, so that a batch holds little padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        padding = sum(lengths[index] - lengths[other] for other in batch)
        if batch and ((len(batch) + 1) * lengths[index] > _BATCH_WORDS or padding > 100):
            yield batch
            batch = []
        batch.append(index)
    yield batch
