"""Finding a model's words in the source, in the source's own characters.

A match may differ in case, spacing, quotes, dashes, Unicode composition and defanging. It never differs in
another letter or in a digit, and never begins or ends inside a word, a number or an identifier.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache

from .indicators import DEFANGED, refanged_mark
from .windows import Range, sentences

SENTENCE_GAP = 200
"""Crossing a sentence end counts as this many characters: a word's own sentence is nearer than the next."""

_SAME = (
    dict.fromkeys("\"'‘’‚‛“”„‟«»‹›`´′″", "'")
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", "")
)
# Scripts that are written without spaces, or that attach particles to names: a word may end anywhere.
_UNSPACED = re.compile(
    "[\u0590-\u06ff\u0e00-\u109f\u1100-\u11ff\u1780-\u17ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U0003ffff]"
)
_IDENTIFIER_HEAD = re.compile(r"(?:[A-Za-z]-\d+|[A-Z]+\d+|\d-\d+)$")
_IDENTIFIER_TAIL = re.compile(r"\d+-\d")
_DIGIT_GROUP = re.compile(r"\d{1,3}(?!\d)")


class Finder:
    """Looks for strings in `document[start:end]`."""

    def __init__(self, document: str, start: int = 0, end: int | None = None) -> None:
        self._document = document
        self._start = start
        self._end = len(document) if end is None else end
        self._found: dict[str, list[Range]] = {}

    def find(self, value: str) -> list[Range]:
        """Every exact occurrence, or if there is none, every loose one."""
        if value not in self._found:
            self._found[value] = self.exact(value) or self.loose(value)
        return self._found[value]

    def exact(self, value: str) -> list[Range]:
        value = value.strip()
        starts = _occurrences(self._document, value, self._start, self._end)
        return [(at, at + len(value)) for at in starts if self._whole(at, at + len(value))]

    def loose(self, value: str) -> list[Range]:
        wanted = fold(value)
        folded, origins = self._folded
        found = []
        for at in _occurrences(folded, wanted, 0, len(folded)):
            last = at + len(wanted) - 1
            splits = (at > 0 and origins[at - 1] == origins[at]) or origins[last + 1] == origins[last]
            if not splits and self._whole(origins[at], origins[last] + 1):
                found.append((origins[at], origins[last] + 1))
        return found

    def distance(self, one: Range, other: Range) -> int:
        """Characters between two spans, plus `SENTENCE_GAP` for each sentence end."""
        starts = self._sentence_starts
        crossed = abs(bisect_right(starts, one[0]) - bisect_right(starts, other[0]))
        return max(0, one[0] - other[1], other[0] - one[1]) + SENTENCE_GAP * crossed

    def nearest(self, places: list[Range], anchor: Range) -> Range:
        return places[0] if len(places) == 1 else min(places, key=lambda place: self.distance(place, anchor))

    @cached_property
    def _folded(self) -> tuple[str, list[int]]:
        folded, origins = _fold(self._document[self._start : self._end], self._start)
        return folded, [*origins, self._end]

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [start for start, _ in sentences(self._document, self._start, self._end)]

    def _whole(self, start: int, end: int) -> bool:
        return not _joined(self._document, start) and not _joined(self._document, end)


def fold(value: str) -> str:
    """The form in which two spellings of one span are equal."""
    return value.lower() if value.isascii() and value.isalnum() else _fold(value, 0)[0]


def overlap(one: Range, other: Range) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _occurrences(text: str, value: str, start: int, end: int) -> list[int]:
    found = []
    at = text.find(value, start, end) if value else -1
    while at >= 0:
        found.append(at)
        at = text.find(value, at + 1, end)
    return found


def _fold(text: str, offset: int) -> tuple[str, list[int]]:
    """The folded text, and where each of its characters came from."""
    pieces: list[str] = []
    origins: list[int] = []
    spaced = False
    for index, character in _refanged(text, offset):
        if character.isspace():
            spaced = True
        elif piece := _fold_character(character):
            # A space matters only between two words: "not able" is not "notable", nor "5 0" "50".
            if spaced and pieces and _in_word(pieces[-1][-1]) and _in_word(piece[0]):
                pieces.append(" ")
                origins.append(index - 1)
            spaced = False
            pieces.append(piece)
            origins += [index] * len(piece)
    return "".join(pieces), origins


def _refanged(text: str, offset: int) -> Iterator[tuple[int, str]]:
    """Each character with its offset, as if no address were defanged: `[.]` gives one dot."""
    position = 0
    for mark in DEFANGED.finditer(text):
        yield from enumerate(text[position : mark.start()], offset + position)
        yield from enumerate(refanged_mark(mark), offset + mark.start())
        position = mark.end()
    yield from enumerate(text[position:], offset + position)


@lru_cache(maxsize=8192)
def _fold_character(character: str) -> str:
    if character in _SAME:
        return _SAME[character]
    if unicodedata.category(character) == "No":  # 10² is not 102
        return character
    return unicodedata.normalize("NFKD", character.casefold()).casefold().replace(" ", "")


@lru_cache(maxsize=8192)
def _in_word(character: str) -> bool:
    if _UNSPACED.match(character) or character in "⁰¹²³⁴⁵⁶⁷⁸⁹":  # a footnote's mark is no part of its word
        return False
    return character.isalnum() or unicodedata.category(character).startswith("M")


def _joined(text: str, at: int) -> bool:
    """Whether a cut before `text[at]` would split a word, a number or an identifier."""
    if at <= 0 or at >= len(text):
        return False
    before, after = text[at - 1], text[at]
    if unicodedata.category(after).startswith("M") or (_in_word(before) and _in_word(after)):
        return True
    if before.isalpha() and text[at : at + 2].lower() in ("'t", "’t") and not text[at + 2 : at + 3].isalpha():
        return True  # "can" in "can't"
    if before.isdigit() and text[at + 1 : at + 2].isdigit():
        return _binds_digits(text, at)
    if after.isdigit() and at > 1 and text[at - 2].isdigit():
        return _binds_digits(text, at - 1)
    return after.isdigit() and before == "-" and text[max(0, at - 3) : at - 1].isupper()


def _binds_digits(text: str, at: int) -> bool:
    """Whether `text[at]`, between two digits, is part of one value (5,500, CVE-2024-1234) and not a range (10-20)."""
    if text[at] == "-":
        return bool(_IDENTIFIER_HEAD.search(text, max(0, at - 20), at) or _IDENTIFIER_TAIL.match(text, at + 1))
    if text[at] in ",\u00a0\u202f":
        return bool(_DIGIT_GROUP.match(text, at + 1))
    return text[at] in ".:"
