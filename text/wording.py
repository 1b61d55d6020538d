"""The telling words of a passage, weighted by how rare they are in the language, so that no store is needed."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from .frequencies import RARE, guess_language, zipf
from .words import HAN, plain

Vector = dict[str, int]
"""Weights by term, the heaviest first."""
Wording = dict[str, Vector]
"""A vector for each part in `SIZES` that has any term."""

SIZES = {"words": 40, "names": 14, "numbers": 6, "opening": 16}
"""The terms that one passage keeps. A sum of passages keeps twice as many."""
UNIT = 100
"""The length of one passage's vector."""
LONGEST = 3000
OPENING = 400
"""Characters."""

_WORD = re.compile(rf"\d+(?:[.,]\d+)+|[^\W_{HAN}]+")
_PAIR = re.compile(rf"(?=([{HAN}]{{2}}))")
_WITHIN_A_SENTENCE = re.compile(r"(?<=[\w,] )\w+")
_STEM = 7
_EMPTY = 5.6
"""A word as common as this tells nothing."""


def wording_of(passage: str, names: Iterable[str] = ()) -> Wording:
    """`names` count as names however they are written, and even if the passage only describes them."""
    passage = passage[:LONGEST]
    written = _WORD.findall(passage)
    given = [word for name in names for word in words_of(name)]
    words = Counter(words_of(passage))
    language = guess_language(list(words.elements()))
    words.update(set(given) - words.keys())
    capitalised = {plain(word) for word in written if word[0].isupper()} - {word for word in written if word.islower()}
    within = set(words_of(" ".join(_WITHIN_A_SENTENCE.findall(passage))))
    named = {word for word in capitalised if word in within or zipf(word, language) <= RARE}.union(given)
    parts = {
        "words": words,
        "names": {word: count for word, count in words.items() if word in named},
        "numbers": {word: count for word, count in words.items() if word[0].isdigit()},
        "opening": Counter(words_of(passage[:OPENING])),
    }
    vectors = {part: _vector(counts, language, SIZES[part], part == "names") for part, counts in parts.items()}
    return {part: vector for part, vector in vectors.items() if vector}


def summed(one: Wording, other: Wording) -> Wording:
    totals = {part: Counter(one.get(part)) + Counter(other.get(part)) for part in SIZES}
    return {part: dict(_heaviest(total, 2 * SIZES[part])) for part, total in totals.items() if total}  # type: ignore[arg-type]


def words_of(passage: str) -> list[str]:
    """In a script without spaces, each pair of characters."""
    folded = plain(passage)
    return _WORD.findall(folded) + ([] if folded.isascii() else _PAIR.findall(folded))


def term_of(word: str) -> str:
    """Cutting a word short stems it well enough, in any language."""
    if word.isalpha():
        return (word.removesuffix("s") if len(word) > 3 else word)[:_STEM]
    return word.replace(",", "")[:20]


def _vector(counts: Mapping[str, int], language: str, size: int, of_names: bool) -> Vector:
    weights: dict[str, float] = {}
    for word, count in counts.items():
        term, rarity = _weighed(word, language, of_names)
        if rarity:
            # The count matters more among names: the one that a passage dwells on is what it is about.
            weight = rarity * (math.sqrt(count) if of_names else 1 + math.log(count))
            weights[term] = max(weight, weights.get(term, 0))
    kept = _heaviest(weights, size)
    length = math.hypot(*(weight for _, weight in kept))
    return {term: math.ceil(UNIT * weight / length) for term, weight in kept}


def _heaviest(weights: Mapping[str, float], size: int) -> list[tuple[str, float]]:
    """Among equals, those that came first."""
    return sorted(weights.items(), key=lambda item: -item[1])[:size]


@lru_cache(maxsize=50_000)
def _weighed(word: str, language: str, is_name: bool) -> tuple[str, float]:
    if word[0].isdigit():
        rarity = (0.6, 1.3, 2.2)[min(len(word), 3) - 1]
    else:
        rarity = max(0.0, _EMPTY - max(RARE, zipf(word, language))) if len(word) > 1 else 0.0
    return term_of(word), max(rarity, 1.0) if is_name and rarity else rarity
