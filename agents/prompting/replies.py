"""Reading JSON out of a reply that may be fenced, wrapped in prose, slightly wrong or cut short."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from ...schemas.document import storable
from ...text.lenient_json import without_trailing_commas
from ..verification.syntax import literal

MAX_CANDIDATES = 200
"""Opening brackets that are tried in one reply."""
MAX_PASSES = 8
"""Times that a reply is read over, in all, by candidates that fail. With it, reading takes linear time."""

_BROKEN = object()
_DECODER = json.JSONDecoder(strict=False)
_OPENING = re.compile(r"[\[{]")
_PYTHON_OPENING = re.compile(r"[\[{][\s\[{]{0,200}+(?:['\"]|None)")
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
    text = storable(repr(value)[: limit + 1])
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _values(reply: str) -> Iterator[tuple[Any, bool]]:
    """Each top-level list or object in the reply, and whether it was whole."""
    text = without_trailing_commas(reply)
    position, allowance = 0, MAX_PASSES * len(text)
    for _ in range(MAX_CANDIDATES):
        opening = _OPENING.search(text, position)
        if not opening or allowance < 0:
            return
        start = opening.start()
        value, end = _decode(text, start)
        if value is _BROKEN and _PYTHON_OPENING.match(text, start):
            closing = text.rfind("]" if opening.group() == "[" else "}") + 1
            if isinstance(in_python := literal(text[start:closing]), list | dict):
                value, end = in_python, closing
            else:
                end = max(end, closing)
        if value is not _BROKEN:
            position = end
            yield value, True
            continue
        position, allowance = start + 1, allowance - (end - start)
        if opening.group() == "[":
            items, position = _leading_items(text, position)
            yield items, False
            # A list nested in a broken first item would pass for the answer.
            if items or text[position : position + 1] in ("{", '"'):
                return


def _leading_items(text: str, position: int) -> tuple[list[Any], int]:
    items: list[Any] = []
    while True:
        gap = _NEXT_ITEM.match(text, position)
        position = gap.end() if gap else position
        item, end = _decode(text, position)
        if item is _BROKEN:
            return items, position
        items.append(item)
        position = end


def _decode(text: str, start: int) -> tuple[Any, int]:
    """The value and where it ends, or `_BROKEN` and how far the decoder may have read."""
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        return _BROKEN, len(text) if error.msg.startswith("Unterminated") else error.pos
    except (ValueError, RecursionError):
        return _BROKEN, len(text)
