"""The baselines as strategies: planning gives their events, and no coding or verification follows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from ....llm.completion import estimate_tokens
from ....schemas.errors import ConfigurationError
from ....schemas.model import Agent, Call, Model, Reply
from ....schemas.ontology import EventType
from ....schemas.source import class_source
from ....settings.snapshot import Snapshot
from ...prompting.templates import builtin_templates
from ...rules import Rules
from ...values import Attempt, Claim, Examples, Plan, Unverified, Window
from ..base import Agents, ModelSource, ModelUse, Strategy
from ..estimates import TOKENS_PER_MENTION, likely_mentions
from ..local.strategy import LocalStrategy
from ..remote import RemoteAgents
from .methods import run_baseline
from .unverified import ground_hypotheses, ground_proposals

_INSTRUCTION_TOKENS = 120


class BaselineAgents(RemoteAgents):
    def plan(self, window: Window, examples: Mapping[str, Examples]) -> Unverified:
        return ground_proposals(self.snapshot, window, run_baseline(self.snapshot, self.model, window))


class BaselineStrategy(Strategy):
    """`direct`, `guideline`, `decompose` and `chatie`, which prompt a model on a server."""

    def __init__(self, snapshot: Snapshot, rules: Rules) -> None:
        super().__init__(snapshot, rules)
        self.in_process = snapshot.local

    def require_server(self) -> None:
        if self.snapshot.local:
            raise ConfigurationError(
                f"--strategy {self.snapshot.method.strategy} prompts a chat model, and none is built in. "
                "Serve one, with Ollama or llama.cpp for example, and name it with --model and --base-url."
            )

    @property
    def templates(self) -> tuple[str, ...]:
        return tuple(name for name in builtin_templates() if name.startswith("baseline_"))

    def open(self, source: ModelSource) -> Agents:
        self.require_server()
        return BaselineAgents(self.snapshot, source.remote(self.snapshot))

    def models(self) -> list[ModelUse]:
        self.require_server()
        return super().models()

    def estimate_window(self, window: Window) -> list[Call]:
        """Every call holds the text; the first holds all definitions, and a later one at most one."""
        snapshot, events = self.snapshot, likely_mentions(window)
        types = snapshot.ontology.types
        definitions = sum(estimate_tokens(class_source(event_type)) for event_type in types)
        common = _INSTRUCTION_TOKENS + estimate_tokens(window.text)
        roles = sum(len(event_type.roles) for event_type in types) // len(types)
        later = {"decompose": events, "chatie": 1 + events * roles}.get(snapshot.method.strategy, 0)
        reply_tokens = TOKENS_PER_MENTION["coding"] * events // (1 + later) + 5
        agent: Agent = "coding" if snapshot.method.strategy == "guideline" else "planning"
        first = Call(agent, snapshot.models[agent], common + definitions, reply_tokens)
        follow_up = Call("coding", snapshot.models["coding"], common + definitions // len(types), reply_tokens)
        return [first, *[follow_up] * later]


@dataclass(frozen=True)
class _TriggersOnly:
    """Agents whose best hypotheses are published as they are."""

    snapshot: Snapshot
    agents: Agents

    def write_examples(self, event_type: EventType) -> Examples:
        return self.agents.write_examples(event_type)

    def plan(self, window: Window, examples: Mapping[str, Examples]) -> Unverified:
        plan = self.agents.plan(window, examples)
        assert isinstance(plan, Plan)
        return ground_hypotheses(self.snapshot, window, [(mention.hypotheses[0], {}) for mention in plan.mentions])

    def code(self, window: Window, attempts: Sequence[Attempt]) -> Reply:
        return self.agents.code(window, attempts)

    def judge(self, window: Window, claims: Sequence[Claim]) -> list[str | None]:
        return self.agents.judge(window, claims)

    def through(self, wrap: Callable[[Model], Model]) -> Self:
        return replace(self, agents=self.agents.through(wrap))


class EmbeddingStrategy(LocalStrategy):
    """`embedding`: the local planner's proposals, which no model has scored."""

    def open(self, source: ModelSource) -> Agents:
        return _TriggersOnly(self.snapshot, super().open(source))
