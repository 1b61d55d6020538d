"""Fitting the heads to word vectors that the encoder gave once."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from torch import Tensor, nn

from ..agents.strategies.student.lattice import OUTSIDE, Lattice
from ..agents.strategies.student.tagging import distances
from ..schemas.local import Floats
from ..schemas.student import Integers, ModelCard
from .examples import UNKNOWN, Example
from .muon import Muon
from .network import Dropout, HeadPair

MEMBERS = 4
EPOCHS = 8
LEAST_STEPS = 160
"""A small corpus gets more epochs, up to `MAX_EPOCHS`, until a member has made this many steps."""
MAX_EPOCHS = 40
BATCH = 24
"""Sentences. A corpus with more than `LARGE` of them in an epoch takes twice as many."""
LARGE = 3000
ADAM_RATE, MUON_RATE = 4e-3, 6e-3
WEIGHT_DECAY = 0.05
WARM_UP = 0.08
EMPTY_SHARE = 0.5
"""Of the sentences without an event, the share that an epoch reads."""

_NOISE = 1 << 22

Batch = list[Example]


class Fitting:
    """The members are fitted side by side, a thread each. Each has its own seed, so their timing changes nothing."""

    def __init__(
        self,
        card: ModelCard,
        examples: Sequence[Example],
        vectors: Sequence[Floats],
        seed: int,
        members: int | None = None,
    ) -> None:
        self.device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        members = members or MEMBERS
        self._card = card
        self._seed = seed
        self._stopping = threading.Event()
        self._vectors = vectors
        count = sum(map(len, vectors))
        self._centre = sum(text.sum(axis=0, dtype=np.float64) for text in vectors) / count
        variance = sum(((text - self._centre) ** 2).sum(axis=0) for text in vectors) / count
        self._spread = np.sqrt(variance) + 1e-4
        self._topics = np.stack([text.mean(axis=0, dtype=np.float32) for text in vectors])
        self._plans = [list(_batches(examples, np.random.default_rng([seed, number]))) for number in range(members)]
        self.steps = sum(map(len, self._plans))
        torch.set_num_threads(1)
        torch.manual_seed(seed)
        self._members = [HeadPair(card, self._topics.shape[1]).to(self.device) for _ in range(members)]
        self._optimizers = [_optimizers(member) for member in self._members]

    def run(self, advance: Callable[[int], None]) -> dict[str, Floats]:
        """Every member's weights. `advance` is told of each step."""
        with ThreadPoolExecutor(MEMBERS if self.device.type == "cpu" else 1) as pool:
            fits = [pool.submit(self._fit, number, advance) for number in range(len(self._members))]
            try:
                for fit in fits:
                    fit.result()
            finally:
                self._stopping.set()
        tensors = {"centre": np.asarray(self._centre, np.float32), "spread": np.asarray(self._spread, np.float32)}
        for number, member in enumerate(self._members):
            tensors |= {f"{number}.{name}": tensor for name, tensor in member.exported().items()}
        return tensors

    def _fit(self, number: int, advance: Callable[[int], None]) -> None:
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        member, (adam, muon), plan = self._members[number], self._optimizers[number], self._plans[number]
        drop = _dropout(np.random.default_rng([self._seed, number, 1]), self.device)
        for step, batch in enumerate(plan):
            if self._stopping.is_set():
                return
            rising, falling = (step + 1) / (WARM_UP * len(plan)), (len(plan) - step) / ((1 - WARM_UP) * len(plan))
            pace = min(1, rising, falling)
            adam.param_groups[0]["lr"] = ADAM_RATE * pace
            member.zero_grad()
            torch.autograd.backward(self._loss(member, batch, drop) / len(batch))
            nn.utils.clip_grad_norm_(member.parameters(), 5.0)
            adam.step()
            muon.step(MUON_RATE * pace)
            advance(1)

    def _loss(self, member: HeadPair, batch: Batch, drop: Dropout) -> Tensor:
        length = max(len(example.tags) for example in batch)
        words = np.zeros((len(batch), length, self._topics.shape[1]), np.float16)
        mask = np.zeros((len(batch), length), np.float32)
        for row, example in enumerate(batch):
            count = len(example.tags)
            words[row, :count] = self._vectors[example.text][example.offset : example.offset + count]
            mask[row, :count] = 1
        topics = self._topics[[example.text for example in batch]]
        scores, memory = member.tag_triggers(self._standard(words), self._standard(topics), self._tensor(mask), drop)
        loss = _tagging_loss(scores, mask, [example.tags for example in batch])

        rows = [row for row, example in enumerate(batch) for _ in example.fillings]
        fillings = [filling for example in batch for filling in example.fillings]
        if not fillings:
            return loss
        places = self._tensor(distances([filling.trigger for filling in fillings], length))
        tiers = self._tensor([filling.tier for filling in fillings])
        scores, classes = member.tag_arguments(memory[rows], self._tensor(mask[rows]), places, tiers, drop)
        loss = loss + _tagging_loss(scores, mask[rows], [filling.tags for filling in fillings])
        modalities = len(self._card.modalities)
        if modalities:
            wanted = self._tensor([filling.modality for filling in fillings])
            odds = classes[:, :modalities]
            loss = loss + 0.5 * nn.functional.cross_entropy(odds, wanted, ignore_index=UNKNOWN, reduction="sum")
        if self._card.classes:
            unknown = np.full(len(self._card.classes), UNKNOWN)
            wanted = self._tensor([unknown if filling.classes is None else filling.classes for filling in fillings])
            loss = loss + nn.functional.binary_cross_entropy_with_logits(
                classes[:, modalities:], (wanted == 1).float(), (wanted != UNKNOWN).float(), reduction="sum"
            )
        return loss

    def _standard(self, vectors: object) -> Tensor:
        centre, spread = (self._tensor(np.asarray(part, np.float32)) for part in (self._centre, self._spread))
        return self._tensor(vectors).float().sub(centre).div_(spread)

    def _tensor(self, values: object) -> Tensor:
        return torch.from_numpy(np.asarray(values)).to(self.device)


def _optimizers(member: HeadPair) -> tuple[torch.optim.AdamW, Muon]:
    """Muon for the inner matrices, and Adam for the embeddings, the biases and the output layers."""
    inner = (member.entry, member.reader, member.recall, member.trigger, member.filler)
    matrices = [weight for layer in inner for weight in layer.parameters() if weight.ndim == 2]
    others = [weight for weight in member.parameters() if all(weight is not matrix for matrix in matrices)]
    return torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True), Muon(
        matrices, WEIGHT_DECAY
    )


def _tagging_loss(scores: Tensor, mask: Floats, tags: Sequence[Integers]) -> Tensor:
    """Its gradient is that of the lattice's log loss: expected tags less labelled ones, where those are known."""
    wanted = np.full(mask.shape, UNKNOWN)
    for row, own in enumerate(tags):
        wanted[row, : len(own)] = own
    gradient = Lattice(scores.detach().cpu().numpy(), mask).marginals()
    rows, words = np.indices(mask.shape)
    gradient[rows, words, wanted] -= 1
    gradient[wanted == UNKNOWN] = 0
    return (scores * torch.from_numpy(gradient).to(scores.device)).sum()


def _batches(examples: Sequence[Example], random: np.random.Generator) -> Iterator[Batch]:
    """Every epoch's. A batch holds sentences of about one length. What a person reviewed counts twice."""
    always = [example for example in examples if example.fillings or example.is_reviewed]
    always += [example for example in examples if example.is_reviewed and (example.tags != OUTSIDE).any()]
    empty = [example for example in examples if not example.fillings and not example.is_reviewed]
    count = len(always) + EMPTY_SHARE * len(empty)
    size = 2 * BATCH if count > LARGE else BATCH
    for _ in range(min(MAX_EPOCHS, max(EPOCHS, math.ceil(LEAST_STEPS / math.ceil(count / size))))):
        chosen = always + [example for example in empty if random.random() < EMPTY_SHARE]
        chosen.sort(key=lambda example: len(example.tags) * random.uniform(0.9, 1.1))
        for first in size * random.permutation(math.ceil(len(chosen) / size)):
            yield chosen[first : first + size]


def _dropout(random: np.random.Generator, device: torch.device) -> Dropout:
    """Masks are cut from noise that is drawn once. Drawing each afresh would take a third of a step on a CPU."""
    masks: dict[float, Tensor] = {}

    def drop(values: Tensor, share: float) -> Tensor:
        size = values.numel()
        if share not in masks or len(masks[share]) <= size:
            kept = random.random(max(_NOISE, 2 * size), np.float32) >= share
            masks[share] = torch.from_numpy(kept / np.float32(1 - share)).float().to(device)
        start = int(random.integers(len(masks[share]) - size))
        return values * masks[share][start : start + size].view(values.shape)

    return drop
