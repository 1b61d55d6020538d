"""What a model inside the process can do beyond `Model.complete`: embed, score and point."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, TypeAlias

from .model import Agent, Model, Reply

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Floats: TypeAlias = "NDArray[np.float32]"


class Embedder(Protocol):
    """Thread-safe."""

    def prepare(self) -> None:
        """Download and convert whatever is missing. Raises ConfigurationError, saying what to do."""

    def embed(self, texts: Sequence[str]) -> Floats:
        """One row of length 1 for each text, so that a dot product is a cosine. A long text is cut short."""


@dataclass(frozen=True, slots=True)
class Question:
    """A question whose answer, if it has one, is a piece of `passage`."""

    text: str
    passage: str


@dataclass(frozen=True, slots=True)
class Answer:
    """`passage[start:end]`, in whole words."""

    start: int
    end: int
    odds: float
    """Log odds of this answer against "the passage does not say"."""


class LocalModel(Model, Embedder, Protocol):
    """Thread-safe. Each part is loaded when it is first used."""

    def finish_lines(self, agent: Agent, beginnings: Sequence[str], max_tokens: int) -> list[Reply]:
        """How the last line of each text goes on. A small model follows a pattern better than an instruction."""

    def choose(self, agent: Agent, prompts: Sequence[str], options: Sequence[str]) -> Floats:
        """For each prompt, the log probability that its answer begins as each option does."""

    def answer(self, agent: Agent, questions: Sequence[Question]) -> list[list[Answer]]:
        """For each question, the likeliest answers, best first. They may overlap."""
