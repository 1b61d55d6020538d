"""Coding: one question for each role, and Python written from the answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...schemas.local import Answer, LocalModel, Question
from ...schemas.model import Reply
from ...schemas.ontology import EventType, Role
from ...schemas.recipe import Recipe
from ...text.spans import overlap
from ...text.windows import Range, sentence_around
from ..templates import render
from ..values import Attempt, Window
from .fitting import fit
from .questions import yes_odds
from .words import MAX_SENTENCE, spelled_out

LEAST_ODDS = 0.0


@dataclass(frozen=True, slots=True)
class _Filler:
    role: Role
    place: Range
    value: int | float | None
    odds: float


def code(recipe: Recipe, model: LocalModel, window: Window, attempts: Sequence[Attempt]) -> Reply:
    return Reply("\n".join(f"h{each.number} = {_call(recipe, model, window.document, each)}" for each in attempts))


def _call(recipe: Recipe, model: LocalModel, text: str, attempt: Attempt) -> str:
    hypothesis = attempt.hypothesis
    event_type = recipe.ontology.event_type(hypothesis.event_type)
    if event_type is None or any(each.code == "wrong-trigger" for each in attempt.diagnostics):
        return "None"
    trigger = hypothesis.places[0]
    sentence = sentence_around(text, *trigger, MAX_SENTENCE)
    roles = [role for role in event_type.roles if role.type not in ("bool", "choice")]
    questions = [
        Question(_question(recipe, event_type, role, hypothesis.trigger), text[slice(*sentence)]) for role in roles
    ]
    fillers = []
    for role, answers in zip(roles, model.answer("coding", questions), strict=True):
        for answer in answers:
            if found := fit(text, (sentence[0] + answer.start, sentence[0] + answer.end), role):
                fillers.append(_Filler(role, *found, answer.odds))
    chosen: dict[str, _Filler] = {}
    for each in sorted(fillers, key=lambda each: -each.odds):
        taken = [trigger, *(other.place for other in chosen.values())]
        if each.role.name not in chosen and (each.odds > LEAST_ODDS or each.role.required):
            if not any(overlap(each.place, place) for place in taken):
                chosen[each.role.name] = each
    arguments = {}
    for name, each in chosen.items():
        value = {"text": text[slice(*each.place)], "start": each.place[0]}
        arguments[name] = [value if each.value is None else value | {"value": each.value}]
    return f"EventObject(event_type={event_type.name!r}, trigger={hypothesis.trigger!r}, arguments={arguments!r})"


def _question(recipe: Recipe, event_type: EventType, role: Role, trigger: str) -> str:
    return render(recipe, "small_coding", role=spelled_out(role.name), description=role.description, kind=role.kind)
