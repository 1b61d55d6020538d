"""Sentences and windows, as offsets into the text."""

import re
from collections.abc import Sequence
from functools import lru_cache

import sentencex

Range = tuple[int, int]

_LINE = re.compile(r"\S(?:[^\n]|\n(?![^\S\n]*\n))*")
_SENTENCE_END = re.compile(r"[.!?…؟।]+[\"'”’»)\]]*\s+|[。！？]+[」』”’）]*|\n")
# sentencex 1.0 reads "May.", "man." and "ill." as abbreviations wherever they stand.
_MISSED_END = re.compile(r" (?:May|[a-z]{3,})\.( +)(?=[A-Z][a-z])")
_SPACE = re.compile(r"\s+")
_REMEMBERED = 4000
"""Characters of a paragraph."""


def sentences(text: str, start: int = 0, end: int | None = None) -> list[Range]:
    """The sentences of `text[start:end]`, without the space around them."""
    found: list[Range] = []
    for paragraph in _LINE.finditer(text, start, len(text) if end is None else end):
        position = paragraph.start()
        for piece in _segments(paragraph.group()):
            at = text.find(piece, position, paragraph.end()) if piece else -1
            if at >= 0:
                position = at + len(piece)
                for gap in _MISSED_END.finditer(text, at, position) if ". " in piece else ():
                    found.append((at, gap.start(1)))
                    at = gap.end()
                found.append((at, position))
    return found


def _segments(paragraph: str) -> Sequence[str]:
    """The screen, the checks and the reports each ask for an article's sentences."""
    return (_remembered if len(paragraph) <= _REMEMBERED else _segmented)(paragraph)


def _segmented(paragraph: str) -> Sequence[str]:
    return [piece.strip() for piece in sentencex.segment("en", paragraph)]


_remembered = lru_cache(maxsize=256)(_segmented)


def sentence_around(text: str, start: int, end: int, reach: int = 400) -> Range:
    """The sentence or sentences that hold a span, looking no further than `reach` characters either way."""
    nearby = sentences(text, max(0, start - reach), min(len(text), end + reach))
    touching = [(first, last) for first, last in nearby if first < end and last > start]
    if not touching:
        return start, end
    return min(start, touching[0][0]), max(end, touching[-1][1])


def windows(text: str, size: int, start: int = 0, end: int | None = None) -> list[Range]:
    """Cut `text[start:end]` into pieces of at most `size` characters, at sentence ends where there are any."""
    end = len(text) if end is None else end
    found: list[Range] = []
    while start < end:
        cut = end if end - start <= size else _cut(text, start, start + size)
        if not text[start:cut].isspace():
            found.append((start, cut))
        start = cut
    return found


def _cut(text: str, start: int, limit: int) -> int:
    earliest = max(start + (limit - start) // 3, limit - 3000)
    tail = sentences(text, earliest, limit)
    if len(tail) > 1:
        return tail[-1][0]
    for pattern in (_SENTENCE_END, _SPACE):
        if ends := [match.end() for match in pattern.finditer(text, earliest, limit)]:
            return ends[-1]
    return limit
