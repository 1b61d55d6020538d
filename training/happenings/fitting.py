"""Fitting one head: several small networks, each kept from a part of the articles, which then calibrates it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from ...incidents.happenings.network import BUCKETS, Observation
from ...schemas.local import Floats
from ..calibration import platt

FOLDS = 4
HIDDEN, WORD_WIDTH = 32, 4
STEPS, RATE = 120, 0.02
DROPOUT = 0.2
DECAY = {"numbers": 1e-3, "words": 1e-3, "vectors": 1e-2}
"""The penalty on the squares of each kind of weight."""


@dataclass(slots=True)
class Choice:
    """One article's candidates for one question."""

    article: int
    observations: Sequence[Observation]
    targets: Sequence[Sequence[float]]
    """For each candidate and output, 1, 0, or NaN where the labels do not tell."""
    vectors: "Floats | None"
    preferences: Sequence[float] = ()
    """Where candidates compete, how good each is as the answer. The first output learns to rank them."""


@dataclass(frozen=True, slots=True)
class FittedHead:
    weights: dict[str, Floats]
    held_out: list[Floats]
    """For each choice, the calibrated log odds from the network that never saw its article."""


class _Network(nn.Module):
    def __init__(self, numbers: int, vectors: int, outputs: int) -> None:
        super().__init__()
        self.numbers, self.out = nn.Linear(numbers, HIDDEN), nn.Linear(HIDDEN, outputs)
        self.words, self.vectors = (
            nn.Parameter(torch.zeros(BUCKETS, WORD_WIDTH)),
            nn.Parameter(torch.zeros(vectors, HIDDEN)),
        )
        self.bags = nn.Parameter(torch.randn(WORD_WIDTH, HIDDEN) / 2, requires_grad=False)

    def forward(self, rows: "_Rows") -> Tensor:
        bags = nn.functional.embedding_bag(rows.buckets, self.words, rows.starts, mode="sum") * rows.scales
        hidden = self.numbers(rows.numbers) + bags @ self.bags + rows.vectors @ self.vectors
        return self.out(nn.functional.dropout(hidden.relu(), DROPOUT, self.training))  # type: ignore[no-any-return]

    def penalty(self) -> Tensor:
        numbers = self.numbers.weight.square().sum() + self.out.weight.square().sum()
        words, vectors = self.words.square().sum(), self.vectors.square().sum()
        return DECAY["numbers"] * numbers + DECAY["words"] * words + DECAY["vectors"] * vectors


class _Rows:
    """Choices as tensors, with a row for each candidate."""

    def __init__(self, choices: Sequence[Choice], numbers: Floats) -> None:
        self.numbers = torch.from_numpy(numbers)
        buckets = [seen.buckets for choice in choices for seen in choice.observations]
        lengths = torch.tensor([len(own) for own in buckets])
        self.buckets = torch.tensor([bucket for own in buckets for bucket in own], dtype=torch.int64)
        self.starts, self.scales = lengths.cumsum(0) - lengths, lengths.clamp(min=1).rsqrt()[:, None]
        vectors = [np.zeros((len(c.targets), 0), np.float32) if c.vectors is None else c.vectors for c in choices]
        self.vectors = torch.from_numpy(np.concatenate(vectors))
        self.targets = torch.tensor([row for choice in choices for row in choice.targets], dtype=torch.float32)
        self.preferences = torch.tensor([share for choice in choices for share in choice.preferences])
        self.choices = torch.tensor([number for number, choice in enumerate(choices) for _ in choice.targets])

    def loss(self, log_odds: Tensor) -> Tensor:
        known, count = ~self.targets.isnan(), int(self.choices[-1]) + 1
        loss = nn.functional.binary_cross_entropy_with_logits(log_odds[known], self.targets[known], reduction="sum")
        if not len(self.preferences):
            return loss / known.sum()
        odds = log_odds[:, 0].clamp(-30, 30).exp()
        every, wanted = (
            torch.zeros(count).index_add(0, self.choices, part) for part in (odds, odds * self.preferences)
        )
        return (loss / 3 + (every.log() - wanted.log()).sum()) / count


def fit_head(name: str, choices: Sequence[Choice], seed: int) -> FittedHead:
    torch.set_num_threads(1)  # the matrices are small, and the result then depends on the seed alone
    observed = [seen for choice in choices for seen in choice.observations]
    names = sorted({key for seen in observed for key in seen.numbers})
    numbers = np.array([[seen.numbers.get(key, 0) for key in names] for seen in observed], np.float32)
    centre, spread = numbers.mean(axis=0), np.maximum(numbers.std(axis=0), 0.3)
    numbers = (numbers - centre) / spread
    folds = np.array([choice.article % FOLDS for choice in choices for _ in choice.targets])
    everything = _Rows(choices, numbers)
    held_out = np.zeros(everything.targets.shape, np.float32)
    networks = []
    for fold in range(FOLDS):
        torch.manual_seed(seed + fold)
        network = _fit(_Rows([choice for choice in choices if choice.article % FOLDS != fold], numbers[folds != fold]))
        held_out[folds == fold] = network(everything).numpy()[folds == fold]
        networks.append(network)
    slopes, shifts = _calibration(held_out, everything.targets.numpy())
    entering = torch.cat([network.numbers.weight.T for network in networks], 1).numpy() / spread[:, None]
    weights = {f"={key}": row for key, row in zip(names, entering, strict=True)} | {
        "bias": torch.cat([network.numbers.bias for network in networks]).numpy() - centre @ entering,
        "words": torch.cat([network.words for network in networks], 1).numpy(),
        "bags": torch.block_diag(*(network.bags for network in networks)).numpy(),  # type: ignore[no-untyped-call]
        "vectors": torch.cat([network.vectors for network in networks], 1).numpy(),
        "out": torch.cat([network.out.weight.T for network in networks]).numpy() * slopes / FOLDS,
        "shift": torch.stack([network.out.bias for network in networks]).mean(0).numpy() * slopes + shifts,
    }
    ends = np.cumsum([len(choice.targets) for choice in choices])[:-1]
    named = {f"{name}/{key}": np.asarray(tensor, np.float32) for key, tensor in weights.items() if tensor.size}
    return FittedHead(named, np.split(held_out * slopes + shifts, ends))


def _fit(rows: _Rows) -> _Network:
    network = _Network(rows.numbers.shape[1], rows.vectors.shape[1], rows.targets.shape[1])
    optimizer = torch.optim.Adam(network.parameters(), RATE)
    for step in range(STEPS):
        optimizer.param_groups[0]["lr"] = RATE * (1 - step / STEPS)
        optimizer.zero_grad()
        torch.autograd.backward(rows.loss(network(rows)) + network.penalty())
        optimizer.step()
    return network.eval().requires_grad_(False)


def _calibration(log_odds: Floats, targets: Floats) -> tuple[Floats, Floats]:
    found = []
    for scores, truths in zip(log_odds.T, targets.T, strict=True):
        known = ~np.isnan(truths)
        calibration = platt(list(zip(((1 + np.tanh(scores[known] / 2)) / 2).tolist(), truths[known] > 0, strict=True)))
        found.append((calibration.slope, calibration.shift))
    slopes, shifts = np.array(found, np.float32).T
    return slopes, shifts
