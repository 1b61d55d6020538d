"""Refusing JSON that is small in bytes and huge once it is parsed, or once each of its faults is reported."""

import json
import re
from itertools import islice

from starlette.exceptions import HTTPException

MAX_VALUES = 250_000
"""In one body. The largest schema fits."""
MAX_FIELDS = 2_000
"""In one object."""

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[,\[\]{}]', re.DOTALL)
_TOKENS_PER_VALUE = 4
"""A comma, a key, and a string or two brackets. A body that has more is no JSON, and the parser will say so."""


def may_be_too_complex(body: bytes) -> bool:
    return body.count(b",") >= MAX_FIELDS or body.count(b"[") + body.count(b"{") >= MAX_FIELDS


def check_complexity(body: bytes) -> None:
    text = body.decode(json.detect_encoding(body), errors="replace")
    values = 0
    brackets: list[str] = []
    sizes: list[int] = []
    for token in islice(_TOKEN.finditer(text), _TOKENS_PER_VALUE * (MAX_VALUES + 1)):
        character = text[token.start()]
        if character in "[{":
            brackets.append(character)
            sizes.append(1)
            values += 1
        elif not brackets:
            return
        elif character in "]}":
            brackets.pop()
            sizes.pop()
        elif character == ",":
            sizes[-1] += 1
            values += 1
            if brackets[-1] == "{" and sizes[-1] > MAX_FIELDS:
                raise HTTPException(413, f"An object in the body has more than the limit of {MAX_FIELDS:,} fields.")
        if values > MAX_VALUES:
            raise HTTPException(413, f"The body has more than the limit of {MAX_VALUES:,} values; send less at a time.")
