"""The default strategy for a model that follows prompts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from ...schemas.event import Span
from ...schemas.model import Call, Model, Reply
from ...schemas.ontology import EventType
from ...settings.snapshot import Snapshot
from ..coding import agent as coding
from ..planning import agent as planning
from ..planning import questions
from ..retrieval import agent as retrieval
from ..values import Attempt, Claim, Examples, Plan, Unverified, Window
from ..verification import semantic
from .base import Agents, ModelSource, Strategy
from .estimates import (
    TOKENS_PER_DRAFT,
    TOKENS_PER_EXAMPLE,
    TOKENS_PER_MENTION,
    estimated,
    likely_mentions,
    sample_attempts,
    sample_examples,
)


def _question(snapshot: Snapshot, window: Window, examples: Mapping[str, Examples]) -> questions.PlanningQuestion:
    ask = questions.for_drafts if snapshot.drafts else questions.for_mentions
    return ask(snapshot, window, examples)


@dataclass(frozen=True)
class RemoteAgents:
    snapshot: Snapshot
    model: Model

    def write_examples(self, event_type: EventType) -> Examples:
        return retrieval.write_examples(self.snapshot, self.model, event_type)

    def plan(self, window: Window, examples: Mapping[str, Examples]) -> Plan | Unverified:
        return planning.plan(self.snapshot, self.model, _question(self.snapshot, window, examples))

    def code(self, window: Window, attempts: Sequence[Attempt]) -> Reply:
        return coding.code(self.snapshot, self.model, window, attempts)

    def judge(self, window: Window, claims: Sequence[Claim]) -> list[str | None]:
        return semantic.judge(self.snapshot, self.model, window, claims)

    def through(self, wrap: Callable[[Model], Model]) -> Self:
        return replace(self, model=wrap(self.model))


class RemoteStrategy(Strategy):
    narrows_types = True
    examples_template = "retrieval"

    @property
    def templates(self) -> tuple[str, ...]:
        return ("retrieval", "planning_drafts" if self.snapshot.drafts else "planning", "coding", "verification")

    def open(self, source: ModelSource) -> Agents:
        return RemoteAgents(self.snapshot, source.remote(self.snapshot))

    def estimate_examples(self) -> dict[str, Call]:
        snapshot = self.snapshot
        reply_tokens = TOKENS_PER_EXAMPLE * snapshot.method.hypotheses
        return {
            self.examples_key(event_type): estimated(snapshot, retrieval.request(snapshot, event_type), reply_tokens)
            for event_type in snapshot.ontology.types
            if self.writes_examples
        }

    def estimate_window(self, window: Window) -> list[Call]:
        snapshot, mentions = self.snapshot, likely_mentions(window)
        types = snapshot.ontology.types[: snapshot.method.max_types]
        question = _question(snapshot, window, {event_type.name: self._examples() for event_type in types})
        if snapshot.drafts:
            return [estimated(snapshot, question.request(snapshot), TOKENS_PER_DRAFT * mentions)]
        planned = estimated(snapshot, question.request(snapshot), TOKENS_PER_MENTION["planning"] * mentions)
        return [planned, *self._estimate_loops(window, mentions)]

    def _examples(self) -> Examples:
        return sample_examples(self.snapshot.method.hypotheses if self.writes_examples else 0)

    def _estimate_loops(self, window: Window, mentions: int) -> list[Call]:
        """Coding and verification, if every first attempt passes."""
        snapshot, size = self.snapshot, self.rules.batch_size
        attempts = sample_attempts(snapshot, window, mentions)
        calls = []
        for first in range(0, mentions, size):
            batch = attempts[first : first + size]
            requests = [coding.request(snapshot, window, batch)]
            if self.rules.verifies:
                trigger = Span(text="trigger", start=window.start, end=window.start + 1)
                claim = Claim(trigger=trigger, event_type=batch[0].hypothesis.event_type, confidence=1)
                requests.append(semantic.request(snapshot, window, [claim] * len(batch)))
            calls += [estimated(snapshot, sent, TOKENS_PER_MENTION[sent.agent] * len(batch)) for sent in requests]
        return calls
