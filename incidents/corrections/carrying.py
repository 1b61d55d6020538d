"""Carrying a ruling over to another revision of its text. It holds where its words do."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from ...schemas.event import Argument, Span
from ...schemas.ruling import Change, Ruling
from ...text.anchors import carry, carry_in_sentence
from ...text.windows import Range

Spanned = TypeVar("Spanned", bound=Span)


def carried(ruling: Ruling, old: str, new: str) -> Ruling | None:
    """None if it lapses. A mark judged a whole event, so it needs all the event's words."""
    if ruling.event is None:
        return ruling if old.split() == new.split() else None
    trigger = _moved(ruling.event.trigger, old, new, carry_in_sentence)
    if trigger is None:
        return None
    arguments = _roles(ruling.event.arguments, old, new)
    change = ruling.change and _change(ruling.change, old, new)
    if ruling.change and change:
        lost = ruling.change.parts - change.parts
        if not change.parts or (ruling.mark and lost):
            return None
    elif ruling.mark and arguments.keys() != ruling.event.arguments.keys():
        return None
    event = ruling.event.model_copy(update={"trigger": trigger, "arguments": arguments})
    return ruling.model_copy(update={"event": event, "change": change})


def _change(change: Change, old: str, new: str) -> Change:
    trigger = change.trigger and _moved(change.trigger, old, new, carry_in_sentence)
    return change.model_copy(update={"trigger": trigger, "arguments": _roles(change.arguments, old, new)})


def _roles(arguments: Mapping[str, Sequence[Argument]], old: str, new: str) -> dict[str, list[Argument]]:
    """Those whose words are all still there."""
    kept = {}
    for role, values in arguments.items():
        moved = [argument for value in values if (argument := _argument(value, old, new))]
        if len(moved) == len(values):
            kept[role] = moved
    return kept


def _argument(argument: Argument, old: str, new: str) -> Argument | None:
    moved = _moved(argument, old, new, carry)
    meant = argument.refers_to and _moved(argument.refers_to, old, new, carry)
    return moved and moved.model_copy(update={"refers_to": meant})


def _moved(span: Spanned, old: str, new: str, find: Callable[[Range, str, str], Range | None]) -> Spanned | None:
    place = find((span.start, span.end), old, new)
    return place and span.model_copy(update={"start": place[0], "end": place[1], "text": new[place[0] : place[1]]})
