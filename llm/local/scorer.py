"""The probabilities of a few possible answers, from Flan-T5."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...schemas.local import Floats
from ...schemas.model import Agent, Call, report_call
from . import t5
from .catalog import SCORER, HubModel
from .network import Network
from .openvino_graph import Graph
from .part import Part
from .vocabulary import Vocabulary

_MAX_TOKENS = 512


class Scorer:
    """Implements `LocalModel.choose`."""

    def __init__(self, source: HubModel = SCORER) -> None:
        self.part = Part(source, _convert, lambda folder: (Vocabulary(folder), Network(folder)))

    def choose(self, agent: Agent, prompts: Sequence[str], options: Sequence[str]) -> Floats:
        if not prompts:
            return np.zeros((0, len(options)), np.float32)
        return self.first_tokens(agent, prompts, self.columns(options))

    def columns(self, options: Sequence[str]) -> list[int]:
        """The token that each option begins with."""
        vocabulary, _ = self.part.get()
        return [vocabulary.encode(option)[0] for option in options]

    def first_tokens(self, agent: Agent, prompts: Sequence[str], columns: list[int] | slice = slice(None)) -> Floats:
        """For each prompt, the log probability that its answer begins with each of these tokens."""
        vocabulary, network = self.part.get()
        # The question is at the end, so a prompt that is too long loses its beginning.
        rows = [vocabulary.encode(prompt)[-_MAX_TOKENS:] for prompt in prompts]
        scores = {index: output[columns] for index, (output,) in network.run(rows)}
        report_call(Call(agent, self.part.name, sum(map(len, rows)), len(rows)))
        return np.stack([scores[index] for index in range(len(rows))])


def _convert(published: Path, folder: Path) -> None:
    graph = Graph(published)
    graph.save([t5.first_token(graph)], folder)
