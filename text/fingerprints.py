"""Recognising the copies of a text whose words are gone."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple, Self

from .similarity import ComparableText, likeness

_ALIKE = 0.5
_MARKS = 10


class Fingerprint(NamedTuple):
    """Digests only, of a text without its dateline and credits."""

    sketch: tuple[int, ...]
    marks: tuple[int, ...]
    """Its first names and numbers, which tell it from another text of its template."""
    headline: tuple[int, ...]

    @classmethod
    def of(cls, text: ComparableText) -> Self:
        core = text.core
        return cls(core.sketch, _digests(core.particulars[:_MARKS]), _digests(text.headline))

    def matches(self, text: ComparableText) -> bool:
        words = set(_digests([*text.words, *text.headline]))
        if likeness(self.sketch, text.core.sketch) < _ALIKE or not words.issuperset(self.marks):
            return False
        # Above a stock sentence, the headlines are all that differs.
        missing = set(self.headline) - words
        shared = set(self.headline) & set(_digests(text.headline))
        named = set(_digests(set(ComparableText(text.title or "").particulars) - text.vocabulary)) - shared
        return not (missing and named) or (len(shared) < len(missing) and len(self.marks) > 1)


def _digests(words: Iterable[str]) -> tuple[int, ...]:
    return tuple(sorted({zlib.crc32(word.encode()) & 0xFFFF for word in words}))
