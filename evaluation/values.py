"""Scores for what spans cannot show: each role's numbers and choices, and modality."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..text.spans import overlap
from .labels import Label, Scalar, value_key
from .pairing import Pair, role_key

NOTHING = "(none)"
MAX_CLASSES = 12
"""A role with more values than this, such as a date, gets no confusion table."""


@dataclass(frozen=True)
class Confusion:
    """How often each labelled value was predicted as each other, in the events that were found."""

    name: str
    counts: dict[str, dict[str, int]]


def by_role(labelled: Sequence[Label], predicted: Sequence[Label]) -> dict[str, tuple[list[Label], list[Label]]]:
    """One passage's events for each role that has a value, named `Type.role`, with that role's values alone."""
    found: dict[str, tuple[list[Label], list[Label]]] = defaultdict(lambda: ([], []))
    for side, events in enumerate((labelled, predicted)):
        for event in events:
            for value in event.values:
                found[f"{event.event_type}.{value.role}"][side].append(replace(event, values=(value,)))
    return found


def confusions(pairs: Sequence[Pair]) -> list[Confusion]:
    """A table for each choice or flag, and one for modality."""
    events = [both for pair in pairs for both in _matched(pair)]
    labels = [label for pair in pairs for label in pair.passage.events]
    roles = {
        (label.event_type, role_key(found.role)): found.role
        for label in labels
        for found in label.values
        if isinstance(found.value, str | bool)
    }
    tables = {}
    for (event_type, key), name in sorted(roles.items()):
        own = [both for both in events if both[0].event_type == event_type]
        tables[f"{event_type}.{name}"] = [(_said(label, key), _said(found, key)) for label, found in own]
    tables["modality"] = [(label.modality, found.modality or NOTHING) for label, found in events if label.modality]
    return [
        Confusion(name, _counted(cells))
        for name, cells in tables.items()
        if 0 < len({labelled for labelled, _ in cells}) <= MAX_CLASSES
    ]


def _matched(pair: Pair) -> Iterator[tuple[Label, Label]]:
    """Each label with a prediction of its type whose trigger overlaps its own."""
    waiting = list(pair.predicted)
    for label in pair.passage.events:
        for found in waiting:
            if found.event_type == label.event_type and overlap(found.trigger, label.trigger):
                waiting.remove(found)
                yield label, found
                break


def _said(event: Label, key: str) -> str:
    values: list[Scalar] = [found.value for found in event.values if role_key(found.role) == key]
    return ", ".join(sorted({value_key(value) for value in values})) or NOTHING


def _counted(cells: Sequence[tuple[str, str]]) -> dict[str, dict[str, int]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for labelled, predicted in sorted(cells):
        counts[labelled][predicted] += 1
    return {labelled: dict(row) for labelled, row in counts.items()}
