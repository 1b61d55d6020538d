"""Choosing an event's arguments among the reader's answers."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...schemas.local import Embedder
from ...schemas.ontology import Role
from ...text.spans import overlap
from ...text.windows import Range
from .. import grammar
from .fitting import fit, is_checkable
from .weights import ARGUMENT, probability
from .words import spelled_out, words_of

LEAST_LIKELY = 0.2
_KEPT = 5
"""Answers weighed for each role."""


@dataclass(frozen=True, slots=True)
class Filler:
    """A span that may fill a role, and the evidence for it."""

    role: Role
    place: Range
    value: int | float | None
    features: dict[str, float]

    @property
    def likelihood(self) -> float:
        return probability(ARGUMENT, self.features)


def weigh(
    embedder: Embedder, text: str, trigger: Range, answers: Mapping[Role, Sequence[tuple[Range, float]]]
) -> list[Filler]:
    """The answers that suit their role. Each role's come with their log odds, best first."""
    found = []
    for role, each in answers.items():
        suitable: dict[Range, tuple[int | float | None, float]] = {}
        for place, odds in each:
            if (fitted := fit(text, place, role)) and not overlap(fitted[0], trigger):
                suitable.setdefault(fitted[0], (fitted[1], odds))
        found += [(role, place, *suitable[place]) for place in list(suitable)[:_KEPT]]
    if not found:
        return []
    meanings = embedder.embed([f"{spelled_out(role.name)}: {role.description}" for role in answers])
    likeness = embedder.embed([text[slice(*place)] for _, place, _, _ in found]) @ meanings.T
    columns = {role.name: column for column, role in enumerate(answers)}
    fillers = []
    for row, (role, place, value, odds) in enumerate(found):
        rivals = [score for other, at, _, score in found if other is not role and overlap(at, place)]
        between = text[min(place[1], trigger[1]) : max(place[0], trigger[0])]
        features = {
            "odds": odds,
            "behind": answers[role][0][1] - odds,
            "rival": max(0.0, max(rivals, default=odds) - odds),
            "likeness": float(likeness[row, columns[role.name]]),
            "likeness_behind": float(likeness[row].max() - likeness[row, columns[role.name]]),
            "distance": math.log1p(len(between.split())),
            "checked": is_checkable(role),
        } | _form(text, place, role)
        fillers.append(Filler(role, place, value, features))
    return fillers


def choose(fillers: Sequence[Filler]) -> list[Filler]:
    """The likeliest answer for each role, no words used twice. A required role takes a less likely one."""
    chosen: dict[str, Filler] = {}
    for each in sorted(fillers, key=lambda each: -each.likelihood):
        least = LEAST_LIKELY / 10 if each.role.required else LEAST_LIKELY
        free = not any(overlap(each.place, other.place) for other in chosen.values())
        if free and each.likelihood >= least:
            chosen.setdefault(each.role.name, each)
    return list(chosen.values())


def _form(text: str, place: Range, role: Role) -> dict[str, float]:
    words = words_of(text, *place)
    before = words_of(text, max(0, place[0] - 30), place[0])[-1:]
    after = words_of(text, place[1], min(len(text), place[1] + 30))[:1]
    named = words[-1].text[0].isupper()
    return {
        "length": math.log(len(words)),
        "breaks": any(word.text in grammar.PHRASE_ENDS for word in words[1:]),
        "named_party": named and role.kind == "party",
        "party": role.kind == "party",
        "place": role.kind == "place",
        "placed": role.kind == "place" and any(word.lower in grammar.PREPOSITIONS | {"to"} for word in before),
        "cut_start": any(word.text.isalnum() and word.lower not in grammar.PHRASE_ENDS for word in before),
        "cut_article": any(word.lower in grammar.DETERMINERS for word in before),
        "cut_end": any(
            (word.text.isalnum() and word.lower not in grammar.PHRASE_ENDS and not grammar.is_past(word.lower))
            or word.start == place[1]
            and word.text in "-'’"
            for word in after
        ),
    }
