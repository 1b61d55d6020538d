"""The four agents for a small local model.

Such a model cannot list a text's events, but it can tell whether one word states one, and point at an answer.
"""

from collections.abc import Callable, Mapping, Sequence

from ....schemas.local import LocalModel
from ....schemas.model import Model, Reply
from ....schemas.ontology import EventType
from ....settings.snapshot import Snapshot
from ...values import Attempt, Claim, Examples, Plan, Window
from . import coding, judging, planning
from .candidates import Proposer
from .examples import write_examples


class LocalAgents:
    """Implements `Agents`."""

    def __init__(self, snapshot: Snapshot, model: LocalModel) -> None:
        self._snapshot = snapshot
        self._model = model
        self._proposer = Proposer(model)

    def write_examples(self, event_type: EventType) -> Examples:
        return write_examples(self._snapshot, self._model, event_type)

    def plan(self, window: Window, examples: Mapping[str, Examples]) -> Plan:
        candidates = self._proposer.propose(window, self._snapshot.ontology.types, examples)
        return planning.plan(self._snapshot, self._model, window, candidates)

    def code(self, window: Window, attempts: Sequence[Attempt]) -> Reply:
        return coding.code(self._snapshot, self._model, window, attempts)

    def judge(self, window: Window, claims: Sequence[Claim]) -> list[str | None]:
        return judging.judge(self._snapshot, self._model, window, claims)

    def through(self, wrap: Callable[[Model], Model]) -> "LocalAgents":
        """They send no prompts: a local step costs nothing to repeat."""
        return self
