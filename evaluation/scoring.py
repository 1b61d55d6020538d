"""Precision, recall and F1 for runs on the same passages, with bootstrap intervals."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .labels import Effort, Label
from .metrics import METRICS, OPTIONAL, count
from .pairing import Run
from .values import Confusion, by_role, confusions

RESAMPLES = 1000
THRESHOLDS = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)

Interval = tuple[float, float]
_Array = NDArray[np.float64]
_Case = tuple[str, Sequence[Label], Sequence[Label]]


@dataclass(frozen=True)
class Score:
    """Precision, recall, F1 and its interval are in percent."""

    predicted: int
    labelled: int
    matched: int
    precision: float
    recall: float
    f1: float
    interval: Interval | None
    """95% of resamples have their F1 in it. None for one article, or with nothing to score."""


@dataclass(frozen=True)
class ScoreDifference:
    """F1 less that of the first run, with an interval from the same resamples of both."""

    f1: float
    interval: Interval | None


@dataclass(frozen=True)
class Threshold:
    min_confidence: float
    scores: dict[str, Score]


@dataclass(frozen=True)
class RunScores:
    name: str
    scores: dict[str, Score]
    types: dict[str, dict[str, Score]]
    thresholds: list[Threshold]
    difference: dict[str, ScoreDifference]
    effort: Effort
    texts: int
    failed: int
    missing: int
    values: dict[str, Score]
    """AV for each role that has values, as `Type.role`."""
    confusions: list[Confusion]


def score(runs: Sequence[Run], seed: int = 0) -> list[RunScores]:
    """The runs must be of the same passages."""
    bootstrap = _Bootstrap((pair.passage.group for pair in runs[0].pairs), seed)
    results: list[RunScores] = []
    first: _Array | None = None
    for run in runs:
        cases: list[_Case] = [(pair.passage.group, pair.passage.events, pair.predicted) for pair in run.pairs]
        scores, resampled = bootstrap.scores(cases)
        difference = {}
        if first is None:
            first = resampled
        else:
            for name, spread in zip(METRICS, (resampled - first).T, strict=True):
                if name in scores and name in results[0].scores:
                    gain = scores[name].f1 - results[0].scores[name].f1
                    difference[name] = ScoreDifference(gain, bootstrap.interval(spread))
        types = {name: bootstrap.scores(typed)[0] for name, typed in sorted(_by_type(cases).items())}
        thresholds = [Threshold(least, bootstrap.scores(_above(cases, least))[0]) for least in _thresholds(cases)]
        values = {name: bootstrap.scores(own)[0]["AV"] for name, own in sorted(_by_role(cases).items())}
        counts = (len(cases), run.failed, run.missing)
        tables = confusions(run.pairs)
        results.append(RunScores(run.name, scores, types, thresholds, difference, run.effort, *counts, values, tables))
    return results


class _Bootstrap:
    """Resamples whole articles, because errors in one article's passages go together."""

    def __init__(self, groups: Iterable[str], seed: int) -> None:
        self._rows = {name: row for row, name in enumerate(sorted(set(groups)))}
        size, random = len(self._rows), np.random.default_rng(seed)
        self._weights = np.empty((RESAMPLES, size), np.uint8)
        for weights in self._weights:
            weights[:] = np.bincount(random.integers(size, size=size), minlength=size)

    def scores(self, cases: Sequence[_Case]) -> tuple[dict[str, Score], _Array]:
        """The scores, and each metric's F1 in each resample."""
        cases = [case for case in cases if case[1] or case[2]]
        counts = np.array([count(labelled, predicted) for _, labelled, predicted in cases], np.float64)
        counts = counts.reshape(len(cases), 3 * len(METRICS))
        weights = self._weights[:, [self._rows[group] for group, _, _ in cases]]
        sums = np.concatenate([part @ counts for part in np.array_split(weights, 20)]).reshape(RESAMPLES, -1, 3)
        with np.errstate(invalid="ignore"):  # a resample that has nothing to score has no F1
            resampled = 200 * sums[..., 2] / (sums[..., 0] + sums[..., 1])
        totals = counts.sum(axis=0).astype(int).reshape(-1, 3).tolist()
        return {
            name: Score(
                predicted,
                labelled,
                matched,
                100 * matched / max(predicted, 1),
                100 * matched / max(labelled, 1),
                200 * matched / max(predicted + labelled, 1),
                self.interval(spread),
            )
            for name, (predicted, labelled, matched), spread in zip(METRICS, totals, resampled.T, strict=True)
            if name not in OPTIONAL or labelled or predicted
        }, resampled

    def interval(self, spread: _Array) -> Interval | None:
        if len(self._rows) < 2 or np.isnan(spread).all():
            return None
        low, high = np.nanpercentile(spread, [2.5, 97.5])
        return float(low), float(high)


def _by_type(cases: Sequence[_Case]) -> dict[str, list[_Case]]:
    found: dict[str, list[_Case]] = defaultdict(list)
    for group, labelled, predicted in cases:
        for name in {event.event_type for event in (*labelled, *predicted)}:
            wanted, made = ([event for event in events if event.event_type == name] for events in (labelled, predicted))
            found[name].append((group, wanted, made))
    return found


def _by_role(cases: Sequence[_Case]) -> dict[str, list[_Case]]:
    found: dict[str, list[_Case]] = defaultdict(list)
    for group, labelled, predicted in cases:
        for name, (wanted, made) in by_role(labelled, predicted).items():
            found[name].append((group, wanted, made))
    return found


def _thresholds(cases: Sequence[_Case]) -> list[float]:
    """Those that keep some events, and fewer than the one before. No table, if none would differ."""
    confidences = [event.confidence for _, _, predicted in cases for event in predicted if event.confidence is not None]
    kept = {sum(confidence >= least for confidence in confidences): least for least in reversed(THRESHOLDS)}
    kept.pop(0, None)
    return sorted(kept.values()) if len(kept) > 1 else []


def _above(cases: Sequence[_Case], least: float) -> list[_Case]:
    return [
        (group, labelled, [event for event in predicted if event.confidence is None or event.confidence >= least])
        for group, labelled, predicted in cases
    ]
