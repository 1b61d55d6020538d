"""Answers that are spans of a passage, from RoBERTa trained on SQuAD 2.0."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, models

from ...schemas.local import Answer, Floats, Question
from ...schemas.model import Agent, Call, report_call
from . import bert
from .catalog import READER, Source
from .graph import Graph
from .network import Network
from .part import Part
from .vocabulary import Vocabulary

_OPEN, _CLOSE = 0, 2
_MAX_QUESTION_TOKENS = 96
_MAX_TOKENS = 512
_MAX_WORDS = 24
_ANSWERS = 12
# Each piece is tokenised alone, which gives offsets: tokenizers 1.0 reports none.
_PIECE = re.compile(r"'(?:s|t|re|ve|m|ll|d)\b|\w+|\S")


class Reader:
    """Implements `LocalModel.answer`."""

    def __init__(self, source: Source = READER) -> None:
        self.part = Part(source, _convert, lambda folder: (Vocabulary(folder), Network(folder)))

    def answer(self, agent: Agent, questions: Sequence[Question]) -> list[list[Answer]]:
        if not questions:
            return []
        vocabulary, network = self.part.get()
        rows, layouts = zip(*(_lay_out(vocabulary, question) for question in questions), strict=True)
        answers = {index: _best(output, layouts[index]) for index, output in network.run(rows)}
        report_call(Call(agent, self.part.name, sum(map(len, rows))))
        return [answers[index] for index in range(len(rows))]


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


def _best(logits: Floats, layout: list[tuple[int, int, int, int]]) -> list[Answer]:
    if not layout:
        return []
    firsts, lasts, starts, ends = np.array(layout).T
    odds = logits[firsts, 0][:, None] + logits[lasts, 1][None, :] - logits[0].sum()
    first, last = np.nonzero(np.tril(np.triu(np.ones_like(odds)), _MAX_WORDS))
    order = np.argsort(-odds[first, last], kind="stable")[:_ANSWERS]
    return [
        Answer(int(starts[a]), int(ends[b]), float(odds[a, b])) for a, b in zip(first[order], last[order], strict=True)
    ]


def _convert(published: Path, folder: Path) -> None:
    tokenizer = Tokenizer(models.BPE(published / "vocab.json", published / "merges.txt", byte_level=True))
    tokenizer.save(folder / "tokenizer.json")
    graph = Graph(published)
    graph.save(graph.linear("qa_outputs", bert.encode(graph, "roberta.", first_position=2)), folder)
