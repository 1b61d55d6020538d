"""Picking the event types that a window may hold, so that a large schema does not make a large prompt."""

import math
import re
from collections import Counter
from collections.abc import Mapping

from ...schemas.ontology import Schema
from ..values import Examples

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|[\u3040-\u9fff]{1,2}|[^\W\d_]+")
_SUFFIX = re.compile(r"(?<=...)(?:ied|ies|ing|ed|es|s|e|y)$")
_DOUBLED = re.compile(r"(.)\1$")


class TypeIndex:
    """Ranks types by the rare words that their name, definition and examples share with a text."""

    def __init__(self, schema: Schema, examples: Mapping[str, Examples]) -> None:
        self._weights: dict[str, dict[str, float]] = {}
        for event_type in schema.types:
            written = examples.get(event_type.name, Examples())
            self._weights[event_type.name] = (
                dict.fromkeys(_stems(*written.sentences), 1.0)
                | dict.fromkeys(_stems(event_type.description, *event_type.examples), 2.0)
                | dict.fromkeys(_stems(event_type.name, *written.cues), 5.0)
            )
        spread = Counter(stem for weights in self._weights.values() for stem in weights)
        self._rarity = {stem: math.log(len(schema.types) / count) ** 2 for stem, count in spread.items()}

    def ranked(self, text: str) -> list[str]:
        """Every type's name, likeliest first."""
        stems = _stems(text)

        def score(name: str) -> float:
            weights = self._weights[name]
            return math.fsum(weights[stem] * self._rarity[stem] for stem in weights.keys() & stems)

        return sorted(self._weights, key=score, reverse=True)


def _stems(*texts: str) -> set[str]:
    return {
        _DOUBLED.sub(r"\1", _SUFFIX.sub("", word.lower()))[:6] for text in texts for word in set(_WORD.findall(text))
    }
