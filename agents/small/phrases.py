"""A trigger word's whole verb or noun group, for schemas whose triggers are phrases."""

from ...text.windows import Range
from .. import grammar
from .words import Word, words_of


def phrase_around(text: str, sentence: Range, word: Word) -> Range:
    words = words_of(text, *sentence)
    first = last = words.index(word)
    while first and words[first - 1].lower in grammar.BE | grammar.HAVE:
        first -= 1
    return words[first].start, words[last].end
