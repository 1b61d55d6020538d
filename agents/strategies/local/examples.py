"""Retrieval: what the user's examples teach about an event type."""

from dataclasses import dataclass

import numpy as np

from ....schemas.local import Floats, LocalModel
from ....schemas.ontology import EventType
from ....settings.snapshot import Snapshot
from ....text.english.words import content_words, passages
from .ranking import Ranker
from .similarity import Lexicon, TypeVectors, compare, cosines
from .triggers import Judged, judge_sentences

_UNRELATED = 0.2
"""The cosine up to which two words in their sentences have nothing in common."""


@dataclass(frozen=True, slots=True)
class Lesson:
    """All that the planner knows of one event type."""

    vectors: TypeVectors
    shown: list[Floats]
    """The trigger of each of the user's examples, as the entailment model sees it in its sentence."""
    ranker: Ranker

    def likeness(self, sentence: Judged) -> Floats:
        """For each word, from 0 to 1, how far it is used as the trigger of an example is."""
        if not self.shown:
            return np.zeros(len(sentence.states), np.float32)
        nearest = cosines(self._directions(sentence.states), self._directions(np.stack(self.shown))).max(axis=1)
        scaled: Floats = np.maximum(nearest - _UNRELATED, 0) / (1 - _UNRELATED)
        return scaled

    def _directions(self, states: Floats) -> Floats:
        """Without what all words share. The states are the last columns of the ranker's evidence."""
        width = states.shape[1]
        own = (states - self.ranker.mean[-width:]) / self.ranker.spread[-width:]
        directions: Floats = own / np.linalg.norm(own, axis=1, keepdims=True)
        return directions


def learn(snapshot: Snapshot, model: LocalModel, lexicon: Lexicon, ranker: Ranker, event_type: EventType) -> Lesson:
    """An example teaches its trigger, which is found as any other is, and nothing about its participants."""
    plain = TypeVectors(lexicon, event_type)
    triggers, shown = [], []
    for example in event_type.examples:
        pairings = compare(lexicon, example, passages(example, 0, len(example)), [plain])
        words = [
            (odds, word.lower, state)
            for sentence in judge_sentences(snapshot, model, example, pairings)
            for odds, word, state in zip(
                ranker.log_odds(sentence.evidence), sentence.pairing.words, sentence.states, strict=True
            )
        ]
        if words:
            _, trigger, state = max(words, key=lambda word: word[0])
            triggers += content_words(trigger)
            shown.append(state)
    return Lesson(TypeVectors(lexicon, event_type, triggers), shown, ranker)
