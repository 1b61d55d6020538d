"""The values that one article gives for a happening. A blank is better than a guess."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

import regex

from ..schemas.compile import PATTERN_SECONDS
from ..schemas.event import Argument, Event
from ..schemas.incident import Fact
from ..schemas.ontology import Role
from ..text.english import naming
from ..text.english.numerals import SCALES
from ..text.english.words import FUNCTION_WORDS
from ..text.windows import Range
from ..text.words import plain
from .entities.article_names import CVE
from .entities.names import is_common
from .entities.roles import suggested_kind
from .summary.sums import MAX_FACTS, sameness

LIKELY = 0.55
SURE = 0.7
"""The chances that a student must give a value; and a party, since a wrong one is a false statement about someone."""

_WORD = re.compile(r"[^\W_]+")
_PRONOUNS = frozenset(["it", "he", "him", "she", "her", "we", "us"])
_STAND_INS = naming.ORGANIZATION_NOUNS | naming.PLACE_NOUNS | naming.PERSON_NOUNS | naming.PRODUCT_NOUNS
_CLASSES = _STAND_INS | naming.BELONGINGS | naming.GANG_WORDS | naming.EMPTY_WORDS
_INDEFINITE = re.compile(r"\b(?:an?|another|one|other|any|every|each) (?:[\w-]+ ){0,2}$", re.IGNORECASE)
_VOUCHED = 1000
"""A value that a reviewer vouches for outranks one that the article only repeats."""


def is_empty(argument: Argument, role: Role) -> bool:
    """Whether it says no more than its role does: a pronoun, "the flaw", "the attackers"."""
    if argument.value is not None or argument.refers_to:
        return False
    words = _WORD.findall(re.sub(r"['’]s\b", "", argument.text))
    if any(plain(word).removesuffix("s") in SCALES for word in words) and role.kind in ("count", "amount"):
        return False
    if any(word.isupper() and len(word) > 1 for word in words) or any(word[0].isupper() for word in words[1:]):
        return False
    names_a_party = role.kind in ("party", "place") or role.identifies
    if names_a_party and words[:1] in (["a"], ["an"], ["A"], ["An"]) and not is_common(words[-1]):
        return plain(words[-1]) in naming.EMPTY_WORDS  # "a hospital" tells something, and "a company" does not
    return all(_is_empty_word(word, role, names_a_party) for word in map(plain, words))


def stands_in(argument: Argument, text: str) -> bool:
    """Whether it refers back to someone who is known: "it", "the company", "the Texan city"."""
    last = plain(argument.text).rpartition(" ")[2]
    is_indefinite = _INDEFINITE.search(text[max(0, argument.start - 30) : argument.end - len(last)])
    return last in _PRONOUNS or (last in _STAND_INS and not is_indefinite)


def is_supported(event: Event, role: Role, argument: Argument) -> bool:
    least = SURE if role.kind == "party" else LIKELY
    is_likely = argument.confidence is None or argument.confidence >= least
    return bool(event.review) or (is_likely and not is_empty(argument, role))


def matches(role: Role, text: str, passages: Sequence[Range]) -> Iterator[Argument]:
    """For a role with a pattern, such as a CVE id, every match in these passages."""
    if pattern := _pattern_of(role):
        for start, end in passages:
            with suppress(TimeoutError):
                for match in pattern.finditer(text, start, end, concurrent=False, timeout=PATTERN_SECONDS):
                    yield Argument(text=match[0], start=match.start(), end=match.end())


def tallied(values: Sequence[tuple[Argument, bool]], document_id: str) -> list[Fact]:
    """Each different value once, the best supported first. Each comes with whether a reviewer vouches for it."""
    facts: dict[object, Argument] = {}
    ranks: dict[object, float] = {}
    for argument, is_vouched in values:
        key = sameness(argument)
        ranks[key] = ranks.get(key, 0) + (_VOUCHED if is_vouched else argument.confidence or 1)
        facts.setdefault(key, argument)
    return [
        Fact(**vars(facts[key]) | {"confidence": None}, document_id=document_id)
        for key in sorted(ranks, key=ranks.__getitem__, reverse=True)[:MAX_FACTS]
    ]


def _is_empty_word(word: str, role: Role, names_a_party: bool) -> bool:
    singular = word.removesuffix("s")
    if word in FUNCTION_WORDS or word in _PRONOUNS or {word, singular} & (naming.EMPTY_WORDS | _own_words(role)):
        return True
    return names_a_party and (is_common(word) or word in _CLASSES or singular in _CLASSES)


@lru_cache(maxsize=1024)
def _own_words(role: Role) -> frozenset[str]:
    words = _WORD.findall(plain(f"{role.name} {role.description}"))
    return frozenset([*words, *(word.removesuffix("y") + "ies" for word in words), *(f"{word}es" for word in words)])


@lru_cache(maxsize=1024)
def _pattern_of(role: Role) -> "regex.Pattern[str] | None":
    """Only a code is searched for: a pattern for a name or a number would match any."""
    if suggested_kind(role) == "cve":
        return regex.compile(CVE.pattern, regex.IGNORECASE)
    if role.pattern is None or role.type != "text" or role.kind not in (None, "identifier"):
        return None
    code = regex.compile(rf"(?<![\w-])(?:{role.pattern.removeprefix('^').removesuffix('$')})(?![\w-])")
    return None if code.search("The first one, 12 of 2026, is A.") else code
