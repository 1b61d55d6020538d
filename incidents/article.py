"""An article as its reports are read from it: its sentences, its names, and the names in its events."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import date

from ..schemas.event import Event
from ..schemas.ontology import Schema
from ..text.windows import Range, sentences, windows
from .entities.linking import Linker

_LONGEST_SENTENCE = 600


class Article:
    def __init__(
        self, text: str, title: str | None, published: date | None, events: Sequence[Event], schema: Schema
    ) -> None:
        self.text, self.published, self.events, self.schema = text, published, events, schema
        self.links = Linker(text, title or "", events, schema)
        self.names, self.headline = self.links.names, self.links.headline
        self.sentences = [
            piece
            for window in windows(text, 20_000)
            for sentence in sentences(text, *window)
            for piece in windows(text, _LONGEST_SENTENCE, *sentence)
        ] or [(0, len(text))]
        self._starts = [start for start, _ in self.sentences]

    def sentence_number(self, position: int) -> int:
        return max(0, bisect_right(self._starts, position) - 1)

    def sentence_at(self, position: int) -> Range:
        return self.sentences[self.sentence_number(position)]
