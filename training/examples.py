"""Labelled passages as the heads see them: sentences with a tag for each word."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations
from typing import get_args

import numpy as np

from ..agents.strategies.student.lattice import OUTSIDE, span_tags
from ..agents.strategies.student.sentences import Sentence, split
from ..evaluation.labels import Label, Passage, value_key
from ..evaluation.naming import same_name
from ..schemas.event import Modality
from ..schemas.ontology import EventType, Schema, name_key
from ..schemas.student import Integers, ModelCard, Tier, classes_of
from ..text.spans import overlap
from ..text.windows import windows
from .corpus import is_partial

UNKNOWN = -1
"""In place of a tag or a class that the labels do not decide."""
MODALITY_EXAMPLES = 20
"""A modality with fewer labels is left to the grammar."""
OVERLAP_SHARE = 0.1
"""Two roles get separate tiers if this share of the rarer one's spans overlaps the other's."""
WINDOW = 12_000
"""Characters that are read as one text, as `--window-size` has it by default."""


@dataclass
class Filling:
    """One pass of the argument head: a trigger, a tier, and the tags to learn."""

    trigger: tuple[int, int]
    tier: int
    tags: Integers
    modality: int = UNKNOWN
    classes: "Integers | None" = None
    """1, 0 or unknown for each of the card's classes. Only a type's first tier has them."""


@dataclass
class Example:
    text: int
    """Which of the texts it is in."""
    offset: int
    """Of its first word among that text's."""
    tags: Integers
    fillings: list[Filling] = field(default_factory=list)
    is_reviewed: bool = False


@dataclass
class TrainingWindow:
    """A window of a passage, with the labels whose triggers start in it."""

    passage: Passage
    sentences: list[Sentence]
    labels: list[Label]
    rejected: list[Label]
    start: int = 0


def texts_of(passages: Sequence[Passage], schema: Schema) -> list[TrainingWindow]:
    names = [event_type.name for event_type in schema.types]
    type_of = cache(lambda name: schema.event_type(same_name(name, names) or ""))
    texts = []
    for passage in passages:
        labels, rejected = (
            [_in_characters(label, passage, kind) for label in given if (kind := type_of(label.event_type))]
            for given in (passage.events, passage.rejected)
        )
        for start, end in windows(passage.text, WINDOW):
            own, wrong = ([label for label in given if start <= label.trigger[0] < end] for given in (labels, rejected))
            if sentences := split(passage.text, start, end):
                texts.append(TrainingWindow(passage, sentences, own, wrong, start))
    return texts


def tiers_of(schema: Schema, labels: Sequence[Label]) -> tuple[Tier, ...]:
    """Each type's tagged roles, in as few tiers as keep roles that overlap apart."""
    tiers = []
    for event_type in schema.types:
        own = [label for label in labels if label.event_type == event_type.name]
        counts = Counter(role for label in own for role, _ in label.arguments)
        clashes = Counter(
            frozenset((one, other))
            for label in own
            for (one, place), (other, other_place) in combinations(label.arguments, 2)
            if overlap(place, other_place)
        )
        rarer = {pair: min(counts[role] for role in pair) for pair in clashes}
        apart = {pair for pair, times in clashes.items() if times >= max(2, OVERLAP_SHARE * rarer[pair])}
        groups: list[list[str]] = [[]]
        for name in (role.name for role in event_type.roles if not classes_of(role)):
            free = [group for group in groups if all(frozenset((name, other)) not in apart for other in group)]
            if free:
                free[0].append(name)
            else:
                groups.append([name])
        tiers += [Tier(event_type=event_type.name, roles=tuple(group)) for group in groups]
    return tuple(tiers)


def modalities_of(labels: Sequence[Label]) -> tuple[Modality, ...]:
    counts = Counter(label.modality for label in labels)
    learnable = tuple(modality for modality in get_args(Modality) if counts[modality] >= MODALITY_EXAMPLES)
    return learnable if len(learnable) > 1 else ()


def examples_of(texts: Sequence[TrainingWindow], card: ModelCard, reviewed: set[str]) -> Iterator[Example]:
    """Of a partly labelled text, only the sentences in which something is known."""
    type_numbers = {event_type.name: number for number, event_type in enumerate(card.ontology.types)}
    for number, text in enumerate(texts):
        labels, rejected = (_by_sentence(given, text.sentences) for given in (text.labels, text.rejected))
        offset = 0
        for sentence, own, wrong in zip(text.sentences, labels, rejected, strict=True):
            tags = np.full(len(sentence.words), UNKNOWN if is_partial(text.passage) else OUTSIDE, np.int64)
            example = Example(number, offset, tags, is_reviewed=text.passage.id in reviewed)
            offset += len(tags)
            for first, last in filter(None, (sentence.touched(label.trigger) for label in wrong)):
                tags[first : last + 1] = OUTSIDE
            for label in _merged(own):
                if trigger := sentence.touched(label.trigger):
                    _mark(tags, trigger, type_numbers[label.event_type], len(type_numbers))
                    example.fillings += _fillings(card, sentence, trigger, label)
            if (tags != UNKNOWN).any():
                yield example


def out_of_reach(texts: Sequence[TrainingWindow], schema: Schema) -> float:
    """The share of tagged arguments that lie outside their trigger's sentence."""
    classified = {(kind.name, role.name) for kind in schema.types for role in kind.roles if classes_of(role)}
    reached = [
        sentence.touched(place) is not None
        for text in texts
        for sentence, labels in zip(text.sentences, _by_sentence(text.labels, text.sentences), strict=True)
        for label in labels
        for role, place in label.arguments
        if (label.event_type, role) not in classified
    ]
    return reached.count(False) / max(1, len(reached))


def _in_characters(label: Label, passage: Passage, event_type: EventType) -> Label:
    """With the schema's own names, and without the roles that it lacks."""
    arguments = tuple(
        (role.name, passage.characters(place)) for name, place in label.arguments if (role := event_type.role(name))
    )
    values = tuple(replace(found, role=role.name) for found in label.values if (role := event_type.role(found.role)))
    trigger = passage.characters(label.trigger)
    return replace(label, event_type=event_type.name, trigger=trigger, arguments=arguments, values=values)


def _by_sentence(labels: Sequence[Label], sentences: Sequence[Sentence]) -> list[list[Label]]:
    found: list[list[Label]] = [[] for _ in sentences]
    for label in labels:
        index = bisect_right(sentences, label.trigger[0], key=lambda sentence: sentence.end)
        found[min(index, len(found) - 1)].append(label)
    return found


def _merged(labels: Sequence[Label]) -> list[Label]:
    """A student gives one event for a trigger and type, so two that share them pool their arguments."""
    merged: dict[object, Label] = {}
    for label in labels:
        if earlier := merged.get((label.trigger, label.event_type)):
            arguments, values = earlier.arguments + label.arguments, earlier.values + label.values
            label = replace(earlier, arguments=arguments, values=values)
        merged[label.trigger, label.event_type] = label
    return list(merged.values())


def _fillings(card: ModelCard, sentence: Sentence, trigger: tuple[int, int], label: Label) -> list[Filling]:
    fillings = []
    for number in card.tiers_of[label.event_type]:
        tags = np.full(len(sentence.words), OUTSIDE, np.int64)
        for role, place in label.arguments:
            if role in card.tiers[number].roles and (span := sentence.touched(place)):
                _mark(tags, span, card.roles.index(role), len(card.roles))
        fillings.append(Filling(trigger, number, tags))
    if label.modality in card.modalities:
        fillings[0].modality = card.modalities.index(label.modality)
    fillings[0].classes = _classes(card, label)
    return fillings


def _classes(card: ModelCard, label: Label) -> Integers:
    roles = next(kind.roles for kind in card.ontology.types if kind.name == label.event_type)
    possible = {(role.name, value) for role in roles for value in classes_of(role)}
    given = {(found.role, name_key(value_key(found.value))) for found in label.values}
    # A role that is labelled with words and no value says that there is a class, but not which.
    unclear = {role for role, _ in label.arguments} - {found.role for found in label.values}
    return np.array(
        [
            (role, name_key(value_key(value))) in given
            if (role, value) in possible and role not in unclear
            else UNKNOWN
            for role, value in card.classes
        ],
        np.int64,
    )


def _mark(tags: Integers, span: tuple[int, int], label: int, labels: int) -> None:
    """Of spans that overlap, the first is kept."""
    first, last = span
    if (tags[first : last + 1] <= OUTSIDE).all():
        tags[first : last + 1] = span_tags(last - first + 1, label, labels)
