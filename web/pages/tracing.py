"""Tying a trace to its text: where each hypothesis was, and which step gave each event."""

from collections.abc import Sequence

from ...schemas.event import Event
from ...schemas.trace import AttemptTrace, StepTrace
from ...text.spans import overlap
from ...text.windows import Range, sentence_around

_AROUND = 70


class Tracing:
    """Its anchors are `STEP` or `STEP-VERDICT`, both counted from 0."""

    def __init__(self, steps: Sequence[StepTrace], text: str, events: Sequence[tuple[int, Event]]) -> None:
        """`events` are as they were extracted, each with its number on the page."""
        self._text = text
        self._mentions = {step.window: step.mentions for step in steps if step.mentions}
        self.anchors: dict[int, str] = {}
        """By an event's number."""
        for index, step in enumerate(steps):
            start, end = step.window if step.window and step.stage == "plan" else (0, 0)
            self.anchors |= {number: str(index) for number, event in events if start <= event.trigger.start < end}
        for index, step in enumerate(steps):
            for position, verdict in enumerate(step.verdicts or ()):
                if verdict.action in ("accept", "salvage"):
                    places = self.places(step, verdict)
                    given = (number for number, event in events if _is_at(event, verdict.event_type, places))
                    self.anchors |= dict.fromkeys(given, f"{index}-{position}")

    def events_of(self, anchor: str) -> list[int]:
        return [number for number, own in self.anchors.items() if own == anchor]

    def places(self, step: StepTrace, attempt: AttemptTrace) -> Sequence[Range]:
        mentions = self._mentions.get(step.window, ())
        hypotheses = mentions[attempt.mention - 1] if attempt.mention <= len(mentions) else ()
        return hypotheses[attempt.hypothesis - 1].places if attempt.hypothesis <= len(hypotheses) else ()

    def quote(self, place: Range) -> tuple[str, str, str]:
        """A trigger, between the words of its sentence."""
        start, end = place
        first, last = sentence_around(self._text, start, end)
        before, after = self._text[first:start], self._text[end:last]
        if len(before) > _AROUND:
            before = "…" + before[-_AROUND:].split(" ", 1)[-1]
        if len(after) > _AROUND:
            after = after[:_AROUND].rsplit(" ", 1)[0] + "…"
        return before, self._text[start:end], after


def _is_at(event: Event, event_type: str, places: Sequence[Range]) -> bool:
    trigger = event.trigger.start, event.trigger.end
    return event.event_type == event_type and any(overlap(trigger, place) for place in places)
