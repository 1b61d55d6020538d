"""Finding the names in a text by their capitals, with no model."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

import regex

from ...text.english.naming import (
    CALENDAR,
    GANG_WORDS,
    INSTITUTION_WORDS,
    MALWARE_WORDS,
    NEVER_NAMES,
    ORGANIZATION_NOUNS,
    PERSON_NOUNS,
    PLACE_NOUNS,
    PLACE_WORDS,
    TITLE_PARTS,
    TITLES,
)
from ...text.english.numerals import SMALL
from ...text.english.places import is_demonym
from ...text.english.words import FUNCTION_WORDS
from ...text.frequencies import RARE, is_ordinary, zipf
from ...text.words import plain
from .names import MAX_WORDS, is_common

Field = Literal["text", "title"]

_CAPITALISED = (
    r"(?:(?:\p{Lu}\.){2,}|(?:\p{Lu}|St|Mt|Mrs?|Ms|Dr|Gov|Sen|Rep|Gen|Lt|Sgt|Capt|Col|Prof|Rev|Const)\.(?= \p{Lu})"
    r"|(?:\p{Lu}|\p{Ll}{1,2}-?\p{Lu}|\d+\p{Ll}*\p{Lu}|\d\d+(?=ers\b))\w*+(?:(?:[&+]|\[?\.\]?(?=\p{Ll})|-(?=[\p{Lu}\d])|['’](?!s\b))\w++)*)"
)
_JOINER = r"[ \u00a0](?:(?:&|of(?: the)?|de|del|da|di|la|van|von|der|bin|al)[ \u00a0])?"
_RUN = regex.compile(rf"(?<![\w@#$/.-]){_CAPITALISED}(?:{_JOINER}{_CAPITALISED}){{0,{MAX_WORDS}}}(?:(?<=\bAPT) \d+)?")
_TOKEN = re.compile(r"\S+")
_LOWER_WORD = re.compile(r"(?<![\w.@/-])[^\W\d_A-Z]{2,}\b(?![.@]\w)")
_LONG_WORD = re.compile(r"\b[^\W\d_]{4,}")
_LINE = re.compile(r"[^\n]+")
_OPENING = re.compile(r"(?:^|[.!?:…|•–—\n]|\s-|[\"“‘(\[]|\s')[\s\"'”’“‘)]*$")
_SITE_NAME = regex.compile(r"\s(?:\||[-–—•·]|::)\s(?:\S+\s?){1,4}$|\s\|\s.*")
_JOINERS = frozenset(["&", "of", "the", "de", "del", "da", "di", "la", "van", "von", "der", "bin", "al"])
_SINGULAR_VERB = re.compile(r"['’]s\b| (?:is|was|has)\b")
_DEMONYM = regex.compile(r"(?<=\b(?:[Tt]he|[Aa]n?) )(\p{Lu}\p{Ll}+(?:an|ese|ish)) (\p{Ll}+)")
_CLASSES = ORGANIZATION_NOUNS | PLACE_NOUNS | INSTITUTION_WORDS - {"congress", "senate", "parliament", "times"}
"""No name on their own, whatever their capital: "the City"."""
_COUNTS = SMALL.keys() | {"several"}
_WHERE = frozenset(["near", "outside", "inside", "across", "around", "throughout"])
_HEADLINE_LENGTH = 200


class Spot(NamedTuple):
    """One place where a name is written."""

    text: str
    start: int
    end: int
    field: Field = "text"
    titled: bool = False
    """It follows a title such as "Mayor"."""


class Spotter:
    """Reads one article. A capital at the start of a sentence or in a headline counts only with other evidence."""

    def __init__(self, text: str, title: str) -> None:
        self._text = text
        self.title = _SITE_NAME.sub("", title[: 2 * _HEADLINE_LENGTH])
        self._lower = set(_LOWER_WORD.findall(text))
        self._headlines = {
            index
            for line in _LINE.finditer(text[:1000])
            if _in_title_case(line[0])
            for index in range(line.start(), line.end())
        }
        self._runs = list(_RUN.finditer(text, concurrent=False))  # else each match lets go of the GIL
        self._opening = {_bare(run[0].split()[0]) for run in self._runs if run.start() not in self._headlines}
        self._whole = {run[0] for run in self._runs}
        self._sure = {
            _bare(word)
            for run in self._runs
            if run.start() not in self._headlines
            for word in run[0].split()[opens_sentence(text, run.start()) :]
        }

    def spots(self) -> Iterator[Spot]:
        """The title's names, then the text's, in order."""
        in_title_case = _in_title_case(self.title)
        for run in _RUN.finditer(self.title, concurrent=False):
            yield from self._split(run, self.title, "title", in_title_case)
        for run in self._runs:
            yield from self._split(run, self._text, "text", run.start() in self._headlines)

    def is_in_title_case(self, position: int) -> bool:
        return position in self._headlines

    def is_description(self, start: int, end: int) -> bool:
        """Whether a span with a capital is no name, like "PCs" or the "Hospitals" that opens a sentence."""
        words = self._text[start:end].split()
        first = _bare(words[0])
        if all(_is_a_count_or_a_people(_bare(word)) for word in words):
            return True
        if any(not word.islower() for word in words[1:]):
            return False
        if (
            first in NEVER_NAMES
            or _is_plural_abbreviation(words[0])
            or first in TITLES
            or is_demonym(first)
            or (len(words) == 1 and first in _CLASSES)
        ):
            return True
        if first in self._sure or not words[0].istitle():
            return False
        if len(words) == 1 and _SINGULAR_VERB.match(self._text, end):
            return False
        doubtful = opens_sentence(self._text, start) or start in self._headlines
        plural_or_phrase = first.endswith("s") or len(words) > 1
        return doubtful and (first in self._lower or (plural_or_phrase and is_ordinary(first)))

    def _split(self, run: regex.Match[str], text: str, field: Field, in_title_case: bool) -> Iterator[Spot]:
        tokens = list(_TOKEN.finditer(text, run.start(), run.end()))
        words = [_bare(token[0]) for token in tokens]
        opening = opens_sentence(text, run.start())
        if opening and words[0] not in self._sure and is_ordinary(words[0]) and run[0].partition(" ")[2] in self._whole:
            tokens, words, opening = tokens[1:], words[1:], False  # "Even Acme", where "Acme" also stands alone
        kept: list[re.Match[str]] = []
        titled = False
        for index, (token, word) in enumerate(zip(tokens, words, strict=True)):
            following = words[index + 1] if index + 1 < len(words) else ""
            is_title = word in TITLES or (word in TITLE_PARTS and following in TITLES | TITLE_PARTS)
            is_title |= word == "general" and bool(index) and words[index - 1] in TITLES
            doubtful = in_title_case or (opening and not index)
            if token[0] == "of" and kept and (titled or not _takes_of(words[index - 1])):
                yield from _spot(text, kept, field, titled)  # "Jo Park of Acme"
                kept, titled = [], False
            elif token[0] in _JOINERS:
                kept += [token] if kept else []
            elif (
                is_title
                or (in_title_case and self._is_padding(word, words))
                or self._is_no_name(token[0], word, doubtful, bool(following) and not in_title_case, kept)
            ):
                yield from _spot(text, kept, field, titled)
                kept, titled = [], is_title
            else:
                kept.append(token)
        yield from _spot(text, kept, field, titled)

    def _is_padding(self, word: str, run: list[str]) -> bool:
        """In a headline, a dictionary word beside a name that the text gives without it."""
        if word in self._sure or word in self._opening:
            return False
        return len(self._sure.intersection(run)) > (0 if zipf(word) > RARE else 1)

    def _is_no_name(self, token: str, word: str, doubtful: bool, continued: bool, kept: list[re.Match[str]]) -> bool:
        if word in CALENDAR:
            return not (kept and word in ("may", "march", "august"))
        if token.isupper() and len(token) > 1 and (len(token) < 5 or not doubtful):
            return doubtful and word in FUNCTION_WORDS
        if word in FUNCTION_WORDS or word.partition("'")[0] in FUNCTION_WORDS:
            return not (kept and len(token) <= 2 and word != "an" and not doubtful)  # "Company A"
        if not doubtful or word in self._sure or not (token.istitle() or token.isupper()):
            return False
        if word in self._lower or is_common(word):
            return True
        if continued and word not in _WHERE:
            return word.endswith(("ly", "ing", "bed", "led", "med")) and is_ordinary(word)
        return is_ordinary(word) or zipf(word) > 5.0 or word.endswith(("ing", "ly", "ed"))


def opens_sentence(text: str, position: int) -> bool:
    return bool(_OPENING.search(text[max(0, position - 6) : position]))


def _spot(text: str, tokens: list[re.Match[str]], field: Field, titled: bool) -> Iterator[Spot]:
    while tokens and tokens[-1][0] in _JOINERS:
        tokens = tokens[:-1]
    if not tokens:
        return
    words = [_bare(token[0]) for token in tokens]
    if all(word in NEVER_NAMES or _is_a_count_or_a_people(word) or len(word) < 2 for word in words):
        return
    if len(words) == 1 and (words[0] in _CLASSES or words[0].endswith("n't")):
        return
    if all(word in MALWARE_WORDS | GANG_WORDS for word in words):
        return  # "Acme (Globex) Ransomware Group"
    if len(words) == 2 and words[0] in ("north", "south", "east", "west") and is_demonym(words[1]):
        return
    if len(words) == 1 and words[0].endswith("s") and is_common(words[0]) and words[0] != "us":
        return  # "Thousands"
    start, end = tokens[0].start(), tokens[-1].end()
    if _is_plural_abbreviation(text[start:end]) or (len(words) == 1 and _is_adjective(text, start, end)):
        return
    yield Spot(text[start:end], start, end, field, titled)


def _is_plural_abbreviation(word: str) -> bool:
    return 3 <= len(word) <= 5 and word.endswith("s") and all(map(str.isupper, word[:-1]))


def _is_a_count_or_a_people(word: str) -> bool:
    """ "Two Ecuadorians" are nobody's name, though "Two Sigma" is."""
    return word in _COUNTS or is_demonym(word)


def _is_adjective(text: str, start: int, end: int) -> bool:
    """ "The Texan city", "a Bavarian firm"."""
    phrase = _DEMONYM.match(text, start, concurrent=False)
    return bool(phrase and phrase.end(1) == end and phrase[2] in ORGANIZATION_NOUNS | PLACE_NOUNS | PERSON_NOUNS)


def _takes_of(word: str) -> bool:
    return word in INSTITUTION_WORDS or word in PLACE_WORDS or word == "bank" or is_ordinary(word)


def _in_title_case(line: str) -> bool:
    if len(line) > _HEADLINE_LENGTH or line.rstrip().endswith("."):
        return False
    words = _LONG_WORD.findall(line)
    return len(words) >= 3 and sum(word[0].isupper() for word in words) >= 0.8 * len(words)


@lru_cache(maxsize=8192)
def _bare(token: str) -> str:
    return plain(token).rstrip(".").replace("’", "'")
