"""What every strategy says about itself, and the four things that it asks of its models."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from ...llm.local import catalog
from ...schemas.local import Embedder, LocalModel
from ...schemas.model import Call, Model, Reply, ServedModel
from ...schemas.ontology import EventType
from ...schemas.student import StudentNetworks, StudentRef
from ...schemas.value import digest
from ...settings.snapshot import Snapshot
from ...text.windows import windows
from ..rules import Rules
from ..values import Attempt, Claim, Examples, Plan, Unverified, Window


class Agents(Protocol):
    """The four agents, bound to their models. Shared between threads.

    They only propose. Whatever they return goes through the same checks and loops (`chain.py`).
    """

    def write_examples(self, event_type: EventType) -> Examples:
        """Retrieval. Called once per event type and model; the result is stored, a DocumentFailure is not."""

    def plan(self, window: Window, examples: Mapping[str, Examples]) -> Plan | Unverified:
        """Planning. `examples` has a key for each type that retrieval chose. A baseline gives its events at once."""

    def code(self, window: Window, attempts: Sequence[Attempt]) -> Reply:
        """Coding: Python with one line per event, as in `h3 = Databreach(mention="stole", victim=["Acme"])`.

        A value is a literal, or `{"text": "500", "value": 500, "start": 14}` with `value` and `start` optional.
        """

    def judge(self, window: Window, claims: Sequence[Claim]) -> list[str | None]:
        """Verification's semantic question: for each claim, None if the trigger fits its type, else why not."""

    def through(self, wrap: Callable[[Model], Model]) -> "Agents":
        """The same agents, sending their prompts through `wrap(model)`."""


class ModelSource(Protocol):
    """Opens the models that a snapshot names. Opening loads nothing and calls nothing."""

    def remote(self, snapshot: Snapshot) -> ServedModel: ...

    def local(self) -> LocalModel: ...

    def embedder(self) -> Embedder: ...

    def student(self, student: StudentRef) -> StudentNetworks: ...


@dataclass(frozen=True, slots=True)
class ModelUse:
    """A model that a strategy uses."""

    purpose: str
    name: str
    revision: str | None = None
    """None where it cannot be known, as for a model on a server."""


class Strategy(ABC):
    """How one snapshot's documents are extracted. Making one opens no model."""

    in_process = False
    """Whether its models run inside the worker, on its cores."""
    network_stages: tuple[str, ...] = ()
    """The stages in which they run, each under a lease."""
    narrows_types = False
    """Whether a large schema is cut down to the likeliest types for each window."""
    examples_template: str | None = None

    def __init__(self, snapshot: Snapshot, rules: Rules) -> None:
        self.snapshot = snapshot
        self.rules = rules

    @property
    @abstractmethod
    def templates(self) -> tuple[str, ...]:
        """The names of the prompt templates that it fills."""

    @abstractmethod
    def open(self, source: ModelSource) -> Agents: ...

    def models(self) -> list[ModelUse]:
        uses = [ModelUse(agent, name) for agent, name in self.snapshot.models.items()]
        return [*uses, local_use(catalog.EMBEDDER, "screen")] if self.snapshot.method.screen else uses

    def prepare(self, source: ModelSource) -> None:
        """Download what it needs, with a progress bar, before any step waits for it."""
        if self.in_process:
            source.local().prepare()
        elif self.snapshot.method.screen:
            source.embedder().prepare()

    def screen(self, source: ModelSource) -> Callable[[Window], bool] | None:
        """What `--screen` asks in place of the embedder, if the strategy has something better."""
        return None

    @property
    def writes_examples(self) -> bool:
        return self.examples_template is not None and "retrieval" not in self.snapshot.method.without

    def examples_key(self, event_type: EventType) -> str:
        """Only what a type's examples depend on, so that editing another type or setting keeps them."""
        snapshot = self.snapshot
        prompt = snapshot.prompts.get(self.examples_template or "")
        definition = event_type.model_dump(mode="json", exclude_defaults=True)
        if prompt and "trigger_extent" in prompt:
            definition["trigger_extent"] = snapshot.ontology.trigger_extent
        return digest(definition, snapshot.models["retrieval"], prompt, snapshot.method.hypotheses, snapshot.revision)

    def estimate(self, text: str) -> list[Call]:
        """The remote calls that a text is likely to cost, if it is dense in events and the screen skips nothing."""
        if self.in_process:
            return []
        spans = windows(text, self.snapshot.method.window_size)
        return [call for start, end in spans for call in self.estimate_window(Window(text, start, end))]

    def estimate_window(self, window: Window) -> list[Call]:
        return []

    def estimate_examples(self) -> dict[str, Call]:
        """The remote calls that are made once, by `examples_key`: a type whose examples are stored costs none."""
        return {}


def local_use(source: catalog.HubModel, purpose: str | None = None) -> ModelUse:
    return ModelUse(purpose or source.purpose, source.name, source.revision)
