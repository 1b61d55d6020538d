"""An article's events as its reviewers left them: the extracted events, with the standing rulings replayed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ...schemas.decision import Mark
from ...schemas.event import Event, Span
from ...schemas.ontology import Schema
from ...schemas.ruling import Change, Ruling

Removal = Literal["wrong", "dismissed", "unreviewed"]
"""`unreviewed`: a later run found it in an article that had been fully reviewed."""


@dataclass(frozen=True, slots=True)
class Judged:
    """One event, and what was decided about it."""

    event: Event
    anchor: Event
    """As it was extracted or added, under the id that its rulings give it."""
    origin: str
    """The id that it has without them."""
    mark: Mark | None = None
    removal: Removal | None = None
    pin: str | None = None
    corrected_roles: frozenset[str] = field(default_factory=frozenset)


@dataclass(frozen=True, slots=True)
class Review:
    judged: list[Judged]
    """In the order of the text, the removed ones too."""
    complete: bool = False

    @property
    def standing(self) -> list[Judged]:
        return [item for item in self.judged if not item.removal]


def replay(extracted: Sequence[Event], rulings: Sequence[Ruling], schema: Schema) -> Review:
    """`rulings` come oldest first, with their spans in the events' text."""
    if not rulings:
        return Review([Judged(event, event, event.id) for event in extracted])
    histories: dict[str, list[Ruling]] = {}
    anchors: dict[str, Event] = {}
    complete = False
    for ruling in rulings:
        takes_back_a_mark = ruling.action == "mark" and ruling.mark is None
        complete = ruling.action == "complete" or (complete and not takes_back_a_mark)
        if ruling.event:
            histories.setdefault(ruling.event.id, []).append(ruling)
            anchors[ruling.event.id] = ruling.event
    found = _counterparts(anchors, histories, extracted)
    taken = {event.id for event in found.values()}
    untouched: Removal | None = "unreviewed" if complete else None
    judged = [Judged(event, event, event.id, removal=untouched) for event in extracted if event.id not in taken]
    for event_id, history in histories.items():
        if item := _judged(anchors[event_id], found.get(event_id), history, schema, complete):
            judged.append(item)
    judged.sort(key=lambda item: (item.event.trigger.start, item.event.trigger.end, item.event.event_type))
    return Review(judged, complete)


def changed(event: Event, change: Change) -> Event:
    parts = {name: getattr(change, name) for name in ("event_type", "modality", "trigger", "report")}
    arguments = {role: values for role, values in (event.arguments | change.arguments).items() if values}
    return event.model_copy(update={name: part for name, part in parts.items() if part} | {"arguments": arguments})


def overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def _counterparts(
    anchors: Mapping[str, Event], histories: Mapping[str, Sequence[Ruling]], extracted: Sequence[Event]
) -> dict[str, Event]:
    """For each event that has rulings, the extracted one that they are now about, if any."""
    offers = []
    for event_id, anchor in anchors.items():
        history = histories[event_id]
        types = {anchor.event_type, *(ruling.change.event_type for ruling in history if ruling.change)}
        # Calling an event wrong says nothing about another type on the same words.
        any_type = _added(history) is None and any(
            ruling.change and not ruling.change.report for ruling in _in_force(history)
        )
        alongside = any(ruling.alongside for ruling in history)
        for index, event in enumerate(extracted):
            if not overlap(anchor.trigger, event.trigger) or not (any_type or event.event_type in types):
                continue
            ours, theirs = _filling(anchor), _filling(event)
            if not alongside or (ours and ours == theirs):
                likeness = len(ours & theirs) - len(ours ^ theirs)
                rank = event.id == event_id, event.event_type in types, likeness, event.trigger == anchor.trigger
                offers.append((rank, -index, event_id))
    found: dict[str, Event] = {}
    taken = set()
    for _, index, event_id in sorted(offers, reverse=True):
        if event_id not in found and index not in taken:
            found[event_id] = extracted[-index]
            taken.add(index)
    return found


def _judged(
    anchor: Event, extracted: Event | None, history: Sequence[Ruling], schema: Schema, complete: bool
) -> Judged | None:
    """None if the event is no longer extracted and nobody has vouched for it, or if the schema has lost its type."""
    rulings, added = _in_force(history), _added(history)
    base = extracted.model_copy(update={"id": anchor.id}) if extracted else anchor
    event = changed(base, _as_change(added)) if added else base
    mark: Mark | None = None
    for ruling in rulings:
        event = changed(event, ruling.change) if ruling.change else event
        mark = ruling.mark or (None if ruling.action == "change" and mark == "wrong" else mark)
    changes = [ruling.change for ruling in rulings if ruling.action == "change" and ruling.change]
    corrections = [change for change in changes if not change.report]
    review = "added" if added else "corrected" if corrections else "confirmed" if mark == "right" else None
    event_type = schema.event_type(event.event_type)
    if event_type is None or not (extracted or review or changes):
        return None
    removal: Removal | None = "unreviewed" if complete and not review else None
    if any(ruling.action == "dismiss" for ruling in rulings):
        removal = "dismissed"
    if mark == "wrong":
        removal, review = "wrong", None
    update: dict[str, object] = {
        "arguments": {
            role.name: event.arguments[role.name] for role in event_type.roles if role.name in event.arguments
        }
    }
    if review:
        update |= {"review": review, "confidence": 1.0, "dropped": []}
    pins = [ruling for ruling in rulings if ruling.action == "pin"]
    return Judged(
        event.model_copy(update=update),
        added or base,
        extracted.id if extracted else anchor.id,
        mark,
        removal,
        pins[-1].incident if pins and pins[-1].kind == (event.event_type, event.modality) else None,
        frozenset(role for change in corrections for role in change.arguments),
    )


def _in_force(history: Sequence[Ruling]) -> list[Ruling]:
    """Of an event's marks, only the last counts."""
    marks = [ruling for ruling in history if ruling.action == "mark"]
    return [ruling for ruling in history if ruling.action != "mark" or ruling is marks[-1]]


def _added(history: Sequence[Ruling]) -> Event | None:
    return next((ruling.event for ruling in history if ruling.action == "add"), None)


def _as_change(event: Event) -> Change:
    return Change(
        event_type=event.event_type, modality=event.modality, trigger=event.trigger, arguments=event.arguments
    )


def _filling(event: Event) -> set[tuple[str, str]]:
    return {(role, argument.text) for role, values in event.arguments.items() for argument in values}
