"""Judging a sentence against an event type, and finding the word that carries the answer.

The entailment model says whether the sentence reports such an event. Where it looked says from which word, so a
trigger need not resemble any word of the definition.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ....schemas.local import Entailment, Floats, LocalModel, Statement
from ....settings.snapshot import Snapshot
from ....text.english.words import Word
from .questions import claim_about
from .ranking import Features, Regression, log_shares
from .similarity import Pairing

WORTH_READING = 0.02
"""A sentence is not read for a type if embeddings give none of its words this chance of being the trigger."""
TYPES_READ = 3
"""For one sentence, at most."""
LEAD_SENTENCES, _LEAD_TYPES = 2, 8
CLEARLY_FITS = 2.0
"""The entailment odds from which a sentence's best word is asked about, however unlike a trigger it looks."""


@dataclass(frozen=True, slots=True)
class Judged:
    """A pairing that the entailment model has read. The arrays have a row for each of its words."""

    pairing: Pairing
    named: float
    """Log odds that the sentence reports what the type's name says."""
    evidence: Floats
    states: Floats


@dataclass(frozen=True, slots=True)
class Candidate:
    """A word that may be the trigger of its pairing's type."""

    pairing: Pairing
    word: Word
    features: Features
    confidence: float


def worth_reading(pairings: Sequence[Pairing], similarity: Regression) -> list[Pairing]:
    """The likeliest types of each sentence. The lead, which tells what an article is about, is read for more."""
    by_sentence: dict[tuple[int, int], list[tuple[float, Pairing]]] = {}
    for pairing in pairings:
        chance = max(map(similarity.probability, pairing.features))
        by_sentence.setdefault(pairing.sentence, []).append((chance, pairing))
    chosen = []
    for number, rivals in enumerate(by_sentence.values()):
        rivals.sort(key=lambda rival: -rival[0])
        if number < LEAD_SENTENCES:
            chosen += [pairing for _, pairing in rivals[:2]]
            chosen += [pairing for chance, pairing in rivals[2:_LEAD_TYPES] if chance >= WORTH_READING / 10]
        else:
            chosen += [pairing for chance, pairing in rivals[:TYPES_READ] if chance >= WORTH_READING]
    return chosen


def judge_sentences(snapshot: Snapshot, model: LocalModel, text: str, pairings: Sequence[Pairing]) -> list[Judged]:
    """By the type's name, which draws attention to the trigger. A definition draws it to the participants too."""
    statements = [
        Statement(claim_about(snapshot, pairing.event_type, "name"), text[slice(*pairing.sentence)])
        for pairing in pairings
    ]
    distinct = list(dict.fromkeys(statements))
    found = dict(zip(distinct, model.entail("planning", distinct), strict=True))
    readings = zip(pairings, (found[asked] for asked in statements), strict=True)
    return [_judged(pairing, reading) for pairing, reading in readings if reading.pieces]


def _judged(pairing: Pairing, reading: Entailment) -> Judged:
    ends = [pairing.sentence[0] + end for _, end in reading.pieces]
    firsts = np.searchsorted(ends, [word.start for word in pairing.words], side="right").clip(max=len(ends) - 1)
    features = np.array([list(features.values()) for features in pairing.features], np.float32)
    sentence = np.full((len(firsts), 2), [reading.odds, np.log(len(firsts))], np.float32)
    attention = log_shares(reading.attention[firsts])
    # Against the sentence's other words, a share means the same in a long sentence as in a short one.
    attention -= attention.mean(axis=0)
    states = reading.states[firsts]
    return Judged(pairing, reading.odds, np.hstack([features, sentence, attention, states]), states)
