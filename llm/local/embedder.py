"""Sentence embeddings from MiniLM. Usable alone: nothing else is downloaded or loaded."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ...schemas.local import Floats
from .catalog import EMBEDDER
from .graph import Tensor
from .part import Part
from .runner import Runner, write_graph
from .transformer import MAX_TOKENS, Transformer

_WIDTH = 384


class LocalEmbedder:
    """Implements `Embedder`."""

    def __init__(self) -> None:
        self.part = Part(EMBEDDER, _convert, Runner)

    def prepare(self) -> None:
        self.part.prepare()

    def embed(self, texts: Sequence[str]) -> Floats:
        runner = self.part.get()
        vectors = np.zeros((len(texts), _WIDTH), np.float32)
        for index, (vector,) in runner.run_all([runner.vocabulary.encode(text, MAX_TOKENS) for text in texts]):
            vectors[index] = vector
        return vectors


@cache
def open_embedder() -> LocalEmbedder:
    """The process's one embedder."""
    return LocalEmbedder()


def head(model: Transformer) -> list[Tensor]:
    """The direction of the tokens' mean."""
    total = model.graph.apply("ReduceSum", model.by_row(model.states[-1]), [1], keepdims=0)
    return [model.graph.apply("LpNormalization", total)]


def _convert(published: Path, folder: Path) -> None:
    write_graph(EMBEDDER.name, published, folder, head)
