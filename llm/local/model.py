"""The zero-shot networks behind one protocol."""

from functools import cache

from ...schemas.local import LocalModel
from .embedder import open_embedder
from .entailer import Entailer
from .reader import Reader


class _Networks:
    def __init__(self) -> None:
        embedder, entailer, reader = open_embedder(), Entailer(), Reader()
        self._parts = (embedder.part, entailer.part, reader.part)
        self.embed, self.entail, self.answer = embedder.embed, entailer.entail, reader.answer

    def prepare(self) -> None:
        for part in self._parts:
            part.prepare()


@cache
def open_local_model() -> LocalModel:
    """The process's one copy. Nothing is loaded yet."""
    return _Networks()
