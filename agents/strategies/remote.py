"""The default strategy for a model that follows prompts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from ...schemas.event import Span
from ...schemas.model import Call, FormMemory, Model, Reply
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
    TOKENS_PER_DRAFT_IN_CODE,
    TOKENS_PER_EXAMPLE,
    TOKENS_PER_MENTION,
    estimated,
    likely_mentions,
    sample_attempts,
    sample_examples,
)


def _json_question(snapshot: Snapshot, window: Window, examples: Mapping[str, Examples]) -> questions.PlanningQuestion:
    ask = questions.for_drafts if snapshot.drafts else questions.for_mentions
    return ask(snapshot, window, examples)


@dataclass(frozen=True)
class RemoteAgents:
    snapshot: Snapshot
    model: Model
    memory: FormMemory | None = None

    def write_examples(self, event_type: EventType) -> Examples:
        return retrieval.write_examples(self.snapshot, self.model, event_type)

    def plan(self, window: Window, examples: Mapping[str, Examples]) -> Plan | Unverified:
        snapshot = self.snapshot
        in_json = partial(_json_question, snapshot, window, examples)
        if snapshot.code_form and self.memory and self.memory.writes_code():
            in_code = questions.for_code(snapshot, window, examples)
            return planning.plan_in_code(snapshot, self.model, self.memory, in_code, in_json)
        return planning.plan(snapshot, self.model, in_json())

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
        in_json = "planning_drafts" if self.snapshot.drafts else "planning"
        in_code = ("planning_code",) if self.snapshot.code_form else ()
        return ("retrieval", *in_code, in_json, "coding", "verification")

    def open(self, source: ModelSource) -> Agents:
        model = source.remote(self.snapshot)
        return RemoteAgents(self.snapshot, model, memory=model)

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
        ask = questions.for_code if snapshot.code_form else _json_question
        question = ask(snapshot, window, {event_type.name: self._examples() for event_type in types})
        if snapshot.drafts:
            per_draft = TOKENS_PER_DRAFT_IN_CODE if snapshot.code_form else TOKENS_PER_DRAFT
            return [estimated(snapshot, question.request(snapshot), per_draft * mentions)]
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
