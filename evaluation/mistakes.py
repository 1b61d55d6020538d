"""A run's errors, each with the words around it."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..text.spans import overlap
from ..text.windows import Range
from .labels import Label, Passage
from .pairing import Pair, Run, role_key

KINDS = ("missed event", "false event", "wrong type", "wrong extent", "missed argument", "false argument", "wrong role")
_REACH = 90
_ELSEWHERE = "(not in the text)"


@dataclass(frozen=True)
class Mistake:
    kind: str
    passage: str
    labelled: str
    predicted: str
    before: str
    span: str
    after: str


def mistakes(run: Run) -> dict[str, list[Mistake]]:
    """By kind. Arguments are compared only where the trigger and type are right, so no error shows twice."""
    found: dict[str, list[Mistake]] = {kind: [] for kind in KINDS}
    for pair in run.pairs:
        for mistake in _of_pair(pair):
            found[mistake.kind].append(mistake)
    return {kind: listed for kind, listed in found.items() if listed}


_Item = tuple[str, Range]


def _of_pair(pair: Pair) -> Iterator[Mistake]:
    labelled, predicted = _merged(pair.passage.events), _merged(pair.predicted)
    yield from _compare(pair.passage, set(labelled), set(predicted), "event", "type", "")
    for event in sorted(labelled.keys() & predicted.keys()):
        names = {role_key(role): role for role, _ in labelled[event]}
        renamed = {(names.get(role_key(role), role), place) for role, place in predicted[event]}
        yield from _compare(pair.passage, labelled[event], renamed, "argument", "role", f"{event[0]}, ")


def _merged(events: list[Label]) -> dict[_Item, set[_Item]]:
    found: dict[_Item, set[_Item]] = {}
    for event in events:
        found.setdefault((event.event_type, event.trigger), set()).update(event.arguments)
    return found


def _compare(
    passage: Passage, labelled: set[_Item], predicted: set[_Item], what: str, label: str, prefix: str
) -> Iterator[Mistake]:
    def mistake(kind: str, place: Range, wanted: _Item | None, found: _Item | None) -> Mistake:
        sides = [f"{prefix}{item[0]}: {_context(passage, item[1])[1]}" if item else "" for item in (wanted, found)]
        return Mistake(kind, passage.id, sides[0], sides[1], *_context(passage, place))

    extra = sorted(predicted - labelled, key=lambda item: item[::-1])
    for wanted in sorted(labelled - predicted, key=lambda item: item[::-1]):
        near = [item for item in extra if overlap(item[1], wanted[1])]
        found = min(near, key=lambda item: item[0] != wanted[0], default=None)
        if found is None:
            yield mistake(f"missed {what}", wanted[1], wanted, None)
        else:
            extra.remove(found)
            yield mistake("wrong extent" if found[0] == wanted[0] else f"wrong {label}", wanted[1], wanted, found)
    for found in extra:
        yield mistake(f"false {what}", found[1], None, found)


def _context(passage: Passage, place: Range) -> tuple[str, str, str]:
    if place[0] < 0:
        values = (str(found.value) for label in passage.events for found in label.values if found.place == place)
        return "", next(values, _ELSEWHERE), ""
    text, (start, end) = passage.text, passage.characters(place)
    before, after = text[max(0, start - _REACH) : start], text[end : end + _REACH]
    if start > _REACH:
        before = "…" + before.split(" ", 1)[-1]
    if end + _REACH < len(text):
        after = after.rsplit(" ", 1)[0] + "…"
    return before, text[start:end], after
