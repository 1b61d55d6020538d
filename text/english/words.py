"""English words and their forms, as far as they can be told without a tagger."""

import re
from dataclasses import dataclass

from ..windows import Range, sentence_around, sentences, windows
from . import grammar

MAX_SENTENCE = 600
"""Characters. A longer sentence, such as a table or a list without full stops, is read in pieces."""

_EMPTY = (
    "someone something somebody anyone one other others them him itself themselves there here what also all both "
    "either more most many much very just only then now out off down between among within upon per"
)
FUNCTION_WORDS = grammar.PHRASE_ENDS | grammar.DETERMINERS | frozenset(_EMPTY.split())

_CATCH_ALL = ("other", "others", "unknown", "none", "unclear", "unspecified", "not stated", "n a", "misc")
_TOKEN = re.compile(r"\d+(?:[,.:]\d+)+\w*|\w+(?:['’]\w+)?|\S")
_BREAK = re.compile(r"(?<=[^\s,])[^\S\n]*\n\s*")
_LONG_LINE = re.compile(r"[^\n]{121}")
_NAME_PARTS = re.compile(r"[_\W]+|(?<=[a-z])(?=[A-Z])")
_ENDING = re.compile(r"(?:ations?|ions?|ments?|ings?|ies|ied|ed|es|als?|ery|e|y|(?<!s)s)$")


@dataclass(frozen=True, slots=True)
class Word:
    """A word or a mark, at offsets into the document."""

    text: str
    start: int
    end: int

    @property
    def lower(self) -> str:
        return self.text.lower()


def passages(text: str, start: int, end: int) -> list[Range]:
    """The sentences and headings of `text[start:end]`, none longer than MAX_SENTENCE."""
    lines = (line for sentence in sentences(text, start, end) for line in _apart_from_headings(text, sentence))
    return [piece for line in lines for piece in windows(text, MAX_SENTENCE, *line)]


def passage_around(text: str, span: Range) -> Range:
    """The sentence or heading that holds a span."""
    lines = _apart_from_headings(text, sentence_around(text, *span, MAX_SENTENCE))
    touching = [line for line in lines if line[0] < span[1] and span[0] < line[1]] or [span]
    return touching[0][0], touching[-1][1]


def _apart_from_headings(text: str, sentence: Range) -> list[Range]:
    """A headline has no full stop, so it runs into the lead. In wrapped text, a line break ends nothing."""
    start, end = sentence
    breaks = [gap for gap in _BREAK.finditer(text, start, end) if not text[gap.end() : gap.end() + 1].islower()]
    if not breaks or not _LONG_LINE.search(text, max(0, start - MAX_SENTENCE), end + MAX_SENTENCE):
        return [sentence]
    edges = [start, *(edge for gap in breaks for edge in gap.span()), end]
    return list(zip(edges[::2], edges[1::2], strict=True))


def words_of(text: str, start: int = 0, end: int | None = None) -> list[Word]:
    return [
        Word(match.group(), *match.span()) for match in _TOKEN.finditer(text, start, len(text) if end is None else end)
    ]


def is_content(word: str) -> bool:
    return 2 < len(word) < 30 and word.isalpha() and word.lower() not in FUNCTION_WORDS


def is_nominal(word: str) -> bool:
    """Whether a word could be part of a noun group."""
    return is_content(word) and not grammar.is_past(word) and not grammar.is_adverb(word)


def content_words(text: str) -> list[str]:
    return list(dict.fromkeys(word.lower for word in words_of(text) if is_content(word.text)))


def stem(word: str) -> str:
    """What `arrest`, `arrests` and `arrested` share. Unlike a search engine's stem, it keeps `attacker` apart."""
    root = _ENDING.sub("", word)
    if len(root) < 3:
        return word
    return root[:-1] if root[-1] == root[-2] else root


def spelled_out(name: str) -> str:
    """`ProductRecall` or `product_recall` as `product recall`."""
    return " ".join(part for part in _NAME_PARTS.split(name) if part).lower()


def is_catch_all(choice: str) -> bool:
    """Whether a choice means "none of the rest", so that its word in a text is no evidence for it."""
    return spelled_out(choice) in _CATCH_ALL
