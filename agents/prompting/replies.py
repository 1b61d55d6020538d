"""Reading JSON out of a reply that may be fenced, wrapped in prose, slightly wrong or cut short."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from ...schemas.document import storable
from ..verification.syntax import literal

MAX_CANDIDATES = 200
"""Opening brackets that are tried in one reply."""

_DECODER = json.JSONDecoder(strict=False)
_OPENING = re.compile(r"[\[{]")
_STRING_OR_TRAILING_COMMA = re.compile(r'("(?:[^"\\]|\\.)*")|,(?=\s*[\]}])', re.DOTALL)
_NEXT_ITEM = re.compile(r"[\s,]*")


def read_items(reply: str, is_item: Callable[[Any], bool]) -> tuple[list[Any], bool] | None:
    """The reply's list of items and whether it is whole, or None if it holds no such list.

    The list may be bare or under a key of an object; a lone item counts as a list of one. Nulls are skipped.
    """
    empty: tuple[list[Any], bool] | None = None
    loose: list[Any] = []
    for value, whole in _values(reply):
        if isinstance(value, dict) and is_item(value):
            loose.append(value)
            continue
        for candidate in value.values() if isinstance(value, dict) else [value]:
            if isinstance(candidate, list):
                items = [item for item in candidate if item is not None]
                if any(map(is_item, items)):
                    return items, whole
                if not items and whole:
                    empty = [], True
    return (loose, True) if loose else empty


def shown(value: object, limit: int = 80) -> str:
    """A model's value, quoted and short enough for a message."""
    text = storable(repr(value))
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _values(reply: str) -> Iterator[tuple[Any, bool]]:
    """Each top-level list or object in the reply, and whether it was whole."""
    text = _STRING_OR_TRAILING_COMMA.sub(lambda match: match.group(1) or "", reply)
    position = 0
    for _ in range(MAX_CANDIDATES):
        opening = _OPENING.search(text, position)
        if not opening:
            return
        start = opening.start()
        position = start + 1
        closing = text.rfind("]" if opening.group() == "[" else "}")
        if decoded := _decode(text, start):
            value, position = decoded
            yield value, True
        elif closing > start and isinstance(value := literal(text[start : closing + 1]), list | dict):
            position = closing + 1
            yield value, True
        elif opening.group() == "[":
            items, position = _leading_items(text, position)
            yield items, False
            if not items and text[position : position + 1] in ("{", '"'):
                return  # a list nested in the broken first item would pass for the answer
            if items:
                return


def _leading_items(text: str, position: int) -> tuple[list[Any], int]:
    items: list[Any] = []
    while True:
        gap = _NEXT_ITEM.match(text, position)
        position = gap.end() if gap else position
        if not (decoded := _decode(text, position)):
            return items, position
        item, position = decoded
        items.append(item)


def _decode(text: str, start: int) -> tuple[Any, int] | None:
    try:
        return _DECODER.raw_decode(text, start)
    except (ValueError, RecursionError):
        return None
