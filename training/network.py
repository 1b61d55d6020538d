"""One member of a student's heads. `llm/local/heads.py` runs the same computation without torch.

The trigger head reads a sentence's word vectors, with the mean vector of the whole text as its topic. The argument head
reads it again for each trigger, told which words the trigger is and how far each other word lies from it.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from ..agents.strategies.student.lattice import tag_count
from ..llm.local.heads import bans
from ..schemas.local import Floats
from ..schemas.student import REACH, ModelCard

WIDTH = 192
HIDDEN = 128
WORD_DROPOUT, TOPIC_DROPOUT, DROPOUT = 0.2, 0.5, 0.3

Dropout = Callable[[Tensor, float], Tensor]

_TOPIC_LENGTH = 14.0
"""A topic comes with length 1. At this length it is learned as fast as the words are."""


class Tagger(nn.Module):
    """Tag scores as a sum of three parts, so that what is learned of a label or of a position serves all its tags."""

    def __init__(self, labels: int) -> None:
        super().__init__()
        tags = tag_count(labels)
        self.parts = nn.Linear(2 * HIDDEN, tags + 4 + labels)
        self.parts.bias.data[0] = 4.0  # most words are outside every span
        positions = torch.eye(4).repeat_interleave(labels, dim=0)
        shared = torch.cat([positions, torch.eye(labels).repeat(4, 1)], dim=1)
        self.sums: Tensor
        self.register_buffer("sums", torch.cat([torch.eye(tags), nn.functional.pad(shared, (0, 0, 1, 0))], 1))

    def summed(self) -> tuple[Tensor, Tensor]:
        return self.sums @ self.parts.weight, self.sums @ self.parts.bias

    def forward(self, read: Tensor) -> Tensor:
        return nn.functional.linear(read, *self.summed())


class HeadPair(nn.Module):
    def __init__(self, card: ModelCard, word_width: int) -> None:
        super().__init__()
        memory = WIDTH + 2 * HIDDEN
        self.entry = nn.Linear(word_width, WIDTH)
        self.topic = nn.Linear(word_width, WIDTH)
        # Without a bias, zeros leave an LSTM at rest, so padding cannot reach the words and needs no packing.
        self.reader = nn.LSTM(WIDTH, HIDDEN, bias=False, batch_first=True, bidirectional=True)
        self.triggers = Tagger(len(card.ontology.types))
        self.recall = nn.Linear(memory, WIDTH)
        self.trigger = nn.Linear(memory, WIDTH)
        self.tiers = nn.Embedding(len(card.tiers), WIDTH)
        self.distances = nn.Embedding(2 * REACH + 1, WIDTH)
        self.filler = nn.LSTM(WIDTH, HIDDEN, bias=False, batch_first=True, bidirectional=True)
        self.arguments = Tagger(len(card.roles))
        self.classes = nn.Linear(4 * HIDDEN + memory, card.class_count)
        self.bans: Tensor
        self.register_buffer("bans", torch.from_numpy(bans(card)))
        for table in (self.tiers, self.distances):
            table.weight.data *= 0.3

    def tag_triggers(self, words: Tensor, topic: Tensor, mask: Tensor, drop: Dropout) -> tuple[Tensor, Tensor]:
        """The words and the topic are standardised."""
        topic = _TOPIC_LENGTH * nn.functional.normalize(topic, dim=1)
        entered = self.entry(drop(words, WORD_DROPOUT)) + self.topic(drop(topic, TOPIC_DROPOUT))[:, None]
        entered = drop(nn.functional.gelu(entered), DROPOUT) * mask[:, :, None]
        read = drop(self.reader(entered)[0], DROPOUT)
        return self.triggers(read), torch.cat([entered, read], dim=2)

    def tag_arguments(
        self, memory: Tensor, mask: Tensor, distances: Tensor, tiers: Tensor, drop: Dropout
    ) -> tuple[Tensor, Tensor]:
        on_trigger = nn.functional.normalize((distances == REACH).float(), p=1, dim=1)[:, None]
        trigger = on_trigger @ memory
        entered = self.recall(memory) + (self.trigger(trigger) + self.tiers(tiers)[:, None]) + self.distances(distances)
        read = drop(self.filler(drop(entered, DROPOUT / 2) * mask[:, :, None])[0], DROPOUT)
        strongest = ((read + 1) * mask[:, :, None]).max(dim=1, keepdim=True).values - 1
        summary = torch.cat([on_trigger @ read, strongest, trigger], dim=2)
        return self.arguments(read) + self.bans[tiers][:, None], self.classes(summary)[:, 0]

    @torch.no_grad()
    def exported(self) -> dict[str, Floats]:
        """Its weights as `llm/local/heads.py` takes them."""
        tensors = {name: tensor for name, tensor in self.named_parameters() if ".parts." not in name}
        tensors["topic.weight"] = tensors["topic.weight"] * _TOPIC_LENGTH  # type: ignore[assignment]
        summed: dict[str, Tensor] = {}
        for name, tagger in (("triggers", self.triggers), ("arguments", self.arguments)):
            summed[f"{name}.weight"], summed[f"{name}.bias"] = tagger.summed()
        return {name: tensor.detach().cpu().numpy() for name, tensor in (tensors | summed).items()}
