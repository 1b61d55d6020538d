"""A student's answer for a window: drafted hypotheses, and how sure it is of them as a whole."""

import math
from dataclasses import dataclass

from ....schemas.event import Modality
from ....schemas.ontology import EventType, Role, Schema
from ....schemas.student import ModelCard, StudentNetworks, classes_of
from ....text.english.modality import judge_modality
from ....text.numbers import find_numbers, read_number
from ....text.windows import Range
from ...values import Draft, Hypothesis, Mention, Plan, Scalar, Window
from .sentences import spelled, split
from .tagging import ScoredTrigger, calibrated, tag

TRIGGER_CUT = 0.3
ARGUMENT_CUT = 0.2
"""The best F1 on the built-in student's held-out articles. A span pays if its chance is near half of the F1."""

_Value = Scalar | dict[str, Scalar]


@dataclass(frozen=True, slots=True)
class StudentAnswer:
    plan: Plan
    certainty: float
    """With events, the F1 that the student expects of their triggers and arguments. Without, `emptiness`."""
    emptiness: float
    """The chance that the window has no event."""


@dataclass
class _Expectation:
    """Sums of probabilities, from which an expected F1 follows."""

    given: int = 0
    right: float = 0.0
    present: float = 0.0

    def add(self, probability: float, is_given: bool) -> None:
        self.given += is_given
        self.right += probability * is_given
        self.present += probability


def answer(networks: StudentNetworks, schema: Schema, window: Window) -> StudentAnswer:
    text, card = window.document, networks.card
    sentences = split(text, window.start, window.end)
    if not sentences:
        return StudentAnswer(Plan(), 1.0, 1.0)
    tagging = tag(networks, sentences, networks.encode([spelled(text, sentence) for sentence in sentences]))
    faint = max(0.0, tagging.expected_triggers - sum(candidate.trigger.probability for candidate in tagging.candidates))
    expectation, emptiness = _Expectation(present=faint), math.exp(-faint)
    mentions = []
    for candidate in tagging.candidates:
        event_type = schema.event_type(card.ontology.types[candidate.trigger.label].name)
        if event_type is None:
            continue
        confidence = calibrated(candidate.trigger.probability, card.triggers)
        is_given = confidence >= TRIGGER_CUT
        emptiness *= 1 - confidence
        expectation.add(confidence, is_given)
        for argument in candidate.arguments:
            chance = calibrated(argument.probability, card.arguments)
            expectation.add(confidence * chance, is_given and chance >= ARGUMENT_CUT)
        if is_given:
            mentions.append(Mention(hypotheses=(_hypothesis(card, event_type, text, candidate, confidence),)))
    certainty = 2 * expectation.right / (expectation.given + expectation.present) if mentions else emptiness
    return StudentAnswer(Plan(mentions=tuple(mentions)), certainty, emptiness)


def _hypothesis(
    card: ModelCard, event_type: EventType, text: str, candidate: ScoredTrigger, confidence: float
) -> Hypothesis:
    start, end = candidate.sentence.characters(candidate.trigger.first, candidate.trigger.last)
    filled = {
        role.name: _classified(card, role, candidate) if classes_of(role) else _tagged(card, role, text, candidate)
        for role in event_type.roles
    }
    return Hypothesis(
        trigger=text[start:end],
        event_type=event_type.name,
        confidence=round(confidence, 3),
        rationale="tagged by the student",
        modality=_modality(card, candidate, judge_modality(text, start, end)),
        places=((start, end),),
        draft=Draft(arguments={name: values for name, values in filled.items() if values}),
        is_final=True,
    )


def _tagged(card: ModelCard, role: Role, text: str, candidate: ScoredTrigger) -> list[_Value]:
    """The spans that pass the cut-off and fit the role. A required role takes the best one, however weak."""
    label = card.roles.index(role.name)
    values: list[_Value] = []
    for span in candidate.arguments:
        is_likely = calibrated(span.probability, card.arguments) >= ARGUMENT_CUT
        if span.label == label and (is_likely or (role.required and not values)):
            value = _value(role, text, candidate.sentence.characters(span.first, span.last))
            values += [value] if value else []
    return values if role.many else values[:1]


def _value(role: Role, text: str, place: Range) -> dict[str, Scalar] | None:
    start, words = place[0], text[slice(*place)]
    if role.type == "text":
        return {"text": words, "start": start}
    if number := read_number(words):
        return {"text": words, "value": number.value, "start": start}
    for number in find_numbers(text, *place)[:1]:
        return {"text": text[number.start : number.end], "value": number.value, "start": number.start}
    return None


def _classified(card: ModelCard, role: Role, candidate: ScoredTrigger) -> list[_Value]:
    odds = dict(zip(card.classes, candidate.classes[len(card.modalities) :], strict=True))
    ranked = sorted(classes_of(role), key=lambda value: -odds[role.name, value])
    if role.many and role.type == "choice":
        return [value for value in ranked if odds[role.name, value] > 0] or list(ranked[: role.required])
    is_stated = sum(1 + math.tanh(odds[role.name, value] / 2) for value in ranked) / 2 >= 0.5
    return [ranked[0]] if is_stated or role.required else []


def _modality(card: ModelCard, candidate: ScoredTrigger, by_grammar: Modality) -> Modality:
    if by_grammar not in card.modalities:
        return by_grammar
    return max(card.modalities, key=lambda modality: candidate.classes[card.modalities.index(modality)])
