"""Finding watched names in an article's own words, with no model."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..incidents.entities.names import LEGAL_FORMS, name_words
from ..incidents.entities.spotting import Spotter
from ..schemas.watchlist import NameForm
from ..text.english.naming import CALENDAR, TITLES
from ..text.frequencies import RARE, is_ordinary, zipf
from .watched_names import NameIndex, is_brand, is_distinctive, name_a_body

LONGEST = 50_000
"""Characters of an article that are searched."""

_WORD = re.compile(r"(?:[^\W\d]\.){2,}|\w+")
_FOLLOWING = re.compile(rf"(?:['’]s\b)?[ \u00a0.,&'’!+/-]{{1,3}}({_WORD.pattern})")
_NEXT_NAME = re.compile(r" (?:\d+ |of )?([A-Z]\w*)")
_NAME_BEFORE = re.compile(r"[a-z,] [A-Z]\w* $")
_MID_SENTENCE = re.compile(r"[\w,] $")
_COMMON = 4.5
"""On the Zipf scale. "IT" and "TV" are above it."""
_BESIDE_A_NAME = LEGAL_FORMS | TITLES | CALENDAR


class Mention(NamedTuple):
    """One place where an article has a watched name."""

    name: str
    form: NameForm
    words: tuple[str, ...]
    start: int
    end: int
    in_title: bool


def find_mentions(index: NameIndex, title: str | None, text: str) -> dict[str, list[Mention]]:
    """By watched name, in order, the headline's first. "Delta" is not Delta Dental where it is Delta Air Lines."""
    text = text[:LONGEST]
    found: dict[str, list[Mention]] = {}
    in_title = list(_occurrences(index, title or "", True))
    headline = len(Spotter("", title or "").title) if in_title else 0  # without the publisher's name
    for mention in (*(mention for mention in in_title if mention.start < headline), *_occurrences(index, text, False)):
        own = found.setdefault(mention.name, [])
        if not own or own[-1].in_title != mention.in_title or own[-1].end <= mention.start:
            own.append(mention)
    return {name: mentions for name, mentions in found.items() if _is_meant(mentions, text)}


def _occurrences(index: NameIndex, text: str, in_title: bool) -> Iterator[Mention]:
    """At each place, the longest."""
    firsts = {word for word in set(_WORD.findall(text)) if not word.islower() and _key(word) in index.first_words}
    covered = 0
    for first in _WORD.finditer(text) if firsts else ():
        if first[0] not in firsts or first.start() < covered:
            continue
        words: tuple[str, ...] = (_key(first[0]),)
        longest: list[Mention] = []
        end = first.end()
        while True:
            named = [(name, form) for name, form in index.forms(words) if form not in ("offered", "declined")]
            if len(first[0]) > 3 and first[0].isupper() and zipf(words[0]) == RARE:  # few others have such initials
                named = [(name, "likely" if form == "faint" else form) for name, form in named]
            longest = [Mention(*pair, words, first.start(), end, in_title) for pair in named] or longest
            while (following := _FOLLOWING.match(text, end)) and _is_filler(following[1]):
                end = following.end()
            if following is None or len(words) == index.first_words[words[0]]:
                break
            words, end = (*words, _key(following[1])), following.end()
        # "Harbrook" is the firm that the list calls so, and not also a short form of another.
        yield from [mention for mention in longest if mention.form == "given"] or longest
        covered = longest[0].end if longest and longest[0].form == "given" else 0


def _is_meant(mentions: list[Mention], text: str) -> bool:
    """An article first gives a firm its whole name, so "Tidewell Solar" is not Tidewell Logistics, then or later."""
    if any(mention.form == "given" and _is_unmistakable(mention, text) for mention in mentions):
        return True
    in_prose = [mention for mention in mentions if not (mention.in_title or _is_in_headline(mention, text))]
    if in_prose and in_prose[0].form != "given" and _is_another_name(in_prose[0], text):
        return False
    return any(is_distinctive(mention.words) for mention in mentions) or any(
        not _is_another_name(mention, text) and (_is_mid_sentence(mention, text) or not is_ordinary(mention.words[0]))
        for mention in in_prose
    )


def _is_unmistakable(mention: Mention, text: str) -> bool:
    """Capitals in prose mark a name that is short or an everyday word: "LG", "SAP"."""
    written = "" if mention.in_title else text[mention.start : mention.end]
    return is_distinctive(mention.words) or (
        len(written) > 1 and written.isupper() and zipf(mention.words[0]) < _COMMON
    )


def _is_another_name(mention: Mention, text: str) -> bool:
    """Whether it is only a part of a longer one. After a sure short form, a product's name may follow."""
    following = _NEXT_NAME.match(text, mention.end)
    word = following[1].lower() if following and following[1].lower() not in _BESIDE_A_NAME else None
    if mention.form == "short":
        return word is not None and (name_a_body([word]) or not (is_distinctive([word]) or is_brand(mention.words[0])))
    return word is not None or bool(_NAME_BEFORE.search(text, max(0, mention.start - 30), mention.start))


def _is_mid_sentence(mention: Mention, text: str) -> bool:
    return bool(_MID_SENTENCE.search(text, max(0, mention.start - 2), mention.start))


def _is_in_headline(mention: Mention, text: str) -> bool:
    """A file's headline may be its first line, where capitals tell nothing."""
    end = text.find("\n", 0, 200)
    return mention.end <= end and not text[:end].rstrip().endswith(".")


@lru_cache(maxsize=20_000)
def _key(word: str) -> str:
    return "".join(name_words(word))


@lru_cache(maxsize=20_000)
def _is_filler(word: str) -> bool:
    return name_words(f"X {word} X") == ("x", "x")
