"""The rows of JSON Lines, and of a JSON value that has been read whole."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ...text.lenient_json import without_trailing_commas
from . import limits
from .fields import at_path, fields_of, is_collection, is_envelope
from .json_values import nested_text
from .rows import Row, Values

LONG_ROW = f"the row is longer than the limit of {limits.ROW_CHARACTERS:,} characters; split it"
WRAPPER_DEPTH = 6
NOT_ROWS = ("#", "//", "```")
"""How comments and the fences of a pasted code block begin."""

_DECODER = json.JSONDecoder(strict=False)  # a raw tab or line end inside a string can mean only one thing
_NOT_ARTICLES = re.compile("comment|repl|relat|similar|recommend|child|note|annotation", re.IGNORECASE)
_NEXT_OBJECT = re.compile(r"[\s\ufeff]*+(?=\{)")


def line_rows(lines: Iterable[str | None], text_field: str | None) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        # Joined files leave byte order marks, RFC 7464 leaves separators, and a list cut into lines leaves commas.
        line = line and line.strip(" \t\ufeff\x1a\x1e\0,\xa0")
        if line != "" and not (line and line.startswith(NOT_ROWS)):
            yield from raw_json_rows(line, f"line {number}", text_field)


def raw_json_rows(written: str | None, place: str, text_field: str | None) -> Iterator[Row]:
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
            return _parse_leniently(written)
    except json.JSONDecodeError as error:
        near = written[max(0, error.pos - 15) : error.pos + 15]
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        raise ValueError(f"not valid JSON ({cause}, near {near!r}); mend or remove the row") from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply; flatten the row") from None
    except ValueError:
        raise ValueError("a number has too many digits; write it as a string") from None


def _parse_leniently(written: str) -> Any:
    """Allows a comma after a last member, and the objects that joining files without a last line end puts together."""
    written = without_trailing_commas(written)
    value, end = _DECODER.raw_decode(written)
    values = [value]
    while following := _NEXT_OBJECT.match(written, end):
        value, end = _DECODER.raw_decode(written, following.end())
        values.append(value)
    if written[end:].strip():
        raise json.JSONDecodeError("Extra data", written, end)
    return values if len(values) > 1 else value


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
    return any(isinstance(values[name], str) or nested_text(values[name]) is not None for name in names)


def _as_values(value: Any) -> Values:
    return value if isinstance(value, dict) else f'expected an object such as {{"text": "..."}}, found {value!r:.40}'


def _records(value: Any, text_field: str | None, depth: int) -> Iterator[Values]:
    """The objects with a text in `value`, and their faulty neighbours. Nothing if it holds no text."""
    if isinstance(value, list) and depth:
        found = [list(_records(item, text_field, depth - 1)) for item in value]
        if any(found):
            for item, records in zip(value, found, strict=True):
                yield from records or [_as_values(item)]
    elif isinstance(value, dict):
        if chosen := at_path(value, text_field):
            yield from chosen
            return
        fields = fields_of(tuple(value), text_field)
        if holds_text(value, text_field):
            yield value
            return
        rows = _from_frame(value, fields.get("text", []))
        if not rows and depth:
            is_article = len(fields) > 1 or "id" in fields
            rows = list(_inner_records(value, text_field, depth, is_article))
        yield from rows or ([value] if "text" in fields else [])


def _inner_records(value: dict[str, Any], text_field: str | None, depth: int, is_article: bool) -> Iterator[Values]:
    # An article's lists are its comments or related stories, which must not pass for its missing text.
    items = {
        key: item
        for key, item in value.items()
        if not is_article or is_collection(key) or is_envelope(key) or _lists_articles(key, item, value)
    }
    members = {key: rows for key, item in items.items() if (rows := list(_records(item, text_field, depth - 1)))}
    members = {key: rows for key, rows in members.items() if is_collection(key)} or members
    for key, rows in members.items():
        if len(members) == len(rows) == 1 and isinstance(value[key], dict) and isinstance(rows[0], dict):
            yield {name: item for name, item in value.items() if name != key} | rows[0]
        else:
            yield from rows


def _lists_articles(key: str, item: Any, owner: dict[str, Any]) -> bool:
    """Whether an export with an id or a title of its own keeps whole articles under this name."""
    if not (isinstance(item, list) and item and isinstance(item[0], dict)) or _NOT_ARTICLES.search(key):
        return False
    fields = fields_of(tuple(item[0]), None)
    return "text" in fields and len(fields) > 2 and "text" not in fields_of(tuple(owner), None)


def _from_frame(value: dict[str, Any], text_names: list[str]) -> list[Values]:
    """The rows of a data frame saved by columns, or as "columns" and "data"."""
    names, data = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(data, list) and all(isinstance(cells, list) for cells in data):
        return [dict(zip(map(str, names), cells, strict=False)) for cells in data]
    texts, columns = value[text_names[0]] if text_names else None, value.values()
    if isinstance(texts, dict) and all(map(str.isdecimal, texts)) and all(isinstance(c, dict) for c in columns):
        return [{name: column.get(index) for name, column in value.items()} for index in texts]
    is_column = isinstance(texts, list) and not any(isinstance(text, dict) for text in texts)
    if texts and is_column and all(isinstance(c, list) and len(c) == len(texts) for c in columns):
        return [dict(zip(value, cells, strict=True)) for cells in zip(*columns, strict=True)]
    return []
