"""The metrics: each compares a set of tuples per passage, as TextEE's scorer does."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from ..text.spans import overlap
from .labels import Label, value_key
from .pairing import role_key

_TUPLES: dict[str, Callable[[Label], Iterable[Hashable]]] = {
    "TI": lambda event: [event.trigger],
    "TC": lambda event: [(event.trigger, event.event_type)],
    "EI": lambda event: [event.event_type],
    "AI": lambda event: [(event.event_type, place) for _, place in event.arguments],
    "AC": lambda event: [(event.event_type, place, role_key(role)) for role, place in event.arguments],
    "AI+": lambda event: [(event.event_type, event.trigger, place) for _, place in event.arguments],
    "AC+": lambda event: [(event.event_type, event.trigger, place, role_key(role)) for role, place in event.arguments],
    "AV": lambda event: [(event.event_type, role_key(found.role), value_key(found.value)) for found in event.values],
    "MC": lambda event: [(event.trigger, event.event_type, event.modality)] if event.modality else [],
}
METRICS = (*_TUPLES, "TO")
OPTIONAL = ("AV", "MC")
"""Scored only where the labels give values or modalities."""
MEANINGS = {
    "TI": "trigger",
    "TC": "trigger and type",
    "EI": "type per text",
    "AI": "argument",
    "AC": "argument and role",
    "AI+": "argument and trigger",
    "AC+": "argument, role, trigger",
    "AV": "value and role",
    "MC": "trigger, type, modality",
    "TO": "trigger overlap and type",
}


class Counts(NamedTuple):
    predicted: int
    labelled: int
    matched: int


def count(labelled: Sequence[Label], predicted: Sequence[Label]) -> list[Counts]:
    """One passage's counts, in the order of `METRICS`."""
    counts = []
    for tuples in _TUPLES.values():
        wanted, found = ({item for event in events for item in tuples(event)} for events in (labelled, predicted))
        counts.append(Counts(len(found), len(wanted), len(found & wanted)))
    exact = counts[METRICS.index("TC")]
    return [*counts, exact._replace(matched=_overlapping(labelled, predicted))]


def _overlapping(labelled: Sequence[Label], predicted: Sequence[Label]) -> int:
    """The most one-to-one pairs of triggers that overlap and share a type.

    Taking the trigger that ends first, and giving it the partner that ends first, never loses a pair.
    """
    sides = enumerate((labelled, predicted))
    waiting = sorted(
        {(event.trigger[1], event.trigger, event.event_type, side) for side, events in sides for event in events}
    )
    pairs = 0
    while waiting:
        _, trigger, event_type, side = waiting.pop(0)
        for index, (_, other, other_type, other_side) in enumerate(waiting):
            if other_side != side and other_type == event_type and overlap(trigger, other):
                del waiting[index]
                pairs += 1
                break
    return pairs
