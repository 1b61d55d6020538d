"""Finding quoted words in a text, and finding a span again after its text has been revised."""

import heapq
import re
from difflib import SequenceMatcher

from .windows import Range
from .words import HAN

KEPT_SHARE = 0.7
"""Of a sentence's words, the share that a revision must keep for it to be the same sentence."""

_CONTEXT = 200
_COMPARED = 200
_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+")
_STOP = re.compile(r"""[.!?؟]["'”’]?\s|[。！？]""")
_LETTER = rf"[^\W{HAN}]"
_MARKS = {mark: f"[{marks}]" for marks in ("'‘’", '"“”') for mark in marks}


def places_of(words: str, text: str) -> list[Range]:
    """Whatever their spacing and quotation marks. Whole words, and then the same case, are preferred."""
    if not words.strip():
        return []
    pattern = _pattern(words)
    whole = rf"(?<!{_LETTER}){pattern}(?!{_LETTER})"
    for expression in (whole, f"(?i){whole}", pattern):
        if found := [match.span() for match in re.finditer(expression, text)]:
            return found
    return []


def carry(span: Range, old: str, new: str) -> Range | None:
    """The place in `new` with the span's words, the most of its sentence, and then the most of its surroundings."""
    start, end = span
    before, after = _surroundings(old, span)
    sentence = SequenceMatcher(None, [], _sentence(old, span), autojunk=False)

    def fit(place: Range) -> tuple[float, int, int]:
        sentence.set_seq1(_sentence(new, place))
        new_before, new_after = _surroundings(new, place)
        kept = _shared_start(before, new_before) + _shared_start(after, new_after)
        return sentence.ratio(), kept, -abs(place[0] - start)

    opening = "" if start and old[start - 1].isalnum() else rf"(?<!{_LETTER})"
    closing = "" if old[end : end + 1].isalnum() else rf"(?!{_LETTER})"
    places = (match.span() for match in re.finditer(opening + _pattern(old[start:end]) + closing, new))
    return max(heapq.nsmallest(_COMPARED, places, key=lambda place: abs(place[0] - start)), key=fit, default=None)


def carry_in_sentence(span: Range, old: str, new: str) -> Range | None:
    """Like `carry`, but only into the same sentence, and not into one that merely resembles a deleted one."""
    place = carry(span, old, new)
    if place is None:
        return None
    ours, theirs = _sentence(old, span), _sentence(new, place)
    kept = sum(block.size for block in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks())
    if kept < KEPT_SHARE * min(len(ours), len(theirs)):
        return None
    origin = carry(place, new, old) or span
    rival = _sentence(old, origin)
    return None if origin != span and rival == theirs != ours else place


def _pattern(words: str) -> str:
    return r"\s+".join("".join(_MARKS.get(letter) or re.escape(letter) for letter in word) for word in words.split())


def _surroundings(text: str, span: Range) -> tuple[str, str]:
    """Each read outward from the span."""
    start, end = span
    return "".join(text[max(0, start - _CONTEXT) : start].split())[::-1], "".join(text[end : end + _CONTEXT].split())


def _shared_start(one: str, other: str) -> int:
    differing = (index for index, (ours, theirs) in enumerate(zip(one, other, strict=False)) if ours != theirs)
    return next(differing, min(len(one), len(other)))


def _sentence(text: str, span: Range) -> list[str]:
    """Its words, from stop to stop. A splitter's verdict on an abbreviation may change with the next sentence."""
    start, end = span
    before = _STOP.split(text[max(0, start - _CONTEXT) : start])[-1]
    after = _STOP.split(text[end : end + _CONTEXT])[0]
    return _WORD.findall((before + text[start:end] + after).casefold())
