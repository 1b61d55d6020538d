"""A trigger word's whole verb or noun group, for schemas whose triggers are phrases."""

from collections.abc import Container

from ...text.windows import Range
from .. import grammar
from .words import Word, is_nominal, words_of

_ARTICLES = ("a", "an", "the", "this")
_AUXILIARIES = grammar.BE | grammar.HAVE


def phrase_around(text: str, sentence: Range, word: Word, kin: Container[Word]) -> Range:
    """`kin` are the other words that suggest the same event: a verb takes one in as its object ("filed a lawsuit")."""
    words = words_of(text, *sentence)
    at = words.index(word)
    first, last = _verb_group(words, at, kin) if _is_verb(words, at) else _noun_group(words, at, kin)
    return words[first].start, words[last].end


def _lower(words: list[Word], at: int) -> str:
    return words[at].lower if 0 <= at < len(words) else ""


def _is_verb(words: list[Word], at: int) -> bool:
    word, before, after = (_lower(words, at + step) for step in (0, -1, 1))
    if grammar.is_past(word):
        return True
    if before in grammar.DETERMINERS - {"that"}:
        return False
    if before in grammar.VERB_GROUP | grammar.PRONOUNS | {"that", "which", "who"} or grammar.is_adverb(before):
        return not (word.endswith("ing") and before == "to")
    return after in grammar.DETERMINERS - {"that"} or after == "as"


def _verb_group(words: list[Word], at: int, kin: Container[Word]) -> tuple[int, int]:
    first = back = at
    while (word := _lower(words, back - 1)) in _AUXILIARIES or word == "not" or grammar.is_adverb(word):
        back -= 1
        if word in _AUXILIARIES:
            first = back
    if _lower(words, at + 1) == "as":
        return first, at + 1
    noun = at + 1 + (_lower(words, at + 1) in _ARTICLES)
    if not grammar.is_past(words[at].lower) and noun < len(words) and words[noun] in kin:
        return first, noun
    return first, at


def _noun_group(words: list[Word], at: int, kin: Container[Word]) -> tuple[int, int]:
    last = at + is_nominal(_lower(words, at + 1))
    first = at
    before = _lower(words, at - 1)
    if last == at and is_nominal(before) and not before.endswith("s"):
        first -= 1
    first -= _lower(words, first - 1) in _ARTICLES
    if first and words[first - 1] in kin and _is_verb(words, first - 1):
        first -= 1
    return first, last
