"""Sentence embeddings from MiniLM. Usable alone: nothing else is downloaded or loaded."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ...schemas.local import Floats
from . import bert
from .catalog import EMBEDDER
from .network import Network
from .openvino_graph import Graph
from .part import Part
from .runtime import ops
from .vocabulary import Vocabulary

_WIDTH = 384
_MAX_TOKENS = 256


class LocalEmbedder:
    """Implements `Embedder`."""

    def __init__(self) -> None:
        self.part = Part(EMBEDDER, _convert, lambda folder: (Vocabulary(folder), Network(folder)))

    def prepare(self) -> None:
        self.part.prepare()

    def embed(self, texts: Sequence[str]) -> Floats:
        vocabulary, network = self.part.get()
        vectors = np.zeros((len(texts), _WIDTH), np.float32)
        for index, (vector,) in network.run([vocabulary.encode(text, _MAX_TOKENS) for text in texts]):
            vectors[index] = vector / np.linalg.norm(vector)
        return vectors


@cache
def open_embedder() -> LocalEmbedder:
    """The process's one embedder."""
    return LocalEmbedder()


def _convert(published: Path, folder: Path) -> None:
    graph = Graph(published)
    tokens = bert.encode(graph)[-1]
    graph.save([ops.reduce_sum(ops.multiply(tokens, ops.unsqueeze(graph.mask, [2])), [1])], folder)
