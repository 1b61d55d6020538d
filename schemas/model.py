"""What the agents need of a model, and how its calls are counted."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Literal, Protocol

Agent = Literal["retrieval", "planning", "coding", "verification"]
AGENTS: tuple[Agent, ...] = ("retrieval", "planning", "coding", "verification")


@dataclass(frozen=True, slots=True)
class Request:
    """One prompt. `system` is the part that repeats, so that prefix caches hold it."""

    agent: Agent
    system: str
    user: str
    max_tokens: int = 1024
    json_schema: Mapping[str, Any] | None = None
    """Enforced where the server can; the prompt must describe the form as well."""


@dataclass(frozen=True, slots=True)
class Reply:
    """A model's answer, without its reasoning."""

    text: str
    truncated: bool = False


class Model(Protocol):
    """Thread-safe. Raises the errors in `errors.py`, and reports every call through `report_call`."""

    def complete(self, request: Request) -> Reply: ...


class FormMemory(Protocol):
    """Whether the planning model's replies in code can be read, as every worker has found it."""

    def writes_code(self) -> bool: ...

    def record_code(self, readable: bool) -> None: ...


class ServedModel(Model, FormMemory, Protocol):
    """The agents' models on a server."""


@dataclass(frozen=True, slots=True)
class ModelId:
    """A remote model. The same name on another server is another model."""

    name: str
    server: str
    """A digest of the server's address, which is itself never stored."""

    @property
    def key(self) -> str:
        return f"{self.name}\n{self.server}"


class Permit(Protocol):
    """Held by a call in flight."""

    def heard(self) -> None:
        """Part of the reply has arrived."""

    def silent_for(self) -> float:
        """Seconds since the last sign that the server is working on this call, or on those queued before it."""

    def answered(self, call: "Call") -> None: ...


class DialectStore(Protocol):
    """Keeps, as JSON, how each model wants its requests written."""

    def load(self, model: ModelId) -> str | None:
        """None if the store cannot be asked just now."""

    def save(self, model: ModelId, dialect: str) -> None: ...


class Limiter(Protocol):
    """Decides when a remote call may start."""

    def permit(self, model: ModelId, tokens: int, call: Hashable | None = None) -> AbstractContextManager[Permit]:
        """Wait for a turn, or raise `Postponed`. The call's error, if any, passes through the block.

        `call` keeps a postponed call's place in the line. Without it, the call follows up another and goes first.
        """

    def deny(self, model: ModelId, reason: str) -> None:
        """The model refuses every call."""

    def settle(self, model: ModelId, tokens: int) -> None:
        """The call used this many tokens more than it asked for (or fewer, if negative)."""


@dataclass(frozen=True, slots=True)
class Call:
    """One request to a model, answered or not."""

    agent: Agent
    model: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    error: str | None = None
    """A short class of failure, such as `timeout` or `429`."""
    cached_tokens: int = 0
    """The part of `prompt_tokens` that the server read from its cache."""
    cache_write_tokens: int = 0
    """The part that it wrote to its cache."""


_meter: ContextVar[Callable[[Call], None] | None] = ContextVar("meter", default=None)


def report_call(call: Call) -> None:
    """Charge a call to the step that this thread is running."""
    if meter := _meter.get():
        meter(call)


@contextmanager
def metered(meter: Callable[[Call], None]) -> Iterator[None]:
    """Send the calls made inside the block to `meter`."""
    token = _meter.set(meter)
    try:
        yield
    finally:
        _meter.reset(token)
