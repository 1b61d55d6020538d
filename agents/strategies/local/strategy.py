"""The strategy for models that run inside the worker."""

from ....llm.local import catalog
from ...prompting.templates import builtin_templates
from ..base import Agents, ModelSource, ModelUse, Strategy, local_use


class LocalStrategy(Strategy):
    in_process = True
    network_stages = ("plan", "code", "verify")

    @property
    def templates(self) -> tuple[str, ...]:
        return tuple(name for name in builtin_templates() if name.startswith("small_"))

    def open(self, source: ModelSource) -> Agents:
        from .agents import LocalAgents  # imports numpy, which most commands never need

        return LocalAgents(self.snapshot, source.local())

    def models(self) -> list[ModelUse]:
        return [local_use(source) for source in catalog.ZERO_SHOT]
