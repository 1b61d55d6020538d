"""JSON schemas for the baselines' replies. Every array is bounded, so a constrained reply always ends."""

from collections.abc import Sequence
from typing import Any

from ....schemas.ontology import EventType

Form = dict[str, Any]

VALUES_PER_ROLE = 4
_TEXT: Form = {"type": "string"}


def events(types: Sequence[EventType], most: int, *, with_arguments: bool) -> Form:
    fields = {"trigger": _TEXT, "event_type": _one_of([event_type.name for event_type in types])}
    if with_arguments and any(event_type.roles for event_type in types):
        fields["arguments"] = _pairs(types)
    return _object(events=_array(_object(**fields), most))


def arguments(event_type: EventType) -> Form:
    return _object(arguments=_pairs([event_type]))


def names(known: Sequence[str], most: int) -> Form:
    return _object(answers=_array(_one_of(known), min(most, len(known))))


def phrases(most: int) -> Form:
    return _object(answers=_array(_TEXT, most))


def _pairs(types: Sequence[EventType]) -> Form:
    roles = list(dict.fromkeys(role.name for event_type in types for role in event_type.roles))
    return _array(
        _object(role=_one_of(roles), text=_TEXT), max(len(event_type.roles) for event_type in types) + VALUES_PER_ROLE
    )


def _one_of(values: Sequence[str]) -> Form:
    return {"type": "string", "enum": list(values)}


def _array(items: Form, most: int) -> Form:
    return {"type": "array", "items": items, "maxItems": most}


def _object(**fields: Form) -> Form:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
