"""An extraction laid out for reading: its text in highlighted pieces, its events and its trace."""

from collections.abc import Sequence
from dataclasses import dataclass

from fastapi import HTTPException

from ...review.articles import ReviewedArticle, reviewed_of
from ...schemas.decision import Mark
from ...schemas.event import Event
from ...schemas.record import FINISHED, Record, Usage
from ...schemas.trace import StepTrace
from ...service.database import Store
from ...service.records import Version, explain
from ...text.windows import sentence_around
from ..highlights import Highlight, Piece, cut, highlights_of
from .tracing import Tracing

PART = 100_000
"""Characters shown at a time."""
MAX_STEPS = 300


@dataclass(frozen=True, slots=True)
class EventCard:
    """An event on the page."""

    number: int
    event: Event
    mark: Mark | None = None
    removal: str | None = None


@dataclass(frozen=True, slots=True)
class Focus:
    """What the page opens at. It decides the part of a long text."""

    start: int = 0
    end: int = 0
    """A span to point out, with its sentence."""
    event_id: str | None = None
    incident_id: str | None = None


@dataclass(frozen=True)
class ArticleView:
    extraction_id: str
    version: Version
    record: Record
    reviewed: ReviewedArticle | None
    """None where no decision can be made."""
    pieces: list[Piece]
    anchor: int | None
    """Where the piece starts that the page opens at."""
    cards: list[EventCard]
    """Those whose triggers are in this part."""
    chosen: EventCard | None
    part: int
    parts: int
    trace: list[StepTrace]
    tracing: Tracing
    steps: int
    usage: dict[str, Usage]

    @property
    def finished(self) -> bool:
        return self.record.status in FINISHED

    @property
    def removed(self) -> set[int]:
        return {card.number for card in self.cards if card.removal}


def read(store: Store, extraction_id: str, part: int = 0, focus: Focus | None = None) -> ArticleView:
    if not (explanation := explain(store, extraction_id)):
        raise HTTPException(404, "No article is stored at this address. It may have been pruned or deleted.")
    focus = focus or Focus()
    record, version, trace = explanation.record, explanation.version, explanation.trace[:MAX_STEPS]
    reviewed = reviewed_of(store, extraction_id) if record.status in ("done", "partial") else None
    judged = reviewed.review.judged if reviewed else []
    cards = [
        EventCard(number, reviewed.shown(item), item.mark, item.removal)
        for number, item in enumerate(judged)
        if reviewed
    ]
    text, highlights = record.text, list(highlights_of([card.event for card in cards]))
    parts, chosen = max(1, -(-len(text) // PART)), _chosen(cards, focus)
    if cited := focus.start < focus.end <= len(text):
        sentence = sentence_around(text, focus.start, focus.end)
        highlights += [Highlight(focus.start, focus.end, "cited"), Highlight(*sentence, "sentence")]
        part = focus.start // PART
    elif chosen:
        part = chosen.event.trigger.start // PART
    part = min(part, parts - 1)
    first, last = part * PART, min(len(text), (part + 1) * PART)
    cards = [card for card in cards if first <= card.event.trigger.start < last]
    extracted = [(card.number, judged[card.number].anchor) for card in cards if card.event.review != "added"]
    return ArticleView(
        extraction_id,
        version,
        record,
        reviewed if version.is_current else None,
        # A browser drops the CR of a CRLF, and a selection's offsets must be the text's.
        pieces=cut(text.replace("\r\n", " \n"), highlights, first, last),
        anchor=focus.start if cited else None,
        cards=cards,
        chosen=chosen if chosen in cards else None,
        part=part,
        parts=parts,
        trace=trace,
        tracing=Tracing(trace, text, extracted),
        steps=len(explanation.trace),
        usage=explanation.usage,
    )


def _chosen(cards: Sequence[EventCard], focus: Focus) -> EventCard | None:
    """The event asked for, or else the incident's event that has the cited span, or else its first."""
    if focus.event_id:
        return next((card for card in cards if card.event.id == focus.event_id), None)
    own = [card for card in cards if focus.incident_id and card.event.incident_id == focus.incident_id]
    for card in own:
        arguments = (argument for values in card.event.arguments.values() for argument in values)
        if any((argument.start, argument.end) == (focus.start, focus.end) for argument in arguments):
            return card
    return own[0] if own and not focus.end else None
