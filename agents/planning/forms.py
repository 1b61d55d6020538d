"""JSON schemas for the planner's replies, in the subset that strict servers enforce.

There every key is declared and required, so arguments are a list of roles and texts, and not an open map.
"""

from collections.abc import Sequence
from typing import Any, get_args

from ...schemas.event import Modality

Form = dict[str, Any]

MAX_CHOICES = 250
"""In one enum. OpenAI allows 1,000 in a whole schema, and limits the length of more than 250 in one."""

_TEXT = {"type": "string"}
_NUMBER = {"type": "number"}
_INTEGER = {"type": "integer"}
_VALUE = {"anyOf": [{"type": name} for name in ("number", "boolean", "string", "null")]}


def mentions(type_names: Sequence[str], rationales: bool) -> Form:
    mention = _object(
        quote=_TEXT,
        trigger=_TEXT,
        event_type=_one_of(type_names),
        **_if(rationales, rationale=_TEXT),
        modality=_one_of(get_args(Modality)),
        confidence=_NUMBER,
        alternatives=_alternatives(type_names),
    )
    return _object(mentions=_list(mention))


def drafts(
    type_names: Sequence[str], role_names: Sequence[str], *, rationales: bool, alternatives: bool, typed_roles: bool
) -> Form:
    argument = _object(role=_one_of(role_names), text=_TEXT, **_if(typed_roles, value=_VALUE))
    mention = _object(
        trigger=_TEXT,
        event_type=_one_of(type_names),
        **_if(rationales, rationale=_TEXT),
        modality=_one_of(get_args(Modality)),
        confidence=_NUMBER,
        happening=_INTEGER,
        arguments=_list(argument),
        **_if(alternatives, alternatives=_alternatives(type_names)),
    )
    return _object(mentions=_list(mention), names=_list(_object(happening=_INTEGER, text=_TEXT, name=_TEXT)))


def hypotheses(type_name: str, rationales: bool, most: int) -> Form:
    """The paper's form: a few ranked hypotheses about one type."""
    hypothesis = _object(
        trigger=_TEXT, event_type=_one_of([type_name]), **_if(rationales, rationale=_TEXT), confidence=_NUMBER
    )
    return _object(mentions=_list(hypothesis) | {"maxItems": most})


def _alternatives(type_names: Sequence[str]) -> Form:
    return _list(_object(trigger=_TEXT, event_type=_one_of(type_names), confidence=_NUMBER))


def _if(wanted: bool, **properties: Form) -> dict[str, Form]:
    return properties if wanted else {}


def _one_of(names: Sequence[str]) -> Form:
    """Any string where an enum would be refused. The checks do not rely on it."""
    return {"type": "string", "enum": list(names)} if 0 < len(names) <= MAX_CHOICES else _TEXT


def _list(item: Form) -> Form:
    return {"type": "array", "items": item}


def _object(**properties: Form) -> Form:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
