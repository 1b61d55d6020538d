"""A logistic regression with a weight for each feature in each setting, whose signs are given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...incidents.grouping.features import Features
from ...incidents.grouping.score import BIAS, Weights

Array = NDArray[np.floating[Any]]

SHRINKAGE = 0.02
"""The penalty on a weight's square."""
KINSHIP = (0.15, 1.0, 0.2)
"""That on the gap between two settings that differ only in length, subject or dates, so each learns from the other."""
BOLDNESS = (-1.0, 0.0, -0.7, 0.0, 0.0, -0.5, 0.0, -0.5)
"""The log odds added in each setting, chosen on the held-out folds: a wrong merge costs more than a missed one."""

_SETTINGS = len(BOLDNESS)


@dataclass(frozen=True, slots=True)
class Pair:
    features: Features
    setting: tuple[int, float]
    is_same: bool
    weight: float


def fit(pairs: Sequence[Pair]) -> Weights:
    """A fixed sign keeps a reason true to its words, and the score sane for pairs unlike any of these."""
    names = [BIAS, *sorted({name for pair in pairs for name in pair.features})]
    blocks = [_block(pairs, names, column) for column in range(0, _SETTINGS, 2)]
    penalty = np.kron(_ties(), np.eye(len(names)))
    sign = np.array([_sign(name) for name in names] * _SETTINGS, float)
    fitted: Array = np.zeros(len(sign))
    for _ in range(12):  # Newton's steps
        slope, curvature = penalty @ fitted, penalty.copy()
        for at, rows, labels, weights in blocks:
            chances = 1 / (1 + np.exp(-rows @ fitted[at]))
            slope[at] += rows.T @ (weights * (chances - labels))
            curvature[at, at] += rows.T @ (rows * (weights * chances * (1 - chances))[:, None])
        fitted = _minimum(curvature, curvature @ fitted - slope, sign, fitted)
    table = fitted.reshape(_SETTINGS, len(names)).T
    table[0] += BOLDNESS
    return {name: [round(weight, 2) + 0.0 for weight in row] for name, row in zip(names, table.tolist(), strict=True)}


def _block(pairs: Sequence[Pair], names: Sequence[str], column: int) -> tuple[slice, Array, Array, Array]:
    """The weights that one setting and the next have, and their pairs' features, labels and weights."""
    own = [pair for pair in pairs if pair.setting[0] == column]
    values = np.array([[pair.features.get(name, name == BIAS) for name in names] for pair in own], float)
    full, labels, weights = np.array([(pair.setting[1], pair.is_same, pair.weight) for pair in own]).T
    rows = np.hstack([values * (1 - full[:, None]), values * full[:, None]])
    return slice(column * len(names), (column + 2) * len(names)), rows, labels, weights


def _ties() -> Array:
    """Each bit of a setting's number is one of the three things in which settings differ."""
    ties = SHRINKAGE * np.eye(_SETTINGS)
    for setting in range(_SETTINGS):
        for bit, strength in enumerate(KINSHIP):
            ties[setting, [setting, setting ^ (1 << bit)]] += strength, -strength
    return ties


def _minimum(curvature: Array, target: Array, sign: Array, start: Array) -> Array:
    """Of a quadratic, among the points with these signs, by the active-set method."""
    free = (start != 0) | (sign == 0)
    for _ in range(30):
        point = np.zeros(len(sign))
        point[free] = np.linalg.solve(curvature[np.ix_(free, free)], target[free])
        wanted = np.where(free, point * sign >= 0, (target - curvature @ point) * sign > 0)
        if (wanted == free).all():
            break
        free = wanted
    return np.where(point * sign < 0, 0, point)


def _sign(name: str) -> int:
    """0 where either may be."""
    if name in (BIAS, "background"):
        return 0
    return 1 if "the same" in name or "similar" in name else -1
