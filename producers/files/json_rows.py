"""The rows of JSON Lines, and of a JSON value that has been read whole."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from . import limits
from .fields import fields_of, flatten, is_collection, is_summary
from .rows import Row

LONG_ROW = f"the row is longer than the limit of {limits.ROW_CHARACTERS:,} characters; split it"
WRAPPER_DEPTH = 4

_DECODER = json.JSONDecoder(strict=False)  # a raw tab or line end inside a string can mean only one thing
_TRAILING_COMMA = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|,(?=\s*+[\]}])')


def line_rows(lines: Iterable[str | None], text_field: str | None) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        # Joined files leave byte order marks, RFC 7464 leaves separators, and a list cut into lines leaves commas.
        line = line and line.strip(" \t\ufeff\x1a\x1e\0,\xa0")
        if line != "" and not (line and line.startswith(("#", "//"))):
            yield from written_rows(line, f"line {number}", text_field)


def written_rows(written: str | None, place: str, text_field: str | None) -> Iterator[Row]:
    """The rows of one value as it was written. None stands for a value past the limit."""
    try:
        value = parse(written)
    except ValueError as error:
        yield Row(place, str(error))
    else:
        yield from value_rows(value, place, text_field)


def parse(written: str | None) -> Any:
    """The value, or a ValueError whose message is for the user."""
    if written is None:
        raise ValueError(LONG_ROW)
    if len(written) > limits.ROW_VALUES and sum(map(written.count, ",[{")) > limits.ROW_VALUES:
        raise ValueError(f"the row has more than {limits.ROW_VALUES:,} values; split it")
    try:
        try:
            return _DECODER.decode(written)
        except json.JSONDecodeError:
            return _DECODER.decode(_TRAILING_COMMA.sub(lambda found: found[1] or " ", written))
    except json.JSONDecodeError as error:
        near = written[max(0, error.pos - 15) : error.pos + 15]
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        raise ValueError(f"not valid JSON ({cause}, near {near!r}); mend or remove the row") from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply; flatten the row") from None
    except ValueError:
        raise ValueError("a number has too many digits; write it as a string") from None


def value_rows(value: Any, place: str, text_field: str | None) -> Iterator[Row]:
    """A row for an object or a string, or the rows inside a list or an API's reply."""
    if isinstance(value, str):
        yield Row(place, {text_field or "text": value})
    elif records := list(_records(value, text_field, WRAPPER_DEPTH)):
        for number, record in enumerate(records, 1):
            yield Row(f"{place}, item {number}" if len(records) > 1 else place, record)
    else:
        yield Row(place, _as_values(value))


def holds_text(values: dict[str, Any], text_field: str | None) -> bool:
    """Whether the object has a text of its own."""
    names = fields_of(tuple(values), text_field).get("text", ())
    # A reply may have a "message" or a "description" of its own beside its articles.
    return any(isinstance(values[name], str) and (text_field or not is_summary(name)) for name in names)


def _as_values(value: Any) -> dict[str, Any] | str:
    return value if isinstance(value, dict) else f'expected an object such as {{"text": "..."}}, found {value!r:.40}'


def _records(value: Any, text_field: str | None, depth: int) -> Iterator[dict[str, Any] | str]:
    """The objects with a text in `value`, and their faulty neighbours. Nothing if it holds no text."""
    if isinstance(value, list) and depth:
        found = [list(_records(item, text_field, depth - 1)) for item in value]
        if any(found):
            for item, records in zip(value, found, strict=True):
                yield from records or [_as_values(item)]
    elif isinstance(value, dict):
        value = flatten(value, text_field)
        if holds_text(value, text_field):
            yield value
            return
        texts = [value[name] for name in fields_of(tuple(value), text_field).get("text", ())]
        has_own = any(not isinstance(text, dict | list) for text in texts)
        if texts and (columns := _from_columns(value, texts[0])):
            yield from columns
        elif depth and (inner := list(_inner_records(value, text_field, depth, has_own))):
            yield from inner
        elif texts:
            yield value


def _inner_records(
    value: dict[str, Any], text_field: str | None, depth: int, collections_only: bool
) -> Iterator[dict[str, Any] | str]:
    if collections_only:
        value = {key: item for key, item in value.items() if is_collection(key)}
    members = {key: list(_records(item, text_field, depth - 1)) for key, item in value.items()}
    members = {key: records for key, records in members.items() if records}
    members = {key: records for key, records in members.items() if is_collection(key)} or members
    for key, records in members.items():
        if len(members) == 1 and isinstance(value[key], dict) and isinstance(records[0], dict) and len(records) == 1:
            # One article in an envelope, as in {"_id": ..., "_source": {...}}, keeps the envelope's fields.
            yield {name: item for name, item in value.items() if name != key} | records[0]
        else:
            yield from records


def _from_columns(value: dict[str, Any], texts: Any) -> list[dict[str, Any]]:
    """The rows of a data frame saved by columns: {"text": {"0": ...}} or {"id": [...], "text": [...]}."""
    columns = value.values()
    if isinstance(texts, dict) and all(map(str.isdecimal, texts)) and all(isinstance(c, dict) for c in columns):
        return [{name: column.get(index) for name, column in value.items()} for index in texts]
    if isinstance(texts, list) and all(isinstance(c, list) and len(c) == len(texts) for c in columns):
        if not any(isinstance(text, dict) for text in texts):
            return [dict(zip(value, cells, strict=True)) for cells in zip(*columns, strict=True)]
    return []
