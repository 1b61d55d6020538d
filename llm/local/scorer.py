"""The probabilities of a few possible answers, from Flan-T5."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...schemas.local import Floats
from ...schemas.model import Agent, Call, report_call
from . import t5
from .catalog import SCORER, Source
from .graph import Graph
from .network import Network
from .part import Part
from .vocabulary import Vocabulary

_MAX_TOKENS = 512


class Scorer:
    """Implements `LocalModel.choose`."""

    def __init__(self, source: Source = SCORER) -> None:
        self.part = Part(source, _convert, lambda folder: (Vocabulary(folder), Network(folder)))

    def choose(self, agent: Agent, prompts: Sequence[str], options: Sequence[str]) -> Floats:
        scores = np.zeros((len(prompts), len(options)), np.float32)
        if not prompts:
            return scores
        vocabulary, network = self.part.get()
        firsts = [vocabulary.encode(option)[0] for option in options]
        # The question is at the end, so a prompt that is too long loses its beginning.
        rows = [vocabulary.encode(prompt)[-_MAX_TOKENS:] for prompt in prompts]
        for index, output in network.run(rows):
            scores[index] = output[firsts]
        report_call(Call(agent, self.part.name, sum(map(len, rows)), len(rows)))
        return scores


def _convert(published: Path, folder: Path) -> None:
    graph = Graph(published)
    graph.save(t5.first_token(graph), folder)
