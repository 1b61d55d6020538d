"""Planning: from a window's sentences to ranked hypotheses.

Three looks, each dearer and at less text: embeddings pick the sentences to read, entailment finds their likely
triggers, and the sentences that have one are held against the definition.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ....schemas.local import LocalModel
from ....schemas.ontology import EventType
from ....settings.snapshot import Snapshot
from ....text.english import grammar
from ....text.english.words import Word, passages, spelled_out, stem, words_of
from ....text.spans import overlap
from ....text.windows import Range
from ...values import Hypothesis, Mention, Plan, Window
from .examples import Lesson
from .kinds import narrowed
from .near_misses import explain
from .phrases import phrase_around, with_particle
from .questions import DefinitionQuestions, statement
from .ranking import Features, Weights, probability
from .similarity import Lexicon, Pairing, compare
from .subjects import untold_subjects
from .triggers import CLEARLY_FITS, LEAD_SENTENCES, Candidate, Judged, judge_sentences, worth_reading

LEAST_CONFIDENCE = 0.3
WORTH_ASKING = -2.0
"""The log odds below which a word is not looked at again."""
_ASKED = 3
"""Words of one sentence for one type, at most."""
_FAR_BEHIND = 2.5
_SIMILAR_ENOUGH = 0.06
"""The least confidence of the embedding baseline."""
_NEAR = 5
_BREAKS = grammar.CLAUSE_OPENERS | {"and", "or"}


@dataclass(frozen=True, slots=True)
class Planner:
    snapshot: Snapshot
    model: LocalModel
    lexicon: Lexicon
    weights: Weights
    questions: DefinitionQuestions

    def plan(self, window: Window, lessons: Mapping[str, Lesson]) -> Plan:
        text = window.document
        pairings = self.pairings(window, lessons)
        if self.snapshot.method.strategy == "embedding":
            return Plan(mentions=self._mentions(text, self._similar(pairings)))
        judged = judge_sentences(self.snapshot, self.model, text, worth_reading(pairings, self.weights.similarity))
        candidates = self.candidates(text, judged, lessons)
        likely = [candidate for candidate in candidates if candidate.confidence >= LEAST_CONFIDENCE]
        sentences = passages(text, window.start, window.end)
        if len(sentences) > 1:
            likely += untold_subjects(candidates, likely, lead_end=sentences[:LEAD_SENTENCES][-1][1])
        notes = explain(text, judged, candidates, likely, LEAST_CONFIDENCE)
        return Plan(mentions=self._mentions(text, likely), notes=notes)

    def pairings(self, window: Window, lessons: Mapping[str, Lesson]) -> list[Pairing]:
        sentences = passages(window.document, window.start, window.end)
        return compare(self.lexicon, window.document, sentences, [lesson.vectors for lesson in lessons.values()])

    def candidates(self, text: str, judged: Sequence[Judged], lessons: Mapping[str, Lesson]) -> list[Candidate]:
        """Each sentence's likeliest triggers, with the odds that the sentence states the definition."""
        found = self._shortlist(judged, lessons)
        fittest = {sentence.pairing.sentence: sentence for sentence in sorted(judged, key=lambda read: read.named)}
        asked = [
            (text[slice(*pairing.sentence)], self._narrowed(text, pairing, fittest[pairing.sentence]))
            for pairing, _, _ in found
        ]
        entailed = self.questions.states_definition("planning", asked)
        candidates = []
        for (pairing, word, features), odds in zip(found, entailed, strict=True):
            evidence = features | {"entailed": odds}
            candidates.append(Candidate(pairing, word, evidence, self.weights.confidence.probability(evidence)))
        return candidates

    def _narrowed(self, text: str, pairing: Pairing, fittest: Judged) -> EventType:
        """Only for the type whose name fits the sentence best: "opened fire" also comes near one kind of disaster."""
        if fittest.pairing is not pairing or fittest.named < 0:
            return pairing.event_type
        return narrowed(self.lexicon, pairing.event_type, text[slice(*pairing.sentence)])

    def _shortlist(
        self, judged: Sequence[Judged], lessons: Mapping[str, Lesson]
    ) -> list[tuple[Pairing, Word, Features]]:
        ranked = [self.weights.trigger.log_odds(sentence.evidence) for sentence in judged]
        best_for_word: dict[Word, float] = {}
        for sentence, odds in zip(judged, ranked, strict=True):
            for word, own in zip(sentence.pairing.words, odds.tolist(), strict=True):
                best_for_word[word] = max(own, best_for_word.get(word, own))
        found = []
        for sentence, odds in zip(judged, ranked, strict=True):
            pairing = sentence.pairing
            taught = lessons[pairing.event_type.name].likeness(sentence)
            promise = odds + taught * self.weights.confidence.weights["like_example"]
            least = max(WORTH_ASKING, promise.max() - _FAR_BEHIND)
            if sentence.named > CLEARLY_FITS:
                least = min(least, promise.max())
            for row in np.argsort(-promise)[:_ASKED]:
                if promise[row] >= least:
                    features = {
                        "ranked": float(odds[row]),
                        "behind_word": float(odds.max() - odds[row]),
                        "behind_type": best_for_word[pairing.words[row]] - float(odds[row]),
                        "named": sentence.named,
                        "like_example": float(taught[row]),
                    }
                    found.append((pairing, pairing.words[row], features))
        return found

    def _similar(self, pairings: Sequence[Pairing]) -> list[Candidate]:
        """The embedding baseline's triggers."""
        return [
            Candidate(pairing, word, features, confidence)
            for pairing in pairings
            for word, features in zip(pairing.words, pairing.features, strict=True)
            if (confidence := self.weights.similarity.probability(features)) >= _SIMILAR_ENOUGH
        ]

    def _mentions(self, text: str, candidates: Sequence[Candidate]) -> tuple[Mention, ...]:
        """Candidates on one place are rival hypotheses of one mention."""
        likely = sorted(candidates, key=lambda candidate: -candidate.confidence)
        mentions: dict[Range, list[Hypothesis]] = {}
        for rank, candidate in enumerate(likely):
            if any(_same_mention(text, candidate, better) for better in likely[:rank]):
                continue
            hypothesis = self._hypothesis(text, candidate)
            (place,) = hypothesis.places
            rivals = mentions.setdefault(next((other for other in mentions if overlap(other, place)), place), [])
            if all(rival.event_type != hypothesis.event_type for rival in rivals):
                rivals.append(hypothesis)
        limit = self.snapshot.method.hypotheses
        return tuple(Mention(hypotheses=tuple(mentions[place][:limit])) for place in sorted(mentions))

    def _hypothesis(self, text: str, candidate: Candidate) -> Hypothesis:
        pairing = candidate.pairing
        if self.snapshot.ontology.trigger_extent == "phrase":
            place = phrase_around(text, pairing.sentence, candidate.word, _event_nouns(pairing.event_type))
        else:
            place = with_particle(text, pairing.sentence, candidate.word)
        return Hypothesis(
            trigger=text[slice(*place)],
            event_type=pairing.event_type.name,
            confidence=round(candidate.confidence, 3),
            rationale="" if "rationales" in self.snapshot.method.without else _rationale(candidate),
            places=(place,),
        )


def _event_nouns(event_type: EventType) -> set[str]:
    """The stems of a type's name. A word that also names a role is an argument, and no part of a trigger."""
    roles = {stem(word) for role in event_type.roles for word in spelled_out(role.name).split()}
    return {stem(word) for word in spelled_out(event_type.name).split()} - roles


def _same_mention(text: str, one: Candidate, other: Candidate) -> bool:
    """Whether two words of one short clause suggest the same event, as in "police arrested" or "filed a lawsuit"."""
    if one.pairing is not other.pairing:
        return False
    between = words_of(text, min(one.word.end, other.word.end), max(one.word.start, other.word.start))
    return len(between) <= _NEAR and not any(word.lower in _BREAKS for word in between)


def _rationale(candidate: Candidate) -> str:
    """The evidence that the confidence rests on."""
    word, event_type = candidate.word.text, candidate.pairing.event_type
    if "entailed" not in candidate.features:
        return f'"{word}" is close to the definition of {spelled_out(event_type.name)}.'
    sure = probability(candidate.features["entailed"])
    return f'The model is {sure:.0%} sure that the sentence says that {statement(event_type)}; "{word}" says it most.'
