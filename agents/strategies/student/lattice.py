"""From each word's tag scores to the probability of whole spans: a conditional random field without transition weights.

A word is outside every span, or it begins, continues or ends a span with some label, or it is such a span alone. Only
sequences of tags that spell whole spans count, so that each word's doubt informs its neighbours.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....schemas.local import Floats

BEGIN, INSIDE, END, ALONE = range(4)
OUTSIDE = 0
"""The first tag. The others follow in four runs, one for each of the positions above."""

_LIMIT = 50.0


class Tagged(NamedTuple):
    first: int
    last: int
    label: int
    probability: float


def tag_count(labels: int) -> int:
    return 1 + 4 * labels


def span_tags(length: int, label: int, labels: int) -> list[int]:
    positions = [ALONE] if length == 1 else [BEGIN, *[INSIDE] * (length - 2), END]
    return [1 + position * labels + label for position in positions]


class Lattice:
    """The forward and backward sums over a batch. `scores` is sentences by words by tags; `mask` is 0 over padding."""

    def __init__(self, scores: Floats, mask: Floats) -> None:
        rows, length, tags = scores.shape
        by_word = scores.transpose(1, 0, 2)
        weights = np.exp(np.maximum(by_word - by_word.max(axis=2, keepdims=True), -_LIMIT)).astype(np.float64)
        weights[mask.T == 0] = np.arange(tags) == OUTSIDE
        labels = (tags - 1) // 4
        begin, inside, end, alone = np.moveaxis(weights[:, :, 1:].reshape(length, rows, 4, labels), 2, 0)
        stay = weights[:, :, OUTSIDE] + alone.sum(axis=2)

        # Before each word, a path is either between spans (closed) or within a span of some label (open).
        closed, opened = np.ones((length + 1, rows)), np.zeros((length + 1, rows, labels))
        scale = np.ones((length, rows))
        for at in range(length):
            now_closed = closed[at] * stay[at] + (opened[at] * end[at]).sum(axis=1)
            now_open = closed[at][:, None] * begin[at] + opened[at] * inside[at]
            scale[at] = now_closed + (now_open.sum(axis=1) if at < length - 1 else 0)
            closed[at + 1], opened[at + 1] = now_closed / scale[at], now_open / scale[at][:, None]
        weights /= scale[:, :, None]
        begin, inside, end, alone = np.moveaxis(weights[:, :, 1:].reshape(length, rows, 4, labels), 2, 0)
        stay /= scale
        closed_after, open_after = np.ones((length + 1, rows)), np.zeros((length + 1, rows, labels))
        for at in reversed(range(length)):
            closed_after[at] = stay[at] * closed_after[at + 1] + (begin[at] * open_after[at + 1]).sum(axis=1)
            open_after[at] = inside[at] * open_after[at + 1] + end[at] * closed_after[at + 1][:, None]

        was_closed, ends_closed = closed[:-1, :, None], closed_after[1:, :, None]
        self._opening = was_closed * begin
        self._inside = inside
        self._closing = end * ends_closed
        self._begun = self._opening * open_after[1:]
        self._alone = was_closed * alone * ends_closed
        self._shares = (
            was_closed * weights[:, :, :1] * ends_closed,
            self._begun,
            opened[:-1] * inside * open_after[1:],
            opened[:-1] * self._closing,
            self._alone,
        )

    def marginals(self) -> NDArray[np.float32]:
        """The probability of each tag at each word, in the shape of the scores."""
        return np.concatenate(self._shares, axis=2, dtype=np.float32).transpose(1, 0, 2)

    def expected_spans(self, row: int) -> float:
        return float(self._begun[:, row].sum() + self._alone[:, row].sum())

    def spans(self, row: int, least: float) -> list[Tagged]:
        """A sentence's spans with at least this probability, likeliest first. They may overlap."""
        found = [
            Tagged(at, at, label, float(self._alone[at, row, label]))
            for at, label in np.argwhere(self._alone[:, row] >= least).tolist()
        ]
        for first, label in np.argwhere(self._begun[:-1, row] >= least).tolist():
            through = np.cumprod([self._opening[first, row, label], *self._inside[first + 1 : -1, row, label]])
            whole = through * self._closing[first + 1 :, row, label]
            found += [
                Tagged(first, first + 1 + more, label, float(whole[more]))
                for more in np.flatnonzero(whole >= least).tolist()
            ]
        return sorted(found, key=lambda span: -span.probability)


def apart(spans: list[Tagged]) -> list[Tagged]:
    """Those that overlap no earlier one."""
    kept: list[Tagged] = []
    for span in spans:
        if all(span.last < other.first or other.last < span.first for other in kept):
            kept.append(span)
    return kept
