"""Fitting a regression or a ranker, in numpy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...agents.strategies.local.ranking import Features, Ranker, Regression

PENALTY = 1.0
"""On the squares of a regression's standardised weights."""
MEMBERS, UNITS = 3, 20
"""A ranker is the mean of several small networks, joined into one."""
EPOCHS, BATCH, RATE, DECAY = 14, 32, 2e-3, 1.5


@dataclass(frozen=True)
class Row:
    features: Features
    right: bool
    weight: float = 1.0


@dataclass(frozen=True)
class Contest:
    """Rivals, of which any that is `right` may win. If none is, "none of these" should."""

    evidence: np.ndarray
    right: np.ndarray
    weight: float = 1.0


def fit_regression(rows: Sequence[Row]) -> Regression:
    """By Newton's method."""
    names = list(rows[0].features)
    raw = np.array([[row.features[name] for name in names] for row in rows], float)
    spread = raw.std(axis=0) + 1e-3
    x = np.column_stack([np.ones(len(rows)), raw / spread])
    y, weights = np.array([(row.right, row.weight) for row in rows], float).T
    penalty = np.diag([0.0] + [PENALTY] * len(names))
    found = np.zeros(x.shape[1])
    for _ in range(15):
        p = 1 / (1 + np.exp(-x @ found))
        slope = x.T @ (weights * (p - y)) + penalty @ found
        found -= np.linalg.solve(x.T * (weights * p * (1 - p)) @ x + penalty, slope)
    return Regression(dict(zip(["", *names], (found / [1, *spread]).round(3).tolist(), strict=True)))


def fit_ranker(contests: Sequence[Contest], blocks: Sequence[tuple[int, float, float]], members: int) -> Ranker:
    """`blocks` gives, for each run of columns, its width, its scale and its dropout.

    A wide block of a network's states could learn the fitting data's topics by heart, so it is kept faint and noisy.
    """
    sample = np.concatenate([contest.evidence for contest in contests[:: len(contests) // 1500 + 1]], dtype=np.float32)
    widths, scales, dropouts = zip(*blocks, strict=True)
    mean = sample.mean(axis=0).astype(np.float16).astype(np.float32)
    spread = ((sample.std(axis=0) + 0.02) / np.repeat(scales, widths)).astype(np.float16).astype(np.float32)
    standard = [(contest.evidence - mean) / spread for contest in contests]
    trained = [_train(contests, standard, np.repeat(dropouts, widths), seed) for seed in range(members)]
    hidden, bias, output, intercept = (np.concatenate(part, axis=-1) for part in zip(*trained, strict=True))
    return Ranker(mean, spread, hidden, bias, output / members, intercept.mean(keepdims=True))


def _train(contests: Sequence[Contest], standard: list[np.ndarray], dropout: np.ndarray, seed: int) -> list[np.ndarray]:
    """AdamW on a softmax over each contest's rivals and "none"."""
    random = np.random.default_rng(seed)
    start = [random.normal(0, 0.03, (len(dropout), UNITS)), np.zeros(UNITS), random.normal(0, 0.3, UNITS), [-3.0]]
    parts = [np.array(part, np.float32) for part in start]
    momenta, squares = ([np.zeros_like(part) for part in parts] for _ in range(2))
    # Drawing noise afresh for every batch would cost more than the network does.
    noise = ((random.random((4096, len(dropout))) >= dropout) / (1 - dropout)).astype(np.float32)
    chances = np.array([contest.weight for contest in contests])
    steps = int(EPOCHS * chances.sum() / BATCH)
    for step, batch in enumerate(random.choice(len(contests), (steps, BATCH), p=chances / chances.sum()), 1):
        x = np.concatenate([standard[index] for index in batch])
        x *= noise[random.integers(len(noise), size=len(x))]
        slopes = _slopes(parts, x, [contests[index].right for index in batch])
        rate = RATE * min(step / 30, 1) * (1 - step / (steps + 1))
        for part, slope, momentum, square in zip(parts, slopes, momenta, squares, strict=True):
            momentum += 0.1 * (slope - momentum)
            square += 0.01 * (slope**2 - square)
            part -= rate * momentum / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
        parts[0] *= 1 - rate * DECAY
    return parts


def _slopes(parts: list[np.ndarray], x: np.ndarray, rights: list[np.ndarray]) -> list[np.ndarray]:
    hidden, bias, output, intercept = parts
    units = np.maximum(x @ hidden + bias, 0)
    odds = np.exp(np.clip(units @ output + intercept, -30, 30))
    sizes = [len(right) for right in rights]
    starts = np.cumsum([0, *sizes[:-1]])
    wanted = odds * np.concatenate(rights)
    given = odds / np.repeat(np.add.reduceat(odds, starts) + 1, sizes)
    error = (given - wanted / np.repeat(np.add.reduceat(wanted, starts) + 1e-20, sizes)) / len(rights)
    back = np.outer(error, output) * (units > 0)
    return [x.T @ back, back.sum(axis=0), error @ units, error.sum(keepdims=True)]
