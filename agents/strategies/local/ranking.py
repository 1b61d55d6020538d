"""Turning evidence into log odds.

`training/zero_shot/` fits the files in `weights/`, as docs/accuracy.md describes. Every schema uses the same weights:
no input names a type or a role.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ....schemas.local import Floats

FOLDER = Path(__file__).with_name("weights")

Features = dict[str, float]


@dataclass(frozen=True, slots=True)
class Regression:
    """A logistic regression on named features. The empty name is the intercept."""

    weights: Mapping[str, float]

    def log_odds(self, features: Mapping[str, float]) -> float:
        return self.weights[""] + sum(weight * features[name] for name, weight in self.weights.items() if name)

    def probability(self, features: Mapping[str, float]) -> float:
        return probability(self.log_odds(features))


@dataclass(frozen=True, slots=True)
class Ranker:
    """A network with one hidden layer. It gives each row of evidence its log odds against "none of these"."""

    mean: Floats
    spread: Floats
    hidden: Floats
    bias: Floats
    output: Floats
    intercept: Floats

    def log_odds(self, rows: Floats) -> Floats:
        # Unlike `@`, einsum wakes no BLAS threads, which would spin long after so small a product.
        units = np.einsum("rf,fu->ru", (rows - self.mean) / self.spread, self.hidden) + self.bias
        odds: Floats = np.einsum("ru,u->r", np.maximum(units, 0), self.output) + self.intercept
        return odds


@dataclass(frozen=True, slots=True)
class Weights:
    similarity: Regression
    """A word as a trigger, from embeddings alone."""
    trigger: Ranker
    """A sentence's words as the trigger, once the sentence is compared with the type's name."""
    confidence: Regression
    """A likely trigger, once its sentence is held against the definition."""
    argument: Ranker
    """A sentence's spans in a role."""
    number: Regression
    choice: Regression


@cache
def load_weights(folder: Path = FOLDER) -> Weights:
    def ranker(name: str) -> Ranker:
        with np.load(folder / f"{name}.npz") as arrays:
            return Ranker(**{part: arrays[part].astype(np.float32) for part in arrays})

    stored = json.loads((folder / "regressions.json").read_bytes())
    regressions = {name: Regression(weights) for name, weights in stored.items()}
    return Weights(trigger=ranker("trigger"), argument=ranker("argument"), **regressions)


def probability(log_odds: float) -> float:
    return float(np.exp(-np.logaddexp(0, -log_odds)))


def shares(log_odds: Floats) -> Floats:
    """The probability of each of several rivals, where "none of these" has log odds 0."""
    found: Floats = np.exp(log_odds - np.logaddexp.reduce(log_odds, initial=0))
    return found


def lead(scores: Sequence[float], index: int, floor: float) -> float:
    """How far one score is above the best of the others, or above `floor` if that is higher."""
    return scores[index] - max([floor, *scores[:index], *scores[index + 1 :]])


def log_shares(attention: Floats) -> Floats:
    """Attention on a scale that tells small shares apart."""
    logs: Floats = np.log(attention + np.float32(0.003))
    return logs
