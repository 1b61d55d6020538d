"""The events that one extraction of a text gained, lost and changed against another. Pure."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..exports.wording import argument_text, counted
from ..incidents.corrections.replay import overlap
from ..schemas.event import Event
from ..text.windows import sentence_around


class Change(NamedTuple):
    kind: str
    event: Event
    sentence: str
    details: list[str]


@dataclass(frozen=True, slots=True)
class Difference:
    gained: list[Event]
    lost: list[Event]
    changed: list[tuple[Event, Event]]
    """Each as it was and as it is."""
    unchanged: int

    def listed(self, text: str) -> list[Change]:
        """In words, in the order of the text."""
        entries = [
            *(("gained", event, _roles(event)) for event in self.gained),
            *(("lost", event, _roles(event)) for event in self.lost),
            *(("changed", new, _changes(old, new)) for old, new in self.changed),
        ]
        return [
            Change(kind, event, text[slice(*sentence_around(text, event.trigger.start, event.trigger.end))], [*details])
            for kind, event, details in sorted(entries, key=lambda entry: entry[1].trigger.start)
        ]


def totals_of(differences: Sequence[Difference]) -> str:
    kinds = {kind: sum(len(getattr(found, kind)) for found in differences) for kind in ("gained", "lost", "changed")}
    kinds["unchanged"] = sum(found.unchanged for found in differences)
    counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items())
    return f"Events in {counted(len(differences), 'document')}: {counts}."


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
        if new := next((new for new in after if overlap(old.trigger, new.trigger) and fit(old, new)), None):
            before.remove(old)
            after.remove(new)
            pairs.append((old, new))
    return pairs


def _content(event: Event) -> object:
    values = {
        (role, argument.start, argument.end, argument.value, argument.currency)
        for role, arguments in event.arguments.items()
        for argument in arguments
    }
    return event.event_type, event.trigger, event.modality, values


def _values(event: Event) -> dict[str, str]:
    return {role: "; ".join(map(argument_text, arguments)) for role, arguments in event.arguments.items()}


def _roles(event: Event) -> Iterator[str]:
    return (f"{role}: {value}" for role, value in _values(event).items())


def _changes(old: Event, new: Event) -> Iterator[str]:
    before, after = _values(old), _values(new)
    pairs = [
        ("type", old.event_type, new.event_type),
        ("trigger", old.trigger.text, new.trigger.text),
        ("modality", old.modality, new.modality),
        *((role, before.get(role, "(none)"), after.get(role, "(none)")) for role in before | after),
    ]
    return (f"{name}: {was} -> {now}" for name, was, now in pairs if was != now)
