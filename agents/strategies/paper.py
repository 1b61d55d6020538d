"""`--strategy paper`: the algorithm as published, with one question and at most one event for each type."""

from collections.abc import Mapping
from dataclasses import replace

from ...schemas.model import Call
from ..planning import agent as planning
from ..planning.questions import for_each_type
from ..rules import Rules
from ..values import Examples, Plan, Window
from .base import Agents, ModelSource
from .estimates import TOKENS_PER_MENTION, estimated, likely_mentions
from .remote import RemoteAgents, RemoteStrategy


def paper_rules(rules: Rules) -> Rules:
    return replace(
        rules,
        batch_size=1,
        one_event_per_type=True,
        patches_invented_values=False,
        salvages=False,
        stops_on_repeat=False,
    )


class PaperAgents(RemoteAgents):
    def plan(self, window: Window, examples: Mapping[str, Examples]) -> Plan:
        questions = for_each_type(self.snapshot, window, examples)
        plans = [planning.plan(self.snapshot, self.model, question) for question in questions]
        return Plan(
            mentions=tuple(mention for plan in plans for mention in plan.mentions),
            notes=tuple(note for plan in plans for note in plan.notes),
            truncated=any(plan.truncated for plan in plans),
        )


class PaperStrategy(RemoteStrategy):
    narrows_types = False

    @property
    def templates(self) -> tuple[str, ...]:
        return ("retrieval", "planning_paper", "coding", "verification")

    def open(self, source: ModelSource) -> Agents:
        return PaperAgents(self.snapshot, source.remote(self.snapshot))

    def estimate_window(self, window: Window) -> list[Call]:
        snapshot = self.snapshot
        examples = {event_type.name: self._examples() for event_type in snapshot.ontology.types}
        planned = [
            estimated(snapshot, question.request(snapshot), TOKENS_PER_MENTION["planning"])
            for question in for_each_type(snapshot, window, examples)
        ]
        return [*planned, *self._estimate_loops(window, min(len(examples), likely_mentions(window)))]
