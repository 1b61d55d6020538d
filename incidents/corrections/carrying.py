"""Carrying a ruling over to another revision of its text. It holds where its words do."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from ...schemas.entity import Evidence
from ...schemas.event import Argument, Happening, Span
from ...schemas.ruling import Change, Ruling
from ...text.anchors import carry, carry_in_sentence
from ...text.windows import Range

Spanned = TypeVar("Spanned", Span, Argument, Evidence)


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
    arguments, report = _roles(change.arguments, old, new), change.report and _report(change.report, old, new)
    return change.model_copy(update={"trigger": trigger, "arguments": arguments, "report": report})


def _report(report: Happening, old: str, new: str) -> Happening | None:
    """None if the text no longer names its subject."""
    subject = report.subject
    if subject and subject.field == "text" and not (subject := _moved(subject, old, new, carry)):
        return None
    occurred = report.occurred and _argument(report.occurred, old, new)
    return report.model_copy(update={"subject": subject, "occurred": occurred})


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
    if place is None:
        return None
    return span.model_copy(update={"start": place[0], "end": place[1], "text": new[place[0] : place[1]]})
