"""What the zero-shot networks can do: embed, entail and point."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, TypeAlias

from .model import Agent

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


@dataclass(frozen=True, slots=True)
class Reading:
    """The reader's work on one question. The arrays have a row for each of the passage's `pieces`."""

    answers: list[Answer]
    """The likeliest, best first. They may overlap."""
    pieces: list[tuple[int, int]]
    """The offsets of the passage's words and marks."""
    edges: Floats
    """Log odds that the answer begins at the piece, and that it ends there, against "the passage does not say"."""
    states: Floats
    """A middle layer's vector, which knows the piece's part in the sentence."""
    attention: Floats
    """The share that the piece gives to each other piece, in each attention head."""


@dataclass(frozen=True, slots=True)
class Statement:
    """Something that may follow from `passage`."""

    text: str
    passage: str


@dataclass(frozen=True, slots=True)
class Entailment:
    """The entailment model's work on one statement. The arrays have a row for each of the passage's `pieces`."""

    odds: float
    """Log odds that the statement follows from the passage."""
    pieces: list[tuple[int, int]]
    """The offsets of the passage's tokens."""
    states: Floats
    """A middle layer's vector, which knows the piece's part in the sentence."""
    attention: Floats
    """In each attention head, the share that the statement gives to the piece; then, that the piece gives to it."""


class LocalModel(Embedder, Protocol):
    """Thread-safe. Each part is loaded when it is first used."""

    def answer(self, agent: Agent, questions: Sequence[Question]) -> list[Reading]:
        """For each question, where the passage answers it."""

    def entail(self, agent: Agent, statements: Sequence[Statement]) -> list[Entailment]:
        """For each statement, whether it follows from its passage, and from which words."""
