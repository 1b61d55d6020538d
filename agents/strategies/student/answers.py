"""A student's answer for a window: drafted hypotheses, and how sure it is of them as a whole."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from ....incidents.article import Article
from ....incidents.happenings.network import Ranker
from ....incidents.happenings.ranking import with_happenings
from ....schemas.entity import Evidence
from ....schemas.event import Argument, Event, Modality, Span
from ....schemas.ontology import Role, Schema
from ....schemas.student import ModelCard, StudentNetworks, classes_of
from ....text.english.modality import judge_modality
from ....text.numbers import find_numbers, read_number
from ....text.windows import Range
from ...normalization import normalize
from ...values import Draft, Hypothesis, Mention, Plan, Scalar, Window
from .sentences import spelled, split
from .tagging import ScoredTrigger, Tagging, calibrated, tag
from .vectors import vectors_of

TRIGGER_CUT = 0.3
ARGUMENT_CUT = 0.2
"""The best F1 on the built-in student's held-out articles. A span pays if its chance is near half of the F1."""

_Value = Scalar | dict[str, Scalar]
_Roles = dict[str, list[_Value]]
_Placed = TypeVar("_Placed", Evidence, Argument)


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
    """It reads the window as a text of its own, so offsets are shifted at the end."""
    text, card = window.text, networks.card
    sentences = split(text)
    if not sentences:
        return StudentAnswer(Plan(), 1.0, 1.0)
    words = networks.encode([spelled(text, sentence) for sentence in sentences])
    tagging = tag(networks, sentences, words)
    faint = max(0.0, tagging.expected_triggers - sum(candidate.trigger.probability for candidate in tagging.candidates))
    expectation, emptiness = _Expectation(present=faint), math.exp(-faint)
    for candidate in tagging.candidates:
        if schema.event_type(card.ontology.types[candidate.trigger.label].name):
            confidence = calibrated(candidate.trigger.probability, card.triggers)
            emptiness *= 1 - confidence
            expectation.add(confidence, confidence >= TRIGGER_CUT)
            for argument in candidate.arguments:
                chance = calibrated(argument.probability, card.arguments)
                expectation.add(confidence * chance, confidence >= TRIGGER_CUT and chance >= ARGUMENT_CUT)
    found = events_of(card, schema, window, tagging)
    events = [event for event, _ in found]
    if events and Ranker(networks.ranker).has("subject"):
        article = article_of(window, events, schema)
        events = with_happenings(article, Ranker(networks.ranker, vectors_of(networks, article, sentences, words)))
    mentions = tuple(
        Mention(hypotheses=(_hypothesis(event, classified, window.start),))
        for event, (_, classified) in zip(events, found, strict=True)
    )
    certainty = 2 * expectation.right / (expectation.given + expectation.present) if mentions else emptiness
    return StudentAnswer(Plan(mentions=mentions), certainty, emptiness)


def events_of(card: ModelCard, schema: Schema, window: Window, tagging: Tagging) -> list[tuple[Event, _Roles]]:
    """Each trigger that passes the cut-off with its tagged arguments, and apart from those its choices and flags."""
    text, found = window.text, []
    for candidate in tagging.candidates:
        event_type = schema.event_type(card.ontology.types[candidate.trigger.label].name)
        confidence = calibrated(candidate.trigger.probability, card.triggers)
        if event_type is None or confidence < TRIGGER_CUT:
            continue
        start, end = candidate.sentence.characters(candidate.trigger.first, candidate.trigger.last)
        tagged = {role.name: _tagged(card, role, text, candidate) for role in event_type.roles if not classes_of(role)}
        event = Event(
            event_type=event_type.name,
            trigger=Span(text=text[start:end], start=start, end=end),
            arguments={name: values for name, values in tagged.items() if values},
            confidence=round(confidence, 3),
            modality=_modality(card, candidate, judge_modality(text, start, end)),
        )
        classified = {role.name: _classified(card, role, candidate) for role in event_type.roles if classes_of(role)}
        numbers = {role.name for role in event_type.roles if role.type in ("int", "float")}
        classified |= {name: [_typed(value, window.start) for value in tagged[name]] for name in numbers}
        found.append((normalize(event, event_type, text, window.published), classified))
    return found


def article_of(window: Window, events: Sequence[Event], schema: Schema) -> Article:
    return Article(window.text, window.title, window.published and window.published.date(), events, schema)


def _hypothesis(event: Event, typed: _Roles, shift: int) -> Hypothesis:
    quoted: _Roles = {
        role: [{"text": value.text, "start": value.start + shift} for value in values]
        for role, values in event.arguments.items()
    }
    confidences = {
        f"{role}:{value.start + shift}": value.confidence
        for role, values in event.arguments.items()
        for value in values
        if value.confidence is not None
    }
    report = event.report
    if report and shift:
        subject = report.subject and (
            _shifted(report.subject, shift) if report.subject.field == "text" else report.subject
        )
        occurred = report.occurred and _shifted(report.occurred, shift)
        report = report.model_copy(update={"subject": subject, "occurred": occurred})
    return Hypothesis(
        trigger=event.trigger.text,
        event_type=event.event_type,
        confidence=event.confidence,
        rationale="tagged by the student",
        modality=event.modality,
        places=((event.trigger.start + shift, event.trigger.end + shift),),
        draft=Draft(
            arguments={name: values for name, values in (quoted | typed).items() if values}, confidences=confidences
        ),
        happening=event.happening and event.happening.rpartition(":")[2],
        report=report,
        is_final=True,
    )


def _shifted(span: _Placed, shift: int) -> _Placed:
    return span.model_copy(update={"start": span.start + shift, "end": span.end + shift})


def _typed(argument: Argument, shift: int) -> _Value:
    return {"text": argument.text, "value": argument.value, "start": argument.start + shift}


def _tagged(card: ModelCard, role: Role, text: str, candidate: ScoredTrigger) -> list[Argument]:
    """The spans that pass the cut-off and fit the role. A required role takes the best one, however weak."""
    label = card.roles.index(role.name)
    values: list[Argument] = []
    for span in candidate.arguments:
        chance = calibrated(span.probability, card.arguments)
        if span.label == label and (chance >= ARGUMENT_CUT or (role.required and not values)):
            value = _value(role, text, candidate.sentence.characters(span.first, span.last))
            values += [value.model_copy(update={"confidence": round(chance, 3)})] if value else []
    return values if role.many else values[:1]


def _value(role: Role, text: str, place: Range) -> Argument | None:
    start, end = place
    if role.type == "text":
        return Argument(text=text[start:end], start=start, end=end)
    if number := read_number(text[start:end]):
        return Argument(text=text[start:end], start=start, end=end, value=number.value)
    for number in find_numbers(text, *place)[:1]:
        return Argument(text=text[number.start : number.end], start=number.start, end=number.end, value=number.value)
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
