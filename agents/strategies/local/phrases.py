"""Verb and noun groups, found from closed word classes and endings."""

import re
from collections.abc import Container, Sequence

from ....text.english import grammar
from ....text.english.words import FUNCTION_WORDS, Word, is_content, is_nominal, stem, words_of
from ....text.windows import Range

_ARTICLES = ("a", "an", "the", "this")
_PARTICLES = ("off", "out", "down", "up", "away")
_AUXILIARIES = grammar.BE | grammar.HAVE | grammar.MODALS | {"do", "does", "did"}
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
_HYPHENATED = re.compile(r"\b[^\W\d]+-(?:in|up|out|off|down|over)s?\b(?!-)")
_JOINTS = ("", "of", "in", "and", "or", ",", ", and", "for", "on", "at")
_MAX_JOINED = 4
_MAX_MODIFIERS = 3


def phrase_around(text: str, sentence: Range, word: Word, event_nouns: Container[str]) -> Range:
    """A trigger word's whole group. A verb and its object are one, if the object's stem is in `event_nouns`."""
    words = words_of(text, *sentence)
    at = words.index(word)
    group = _verb_group if is_verb(words, at) or _stands_as_verb(words, at) else _noun_group
    first, last = group(words, at, event_nouns)
    return words[first].start, words[last].end


def with_particle(text: str, sentence: Range, word: Word) -> Range:
    """A trigger word, with the particle that completes it: "laid off", "stepped down", "sit-in"."""
    words = words_of(text, *sentence)
    at = words.index(word)
    if at and word.lower in _PARTICLES and is_content(words[at - 1].text) and is_verb(words, at - 1):
        return words[at - 1].start, word.end
    compounds = (match.span() for match in _HYPHENATED.finditer(text, *sentence))
    if hyphenated := next((found for found in compounds if found[0] <= word.start < found[1]), None):
        return hyphenated
    completed = _lower(words, at + 1) in _PARTICLES and _lower(words, at + 2) not in ("of", "to", "-")
    return word.start, words[at + (completed and is_verb(words, at))].end


def _lower(words: list[Word], at: int) -> str:
    return words[at].lower if 0 <= at < len(words) else ""


def is_verb(words: list[Word], at: int) -> bool:
    word, before, after = (_lower(words, at + step) for step in (0, -1, 1))
    if grammar.is_past(word):
        return True
    if before in grammar.DETERMINERS - {"that"}:
        return False
    if before in grammar.VERB_GROUP | grammar.PRONOUNS | {"that", "which", "who"} or grammar.is_adverb(before):
        return not (word.endswith("ing") and before == "to")
    return after in grammar.DETERMINERS - {"that"} or after == "as"


def _stands_as_verb(words: list[Word], at: int) -> bool:
    """Whether a word is between a subject and what follows a verb: "the flaw affects Acme", "it pretends to be"."""
    word, before, after = (_lower(words, at + step) for step in (0, -1, 1))
    if (after, _lower(words, at + 2)) == ("to", "be"):
        return before not in grammar.DETERMINERS
    if not word.endswith(("s", "ing")) or not is_nominal(before) or not after:
        return False
    return words[at + 1].text[0].isupper() or after in ("all", "only")


def _verb_group(words: list[Word], at: int, event_nouns: Container[str]) -> tuple[int, int]:
    first = back = at
    while (word := _lower(words, back - 1)) in _AUXILIARIES or word == "not" or grammar.is_adverb(word):
        back -= 1
        if word in _AUXILIARIES:
            first = back
    after = _lower(words, at + 1)
    if after == "as" or after in _PARTICLES:
        return first, at + 1
    if (after, _lower(words, at + 2)) == ("to", "be"):
        return first, at + 2
    noun = at + 1 + (after in _ARTICLES)
    return first, noun if stem(_lower(words, noun)) in event_nouns else at


def _noun_group(words: list[Word], at: int, event_nouns: Container[str]) -> tuple[int, int]:
    after = _lower(words, at + 1)
    compound = is_nominal(after) and words[at + 1].text.islower() and not after.endswith("ing")
    last = at + (compound and not _is_plural(words[at].text) and not is_verb(words, at + 1))
    first = at
    while last - first < _MAX_MODIFIERS and _modifies(words, first - 1):
        first -= 1
    first -= _lower(words, first - 1) in _ARTICLES or (first == 1 and words[0].lower in grammar.DETERMINERS)
    is_object = first > 0 and is_content(words[first - 1].text) and is_verb(words, first - 1)
    return first - (is_object and last == at and stem(words[at].lower) in event_nouns), last


def _modifies(words: list[Word], at: int) -> bool:
    word = _lower(words, at)
    if "-" in (word, _lower(words, at + 1)):
        return at >= 0 and words[at].end == words[at + 1].start
    return is_nominal(word) and not word.endswith("s") and not (at and is_verb(words, at))


def noun_groups(text: str, passage: Range, trigger: Range) -> list[Range]:
    """The simple noun groups around a trigger, each with its article: "the old kettles", but not "of Norvale"."""
    words = words_of(text, *passage)
    groups: list[list[Word]] = [[]]
    for at, word in enumerate(words):
        group = groups[-1]
        if trigger[0] <= word.start < trigger[1]:
            groups.append([])
        elif word.lower in grammar.DETERMINERS - {"that"}:
            groups.append([word])
        elif not _continues(words, at, group):
            groups.append([])
        elif group and _is_plural(group[-1].text) and group[-1].end < word.start:
            groups.append([word])
        else:
            group.append(word)
    return [(run[0].start, run[-1].end) for run in groups if run and run[-1].lower not in grammar.DETERMINERS]


def _continues(words: list[Word], at: int, group: list[Word]) -> bool:
    word = words[at]
    joined_left = bool(group) and group[-1].end == word.start
    if not word.text[0].isalnum():
        joined_right = at + 1 < len(words) and words[at + 1].start == word.end
        return joined_right and (word.text in "$€£" or (joined_left and word.text in "-./,"))
    if joined_left or not word.text.islower():
        return joined_left or word.lower not in FUNCTION_WORDS or word.text.isupper()
    if word.lower in FUNCTION_WORDS or grammar.is_adverb(word.lower):
        return False
    if grammar.is_past(word.lower) or word.lower.endswith("ing"):
        return len(group) == 1 and group[0].lower in grammar.DETERMINERS
    before, after = _lower(words, at - 1), _lower(words, at + 1)
    return before not in grammar.MODALS | grammar.PRONOUNS | {"which", "who"} and after not in ("a", "an", "the")


def _is_plural(word: str) -> bool:
    return word.islower() and word.endswith("s") and not word.endswith(("ss", "us", "'s", "’s", "is", "its"))


def longer_groups(text: str, groups: Sequence[Range]) -> list[Range]:
    """Neighbouring groups as one ("the port of Norvale", "pots, pans and kettles"), and a possessor by itself."""
    found = []
    for first, (start, end) in enumerate(groups):
        if possessive := _POSSESSIVE.search(text, start, end):
            found.append((start, possessive.start()))
        for next_start, next_end in groups[first + 1 : first + _MAX_JOINED]:
            if text[end:next_start].strip() not in _JOINTS:
                break
            end = next_end
            found.append((start, end))
    return found
