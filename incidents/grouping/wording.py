"""The telling words of a report, weighted by how rare they are in the language, so that no store is needed."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from ...text.frequencies import RARE, zipf
from ...text.words import HAN, plain

MAX_TERMS = 60
"""For one report. An incident keeps twice as many."""
UNIT = 1000
"""The length of a full report's vector."""
NAME_BOOST = 1.6

_WORD = re.compile(rf"\d+(?:[.,]\d+)+|[^\W_{HAN}]+")
_TOKEN = re.compile(rf"(?=([{HAN}]{{2}}))|({_WORD.pattern})")
_UNSPACED = re.compile(f"[{HAN}]")
_STEM = 7
_EMPTY = 5.6
"""A word as common as this tells nothing."""
_GRAMMATICAL = 6.0
_THIN = 120.0
"""Added to a vector's squared length, so that two one-line reports never seem to share much."""


def words_of(passage: str) -> list[str]:
    folded = plain(passage)
    if _UNSPACED.search(folded):
        return [pair or word for pair, word in _TOKEN.findall(folded)]
    return _WORD.findall(folded)


def terms_of(
    words: Iterable[str], name_words: Collection[str], expected: Collection[str], language: str
) -> dict[str, int]:
    """`expected` are the terms that any report of this type would have."""
    weights: dict[str, float] = {}
    for word, count in Counter(words).items():
        term, weight, may_be_name = _weighed(word, language)
        if may_be_name and word in name_words:
            weight = max(weight, 1.0) * NAME_BOOST
        if count > 1:
            weight *= 1 + math.log(count)
        if term in expected:
            weight *= 0.3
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


@lru_cache(maxsize=50_000)
def _weighed(word: str, language: str) -> tuple[str, float, bool]:
    """A word's term, its rarity, and whether it says enough to count as part of a name."""
    may_be_name = len(word) > 1 and (word.isdigit() or zipf(word, language) < _GRAMMATICAL)
    return term_of(word), _rarity(word, language), may_be_name


def _rarity(word: str, language: str) -> float:
    if word[0].isdigit():
        return 0.0 if len(word) < 2 else 1.3 if len(word) == 2 else 2.2
    return max(0.0, _EMPTY - max(RARE, zipf(word, language))) if len(word) > 1 else 0.0
