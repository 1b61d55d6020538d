"""The scorer's opinion of each possible argument. Unlike the reader, it is told which trigger is meant."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ....schemas.local import LocalModel
from ....schemas.ontology import Role
from .arguments import Filler

_FLOOR = -10.0
"""Log probabilities below this tell nothing apart."""
_ARTICLE = re.compile(r"^(?:the|an?) (?=\S)", re.IGNORECASE)


def seconded(
    model: LocalModel, text: str, events: Sequence[Sequence[Filler]], prompts: Sequence[Mapping[Role, str]]
) -> list[list[Filler]]:
    """Each event's fillers, with how likely the answer to their role's prompt is to begin as they do."""
    asked = [
        {each.role: by_role[each.role] for each in fillers} for fillers, by_role in zip(events, prompts, strict=True)
    ]
    rows = _numbered([prompt for by_role in asked for prompt in by_role.values()])
    columns = _numbered([form for fillers in events for each in fillers for form in _forms(text, each)])
    scores = model.choose("coding", list(rows), list(columns))

    def weighed(filler: Filler, by_role: Mapping[Role, str]) -> Filler:
        forms = [columns[form] for form in _forms(text, filler)]
        odds = {
            role: max(float(np.logaddexp.reduce(scores[rows[prompt], forms])), _FLOOR)
            for role, prompt in by_role.items()
        }
        opinion = {"seconded": odds[filler.role], "seconded_rival": max(odds.values()) - odds[filler.role]}
        return replace(filler, features=filler.features | opinion)

    return [[weighed(each, by_role) for each in fillers] for fillers, by_role in zip(events, asked, strict=True)]


def _forms(text: str, filler: Filler) -> list[str]:
    """An answer may drop the span's article."""
    span = text[slice(*filler.place)]
    return list(dict.fromkeys([span, _ARTICLE.sub("", span)]))


def _numbered(items: Sequence[str]) -> dict[str, int]:
    return {item: number for number, item in enumerate(dict.fromkeys(items))}
