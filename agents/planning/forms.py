"""JSON schemas for the planner's replies, in the subset that strict servers enforce."""

from collections.abc import Sequence
from typing import Any, get_args

from ...schemas.event import Modality

Form = dict[str, Any]

_TEXT = {"type": "string"}
_NUMBER = {"type": "number"}


def mentions(names: Sequence[str], rationales: bool) -> Form:
    alternative = _object(trigger=_TEXT, event_type=_one_of(names), confidence=_NUMBER)
    mention = _object(
        quote=_TEXT,
        trigger=_TEXT,
        event_type=_one_of(names),
        **_rationale(rationales),
        modality=_one_of(get_args(Modality)),
        confidence=_NUMBER,
        alternatives=_list(alternative),
    )
    return _object(mentions=_list(mention))


def hypotheses(name: str, rationales: bool, most: int) -> Form:
    """The paper's form: a few ranked hypotheses about one type."""
    hypothesis = _object(trigger=_TEXT, event_type=_one_of([name]), **_rationale(rationales), confidence=_NUMBER)
    return _object(mentions=_list(hypothesis) | {"maxItems": most})


def _rationale(wanted: bool) -> dict[str, Form]:
    return {"rationale": _TEXT} if wanted else {}


def _one_of(names: Sequence[str]) -> Form:
    return {"type": "string", "enum": list(names)}


def _list(item: Form) -> Form:
    return {"type": "array", "items": item}


def _object(**properties: Form) -> Form:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
