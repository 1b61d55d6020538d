"""`--extra-body`: fields that the user adds to every request. It may hold a key, so no message quotes it."""

import json
from collections.abc import Iterator
from typing import Any

from ..schemas.errors import ConfigurationError

MAX_CHARACTERS = 100_000
SHORTEST_SECRET = 8

_OWN_FIELDS = ("model", "messages", "stream")


def read_extra_body(text: str | None) -> dict[str, Any]:
    if not text or not text.strip():
        return {}
    if len(text) > MAX_CHARACTERS:
        raise ConfigurationError(f"--extra-body is longer than the limit of {MAX_CHARACTERS:,} characters")
    example = """write a JSON object with straight double quotes, as in '{"top_k": 20}'"""
    try:
        fields = json.loads(text)
        json.dumps(fields, allow_nan=False, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise ConfigurationError(f"--extra-body is not JSON at character {error.pos + 1}; {example}") from None
    except (ValueError, RecursionError):
        raise ConfigurationError(f"--extra-body holds a value that cannot be sent; {example}") from None
    if not isinstance(fields, dict):
        raise ConfigurationError(f"--extra-body: {example}")
    for name in _OWN_FIELDS:
        if name in fields:
            raise ConfigurationError(f"--extra-body cannot set {name!r}, which Eventwire writes itself")
    return fields


def possible_secrets(fields: dict[str, Any]) -> Iterator[str]:
    """Every text in it that is long enough to be a key, which a server may echo in an error."""
    values: list[Any] = [fields]
    while values:
        value = values.pop()
        if isinstance(value, dict):
            values += value.values()
        elif isinstance(value, list):
            values += value
        elif isinstance(value, str):
            # The key in "Bearer KEY" may be echoed alone.
            yield from (word for word in (value, *value.split()) if len(word) >= SHORTEST_SECRET)
