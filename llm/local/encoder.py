"""A student's base model: a frozen encoder that gives each word a vector."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from ...schemas.errors import ConfigurationError
from ...schemas.local import Floats
from ...schemas.student import Encoder
from ...schemas.value import digest
from . import transformer
from .catalog import HubModel
from .families import standard_config
from .graph import Tensor, cores
from .part import Part
from .runner import Runner, write_graph

DEFAULT = Encoder(
    name="FacebookAI/roberta-base", revision="e2da8e2f811d1448a5b465c236feacd80ffbac7b", layers=((3, 4, 5), (6, 7, 8))
)
_DEFAULT_MEGABYTES = 500

ROW_TOKENS = 160
"""Consecutive sentences are read together, up to about this length, so that each has the others as context."""
MAX_WORD_TOKENS = 12
KEPT_ROWS = 64
"""The latest rows, a dozen articles in 50 MB, are kept for the other profiles that read with the same encoder."""

_ROOM = transformer.MAX_TOKENS - 2
_GLUE = "§"
"""Stands before a word that follows no space, which a tokenizer would otherwise take for the start of a text."""

_Row = tuple[tuple[int, ...], ...]
"""Each word's tokens."""


@dataclass(frozen=True, slots=True, kw_only=True)
class HubEncoder(HubModel):
    encoder: Encoder

    @property
    def revision(self) -> str | None:
        return self.encoder.revision

    @property
    def megabytes(self) -> int | None:
        return _DEFAULT_MEGABYTES if self.name == DEFAULT.name else None

    @property
    def converted(self) -> Path:
        whole = HubModel(self.name, self.purpose).converted
        return whole.with_name(f"{whole.name}-student-{digest(self.format, self.encoder.model_dump())[:8]}")


def source_of(encoder: Encoder) -> HubEncoder:
    return HubEncoder(encoder.name, "reads for the student", encoder=encoder)


class WordEncoder:
    """Thread-safe."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self.part = Part(source_of(encoder), self._convert, Runner)
        self._tokens = lru_cache(maxsize=50_000)(self._tokenize)
        self._started = lru_cache(maxsize=KEPT_ROWS)(self._start)

    def encode(self, texts: Sequence[Sequence[Sequence[str]]]) -> Iterator[Floats]:
        """For each text, given as sentences of words, a vector for each word. A word has its space before it."""
        running = [[self._started(tuple(row)) for row in self._rows(sentences)] for sentences in texts]
        try:
            while running:
                yield np.concatenate([row.result() for row in running.pop(0)])
        except Exception:
            self._started.cache_clear()  # it would give the same failure to the next attempt
            raise

    def _start(self, row: _Row) -> Future[Floats]:
        return cores.submit(self._run, row)

    def _run(self, row: _Row) -> Floats:
        runner = self.part.get()
        opening, closing = runner.vocabulary.encode("")
        (tokens,) = runner.run([opening, *(token for word in row for token in word), closing])
        lengths = np.array([len(word) for word in row])
        sums = np.add.reduceat(tokens[1:-1], np.cumsum(lengths) - lengths)
        return np.asarray(sums / lengths[:, None], np.float32)

    def _rows(self, sentences: Sequence[Sequence[str]]) -> Iterator[list[tuple[int, ...]]]:
        """Rows of about equal length. They break between sentences where they can."""
        tokenized = [[self._tokens(word) for word in sentence] for sentence in sentences]
        total = sum(len(word) for sentence in tokenized for word in sentence)
        goal = total / -(-total // ROW_TOKENS)
        row: list[tuple[int, ...]] = []
        length = 0
        for sentence in tokenized:
            more = sum(map(len, sentence))
            if row and (length + more / 2 > goal or length + more > _ROOM):
                yield row
                row, length = [], 0
            for word in sentence:
                if length + len(word) > _ROOM:
                    yield row
                    row, length = [], 0
                row.append(word)
                length += len(word)
        yield row

    def _tokenize(self, word: str) -> tuple[int, ...]:
        """Each word is tokenised alone, which gives offsets: tokenizers 1.0 reports none."""
        vocabulary = self.part.get().vocabulary
        glue = vocabulary.pieces(_GLUE)
        tokens = vocabulary.pieces(_GLUE + word)
        tokens = tokens[len(glue) :] if tokens[: len(glue)] == glue else vocabulary.pieces(word)
        return tuple(tokens[:MAX_WORD_TOKENS] or glue[-1:])

    def _convert(self, published: Path, folder: Path) -> None:
        encoder = self._encoder
        if source_of(encoder).folder and fingerprint(published) != encoder.revision:
            raise ConfigurationError(f"the encoder in {encoder.name} is not the one that the student was trained on")
        write_graph(encoder.name, published, folder, self.head, depth=max(map(max, encoder.layers)))

    def head(self, model: transformer.Transformer) -> list[Tensor]:
        """Each group of layers' mean vector, side by side."""
        means = [model.graph.mean([model.states[layer] for layer in group]) for group in self._encoder.layers]
        return [model.graph.apply("Concat", *means, axis=1)]


@cache
def open_encoder(encoder: Encoder) -> WordEncoder:
    """The process's one copy, which all students of this encoder share. Nothing is loaded yet."""
    return WordEncoder(encoder)


def describe_published(name: str) -> tuple[str, str, int]:
    """A model's name as a student records it, the revision that it has now, and its number of layers."""
    from huggingface_hub import constants, hf_hub_download

    constants.HF_HUB_DISABLE_TELEMETRY = True
    folder = HubModel(name, "").folder
    try:
        path = folder / "config.json" if folder else Path(hf_hub_download(name, "config.json"))
        config = dict(json.loads(path.read_bytes()))
    except Exception as error:  # the client raises its own, its HTTP library's and the system's errors
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
        raise ConfigurationError(
            f"--encoder {name}: its config.json cannot be read: {cause} Name a model on the hub, or a folder with one."
        ) from error
    depth = int(standard_config(name, config)["num_hidden_layers"])
    if folder and not (folder / "tokenizer.json").is_file():
        raise ConfigurationError(f"--encoder {name}: it has no tokenizer.json; save it with a fast tokenizer")
    return (str(folder), fingerprint(folder), depth) if folder else (name, path.parent.name, depth)


def fingerprint(folder: Path) -> str:
    """Stands for a revision where the encoder is a folder."""
    whole = hashlib.sha256()
    for path in sorted(folder.glob("*.safetensors")):
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:40]
