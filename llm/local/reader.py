"""Answers that are spans of a passage, from RoBERTa trained on SQuAD 2.0."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, models

from ...schemas.local import Answer, Floats, Question, Reading
from ...schemas.model import Agent, Call, report_call
from .catalog import READER
from .graph import Tensor
from .part import Part
from .runner import Runner, write_graph
from .transformer import Transformer
from .vocabulary import Vocabulary

_OPEN, _CLOSE = 0, 2
_MAX_QUESTION_TOKENS = 96
_MAX_TOKENS = 384
_MAX_WORDS = 24
_ANSWERS = 12
MIDDLE_LAYER = 3
# Each piece is tokenised alone, which gives offsets: tokenizers 1.0 reports none.
_PIECE = re.compile(r"'(?:s|t|re|ve|m|ll|d)\b|\w+|\S")


class Reader:
    """Implements `LocalModel.answer`."""

    def __init__(self) -> None:
        self.part = Part(READER, _convert, Runner)

    def answer(self, agent: Agent, questions: Sequence[Question]) -> list[Reading]:
        if not questions:
            return []
        runner = self.part.get()
        rows, layouts = zip(*(_lay_out(runner.vocabulary, question) for question in questions), strict=True)
        readings = {index: _reading(layouts[index], *outputs) for index, outputs in runner.run_all(rows)}
        report_call(Call(agent, self.part.name, sum(map(len, rows))))
        return [readings[index] for index in range(len(rows))]


def _lay_out(vocabulary: Vocabulary, question: Question) -> tuple[list[int], list[tuple[int, int, int, int]]]:
    """The input, and for each piece of the passage its first and last token and its offsets."""
    row = [_OPEN, *vocabulary.pieces(question.text)[:_MAX_QUESTION_TOKENS], _CLOSE, _CLOSE]
    layout = []
    for piece in _PIECE.finditer(question.passage):
        spaced = question.passage[piece.start() - 1 : piece.start()].isspace()
        tokens = vocabulary.pieces(" " * spaced + piece.group())
        if len(row) + len(tokens) >= _MAX_TOKENS:
            break
        layout.append((len(row), len(row) + len(tokens) - 1, *piece.span()))
        row += tokens
    return [*row, _CLOSE], layout


def _reading(layout: list[tuple[int, int, int, int]], logits: Floats, states: Floats, attention: Floats) -> Reading:
    firsts, lasts, starts, ends = np.array(layout, int).reshape(-1, 4).T
    edges = np.stack([logits[firsts, 0], logits[lasts, 1]], axis=1) - logits[0]
    odds = edges[:, :1] + edges[:, 1]
    first, last = np.nonzero(np.tril(np.triu(np.ones_like(odds)), _MAX_WORDS))
    best = np.argsort(-odds[first, last], kind="stable")[:_ANSWERS]
    answers = [
        Answer(int(starts[a]), int(ends[b]), float(odds[a, b])) for a, b in zip(first[best], last[best], strict=True)
    ]
    between = attention[:, firsts[:, None], firsts].transpose(1, 2, 0)
    return Reading(answers, [(start, end) for _, _, start, end in layout], edges, states[firsts], between)


def head(model: Transformer) -> list[Tensor]:
    """Each token's logits of beginning and ending the answer, a middle layer's states, and the attention."""
    logits = model.task_layer("qa_outputs", model.by_row(model.states[-1]))
    return [logits, model.by_row(model.states[MIDDLE_LAYER]), model.attention()]


def _convert(published: Path, folder: Path) -> None:
    tokenizer = Tokenizer(models.BPE(published / "vocab.json", published / "merges.txt", byte_level=True))
    tokenizer.save(folder / "tokenizer.json")
    write_graph(READER.name, published, folder, head)
