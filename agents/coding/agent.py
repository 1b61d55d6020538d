"""The coding agent: writes the Python that builds each hypothesis's event."""

from collections.abc import Sequence
from typing import Any

from ...schemas.errors import ContextOverflow
from ...schemas.model import Model, Reply, Request
from ...schemas.source import class_source
from ...settings.snapshot import Snapshot
from ..prompting.quoting import earlier_text, fenced, headline, marked, quoted
from ..prompting.templates import render_messages
from ..values import HAPPENING_FIELD, Attempt, Window

SMALLEST_REACH = 150


def code(snapshot: Snapshot, model: Model, window: Window, attempts: Sequence[Attempt]) -> Reply:
    earlier = earlier_text(window.document, window.start)
    if any(fault.role == HAPPENING_FIELD for attempt in attempts for fault in attempt.diagnostics):
        earlier = f"{headline(window.title)}\n{earlier}".strip()
    try:
        return model.complete(request(snapshot, window, attempts, earlier))
    except ContextOverflow:
        return _ask_with_less(snapshot, model, window, attempts)


def _ask_with_less(snapshot: Snapshot, model: Model, window: Window, attempts: Sequence[Attempt]) -> Reply:
    """Halve the batch, and then the text around the trigger, until the prompt fits."""
    if len(attempts) > 1:
        middle = len(attempts) // 2
        halves = [code(snapshot, model, window, half) for half in (attempts[:middle], attempts[middle:])]
        return Reply("\n".join(half.text for half in halves), any(half.truncated for half in halves))
    start, end = next(iter(attempts[0].hypothesis.places), (window.start, window.start))
    reach = len(window.text) // 4
    while True:
        near = window.at(max(window.start, start - reach), min(window.end, end + reach))
        try:
            return model.complete(request(snapshot, near, attempts))
        except ContextOverflow:
            if reach < SMALLEST_REACH:
                raise
            reach //= 2


def request(snapshot: Snapshot, window: Window, attempts: Sequence[Attempt], earlier: str = "") -> Request:
    needed = {attempt.hypothesis.event_type for attempt in attempts}
    types = [event_type for event_type in snapshot.ontology.types if event_type.name in needed]
    system, user = render_messages(
        snapshot,
        "coding",
        schema=snapshot.ontology,
        definitions=[class_source(event_type).strip() for event_type in types],
        typed_roles=any(role.type != "text" for event_type in types for role in event_type.roles),
        earlier=fenced(earlier),
        text=fenced(window.text),
        hypotheses=[_describe(attempt, window) for attempt in attempts],
    )
    return Request("coding", system, user, max_tokens=300 + 150 * len(attempts))


def _describe(attempt: Attempt, window: Window) -> dict[str, Any]:
    hypothesis = attempt.hypothesis
    return {
        "number": attempt.number,
        "event_type": hypothesis.event_type,
        "trigger": quoted(hypothesis.trigger),
        "quote": marked(window.document, hypothesis.places[0]) if len(hypothesis.places) == 1 else "",
        "rationale": " ".join(hypothesis.rationale.split()),
        "last_code": attempt.last_code,
        "diagnostics": [str(diagnostic) for diagnostic in attempt.diagnostics],
    }
