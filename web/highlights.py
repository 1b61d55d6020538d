"""Cutting a text wherever a span starts or ends, so that spans which overlap or cross need no nesting."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from ..schemas.event import Event


@dataclass(frozen=True, slots=True)
class Highlight:
    start: int
    end: int
    kind: Literal["trigger", "argument", "sentence", "cited"]
    label: str = ""
    event: int | None = None
    """The event's place in its record."""


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of text under one set of highlights."""

    start: int
    text: str
    kinds: list[str]
    events: list[int]
    labels: dict[str, list[int]]
    """Of the highlights that end here, each with its events."""


def highlights_of(events: Sequence[Event]) -> Iterator[Highlight]:
    for number, event in enumerate(events):
        yield Highlight(event.trigger.start, event.trigger.end, "trigger", event.event_type, number)
        for role, arguments in event.arguments.items():
            yield from (Highlight(span.start, span.end, "argument", role, number) for span in arguments)


def cut(text: str, highlights: Iterable[Highlight], start: int, end: int) -> list[Piece]:
    """`text[start:end]` in pieces. Offsets count code points here, and no script counts them again."""
    opening: dict[int, list[Highlight]] = {start: []}
    edges = {start, end}
    for highlight in highlights:
        if max(highlight.start, start) < min(highlight.end, end):
            opening.setdefault(max(highlight.start, start), []).append(highlight)
            edges |= {max(highlight.start, start), min(highlight.end, end)}
    pieces: list[Piece] = []
    active: list[Highlight] = []
    for first, last in pairwise(sorted(edges)):
        active = [highlight for highlight in active if highlight.end > first] + opening.get(first, [])
        kinds: list[str] = sorted({highlight.kind for highlight in active})
        events = sorted({highlight.event for highlight in active if highlight.event is not None})
        labels: dict[str, list[int]] = {}
        for highlight in active:
            if highlight.event is not None and highlight.end == last:
                labels.setdefault(highlight.label, []).append(highlight.event)
        pieces.append(Piece(first, text[first:last], kinds, events, labels))
    return pieces
