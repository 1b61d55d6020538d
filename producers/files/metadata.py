"""A row's other columns or keys, which are kept on its record."""

import re
from collections.abc import Collection, Iterator, Mapping
from datetime import date, datetime, time
from itertools import islice
from typing import Any

from . import limits

_INDEX_COLUMN = re.compile(r"_*|Unnamed: \d+")


def metadata_of(row: Mapping[Any, Any], used: Collection[str]) -> dict[str, str]:
    """Without the keys in `used`, and without empty values. A nested key is named as in `source.name`."""
    others = {name: value for name, value in row.items() if name not in used}
    pairs = islice(_pairs(others, "", limits.METADATA_DEPTH), limits.METADATA_KEYS)
    return {_cut(name, limits.METADATA_NAME): _cut(text, limits.METADATA_VALUE) for name, text in pairs}


def _pairs(values: Mapping[Any, Any], prefix: str, depth: int) -> Iterator[tuple[str, str]]:
    for name, value in values.items():
        if _INDEX_COLUMN.fullmatch(str(name)):
            continue
        if isinstance(value, Mapping):
            if depth > 1:
                yield from _pairs(value, f"{prefix}{name}.", depth - 1)
        elif text := ", ".join(filter(None, map(_written, value if isinstance(value, list | tuple) else [value]))):
            yield f"{prefix}{name}", text


def _written(value: object) -> str:
    if value is None or isinstance(value, Mapping | list | tuple):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return "" if value != value else str(int(value) if value.is_integer() else value)  # NaN is unequal to itself
    if isinstance(value, datetime) and value.time() == time() and value.tzinfo is None:
        value = value.date()  # a spreadsheet has no days without a time
    return value.isoformat() if isinstance(value, date) else str(value).strip()


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"
