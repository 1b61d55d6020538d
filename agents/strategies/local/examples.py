"""Retrieval: what the user's examples teach about an event type, and the cues that a chat model writes for it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ....schemas.local import Floats, LocalModel
from ....schemas.ontology import EventType
from ....settings.snapshot import Snapshot
from ....text.english.words import MAX_SENTENCE, content_words, passages, spelled_out
from ...prompting.templates import render
from ...retrieval.agent import checked_examples
from ...values import Examples
from .ranking import Ranker
from .similarity import Lexicon, TypeVectors, compare, cosines
from .triggers import Judged, judge_sentences

_MAX_TOKENS = 28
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


def learn(
    snapshot: Snapshot, model: LocalModel, lexicon: Lexicon, ranker: Ranker, event_type: EventType, cues: Sequence[str]
) -> Lesson:
    """An example teaches its trigger, which is found as any other is, and nothing about its participants."""
    plain = TypeVectors(lexicon, event_type, cues)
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
    return Lesson(TypeVectors(lexicon, event_type, [*cues, *triggers]), shown, ranker)


def write_examples(snapshot: Snapshot, model: LocalModel, event_type: EventType) -> Examples:
    """The chat model continues a thesaurus entry for the type."""
    entry = {
        "title": spelled_out(event_type.name).title(),
        "definition": " ".join(event_type.description.split())[:MAX_SENTENCE],
    }
    beginnings = [
        render(snapshot, "small_retrieval", field=field, **entry) for field in ("Verbs", "Nouns", "Kinds", "Example")
    ]
    *lists, example = model.finish_lines("retrieval", beginnings, _MAX_TOKENS)
    cues: dict[str, None] = {}
    for reply in lists:
        items = [item.strip(" .").lower() for item in reply.text.split(",")]
        whole = items[:-1] if reply.truncated else items
        cues |= dict.fromkeys(item for item in whole if content_words(item) and len(item.split()) <= 3)
    sentences = checked_examples([] if example.truncated else [example.text], event_type, 1).sentences
    return Examples(sentences=sentences, cues=tuple(cues))
