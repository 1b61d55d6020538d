"""A logistic regression with two weights for each feature, whose signs are given."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...incidents.grouping.features import AT_A_PLACE, Features
from ...incidents.grouping.score import BIAS, Weights

SHRINKAGE = 0.05
"""The penalty on a weight's square."""
KINSHIP = 0.15
"""That on the difference between a feature's two weights, so that each learns from the other's pairs."""
CAUTION = 3.0
"""The log odds added against joining one-sentence reports of a place. At even odds, a war's attacks run together."""
SWEEPS = 400


@dataclass(frozen=True, slots=True)
class Pair:
    features: Features
    fullness: float
    is_same: bool
    weight: float


def fit(pairs: Sequence[Pair]) -> Weights:
    """A fixed sign keeps a reason true to its words, and the score sane for pairs unlike any of these."""
    names = [BIAS, *sorted({name for pair in pairs for name in pair.features})]
    values = np.array([[pair.features.get(name, name == BIAS) for name in names] for pair in pairs], float)
    full = np.array([[pair.fullness] for pair in pairs])
    columns = np.hstack([values * (1 - full), values * full])
    labels, weights = np.array([pair.is_same for pair in pairs]), np.array([pair.weight for pair in pairs])
    sign = np.array([_sign(name) for name in names] * 2)
    own = np.eye(len(names))
    penalty = SHRINKAGE * np.eye(len(sign)) + KINSHIP * np.block([[own, -own], [-own, own]])
    fitted = np.zeros(len(sign))
    for _ in range(12):  # Newton's steps, each solved one weight at a time to keep the signs
        chances = 1 / (1 + np.exp(-columns @ fitted))
        slope = columns.T @ (weights * (chances - labels)) + penalty @ fitted
        curvature = columns.T @ (columns * (weights * chances * (1 - chances))[:, None]) + penalty
        for at in [*range(len(sign))] * SWEEPS:
            moved = fitted[at] - slope[at] / curvature[at, at]
            step = (0 if moved * sign[at] < 0 else moved) - fitted[at]
            fitted[at] += step
            slope += step * curvature[at]
    fitted[names.index(AT_A_PLACE)] -= CAUTION
    return {
        name: [round(weight, 2) + 0.0 for weight in fitted[at :: len(names)].tolist()] for at, name in enumerate(names)
    }


def _sign(name: str) -> int:
    """0 where either may be."""
    if name.partition(",")[0] in (BIAS, "no dates", "background"):
        return 0
    return 1 if "the same" in name or "similar" in name else -1
