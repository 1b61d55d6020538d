"""The four agents for a small local model.

Such a model cannot list a text's events, but it can tell whether a sentence states one, and point at an answer.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from ....schemas.local import LocalModel
from ....schemas.model import Model, Reply
from ....schemas.ontology import EventType
from ....settings.snapshot import Snapshot
from ...values import Attempt, Claim, Examples, Plan, Window
from . import judging
from .coding import Coder
from .examples import Lesson, learn
from .planning import Planner
from .questions import DefinitionQuestions
from .ranking import Weights, load_weights
from .similarity import Lexicon


class LocalAgents:
    """Implements `Agents`."""

    def __init__(self, snapshot: Snapshot, model: LocalModel, weights: Weights | None = None) -> None:
        self._snapshot = snapshot
        self._model = model
        self._weights = weights or load_weights()
        self._lexicon = Lexicon(model)
        self._questions = DefinitionQuestions(snapshot, model)
        self.planner = Planner(snapshot, model, self._lexicon, self._weights, self._questions)
        self.coder = Coder(snapshot, model, self._lexicon, self._weights)

    def write_examples(self, event_type: EventType) -> Examples:
        """None of the networks writes. `lessons` reads the user's own examples."""
        return Examples()

    @cached_property
    def lessons(self) -> dict[str, Lesson]:
        return {
            event_type.name: learn(self._snapshot, self._model, self._lexicon, self._weights.trigger, event_type)
            for event_type in self._snapshot.ontology.types
        }

    def plan(self, window: Window, examples: Mapping[str, Examples]) -> Plan:
        return self.planner.plan(window, self.lessons)

    def code(self, window: Window, attempts: Sequence[Attempt]) -> Reply:
        return self.coder.code(window, attempts)

    def judge(self, window: Window, claims: Sequence[Claim]) -> list[str | None]:
        return judging.judge(self._snapshot, self._model, self._lexicon, self._questions, window, claims)

    def through(self, wrap: Callable[[Model], Model]) -> "LocalAgents":
        """They send no prompts: a local step costs nothing to repeat."""
        return self
