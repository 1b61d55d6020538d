"""The rows of a JSON file of any size.

A parser stops at the first fault and knows no line numbers. This only finds where each item ends and parses it alone.
"""

import re
from collections.abc import Generator, Iterable, Iterator
from typing import Any

from . import limits
from .fields import is_collection
from .json_rows import WRAPPER_DEPTH, holds_text, parse, raw_json_rows, value_rows
from .limits import Unreadable
from .rows import Row

_BLANK = re.compile(r"(?:[\s,:\ufeff\x1a\0]++|(?://|#|```)[^\n]*+|/\*[^*]*+\*/)*+")
_STRUCTURE = re.compile(r'["\[\]{}]')
# A line end closes a string, so that one lost quote does not turn the rest of the file inside out.
_STRING_BODY = re.compile(r'(?:[^"\\\n]++|\\.)*+')
_SCALAR = re.compile(r"[^\s,:\]}]*+")


def json_rows(pieces: Iterable[str], text_field: str | None) -> Iterator[Row]:
    """The rows of a list, of an object, of an API's reply around a list, or of several of these in a row."""
    scanner = _Scanner(iter(pieces))
    while first := scanner.peek():
        if first == "[":
            yield from _list_rows(scanner, text_field)
        elif first == "{":
            place = scanner.place
            rest = yield from _object_rows(scanner, text_field, WRAPPER_DEPTH)
            if rest is not None:
                yield from value_rows(rest, place, text_field)
        else:
            near = scanner.take()
            raise Unreadable(f"not valid JSON at {scanner.place}, near {near!r:.40}; the rest was not read")


def _list_rows(scanner: "_Scanner", text_field: str | None) -> Iterator[Row]:
    scanner.step()
    number = 0
    while scanner.peek_inside() != "]":
        number += 1
        place = f"{scanner.place}, item {number}"
        yield from raw_json_rows(scanner.take(), place, text_field)
    scanner.step()


def _object_rows(
    scanner: "_Scanner", text_field: str | None, depth: int
) -> Generator[Row, None, dict[str, Any] | None]:
    """Yield the rows of the object's collections as they come, and return its members if it may itself be a row."""
    scanner.step()
    members: dict[str, Any] = {}
    streamed = False
    start, fault = scanner.offset, None
    while scanner.peek_inside() != "}":
        place = scanner.place
        try:
            key = str(parse(scanner.take()))
            opens = scanner.peek_inside() if is_collection(key) and not holds_text(members, text_field) else ""
            if opens == "[" and "columns" not in members:
                yield from _list_rows(scanner, text_field)
                streamed, start = True, scanner.offset
            elif opens == "{" and depth:
                members[key] = yield from _object_rows(scanner, text_field, depth - 1)
                streamed, start = streamed or members[key] is None, scanner.offset
            elif scanner.peek_inside() != "}":
                members[key] = parse(scanner.take())
        except ValueError as error:
            fault = fault or Row(place, str(error))
        if scanner.offset - start > limits.ROW_CHARACTERS or len(members) > limits.ROW_VALUES:
            members.clear()
            fault = fault or Row(place, 'the object is too large to read whole; put its list under "items"')
    scanner.step()
    if fault:
        yield fault
    return None if fault or (streamed and not holds_text(members, text_field)) else members


class _Scanner:
    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces = pieces
        self._text = ""
        self._at = self._counted = self._passed = 0
        self._line = 1

    @property
    def offset(self) -> int:
        return self._passed + self._at

    @property
    def place(self) -> str:
        self._count_lines()
        return f"line {self._line}"

    def peek(self) -> str:
        """The next character that matters, or "" at the end."""
        while True:
            self._skip(_BLANK)
            if self._at < len(self._text) or not self._refill():
                return self._text[self._at : self._at + 1]

    def peek_inside(self) -> str:
        if character := self.peek():
            return character
        raise Unreadable(f"the JSON is cut short or a bracket or quote is not closed, at {self.place}")

    def step(self) -> None:
        self._at += 1

    def take(self) -> str | None:
        """The next value as it is written, or None if it is past the limit."""
        held: list[str] = []
        begin, start, depth, in_string = self.offset, self._at, 0, False
        is_scalar = self._text[start] not in '"[{'
        self._at += is_scalar
        while True:
            if is_scalar:
                self._skip(_SCALAR)
                if self._at < len(self._text):
                    break
            elif in_string:
                self._skip(_STRING_BODY)
                if self._text[self._at : self._at + 2] not in ("", "\\"):
                    self._at, in_string = self._at + 1, False
                    if not depth:
                        break
                    continue
            elif found := _STRUCTURE.search(self._text, self._at):
                self._at, in_string = found.end(), found[0] == '"'
                depth += (found[0] in "[{") - (found[0] in "]}")
                if not depth and not in_string:
                    break
                continue
            else:
                self._at = len(self._text)
            held = [*held, self._text[start : self._at]] if self.offset - begin <= limits.ROW_CHARACTERS else []
            start = 0
            if not self._refill():
                self._at = len(self._text)
                break
        return "".join([*held, self._text[start : self._at]]) if self.offset - begin <= limits.ROW_CHARACTERS else None

    def _skip(self, pattern: re.Pattern[str]) -> None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()

    def _count_lines(self) -> None:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at

    def _refill(self) -> bool:
        self._count_lines()
        piece = next(self._pieces, "")
        self._text, self._passed = self._text[self._at :] + piece, self.offset
        self._at = self._counted = 0
        return bool(piece)
