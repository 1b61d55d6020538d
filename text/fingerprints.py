"""Recognising the copies of a text whose words are gone."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple, Self

from .similarity import MAX_WORDS, ComparableText, likeness

_ALIKE = 0.5
_MARKS = 10
_FEWEST_WORDS = 12


class Fingerprint(NamedTuple):
    """Digests only, of a text without its dateline and credits."""

    sketches: list[tuple[int, ...]]
    """Of the whole, of its first half, of its first quarter and so on, for shortened copies."""
    marks: tuple[int, ...]
    """Its first names and numbers, which tell it from another text of its template."""
    headline: tuple[int, ...]

    @classmethod
    def of(cls, text: ComparableText) -> Self:
        return cls([part.sketch for part in openings(text)], _marks(text), _digests(text.headline))

    def matches(self, text: ComparableText) -> bool:
        words = set(_digests([*text.words, *text.headline]))
        is_alike = any(likeness(sketch, text.core.sketch) >= _ALIKE for sketch in self.sketches)
        if not is_alike or not (words >= set(self.marks) or set(self.marks) >= set(_marks(text))):
            return False
        # Above a stock sentence, the headlines are all that differs.
        missing = set(self.headline) - words
        shared = set(self.headline) & set(_digests(text.headline))
        named = set(_digests(set(ComparableText(text.title or "").particulars) - text.vocabulary)) - shared
        return not (missing and named) or (len(shared) < len(missing) and len(self.marks) > 1)


def openings(text: ComparableText) -> list[ComparableText]:
    found = [text.core]
    tokens = text.core.tokens[:MAX_WORDS]
    while len(tokens := tokens[: len(tokens) // 2]) >= _FEWEST_WORDS:
        found.append(ComparableText(" ".join(tokens)))
    return found


def _marks(text: ComparableText) -> tuple[int, ...]:
    return _digests(text.core.particulars[:_MARKS])


def _digests(words: Iterable[str]) -> tuple[int, ...]:
    return tuple(sorted({zlib.crc32(word.encode()) & 0xFFFF for word in words}))
