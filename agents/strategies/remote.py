"""The crew for a model that follows prompts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...schemas.model import Model, Reply
from ...schemas.ontology import EventType
from ...settings.snapshot import Snapshot
from ..coding import agent as coding
from ..planning import agent as planning
from ..retrieval import agent as retrieval
from ..values import Attempt, Claim, Examples, Plan, Window
from ..verification import semantic as judging


@dataclass(frozen=True)
class ChatCrew:
    snapshot: Snapshot
    model: Model

    def write_examples(self, event_type: EventType) -> Examples:
        return retrieval.write_examples(self.snapshot, self.model, event_type)

    def plan(self, window: Window, examples: Mapping[str, Examples]) -> Plan:
        return planning.plan(self.snapshot, self.model, window, examples)

    def code(self, window: Window, attempts: Sequence[Attempt]) -> Reply:
        return coding.code(self.snapshot, self.model, window, attempts)

    def judge(self, window: Window, claims: Sequence[Claim]) -> list[str | None]:
        return judging.judge(self.snapshot, self.model, window, claims)
