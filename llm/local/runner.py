"""Writing a published transformer as a graph, and running that."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...schemas.errors import ConfigurationError
from ...schemas.local import Floats
from . import transformer
from .families import Checkpoint
from .graph import cores, open_session
from .vocabulary import Vocabulary

_FILE = "encoder.onnx"
_BATCH_TOKENS = 256
_SAMPLE = (
    "The council of Quillmere met on Monday, and voted to spend $2.4 million on a new bridge. Work will begin in May, "
    "the mayor said, although some residents fear that it could close the road for a year."
)

Tokens = Sequence[int]


def write_graph(name: str, published: Path, folder: Path, head: transformer.Head, depth: int | None = None) -> None:
    """`folder` already holds the model's tokenizer."""
    sample = Vocabulary(folder).encode(_SAMPLE)
    (folder / _FILE).write_bytes(transformer.build(Checkpoint(name, published), head, sample, depth))


class Runner:
    """A converted model. Thread-safe."""

    def __init__(self, folder: Path) -> None:
        try:
            self.vocabulary = Vocabulary(folder)
            self._session = open_session(folder / _FILE)
        except Exception as error:  # neither library has a base class for its errors
            raise ConfigurationError(f"the converted model in {folder} cannot be loaded; delete that folder") from error

    def run(self, ids: Tokens | Sequence[Tokens]) -> list[Floats]:
        """The outputs for one row, or for several of one length, computed on this thread."""
        return list(self._session.run(None, {"ids": np.array(ids, np.int64)}))

    def run_all(self, rows: Sequence[Tokens]) -> Iterator[tuple[int, list[Floats]]]:
        """Each row's index and outputs, in any order, computed on all cores."""
        batches = list(_batches(rows))
        results = cores.map(self.run, ([rows[index] for index in batch] for batch in batches))
        for batch, outputs in zip(batches, results, strict=True):
            for place, index in enumerate(batch):
                yield index, [output[place] for output in outputs]


def _batches(rows: Sequence[Tokens]) -> Iterator[list[int]]:
    """The indices of rows of one length. A short row alone spends most of its time fetching the weights."""
    by_length = defaultdict(list)
    for index, row in enumerate(rows):
        by_length[len(row)].append(index)
    for length, indices in by_length.items():
        size = max(1, _BATCH_TOKENS // length)
        yield from (indices[start : start + size] for start in range(0, len(indices), size))
