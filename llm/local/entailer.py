"""Whether a statement follows from a passage, from DeBERTa trained on entailment."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...schemas.local import Entailment, Floats, Statement
from ...schemas.model import Agent, Call, report_call
from .catalog import ENTAILER
from .graph import Tensor
from .part import Part
from .runner import Runner, write_graph
from .transformer import MAX_TOKENS, Transformer
from .vocabulary import Vocabulary

_OPEN, _CLOSE = 1, 2
_MAX_STATEMENT_TOKENS = 64
MIDDLE_LAYER = 7


@dataclass(frozen=True, slots=True)
class _Row:
    tokens: list[int]
    pieces: list[tuple[int, int]]
    """The offsets of the passage's tokens, which follow the opening one."""


class Entailer:
    """Implements `LocalModel.entail`."""

    def __init__(self) -> None:
        self.part = Part(ENTAILER, _convert, Runner)

    def entail(self, agent: Agent, statements: Sequence[Statement]) -> list[Entailment]:
        if not statements:
            return []
        runner = self.part.get()
        rows = [_lay_out(runner.vocabulary, statement) for statement in statements]
        tokens = [row.tokens for row in rows]
        found = {index: _entailment(rows[index], *outputs) for index, outputs in runner.run_all(tokens)}
        report_call(Call(agent, self.part.name, sum(map(len, tokens))))
        return [found[index] for index in range(len(rows))]


def _lay_out(vocabulary: Vocabulary, statement: Statement) -> _Row:
    claim = vocabulary.pieces(statement.text)[:_MAX_STATEMENT_TOKENS]
    tokens, pieces = [], []
    # tokenizers 1.0 reports no offsets, so they are counted from each token's spelling, afresh after every space.
    for chunk in re.finditer(r"\S+", statement.passage):
        start = chunk.start()
        for token in vocabulary.pieces(chunk.group()):
            end = min(start + len(vocabulary.spelling(token).lstrip("▁")), chunk.end())
            tokens.append(token)
            pieces.append((start, end))
            start = end
    room = MAX_TOKENS - len(claim) - 3
    return _Row([_OPEN, *tokens[:room], _CLOSE, *claim, _CLOSE], pieces[:room])


def _entailment(row: _Row, logits: Floats, states: Floats, attention: Floats) -> Entailment:
    passage = slice(1, 1 + len(row.pieces))
    statement = slice(passage.stop + 1, len(row.tokens))
    received = attention[:, statement, passage].mean(axis=1)
    given = attention[:, passage, statement].sum(axis=2)
    shares = np.concatenate([received, given]).T
    return Entailment(float(logits[0] - logits[1]), row.pieces, states[passage].copy(), shares)


def head(model: Transformer) -> list[Tensor]:
    """The logits of "follows" and "does not", a middle layer's states, and the attention."""
    opening = model.graph.apply("Gather", model.by_row(model.states[-1]), 0, axis=1)
    pooled = model.graph.apply("Gelu", model.task_layer("pooler.dense", opening))
    return [model.task_layer("classifier", pooled), model.by_row(model.states[MIDDLE_LAYER]), model.attention()]


def _convert(published: Path, folder: Path) -> None:
    write_graph(ENTAILER.name, published, folder, head)
