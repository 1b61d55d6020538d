"""The telling words of a report, weighted by how rare they are in the language, so that no store is needed."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping

from ..text.frequencies import RARE, zipf
from ..text.words import HAN, plain

MAX_TERMS = 60
"""For one report. An incident keeps twice as many."""
UNIT = 1000
"""The length of a full report's vector."""
NAME_BOOST = 1.6

_TOKEN = re.compile(rf"(?=([{HAN}]{{2}}))|(\d+(?:[.,]\d+)+|[^\W_{HAN}]+)")
_STEM = 7
_EMPTY = 5.6
"""A word as common as this tells nothing."""
_GRAMMATICAL = 6.0
_THIN = 120.0
"""Added to a vector's squared length, so that two one-line reports never seem to share much."""


def terms_of(passage: str, name_words: Collection[str], expected: Collection[str], language: str) -> dict[str, int]:
    """`expected` are the terms that any report of this type would have."""
    counts = Counter(pair or word for pair, word in _TOKEN.findall(plain(passage)))
    weights: dict[str, float] = {}
    for word, count in counts.items():
        rarity = _rarity(word, language)
        is_name = word in name_words and len(word) > 1 and (word.isdigit() or zipf(word, language) < _GRAMMATICAL)
        weight = max(rarity, 1.0) * NAME_BOOST if is_name else rarity
        term = term_of(word)
        weight *= (1 + math.log(count)) * (0.3 if term in expected else 1.0)
        if weight > weights.get(term, 0):
            weights[term] = weight
    kept = sorted(weights.items(), key=lambda item: (-item[1], item[0]))[:MAX_TERMS]
    length = math.sqrt(_THIN + sum(weight * weight for _, weight in kept))
    return {term: round(UNIT * weight / length) for term, weight in kept}


def term_of(word: str) -> str:
    """Cutting a word short stems it well enough, in any language."""
    if word.isalpha():
        return (word.removesuffix("s") if len(word) > 3 else word)[:_STEM]
    return word.replace(",", "")[:20]


def summed(one: Mapping[str, int], other: Mapping[str, int]) -> dict[str, int]:
    total = Counter(one)
    total.update(other)
    return dict(sorted(total.items(), key=lambda item: (-item[1], item[0]))[: 2 * MAX_TERMS])


def _rarity(word: str, language: str) -> float:
    if word[0].isdigit():
        return 0.0 if len(word) < 2 else 1.3 if len(word) == 2 else 2.2
    return max(0.0, _EMPTY - max(RARE, zipf(word, language))) if len(word) > 1 else 0.0
