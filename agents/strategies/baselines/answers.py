"""Reading the baselines' replies as generously as the main method's, so that a comparison is fair."""

import re
from collections.abc import Sequence
from typing import Any

from ....schemas.document import storable
from ....schemas.errors import DocumentFailure
from ....schemas.ontology import EventType, name_key
from ...prompting.replies import read_items, shown
from ...values import BaselineEvent
from ...verification.syntax import parse_program

_NOTHING = re.compile(r"\W*+(none|null|n/a|nothing|not (stated|mentioned|specified|given))?\W*+", re.IGNORECASE)
_NO_EVENTS = re.compile(r"\b(none|no|not|any)\b[^.\n]{0,40}\b(events?|types?|triggers?)\b|\[\s*\]", re.IGNORECASE)
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")


def events(reply: str) -> list[BaselineEvent]:
    """From a JSON list of events."""
    found = read_items(reply, _is_event)
    if found is None:
        _expect_no_events(reply)
        return []
    return [
        proposal
        for item in filter(_is_event, found[0])
        for proposal in _proposals(
            _field(item, "eventtype", "type"), _field(item, "trigger", "mention"), _field(item, "arguments", "args")
        )
    ]


def calls(reply: str) -> list[BaselineEvent]:
    """From Python constructor calls. A list that was cut short keeps its whole calls."""
    made = parse_program(reply).constructions
    proposals = [one for call in made for one in _proposals(call.event_type, call.trigger, call.arguments)]
    if not proposals and not any(call.readable for call in made):
        _expect_no_events(reply)
    return proposals


def arguments(reply: str) -> dict[str, list[str]]:
    """From a list of role and text pairs, or from a mapping of roles."""
    found = read_items(reply, lambda item: isinstance(item, dict) and "role" in item)
    if found and found[0]:
        return _arguments(found[0])
    found = read_items(reply, lambda item: isinstance(item, dict))
    first = found[0][0] if found and found[0] else {}
    return _arguments(first.get("arguments", first) if isinstance(first, dict) else None)


def phrases(reply: str) -> list[str]:
    """From a JSON list of strings, or else one to a line."""
    found = read_items(reply, lambda item: bool(_strings(item)) and not isinstance(item, list))
    if found is None and ("{" in reply or _NO_EVENTS.search(reply)):
        return []
    lines = [_BULLET.sub("", line).strip("\"'`“” ") for line in reply.splitlines()]
    return _strings(found[0] if found else lines)


def type_names(reply: str, types: Sequence[EventType]) -> list[str]:
    """From a JSON list, or else the names that the prose mentions."""
    if found := read_items(reply, lambda item: isinstance(item, str)):
        return _strings(found[0])
    words = {name_key(word) for word in re.findall(r"[\w-]+", reply)}
    named = [event_type.name for event_type in types if name_key(event_type.name) in words]
    if not named:
        _expect_no_events(reply)
    return named


def _expect_no_events(reply: str) -> None:
    if not (reply.strip() and (_NOTHING.fullmatch(reply) or _NO_EVENTS.search(reply))):
        raise DocumentFailure(f"the model's reply holds no list of events: {shown(reply)}")


def _is_event(item: Any) -> bool:
    return isinstance(item, dict) and _field(item, "trigger", "mention") is not None


def _field(item: dict[str, Any], *keys: str) -> Any:
    return next((value for key, value in item.items() if name_key(key) in keys), None)


def _proposals(event_type: Any, trigger: Any, filled: Any) -> list[BaselineEvent]:
    if not isinstance(event_type, str):
        return []
    return [
        BaselineEvent(event_type=storable(event_type), trigger=text, arguments=_arguments(filled))
        for text in _strings(trigger)
    ]


def _arguments(filled: Any) -> dict[str, list[str]]:
    pairs = list(filled.items()) if isinstance(filled, dict) else []
    if isinstance(filled, list):
        pairs = [(pair.get("role"), pair) for pair in filled if isinstance(pair, dict)]
    found: dict[str, list[str]] = {}
    for role, value in pairs:
        if isinstance(role, str) and (values := _strings(value)):
            found.setdefault(storable(role), []).extend(values)
    return {role: list(dict.fromkeys(values)) for role, values in found.items()}


def _strings(value: Any) -> list[str]:
    """The distinct phrases in a value, less those that only say that there is none."""
    if isinstance(value, dict):
        value = _field(value, "text", "value", "argument", "span")
    items = value if isinstance(value, list) else [value]
    items = [item.get("text") if isinstance(item, dict) else item for item in items]
    texts = [storable(str(item)).strip() for item in items if isinstance(item, str | int | float)]
    return list(dict.fromkeys(text for text in texts if not _NOTHING.fullmatch(text)))
