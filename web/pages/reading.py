"""An extraction laid out for reading: its text in highlighted pieces, its events and its trace."""

from dataclasses import dataclass

from fastapi import HTTPException

from ...schemas.event import Event
from ...schemas.record import FINISHED, Record, Usage
from ...schemas.trace import StepTrace
from ...service.database import Store
from ...service.records import Explanation, Version, explain
from ...text.windows import sentence_around
from ..highlights import Highlight, Piece, cut, highlights_of

PART = 100_000
"""Characters shown at a time."""
MAX_STEPS = 300


@dataclass(frozen=True)
class Reading:
    extraction_id: str
    version: Version
    record: Record
    pieces: list[Piece]
    anchor: int | None
    """Where the piece starts that the page opens at."""
    events: list[tuple[int, Event]]
    """Those whose triggers are in this part, each with its place in the record."""
    part: int
    parts: int
    trace: list[StepTrace]
    steps: int
    usage: dict[str, Usage]

    @property
    def finished(self) -> bool:
        return self.record.status in FINISHED


def explained(store: Store, extraction_id: str) -> Explanation:
    if explanation := explain(store, extraction_id):
        return explanation
    raise HTTPException(404, "No article is stored at this address. It may have been pruned or deleted.")


def read(store: Store, extraction_id: str, part: int = 0, start: int = 0, end: int = 0) -> Reading:
    """`start` and `end` are a span to point out, with its sentence. They decide the part."""
    explanation = explained(store, extraction_id)
    record, version, trace = explanation.record, explanation.version, explanation.trace
    text, highlights = record.text, list(highlights_of(record.events))
    parts = max(1, -(-len(text) // PART))
    if cited := start < end <= len(text):
        highlights += [Highlight(start, end, "cited"), Highlight(*sentence_around(text, start, end), "sentence")]
    part = start // PART if cited else min(part, parts - 1)
    first, last = part * PART, min(len(text), (part + 1) * PART)
    return Reading(
        extraction_id,
        version,
        record,
        pieces=cut(text, highlights, first, last),
        anchor=start if cited else None,
        events=[(number, event) for number, event in enumerate(record.events) if first <= event.trigger.start < last],
        part=part,
        parts=parts,
        trace=trace[:MAX_STEPS],
        steps=len(trace),
        usage=explanation.usage,
    )
