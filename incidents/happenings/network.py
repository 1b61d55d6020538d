"""Small fitted networks that judge candidates. `training/happenings/` fits them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal
from zlib import crc32

import numpy as np

from ...schemas.local import Floats
from ..entities.spotting import Spot

Head = Literal["subject", "mention", "date", "value"]
Vectors = Callable[[Sequence[Spot]], Floats]
"""The mean of an encoder's vectors for the words of these spans."""

BUCKETS = 4096
"""Words are hashed into so many, so that the weights hold no text."""
GENERAL = Path(__file__).with_name("ranker.npz")


@dataclass(slots=True)
class Observation:
    """What is known of one candidate."""

    numbers: dict[str, float]
    words: list[str] = field(default_factory=list)
    spans: tuple[Sequence[Spot], Sequence[Spot]] = ((), ())
    """Its own words and their context, for a student's encoder."""

    @property
    def buckets(self) -> list[int]:
        return [_bucket(word) for word in dict.fromkeys(self.words)]


class Ranker:
    """One hidden layer for each head. Weights go by a feature's name, so stored ones outlive a change of features."""

    def __init__(self, weights: Mapping[str, Floats], vectors: Vectors | None = None) -> None:
        self._weights, self._vectors = weights, vectors

    def has(self, head: Head) -> bool:
        return f"{head}/out" in self._weights

    def log_odds(self, head: Head, observations: Sequence[Observation]) -> Floats:
        """A row for each observation, and a column for each of the head's outputs."""
        weights = self._weights
        hidden = np.tile(weights[f"{head}/bias"], (len(observations), 1))
        names = [name for name in {n: 0 for o in observations for n in o.numbers} if f"{head}/={name}" in weights]
        if names:
            numbers = np.array([[seen.numbers.get(name, 0) for name in names] for seen in observations], np.float32)
            hidden += numbers @ np.stack([weights[f"{head}/={name}"] for name in names])
        if observations:
            table = weights[f"{head}/words"]
            bags = [table[found].sum(axis=0) / (len(found) or 1) ** 0.5 for found in (o.buckets for o in observations)]
            hidden += np.stack(bags) @ weights[f"{head}/bags"]
        if self._vectors and observations:
            hidden += encoded(observations, self._vectors) @ weights[f"{head}/vectors"]
        return np.asarray(np.maximum(hidden, 0) @ weights[f"{head}/out"] + weights[f"{head}/shift"], np.float32)


def encoded(observations: Sequence[Observation], vectors: Vectors) -> Floats:
    return np.stack([np.concatenate([vectors(spans) for spans in seen.spans]) for seen in observations])


def chances(log_odds: Floats) -> Floats:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2, np.float32)


@cache
def general_ranker() -> Ranker:
    """For every schema, where the reader has not said what happened to whom."""
    with np.load(GENERAL) as stored:
        return Ranker({name: stored[name].astype(np.float32) for name in stored})


@lru_cache(maxsize=50_000)
def _bucket(word: str) -> int:
    return crc32(word.encode(errors="replace")) % BUCKETS
