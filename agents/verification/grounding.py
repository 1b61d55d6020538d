"""Tying each value that a model wrote to the span of the document that supports it."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...schemas.entity import Evidence
from ...schemas.event import Argument, Span
from ...schemas.ontology import Role
from ...text.english.words import is_catch_all
from ...text.numbers import Number, find_numbers, may_state, read_number
from ...text.spans import Finder, fold, overlap
from ...text.windows import Range, sentence_around
from ..values import Window

REACH = 2000
"""Characters around the window, and at the document's opening, in which an argument may match loosely."""

_ENGLISH = re.compile(r"\b(?:[Tt]he|and|of|with|from)\b")
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True, slots=True)
class WrittenValue:
    """One value as the model wrote it."""

    value: Any
    """What the type check sees."""
    text: str | None = None
    """The words that it gave as support."""
    start: int | None = None


def read_values(role: Role | None, raw: Any) -> list[WrittenValue]:
    """A field's values. One value where a list belongs, a list of one, and blanks are no fault."""
    items = raw if isinstance(raw, list) else [raw]
    return [_read_value(role, item) for item in items if item is not None and item != ""]


def _read_value(role: Role | None, item: Any) -> WrittenValue:
    text, start, value = None, None, item
    if isinstance(item, dict) and isinstance(item.get("text"), str) and item.keys() <= {"text", "value", "start"}:
        text, value = item["text"], item.get("value", item["text"])
        start = item["start"] if isinstance(item.get("start"), int) else None
    elif isinstance(item, str):
        text = item
    if role is None or role.type == "text":
        return WrittenValue(value if text is None else text, text, start)
    return WrittenValue(_typed(role, value), text, start)


def _typed(role: Role, value: Any) -> Any:
    """The typed reading of a string, where it has one: a plain reply gives every value as words."""
    if isinstance(value, float) and role.type == "int" and value.is_integer() and abs(value) < 2**53:
        return int(value)
    if not isinstance(value, str):
        return value
    if role.type == "choice":
        return next((choice for choice in role.choices if fold(choice) == fold(value)), value)
    if role.type == "bool":
        return _FLAGS.get(value.strip().lower(), value)
    number = read_number(value)
    return _typed(role, number.value) if number else value


class Ground:
    """A window of a document, as the place where spans are looked for."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self.document = window.document
        self.finder = Finder(window.document, window.start, window.end)

    def occurrences(self, text: str) -> list[Range]:
        """Where words occur: in the window if they do, else near it, else anywhere in the document."""
        if found := self.finder.find(text):
            return found
        if self.window.start == 0 and self.window.end == len(self.document):
            return []
        return self._around.find(text) or self._opening.find(text) or Finder(self.document).exact(text)

    def argument(self, role: Role, written: WrittenValue, trigger: Range) -> Argument | str:
        """The grounded argument, or why there is none."""
        places = self.occurrences(written.text) if written.text else []
        if role.type == "text":
            return self._argument(places, written, trigger, None) if places else "is not in the text"
        if role.type in ("int", "float"):
            return self._number(places, written, trigger)
        if not places and written.text is not None and _typed(role, written.text) != written.value:
            return "is not in the text"
        if role.type == "choice":
            places = self._choice_evidence(places, written, trigger)
        elif written.text is not None and written.text.strip().lower() in _FLAGS:
            places = []
        # A bare flag or choice is a judgement on the sentence that states the event.
        return self._argument(places or [sentence_around(self.document, *trigger)], written, trigger, written.value)

    def dating(self, words: str, trigger: Range) -> Argument | None:
        places = self.occurrences(words)
        return self._argument(places, WrittenValue(words), trigger, None) if places else None

    def subject(self, name: str, trigger: Range) -> Evidence | None:
        """Where the text gives a name, or else the headline."""
        if places := self.occurrences(name):
            start, end = self.finder.nearest(places, trigger)
            return Evidence(text=self.document[start:end], start=start, end=end)
        title = self.window.title or ""
        for start, end in Finder(title).find(name):
            return Evidence(text=title[start:end], start=start, end=end, field="title")
        return None

    def with_name(self, argument: Argument, names: dict[str, str]) -> Argument:
        """Point a description at the name that it means. A name that is not in the text is left out."""
        description = fold(argument.text)
        name = names.get(description)
        if name is None or fold(name) == description:
            return argument
        own = (argument.start, argument.end)
        if not (places := [place for place in self.occurrences(name) if not overlap(place, own)]):
            return argument
        start, end = self.finder.nearest(places, own)
        return argument.model_copy(update={"refers_to": Span(text=self.document[start:end], start=start, end=end)})

    def pull(self, arguments: dict[str, Any], place: Range) -> int:
        """How far an event's arguments are from a place where its trigger might be."""
        total = 0
        for raw in arguments.values():
            for written in read_values(None, raw):
                found = self.finder.find(written.text or str(written.value)[:100])
                total += min((self.finder.distance(span, place) for span in found), default=0)
        return total

    def _choice_evidence(self, places: list[Range], written: WrittenValue, trigger: Range) -> list[Range]:
        """Words that the model cited stand. The choice's own name is evidence only in the event's sentence."""
        if places and (written.start is not None or fold(written.text or "") != fold(written.value)):
            return places
        if is_catch_all(written.value):
            return []
        sentence = Finder(self.document, *sentence_around(self.document, *trigger))
        return sentence.find(written.value) or sentence.find(written.value.replace("_", " "))

    def _number(self, places: list[Range], written: WrittenValue, trigger: Range) -> Argument | str:
        stated = [number for number in self._numbers if number.value == written.value]
        if places and written.text:
            if not self._may_say(written.text, written.value):
                return f"does not say {written.value}"
        elif written.text is not None and not (stated and read_number(written.text)):
            return "is not in the text"
        else:
            places = [(number.start, number.end) for number in stated] or self.finder.find(str(written.value))
        return self._argument(places, written, trigger, written.value) if places else "is not a number in the text"

    def _may_say(self, words: str, value: float) -> bool:
        if (stated := may_state(words, value)) is not None:
            return stated
        # "A worker" is one; and number words are known in English only, so in other text the model is believed.
        return value == 1 or not _ENGLISH.search(self.document, self.window.start, self.window.end)

    def _argument(self, places: list[Range], written: WrittenValue, trigger: Range, value: Any) -> Argument:
        given = [place for place in places if place[0] == written.start]
        start, end = self.finder.nearest(given or places, trigger)
        return Argument(text=self.document[start:end], start=start, end=end, value=value)

    @cached_property
    def _numbers(self) -> list[Number]:
        return find_numbers(self.document, max(0, self.window.start - REACH), self.window.end)

    @cached_property
    def _around(self) -> Finder:
        return Finder(
            self.document, max(0, self.window.start - REACH), min(len(self.document), self.window.end + REACH)
        )

    @cached_property
    def _opening(self) -> Finder:
        return Finder(self.document, 0, min(len(self.document), REACH))
