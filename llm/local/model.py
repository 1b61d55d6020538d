"""The local model: small networks behind one protocol."""

from collections.abc import Sequence
from functools import cache

from ...schemas.local import Entailment, Floats, LocalModel, Question, Reading, Statement
from ...schemas.model import Agent, Reply, Request
from . import catalog
from .embedder import open_embedder
from .entailer import Entailer
from .reader import Reader
from .scorer import Scorer
from .writer import Writer


class _Networks:
    def __init__(self, name: str) -> None:
        self.writes = catalog.is_chosen(name)
        self._writer = Writer(catalog.writer(name))
        self._embedder = open_embedder()
        self._entailer = Entailer()
        self._scorer = Scorer()
        self._reader = Reader()

    def prepare(self) -> None:
        # The user's own choice comes first, so that a wrong name costs no other download.
        if self.writes:
            self.prepare_writer()
        for part in (self._embedder.part, self._entailer.part, self._scorer.part, self._reader.part):
            part.prepare()

    def prepare_writer(self) -> None:
        self._writer.part.prepare()

    def complete(self, request: Request) -> Reply:
        return self._writer.complete(request)

    def finish_lines(self, agent: Agent, beginnings: Sequence[str], max_tokens: int) -> list[Reply]:
        return self._writer.finish_lines(agent, beginnings, max_tokens)

    def embed(self, texts: Sequence[str]) -> Floats:
        return self._embedder.embed(texts)

    def choose(self, agent: Agent, prompts: Sequence[str], options: Sequence[str]) -> Floats:
        return self._scorer.choose(agent, prompts, options)

    def answer(self, agent: Agent, questions: Sequence[Question]) -> list[Reading]:
        return self._reader.answer(agent, questions)

    def entail(self, agent: Agent, statements: Sequence[Statement]) -> list[Entailment]:
        return self._entailer.entail(agent, statements)


_open = cache(_Networks)


def open_local_model(name: str | None) -> LocalModel:
    """The process's one model of this name, which is a hub name or a folder. Nothing is loaded yet."""
    return _open(name or catalog.DEFAULT_MODEL)
