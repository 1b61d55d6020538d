"""A local model that keeps its answers on disk, so that fitting again costs no pass through a network."""

import pickle
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from ...llm.local.model import open_local_model
from ...schemas.local import Entailment, Floats, Question, Reading, Statement
from ...schemas.model import Agent

_Asked = TypeVar("_Asked")
_Answer = TypeVar("_Answer")
_Output = TypeVar("_Output", Reading, Entailment)


class CachedModel:
    """Implements `LocalModel`. Delete its file when a network changes."""

    def __init__(self, path: Path) -> None:
        self._model = open_local_model()
        self._database = sqlite3.connect(path)
        self._database.execute("PRAGMA journal_mode=WAL")
        self._database.execute("PRAGMA synchronous=OFF")
        self._database.execute("CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer BLOB)")

    def prepare(self) -> None:
        self._model.prepare()

    def embed(self, texts: Sequence[str]) -> Floats:
        return np.array(self._recall("embed", texts, self._model.embed), np.float32)

    def answer(self, agent: Agent, questions: Sequence[Question]) -> list[Reading]:
        found = self._recall("answer", questions, lambda new: _as(np.float16, self._model.answer(agent, new)))
        return _as(np.float32, found)

    def entail(self, agent: Agent, statements: Sequence[Statement]) -> list[Entailment]:
        found = self._recall("entail", statements, lambda new: _as(np.float16, self._model.entail(agent, new)))
        return _as(np.float32, found)

    def _recall(
        self, kind: str, questions: Sequence[_Asked], compute: Callable[[list[_Asked]], Iterable[_Answer]]
    ) -> list[_Answer]:
        known = {}
        for question in questions:
            query = self._database.execute("SELECT answer FROM answers WHERE question = ?", [f"{kind} {question}"])
            if row := query.fetchone():
                known[question] = pickle.loads(row[0])
        if new := [question for question in dict.fromkeys(questions) if question not in known]:
            known.update(zip(new, compute(new), strict=True))
            with self._database:
                rows = [(f"{kind} {question}", pickle.dumps(known[question])) for question in new]
                self._database.executemany("REPLACE INTO answers VALUES (?, ?)", rows)
        return [known[question] for question in questions]


def _as(precision: type, outputs: Sequence[_Output]) -> list[_Output]:
    return [
        replace(output, states=output.states.astype(precision), attention=output.attention.astype(precision))
        for output in outputs
    ]
