"""Reading a mention's draft: its arguments, its happening, and the names that its descriptions mean.

Nothing is checked against the schema or the text here. A draft only has to be fit to store and to write as code.
"""

import math
from typing import Any

from ...schemas.document import storable
from ...text.spans import fold
from ..prompting.replies import read_items, shown
from ..values import Draft, Scalar

MAX_LINKS = 500
MAX_NAME = 300
MAX_LABEL = 40

Links = dict[str | None, dict[str, str]]
"""Names by folded description, for each happening; under None, those for the whole reply."""


def read_links(reply: str) -> Links:
    found = read_items(reply, _is_link) if '"name"' in reply else None
    links: Links = {}
    for item in filter(_is_link, found[0][:MAX_LINKS] if found else ()):
        links.setdefault(read_label(item.get("happening")), {}).update(_link(item))
    return links


def read_label(happening: Any) -> str | None:
    if isinstance(happening, bool) or not isinstance(happening, int | str):
        return None
    return storable(str(happening).strip()[:MAX_LABEL]) or None


def read_draft(arguments: Any, names: dict[str, str]) -> Draft | None:
    """From a map of roles, or a list of `{"role": ..., "text": ...}`. Anything else is no draft."""
    if isinstance(arguments, dict):
        pairs = list(arguments.items())
    elif isinstance(arguments, list) and all(map(_is_pair, arguments)):
        pairs = [(pair["role"], _value_of(pair)) for pair in arguments]
    else:
        return None
    roles: dict[str, list[Scalar | dict[str, Scalar]]] = {}
    used: dict[str, str] = {}
    for role, values in pairs:
        for value in values if isinstance(values, list) else [values]:
            text = value.get("text") if isinstance(value, dict) else value
            if isinstance(text, str) and len(text) <= MAX_NAME and names and (name := names.get(fold(text))):
                used[storable(fold(text))] = name
            if _is_link(value):
                used |= _link(value)
            if (written := _written(value)) not in (None, ""):
                roles.setdefault(storable(role), []).append(written)
    return Draft(arguments=roles, names=used)


def _is_pair(item: Any) -> bool:
    return isinstance(item, dict) and isinstance(item.get("role"), str) and ("text" in item or "value" in item)


def _value_of(pair: dict[str, Any]) -> Any:
    return pair["text"] if isinstance(pair.get("text"), list) else pair


def _is_link(item: Any) -> bool:
    if not isinstance(item, dict):
        return False
    return all(isinstance(part, str) and 0 < len(part) <= MAX_NAME for part in (item.get("text"), item.get("name")))


def _link(item: dict[str, str]) -> dict[str, str]:
    return {storable(fold(item["text"])): storable(item["name"])}


def _written(value: Any) -> Scalar | dict[str, Scalar]:
    """A literal, or words with the typed value that they support."""
    if not isinstance(value, dict) or not ("text" in value or "value" in value):
        return scalar(value)
    text, typed = scalar(value.get("text")), scalar(value.get("value"))
    if typed in (None, ""):
        return text
    return {"text": text, "value": typed} if text and isinstance(text, str) else typed


def scalar(value: Any) -> Scalar:
    """What cannot be stored is described in words, which then fail the checks like any invented value."""
    if isinstance(value, str):
        return storable(value)
    is_int = isinstance(value, int) and value.bit_length() <= 63
    is_float = isinstance(value, float) and math.isfinite(value)
    return value if value is None or is_int or is_float else f"<{shown(value)}>"
