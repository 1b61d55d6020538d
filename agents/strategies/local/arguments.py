"""Choosing an event's arguments among the reader's answers."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ....schemas.local import Embedder
from ....schemas.ontology import Role
from ....text.english import grammar
from ....text.english.words import spelled_out, words_of
from ....text.spans import overlap
from ....text.windows import Range
from .fitting import fit, is_checkable
from .phrases import noun_groups
from .weights import ARGUMENT, probability

LEAST_LIKELY = 0.17
_CLEAR_YES, _CLEAR_NO, _HOPELESS = 4.0, -7.0, -15.0
"""The reader's log odds."""
_ALIKE = 0.3
"""A span this much like its role's name ("the buyers") needs no support from the reader."""
_KEPT = 4
"""The reader's answers that are weighed for each role."""

Answers = Sequence[tuple[Range, float]]
"""Spans with the reader's log odds, best first."""


@dataclass(frozen=True, slots=True)
class Filler:
    """A span that may fill a role, and the evidence for it."""

    role: Role
    place: Range
    value: int | float | None
    features: dict[str, float]

    @property
    def likelihood(self) -> float:
        """The weights' estimate, unless the reader has no doubt: it knows more fields than they were fitted on."""
        evidence = self.features
        if evidence["support"] < _HOPELESS and evidence["name"] < _ALIKE and not is_checkable(self.role):
            return 0.0
        estimate = probability(ARGUMENT, evidence)
        undisputed = evidence["inexact"] == evidence["behind"] == evidence["rival"] == 0
        return max(estimate, LEAST_LIKELY) if undisputed and evidence["support"] > _CLEAR_YES else estimate

    @property
    def is_count(self) -> bool:
        return self.role.kind == "count" or self.role.type == "int"


def weigh(
    embedder: Embedder, text: str, trigger: Range, passage: Range, answers: Mapping[Role, Answers]
) -> list[Filler]:
    """The reader's answers and the passage's noun groups, for each role that they suit."""
    roles = [role for role, given in answers.items() if given]
    groups = noun_groups(text, passage, trigger)
    options = [_options(text, trigger, role, answers[role], groups) for role in roles]
    places = list(dict.fromkeys(place for each in options for place in each))
    if not places:
        return []
    spans = embedder.embed([text[slice(*place)] for place in places])
    names = [spelled_out(role.name) for role in roles]
    to_names = spans @ embedder.embed(names).T
    to_meanings = spans @ embedder.embed([role.description or name for role, name in zip(roles, names, strict=True)]).T
    fillers = []
    for place, name, meaning in zip(places, to_names, to_meanings, strict=True):
        support = {at: _support(answers[role], place) for at, role in enumerate(roles) if place in options[at]}
        between = words_of(text, min(place[1], trigger[1]), max(place[0], trigger[0]))
        for at, own in support.items():
            role, (value, odds) = roles[at], options[at][place]
            features = {
                "support": own,
                "inexact": own - odds,
                "behind": answers[role][0][1] - own,
                "rival": max(support.values()) - own,
                "meaning": float(meaning[at]),
                "meaning_behind": float(meaning.max() - meaning[at]),
                "name": float(name[at]),
                "name_behind": float(name.max() - name[at]),
                "distance": math.log1p(len(between)),
                "clauses": any(word.lower in grammar.CLAUSE_OPENERS for word in between),
                "group": place in groups,
                "late_role": 0.0 if is_checkable(role) or role.kind == "place" else math.log1p(at),
            } | _form(text, place, role)
            fillers.append(Filler(role, place, value, features))
    return fillers


def _options(
    text: str, trigger: Range, role: Role, answers: Answers, groups: list[Range]
) -> dict[Range, tuple[int | float | None, float]]:
    """Each span that suits the role, with its value and the reader's log odds."""
    odds = dict(answers)
    spans = [*answers[:_KEPT], *((each, odds.get(each, answers[-1][1] - 1)) for each in groups)]
    options: dict[Range, tuple[int | float | None, float]] = {}
    for place, score in spans:
        if (fitted := fit(text, place, role)) and not overlap(fitted[0], trigger):
            options.setdefault(fitted[0], (fitted[1], score))
    return options


def _support(answers: Answers, place: Range) -> float:
    """The best log odds of an answer that is largely this span."""
    return max((odds for at, odds in answers if _shared(at, place) > 0.3), default=answers[-1][1] - 2)


def _shared(one: Range, other: Range) -> float:
    return (min(one[1], other[1]) - max(one[0], other[0])) / (max(one[1], other[1]) - min(one[0], other[0]))


def choose(fillers: Sequence[Filler]) -> list[Filler]:
    """The likeliest answer for each role. No words are used twice, except that a count may lie within a phrase."""
    chosen: dict[str, Filler] = {}
    for each in sorted(fillers, key=lambda each: -each.likelihood):
        needed = each.role.required and (each.features["support"] > _CLEAR_NO or is_checkable(each.role))
        rivals = [other for other in chosen.values() if other.is_count == each.is_count or other.place == each.place]
        if (needed or each.likelihood >= LEAST_LIKELY) and not any(overlap(each.place, at.place) for at in rivals):
            chosen.setdefault(each.role.name, each)
    return list(chosen.values())


def _form(text: str, place: Range, role: Role) -> dict[str, float]:
    """Whether the span looks like a whole noun group of the role's kind."""
    words = words_of(text, *place)
    before = words_of(text, max(0, place[0] - 30), place[0])[-1:]
    after = words_of(text, place[1], min(len(text), place[1] + 30))[:1]
    goes_on = [word.text.isalnum() and word.lower not in grammar.PHRASE_ENDS for word in after]
    return {
        "length": math.log(len(words)),
        "breaks": any(word.text in grammar.PHRASE_ENDS for word in words[1:]),
        "party": role.kind == "party",
        "place": role.kind == "place",
        "named_place": role.kind == "place" and words[-1].text[0].isupper(),
        "cut_start": any(word.text.isalnum() and word.lower not in grammar.PHRASE_ENDS for word in before),
        "cut_end": (any(goes_on) and not grammar.is_past(after[0].lower)) or text.startswith(("-", "'", "’"), place[1]),
    }
