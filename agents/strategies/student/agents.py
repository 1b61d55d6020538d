"""The four agents for a student, alone or in front of a remote model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from ....schemas.model import Model, Reply
from ....schemas.ontology import EventType
from ...coding.drafts import code_from_drafts
from ...values import Attempt, Claim, Examples, Plan, Unverified, Window
from ..base import Agents
from .answers import StudentAnswer


@dataclass(frozen=True)
class StudentAgents:
    """Its triggers are hypotheses, and its arguments their drafts."""

    answer: Callable[[Window], StudentAnswer]

    def write_examples(self, event_type: EventType) -> Examples:
        return Examples()

    def plan(self, window: Window, examples: Mapping[str, Examples]) -> Plan:
        return self.answer(window).plan

    def code(self, window: Window, attempts: Sequence[Attempt]) -> Reply:
        """It has one opinion of a text, so a patch is its draft again."""
        return Reply(code_from_drafts([attempt.model_copy(update={"count": 1}) for attempt in attempts]) or "")

    def judge(self, window: Window, claims: Sequence[Claim]) -> list[str | None]:
        """Its confidence is its answer to this question."""
        return [None] * len(claims)

    def through(self, wrap: Callable[[Model], Model]) -> Self:
        return self


@dataclass(frozen=True)
class HandOverAgents:
    """The student plans the windows that it is sure of. All else, patches too, is the remote model's."""

    answer: Callable[[Window], StudentAnswer]
    certainty: float
    remote: Agents

    def write_examples(self, event_type: EventType) -> Examples:
        return self.remote.write_examples(event_type)

    def plan(self, window: Window, examples: Mapping[str, Examples]) -> Plan | Unverified:
        own = self.answer(window)
        if own.certainty >= self.certainty:
            return _noted(own.plan, f"the student answered, with a certainty of {own.certainty:.2f}")
        plan = self.remote.plan(window, examples)
        note = f"the student handed it on, with a certainty of {own.certainty:.2f}"
        return _noted(plan, note) if isinstance(plan, Plan) else plan

    def code(self, window: Window, attempts: Sequence[Attempt]) -> Reply:
        return self.remote.code(window, attempts)

    def judge(self, window: Window, claims: Sequence[Claim]) -> list[str | None]:
        return self.remote.judge(window, claims)

    def through(self, wrap: Callable[[Model], Model]) -> Self:
        return replace(self, remote=self.remote.through(wrap))


def _noted(plan: Plan, note: str) -> Plan:
    return plan.model_copy(update={"notes": (note, *plan.notes)})
