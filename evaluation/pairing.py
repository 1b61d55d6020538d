"""Putting each labelled passage beside its predictions, in the same units and under the same names."""

from dataclasses import dataclass, field, replace
from functools import cache

from ..schemas.errors import ConfigurationError
from ..schemas.ontology import name_key
from ..text.windows import Range
from .labels import Effort, Label, Passage, RoleValue, value_key
from .naming import same_name, type_names
from .reading import Dataset


@dataclass(frozen=True)
class Pair:
    passage: Passage
    predicted: list[Label]


@dataclass
class Run:
    """One system's predictions for a data set."""

    name: str
    pairs: list[Pair] = field(default_factory=list)
    effort: Effort = field(default_factory=Effort)
    failed: int = 0
    """Texts that were not finished. What they did yield is scored."""
    missing: int = 0
    """Texts with no prediction at all. They are scored as having no events."""


def pair(labels: Dataset, predictions: Dataset, name: str, min_confidence: float = 0.0) -> Run:
    by_id = {name: row for row in predictions.passages for name in (row.document.source_id, row.id)}
    by_text = {row.text: row for row in predictions.passages}
    known = type_names(labels)
    type_name = cache(lambda predicted: same_name(predicted, known) or predicted)
    labelled = [label for passage in labels.passages for label in passage.events]
    valued = {role_key(found.role): found.role for label in labelled for found in label.values}
    has_modality = any(label.modality for label in labelled)
    run = Run(name)
    for passage in labels.passages:
        found = by_id.get(passage.id)
        if found is None or not (found.text == passage.text or _same_tokens(found, passage)):
            found = by_text.get(passage.text)
        if found is None:
            run.missing += 1
            run.pairs.append(Pair(passage, []))
            continue
        run.effort += found.effort
        run.failed += found.failed
        unjudged = _identities(passage.unjudged) - _identities(passage.events)
        moved = (_moved(event, found, passage, type_name(event.event_type)) for event in found.events)
        kept = [
            event
            for event in moved
            if (event.event_type, event.trigger) not in unjudged
            and (event.confidence is None or event.confidence >= min_confidence)
        ]
        comparable = [_comparable(event, passage.events, valued, has_modality) for event in kept]
        run.pairs.append(Pair(passage, comparable))
    if run.missing == len(labels.passages):
        raise ConfigurationError(f"{predictions.name}: none of its texts is in {labels.name}")
    return run


def role_key(role: str) -> str:
    return name_key(role) or role


def _same_tokens(one: Passage, other: Passage) -> bool:
    return one.tokens is not None and other.tokens is not None and len(one.tokens) == len(other.tokens)


def _identities(events: list[Label]) -> set[tuple[str, Range]]:
    return {(event.event_type, event.trigger) for event in events}


def _moved(label: Label, source: Passage, target: Passage, event_type: str) -> Label:
    def move(place: Range) -> Range:
        return place if place[0] < 0 or _same_tokens(source, target) else target.units(source.characters(place))

    arguments = tuple((role, move(place)) for role, place in label.arguments)
    values = tuple(replace(found, place=move(found.place)) for found in label.values)
    return replace(label, event_type=event_type, trigger=move(label.trigger), arguments=arguments, values=values)


def _comparable(event: Label, labels: list[Label], valued: dict[str, str], has_modality: bool) -> Label:
    """A prediction without the values and modality that the labels are silent on.

    A label that is a value alone has no span to match, so an argument with that value counts as lying where it does.
    """
    own = [label for label in labels if label.event_type == event.event_type]
    given = [found for label in own for found in label.values]
    spanless = {(role_key(found.role), value_key(found.value)): found.place for found in given if found.place[0] < 0}
    only_words = {(role_key(role), place) for label in own for role, place in label.arguments}
    only_words -= {(role_key(found.role), found.place) for found in given}
    arguments, values = list(event.arguments), []
    for found in event.values:
        key = role_key(found.role)
        place = spanless.get((key, value_key(found.value)), found.place)
        arguments[arguments.index((found.role, found.place))] = (found.role, place)
        if key in valued and (key, found.place) not in only_words:
            values.append(RoleValue(valued[key], found.value, place))
    is_silent = any(label.trigger == event.trigger and label.modality is None for label in own)
    modality = event.modality if has_modality and not is_silent else None
    return replace(event, arguments=tuple(arguments), values=tuple(values), modality=modality)
