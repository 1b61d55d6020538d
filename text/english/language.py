"""Telling English from anything else, for the screen, whose embedder knows no other language.

It looks for signs of English and not of other languages, so one that nobody thought of is still told apart.
"""

import re
from collections.abc import Sequence

import regex

from . import grammar
from .words import FUNCTION_WORDS

_SHARED = frozenset(
    [
        "a",
        "an",
        "in",
        "on",
        "at",
        "as",
        "to",
        "by",
        "i",
        "is",
        "was",
        "no",
        "so",
        "do",
        "he",
        "her",
        "had",
        "has",
        "will",
        "for",
        "of",
        "we",
        "are",
        "am",
        "all",
        "also",
    ]
)
"""English function words that are common words of another language too. Each counts half."""

_ENGLISH = FUNCTION_WORDS | {"said", "says", "that"}
_UNSHARED = _ENGLISH - _SHARED
_WORD = re.compile(r"[^\W\d_]+")
_OTHER_SCRIPT = regex.compile(r"[^\P{Letter}\p{Latin}]")

_ENGLISH_SHARE = 0.1
_UNSHARED_SHARE = 0.03
"""The least share of English function words in a sentence, and of those outside `_SHARED` in a whole text."""
_PASSAGE = 100
"""Letters in a row with no sign of English that make a passage, and not a heading or a list of names."""


def is_foreign(text: str) -> bool:
    """Whether a text shows signs of another language. A name or a symbol is not enough."""
    words = _WORD.findall(text.lower())
    if not text.isascii() and len(_OTHER_SCRIPT.findall(text, concurrent=False)) >= min(
        6, max(1, sum(map(len, words)) // 2)
    ):
        return True
    return sum(word in grammar.FOREIGN for word in words) > max(1, _english(words))


def is_partly_foreign(sentences: Sequence[str]) -> bool:
    """Whether any part may be in another language. When in doubt, as with a bare headline, it may."""
    total = doubtful = run = count = unshared = 0
    for sentence in sentences:
        words = _WORD.findall(sentence.lower())
        letters = sum(map(len, words))
        total, count = total + letters, count + len(words)
        unshared += sum(map(_UNSHARED.__contains__, words))
        foreign = sum(map(grammar.FOREIGN.__contains__, words))
        if _english(words) - foreign >= max(1, _ENGLISH_SHARE * len(words)):
            run = 0
        else:
            run, doubtful = run + letters, doubtful + letters
        if run >= _PASSAGE or ((foreign or not sentence.isascii()) and is_foreign(sentence)):
            return True
    return 2 * doubtful > total or unshared < _UNSHARED_SHARE * count


def _english(words: Sequence[str]) -> float:
    return (sum(map(_ENGLISH.__contains__, words)) + sum(map(_UNSHARED.__contains__, words))) / 2
