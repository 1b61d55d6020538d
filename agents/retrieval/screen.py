"""The screen: whether a window may hold an event, judged before any remote call.

A sentence matches a type when two of its words lie, on average, near the type's definition. Embedding whole sentences
did no better on development data, and costs ten times as much, because a word needs embedding only once.
"""

import math
import re
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from ...schemas.local import Embedder, Floats
from ...schemas.ontology import EventType, Schema
from ...text.english.language import is_foreign, is_partly_foreign
from ...text.english.words import FUNCTION_WORDS, is_content, passages, spelled_out
from ...text.windows import windows
from ..values import Examples, Window

THRESHOLD = 0.22
"""A cosine under all-MiniLM-L6-v2. docs/performance.md says how it was chosen."""

PER_DOUBLING = 0.03
MAX_DOUBLINGS = 4
"""The threshold rises with a window's sentences, each of which is one more chance to match by accident."""

EXAMPLE_MARGIN = 0.05
"""How much nearer a sentence must be to match through examples, which also hold incidental words: a day, a town."""

MAX_WORDS = 40_000
MAX_SCORES = 4_000_000
"""The cache's limits: words, and words times the vectors that they are compared with."""

_DEFINITION = 240
"""Characters. A longer definition is read in pieces, since it is near to no single word."""

_WORD = re.compile(r"[^\W\d_]+")


class _Scores(NamedTuple):
    """A word's, with each vector that stands for a type."""

    cosines: Floats
    best: float


class Screen:
    """Call it with a window. Thread-safe; nothing is embedded before the first window that it can judge."""

    def __init__(self, schema: Schema, embedder: Embedder, examples: Callable[[], Mapping[str, Examples]]) -> None:
        self._schema = schema
        self._embedder = embedder
        self._examples = examples
        self._blind = any(
            is_foreign(event_type.description or spelled_out(event_type.name)) for event_type in schema.types
        )
        self._scores: OrderedDict[str, _Scores] = OrderedDict()
        self._caching = threading.Lock()
        self._embedding = threading.Lock()

    def __call__(self, window: Window) -> bool:
        text = window.text
        found = [text[start:end] for start, end in passages(text, 0, len(text))]
        if self._blind or is_partly_foreign(found):
            return True
        sentences = [{word for word in _WORD.findall(passage.lower()) if is_content(word)} for passage in found]
        words = set[str]().union(*sentences)
        # More words can only raise a score, so a match among the known ones spares embedding the rest.
        scores = self._known(words)
        if _matches(sentences, scores):
            return True
        unseen = words - scores.keys()
        return bool(unseen) and _matches(sentences, scores | self._learn(unseen))

    def _known(self, words: Iterable[str]) -> dict[str, _Scores]:
        with self._caching:
            known = {word: self._scores[word] for word in words if word in self._scores}
            for word in known:
                self._scores.move_to_end(word)
        return known

    def _learn(self, words: set[str]) -> dict[str, _Scores]:
        with self._embedding:
            references, handicaps = self._references
            known = self._known(words)  # another thread may have embedded them while this one waited
            unseen = sorted(words - known.keys())
            if not unseen:
                return known
            # Unlike `@`, einsum wakes no BLAS threads, which would spin long after so small a product.
            rows = np.einsum("wd,rd->wr", self._embedder.embed(unseen), references) - handicaps
            learnt = {word: _Scores(row.copy(), float(row.max())) for word, row in zip(unseen, rows, strict=True)}
            with self._caching:
                self._scores.update(learnt)
                while len(self._scores) > min(MAX_WORDS, MAX_SCORES // len(references)):
                    self._scores.popitem(last=False)
            return known | learnt

    @cached_property
    def _references(self) -> tuple[Floats, Floats]:
        """The vectors that stand for the types, and what is taken off a word's cosine with each."""
        examples = self._examples()
        any_word = self._embedder.embed(sorted(FUNCTION_WORDS)).mean(axis=0)
        vectors, handicaps = [], []
        for event_type in self._schema.types:
            defined = self._embedder.embed(_definitions(event_type))
            vectors += list(defined)
            handicaps += [0.0] * len(defined)
            # Examples add vectors beside the definition's own, so they never cost an event.
            for texts in _example_groups(event_type, examples[event_type.name]):
                leaning = defined[0] + self._embedder.embed(texts).mean(axis=0)
                vectors.append(leaning / np.linalg.norm(leaning))
                # A blend is nearer to every word than its parts are.
                handicaps.append(EXAMPLE_MARGIN + max(0.0, float((vectors[-1] - defined[0]) @ any_word)))
        return np.array(vectors, np.float32), np.array(handicaps, np.float32)


def _definitions(event_type: EventType) -> list[str]:
    name, text = spelled_out(event_type.name), event_type.description
    return [f"{name}: {text[start:end].strip()}" for start, end in windows(text, _DEFINITION)] or [name]


def _example_groups(event_type: EventType, written: Examples) -> list[list[str]]:
    """Each of the user's examples counts by itself; what retrieval wrote counts as one."""
    generated = [*written.sentences, *([", ".join(written.cues)] if written.cues else [])]
    return [group for group in (*([sentence] for sentence in event_type.examples), generated) if group]


def _matches(sentences: Sequence[set[str]], scores: Mapping[str, _Scores]) -> bool:
    least = THRESHOLD + PER_DOUBLING * min(MAX_DOUBLINGS, math.log2(len(sentences) or 1))
    for words in sentences:
        rows = [scores[word] for word in words if word in scores]
        best = nlargest(2, (row.best for row in rows))
        # No one vector is nearer to two words than their own nearest are, which rules out most sentences cheaply.
        if not rows or len(rows) < min(2, len(words)) or sum(best) < least * len(best):
            continue
        if np.sort([row.cosines for row in rows], axis=0)[-2:].mean(axis=0).max() >= least:
            return True
    return False
