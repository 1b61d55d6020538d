"""How common a word is, from the tables that the wordfreq package ships. Nothing is downloaded."""

import gzip
from collections.abc import Sequence
from functools import lru_cache
from importlib.metadata import distribution
from pathlib import Path
from statistics import median

import msgpack

from .once import once
from .words import plain

RARE = 3.0
"""The tables stop at one word in a million, which is 3 on the Zipf scale. "The" is 7.7."""

_EVERYDAY = 5.7
_WITNESSES = ("de", "es", "nl")


def zipf(word: str, language: str = "en") -> float:
    """For a word as `plain` gives it."""
    return _table(language).get(word, RARE)


def load_tables() -> None:
    """Ahead of the first article or page, which would otherwise wait for them."""
    for language in ("en", *_WITNESSES):
        _table(language)


def guess_language(words: Sequence[str]) -> str:
    """The language whose everyday words are most of these. English, unless they clearly are not."""
    sample = words[:200]
    table = _table("en")
    english = len([word for word in sample if table.get(word, RARE) >= _EVERYDAY])
    if len(sample) < 12 or english >= 0.22 * len(sample):
        return "en"
    counts = {language: sum(map(everyday.__contains__, sample)) for language, everyday in _everyday_words().items()}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] > english + 1 else "en"


@lru_cache(maxsize=20_000)
def is_ordinary(word: str) -> bool:
    """Whether an English word is unlikely to be a name. A name is about as common in other languages."""
    if word not in _table("en"):
        return False
    abroad = median(_table(language).get(word, 0.0) for language in _WITNESSES)
    return zipf(word) > RARE + 0.4 if not abroad else zipf(word) - abroad > 1.15


@once
def _table(language: str) -> dict[str, float]:
    table: dict[str, float] = {}
    for frequency, words in _bands(language):
        for word in words:
            table.setdefault(plain(word), frequency)
    return table


@once
def _everyday_words() -> dict[str, frozenset[str]]:
    return {
        language: frozenset(plain(word) for level, words in _bands(language) if level >= _EVERYDAY for word in words)
        for language in _files()
    }


def _bands(language: str) -> list[tuple[float, list[str]]]:
    _, *bands = msgpack.unpackb(gzip.decompress(_files()[language].read_bytes()))
    return [(9 - centibels / 100, words) for centibels, words in enumerate(bands)]


@once
def _files() -> dict[str, Path]:
    """By language. Importing wordfreq, for its tokenizers, would take longer than reading them."""
    folder = Path(str(distribution("wordfreq").locate_file("wordfreq/data")))
    return {path.name.removeprefix("small_").partition(".")[0]: path for path in sorted(folder.glob("small_*"))}
