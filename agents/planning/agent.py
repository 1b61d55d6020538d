"""The planning agent: finds the mentions in a window and ranks hypotheses for each."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...schemas.errors import DocumentFailure
from ...schemas.model import Model, Reply, Request
from ...schemas.source import class_source
from ...settings.snapshot import Snapshot
from ..prompting.quoting import fenced
from ..prompting.replies import read_items, shown
from ..prompting.templates import render_messages
from ..values import Examples, Plan, Window
from . import forms
from .mentions import read_mentions

MAX_OTHER_TYPES = 100
"""Types that retrieval did not pick are still offered by name, up to this many."""


@dataclass(frozen=True, slots=True)
class Question:
    """What the planner is asked about one window."""

    window: Window
    template: str
    values: Mapping[str, Any]
    max_tokens: int
    form: Mapping[str, Any]
    """The reply's JSON schema."""

    def request(self, snapshot: Snapshot, fault: str = "") -> Request:
        """`fault` says what was wrong with the last reply."""
        system, user = render_messages(
            snapshot,
            self.template,
            text=fenced(self.window.text),
            hypotheses=snapshot.method.hypotheses,
            rationales="rationales" not in snapshot.method.without,
            fault=fault,
            **self.values,
        )
        return Request("planning", system, user, self.max_tokens, self.form)


def question(snapshot: Snapshot, window: Window, examples: Mapping[str, Examples]) -> Question:
    """One question for all the types that `examples` has a key for."""
    schema = snapshot.ontology
    types = [event_type for event_type in schema.types if event_type.name in examples]
    sentences = {event_type.name: [*event_type.examples, *examples[event_type.name].sentences] for event_type in types}
    others = [event_type.name for event_type in schema.types if event_type.name not in examples][:MAX_OTHER_TYPES]
    return Question(
        window,
        template="planning",
        values={"schema": schema, "types": types, "examples": sentences, "other_types": others},
        max_tokens=min(8000, 1000 + len(window.text) // 2),
        form=forms.mentions([*sentences, *others], "rationales" not in snapshot.method.without),
    )


def paper_questions(snapshot: Snapshot, window: Window, examples: Mapping[str, Examples]) -> list[Question]:
    """One question for each type."""
    method = snapshot.method
    return [
        Question(
            window,
            template="planning_paper",
            values={
                "definition": class_source(event_type),
                "examples": [*event_type.examples, *examples[event_type.name].sentences],
            },
            max_tokens=600,
            form=forms.hypotheses(event_type.name, "rationales" not in method.without, method.hypotheses),
        )
        for event_type in snapshot.ontology.types
        if event_type.name in examples
    ]


def plan(snapshot: Snapshot, model: Model, question: Question) -> Plan:
    """Ask until a reply can be read, and once more if items of the first such reply had to be set aside."""
    best: Plan | None = None
    fault = ""
    for _ in range(snapshot.method.attempts):
        reply = model.complete(question.request(snapshot, fault))
        latest = _read(reply, question.window, snapshot)
        earlier, best = best, _better(best, latest)
        if reply.truncated:
            return best or Plan(truncated=True)
        if best is None or latest is None or latest.truncated:
            fault = f"it is not the JSON that was asked for; it begins {shown(reply.text)}"
        elif earlier:
            return best.model_copy(update={"notes": tuple(dict.fromkeys((*earlier.notes, *best.notes)))})
        elif best.notes:
            fault = "; ".join(best.notes[:5])
        else:
            return best
    if best is None:
        raise DocumentFailure(f"the planning reply could not be read in {snapshot.method.attempts} attempts: {fault}")
    return best


def _read(reply: Reply, window: Window, snapshot: Snapshot) -> Plan | None:
    found = read_items(reply.text, lambda item: isinstance(item, dict) and "trigger" in item)
    if found is None:
        return None
    items, whole = found
    mentions, notes = read_mentions(items, window, snapshot)
    return Plan(mentions=mentions, notes=notes, truncated=reply.truncated or not whole)


def _better(earlier: Plan | None, latest: Plan | None) -> Plan | None:
    """The latest plan, unless it has faults of its own and fewer mentions."""
    if earlier is None or latest is None:
        return earlier or latest
    has_faults = bool(latest.notes) or latest.truncated
    return earlier if has_faults and len(latest.mentions) < len(earlier.mentions) else latest
