"""DirectEE, GuidelineEE, DecomposeEE and ChatIE: no examples, no checks and no second attempt."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ....schemas.model import Agent, Model, Request
from ....schemas.ontology import EventType, Role
from ....schemas.source import class_source
from ....settings.snapshot import Snapshot
from ...prompting.quoting import fenced, quoted
from ...prompting.templates import render_messages
from ...values import BaselineEvent, Window
from . import answers, forms

MAX_EVENTS = 60
CHARACTERS_PER_EVENT = 100


def run_baseline(snapshot: Snapshot, model: Model, window: Window) -> list[BaselineEvent]:
    """Raises `DocumentFailure` when the reply that should list the events is unreadable."""
    return _STRATEGIES[snapshot.method.strategy](_Interview(snapshot, model, window))


@dataclass(frozen=True)
class _Interview:
    snapshot: Snapshot
    model: Model
    window: Window

    @property
    def types(self) -> tuple[EventType, ...]:
        return self.snapshot.ontology.types

    @property
    def most(self) -> int:
        """More events than a text of this length holds. Without a bound, a small model repeats itself for ever."""
        return min(MAX_EVENTS, 2 + len(self.window.text) // CHARACTERS_PER_EVENT)

    def ask(self, agent: Agent, step: str, tokens: int, form: Mapping[str, Any] | None, **values: Any) -> str:
        system, user = render_messages(
            self.snapshot,
            f"baseline_{step}",
            text=fenced(self.window.text),
            phrases=self.snapshot.ontology.trigger_extent == "phrase",
            heads=self.snapshot.ontology.argument_extent == "head",
            **values,
        )
        return self.model.complete(Request(agent, system, user, tokens, form)).text


def _direct(interview: _Interview) -> list[BaselineEvent]:
    """One prompt for triggers, types and arguments."""
    form = forms.events(interview.types, interview.most, with_arguments=True)
    return answers.events(interview.ask("planning", "direct", 100 + 100 * interview.most, form, types=interview.types))


def _guideline(interview: _Interview) -> list[BaselineEvent]:
    """The schema as Python classes with their guidelines, instantiated in one pass."""
    definitions = [class_source(event_type) for event_type in interview.types]
    return answers.calls(interview.ask("coding", "guideline", 100 + 80 * interview.most, None, definitions=definitions))


def _decompose(interview: _Interview) -> list[BaselineEvent]:
    """Detect triggers, then ask for each one's arguments with its own type's roles."""
    form = forms.events(interview.types, interview.most, with_arguments=False)
    reply = interview.ask("planning", "detect", 50 + 30 * interview.most, form, types=interview.types)
    detected = {(proposal.event_type, proposal.trigger): proposal for proposal in answers.events(reply)}
    return [_with_arguments(interview, proposal) for proposal in list(detected.values())[:MAX_EVENTS]]


def _with_arguments(interview: _Interview, proposal: BaselineEvent) -> BaselineEvent:
    event_type = interview.snapshot.ontology.event_type(proposal.event_type)
    if event_type is None or not event_type.roles:
        return proposal
    tokens = 100 + 40 * len(event_type.roles)
    reply = interview.ask(
        "coding", "arguments", tokens, forms.arguments(event_type), type=event_type, trigger=quoted(proposal.trigger)
    )
    return proposal.model_copy(update={"arguments": answers.arguments(reply)})


def _chatie(interview: _Interview) -> list[BaselineEvent]:
    """Ask which types occur, then each type's triggers, then each role, one question to a turn."""
    form = forms.names([event_type.name for event_type in interview.types], interview.most)
    reply = interview.ask("planning", "types", 50 + 10 * interview.most, form, types=interview.types)
    named = (interview.snapshot.ontology.event_type(name) for name in answers.type_names(reply, interview.types))
    proposals = []
    for event_type in dict.fromkeys(filter(None, named)):
        reply = interview.ask(
            "planning", "triggers", 50 + 12 * interview.most, forms.phrases(interview.most), type=event_type
        )
        for trigger in answers.phrases(reply)[: interview.most]:
            filled = {role.name: _fill(interview, event_type, trigger, role) for role in event_type.roles}
            arguments = {name: values for name, values in filled.items() if values}
            proposals.append(BaselineEvent(event_type=event_type.name, trigger=trigger, arguments=arguments))
    return proposals


def _fill(interview: _Interview, event_type: EventType, trigger: str, role: Role) -> list[str]:
    form = forms.phrases(forms.VALUES_PER_ROLE if role.many else 1)
    reply = interview.ask("coding", "role", 100, form, type=event_type, trigger=quoted(trigger), role=role)
    return answers.phrases(reply)


_STRATEGIES: dict[str, Callable[[_Interview], list[BaselineEvent]]] = {
    "direct": _direct,
    "guideline": _guideline,
    "decompose": _decompose,
    "chatie": _chatie,
}
