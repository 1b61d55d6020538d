"""The telling words of a passage, weighted by how rare they are in the language, so that no store is needed."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from operator import itemgetter

from .frequencies import RARE, guess_language, zipf
from .words import HAN, plain

Vector = dict[str, int]
"""Weights by term, the heaviest first."""
Wording = dict[str, Vector]
"""A vector for each part in `SIZES` that has any term."""

SIZES = {"words": 40, "names": 14, "numbers": 6, "opening": 16, "dates": 4}
"""The terms that one passage keeps. A sum of passages keeps twice as many."""
UNIT = 100
"""The length of one passage's vector."""
LONGEST = 3000
OPENING = 400
"""Characters."""

_WORD = re.compile(rf"\d+(?:[.,]\d+)+|[^\W_{HAN}]+")
_PAIR = re.compile(rf"(?=([{HAN}]{{2}}))")
_WITHIN_A_SENTENCE = re.compile(r" (?<=[\w,] )([^\W\da-z]\w*)")
_DATE = re.compile(
    r"\b(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|(?:19|20)\d\d\b|May(?= \d)|(?<=\d )May"
    r"|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?=(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?\b))"
)
_DATED = 600
"""The characters in which a passage says when its news happened."""
_STEM = 7
_EMPTY = 5.6
"""A word as common as this tells nothing."""


def wording_of(passage: str, names: Iterable[str] = ()) -> Wording:
    """`names` count as names however they are written, and even if the passage only describes them."""
    words, own_names, language, others = _read(passage[:LONGEST])
    given = [word for name in names for word in words_of(name)]
    unwritten = dict.fromkeys((word for word in given if word not in words), 1)
    named = own_names.union(given)
    vectors = {
        "words": _vector(words | unwritten, language, "words") if unwritten else others["words"],
        "names": _vector(
            {word: count for word, count in words.items() if word in named} | unwritten, language, "names"
        ),
    }
    return {part: vector for part, vector in (others | vectors).items() if vector}


@lru_cache(maxsize=2)  # an article's reports share it
def _read(passage: str) -> tuple[dict[str, int], set[str], str, Wording]:
    """Its words with their counts, those that are names, its language, and the vectors that need no names."""
    in_order = words_of(passage)
    words, language = dict(Counter(in_order)), guess_language(in_order)
    written = set(_WORD.findall(passage))
    capitalised = {plain(word) for word in written if word[0].isupper() and word.lower() not in written}
    within = set(words_of(" ".join(_WITHIN_A_SENTENCE.findall(passage))))
    names = {word for word in capitalised if word in within or zipf(word, language) <= RARE}
    parts = {
        "words": words,
        "numbers": {word: count for word, count in words.items() if word[0].isdigit()},
        "opening": Counter(words_of(passage[:OPENING])),
    }
    vectors = {part: _vector(counts, language, part) for part, counts in parts.items()}
    dates = list(dict.fromkeys(_DATE.findall(passage, 0, _DATED)))[: SIZES["dates"]]
    vectors["dates"] = {date: int(UNIT / math.sqrt(len(dates))) for date in dates}
    return words, names, language, vectors


def summed(one: Wording, other: Wording) -> Wording:
    totals = {part: added(one.get(part, {}), other.get(part, {}), 2 * size) for part, size in SIZES.items()}
    return {part: total for part, total in totals.items() if total}


def added(one: Vector, other: Vector, size: int) -> Vector:
    """So many of the heaviest sums."""
    total = one | {term: weight + one.get(term, 0) for term, weight in other.items()}
    return dict(sorted(total.items(), key=itemgetter(1), reverse=True)[:size])


def words_of(passage: str) -> list[str]:
    """In a script without spaces, each pair of characters."""
    folded = plain(passage)
    return _WORD.findall(folded) + ([] if folded.isascii() else _PAIR.findall(folded))


def term_of(word: str) -> str:
    """Cutting a word short stems it well enough, in any language."""
    if word.isalpha():
        return (word.removesuffix("s") if len(word) > 3 else word)[:_STEM]
    return word.replace(",", "")[:20]


def _vector(counts: Mapping[str, int], language: str, part: str) -> Vector:
    of_names = part == "names"
    weights: dict[str, float] = {}
    for word, count in counts.items():
        term, weight = _weighed(word, language, of_names)
        if weight and count > 1:
            # The count matters more among names: the one that a passage dwells on is what it is about.
            weight *= math.sqrt(count) if of_names else 1 + math.log(count)
        if weight and (term not in weights or weight > weights[term]):
            weights[term] = weight
    kept = _heaviest(weights, SIZES[part])
    length = math.hypot(*(weight for _, weight in kept))
    return {term: math.ceil(UNIT * weight / length) for term, weight in kept}


def _heaviest(weights: Mapping[str, float], size: int) -> list[tuple[str, float]]:
    """Among equals, those that came first."""
    return sorted(weights.items(), key=itemgetter(1), reverse=True)[:size]


@lru_cache(maxsize=50_000)
def _weighed(word: str, language: str, is_name: bool) -> tuple[str, float]:
    if word[0].isdigit():
        rarity = (0.6, 1.3, 2.2)[min(len(word), 3) - 1]
    else:
        rarity = max(0.0, _EMPTY - max(RARE, zipf(word, language))) if len(word) > 1 else 0.0
    return term_of(word), max(rarity, 1.0) if is_name and rarity else rarity
