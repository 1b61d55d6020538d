"""A local model that keeps its answers on disk, so that fitting again costs no pass through a network."""

import pickle
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from eventwire.llm.local.model import open_local_model
from eventwire.llm.local.scorer import Scorer


class RememberingModel:
    """Implements what the local agents ask of `LocalModel`. Delete its file when a network changes."""

    writes = False

    def __init__(self, path: Path) -> None:
        self._model = open_local_model(None)
        self._scorer = Scorer()
        self._database = sqlite3.connect(path, timeout=600)
        self._database.execute("PRAGMA journal_mode=WAL")
        self._database.execute("PRAGMA synchronous=OFF")
        self._database.execute("CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer BLOB)")

    def embed(self, texts):
        return np.array(self._recall("embed", texts, self._model.embed), np.float32)

    def choose(self, agent, prompts, options):
        def whole_vocabulary(new):
            return self._scorer.first_tokens(agent, new).astype(np.float16)

        columns = self._scorer.columns(options)
        rows = [row[columns] for row in self._recall("choose", prompts, whole_vocabulary)]
        return np.array(rows, np.float32).reshape(len(prompts), len(options))

    def answer(self, agent, questions):
        found = self._recall("answer", questions, lambda new: _as(np.float16, self._model.answer(agent, new)))
        return _as(np.float32, found)

    def entail(self, agent, statements):
        found = self._recall("entail", statements, lambda new: _as(np.float16, self._model.entail(agent, new)))
        return _as(np.float32, found)

    def _recall(self, kind: str, questions: Sequence, compute: Callable) -> list:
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


def _as(precision: type, outputs: Sequence) -> list:
    return [
        replace(output, states=output.states.astype(precision), attention=output.attention.astype(precision))
        for output in outputs
    ]
