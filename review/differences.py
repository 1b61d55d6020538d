"""The events that one extraction of a text gained, lost and changed against another. Pure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..schemas.event import Event


@dataclass(frozen=True, slots=True)
class Difference:
    gained: list[Event]
    lost: list[Event]
    changed: list[tuple[Event, Event]]
    """Each as it was and as it is."""
    unchanged: int


def compare(before: Sequence[Event], after: Sequence[Event]) -> Difference:
    """Events on overlapping triggers are one event. Confidence, rationale and ids do not count as changes."""
    lost, gained = list(before), list(after)
    unchanged = _take_pairs(lost, gained, lambda old, new: _content(old) == _content(new))
    changed = _take_pairs(lost, gained, lambda old, new: old.event_type == new.event_type)
    changed += _take_pairs(lost, gained, lambda old, new: True)
    return Difference(gained, lost, sorted(changed, key=lambda pair: pair[1].trigger.start), len(unchanged))


def _take_pairs(
    before: list[Event], after: list[Event], fit: Callable[[Event, Event], bool]
) -> list[tuple[Event, Event]]:
    """Remove the pairs that fit from both lists, and return them."""
    pairs = []
    for old in list(before):
        if new := next((new for new in after if _overlap(old, new) and fit(old, new)), None):
            before.remove(old)
            after.remove(new)
            pairs.append((old, new))
    return pairs


def _overlap(old: Event, new: Event) -> bool:
    return old.trigger.start < new.trigger.end and new.trigger.start < old.trigger.end


def _content(event: Event) -> object:
    values = {
        (role, argument.start, argument.end, argument.value, argument.currency)
        for role, arguments in event.arguments.items()
        for argument in arguments
    }
    return event.event_type, event.trigger, event.modality, values
