"""An article as grouping reads it: its sentences, its cast, and what its events' arguments refer to."""

from bisect import bisect_right
from collections.abc import Sequence

from ..schemas.entity import EntityKind
from ..schemas.event import Event
from ..schemas.ontology import Schema
from ..text.windows import Range, sentences, windows
from .entities.linking import LEAD, References
from .grouping.wording import words_of

__all__ = ["LEAD", "Article"]

_LONGEST_SENTENCE = 600
_SPOTS_COMPARED = 30


class Article:
    def __init__(self, text: str, title: str | None, dated: bool, events: Sequence[Event], schema: Schema) -> None:
        self.text, self.title, self.dated = text, title or "", dated
        self.references = References(text, self.title, events, schema)
        self.sentences = [
            piece
            for window in windows(text, 20_000)
            for sentence in sentences(text, *window)
            for piece in windows(text, _LONGEST_SENTENCE, *sentence)
        ] or [(0, len(text))]
        self._starts = [start for start, _ in self.sentences]
        self._words: dict[int, list[str]] = {}
        self._members = {member.key: member for member in self.references.cast.members}

    def words_in(self, number: int) -> list[str]:
        """Those of a sentence."""
        if number not in self._words:
            self._words[number] = words_of(self.text[slice(*self.sentences[number])])
        return self._words[number]

    def sentence_number(self, position: int) -> int:
        return max(0, bisect_right(self._starts, position) - 1)

    def sentence_at(self, position: int) -> Range:
        return self.sentences[self.sentence_number(position)]

    def sentences_apart(self, one: int, other: int) -> int:
        return abs(self.sentence_number(one) - self.sentence_number(other))

    def kind_of(self, key: str) -> EntityKind | None:
        return self._members[key].kind if key in self._members else None

    def may_be_a_party(self, key: str) -> bool:
        """Not someone who is only quoted, nor a place that is only where things happen."""
        member = self._members.get(key)
        return not member or member.standing >= (member.kind == "place")

    def named_together(self, one: str, other: str) -> bool:
        """Whether some sentence holds both names."""
        return not self._sentences_naming(one).isdisjoint(self._sentences_naming(other))

    def is_prominent(self, key: str, position: int) -> bool:
        """Whether a name is in the headline, is often repeated, or has come up by about this point."""
        member = self._members.get(key)
        return not member or member.in_headline or len(member.spots) > 2 or member.spots[0].start < position + LEAD

    def _sentences_naming(self, key: str) -> set[int]:
        spots = self._members[key].spots[:_SPOTS_COMPARED] if key in self._members else []
        return {self.sentence_number(spot.start) for spot in spots if spot.field == "text"}
