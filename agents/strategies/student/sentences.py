"""A text as a student reads it: sentences of words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ....text.windows import Range, sentences

MAX_WORDS = 120
"""A longer sentence is read in pieces."""

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
"""Thai, Lao, kana and Chinese characters, each of which counts as a word."""
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
"""Accents and vowel signs, which `\\w` leaves out."""
_WORD = re.compile(rf"(?<=\w)['’](?:s|t|re|ve|m|ll|d)\b|(?:[^\W{_UNSPACED}]|[{_MARKS}]){{1,40}}|\S")


@dataclass(frozen=True, slots=True)
class Sentence:
    words: tuple[Range, ...]

    @property
    def start(self) -> int:
        return self.words[0][0]

    @property
    def end(self) -> int:
        return self.words[-1][1]

    def characters(self, first: int, last: int) -> Range:
        """Where the words from `first` to `last`, both included, lie in the text."""
        return self.words[first][0], self.words[last][1]

    def touched(self, place: Range) -> tuple[int, int] | None:
        """The first and last of its words that a piece of the text touches."""
        inside = [index for index, (start, end) in enumerate(self.words) if start < place[1] and place[0] < end]
        return (inside[0], inside[-1]) if inside else None


def split(text: str, start: int = 0, end: int | None = None) -> list[Sentence]:
    return [piece for first, last in sentences(text, start, end) for piece in _pieces(text, first, last)]


def spelled(text: str, sentence: Sentence) -> list[str]:
    """Its words, each after a space if the text has any white space there."""
    return [" " * (start == 0 or text[start - 1].isspace()) + text[start:end] for start, end in sentence.words]


def _pieces(text: str, start: int, end: int) -> Iterator[Sentence]:
    words = tuple(word.span() for word in _WORD.finditer(text, start, end))
    count = -(-len(words) // MAX_WORDS)
    for number in range(count):
        yield Sentence(words[number * len(words) // count : (number + 1) * len(words) // count])
