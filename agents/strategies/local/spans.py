"""From a reader's answer to the span and value that suit a role."""

import re

import regex

from ....schemas.compile import PATTERN_SECONDS
from ....schemas.ontology import Role
from ....text.english import grammar
from ....text.english.words import Word, words_of
from ....text.numbers import find_numbers
from ....text.windows import Range
from .numbers import stated_numbers

_TIME = re.compile(
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|yester|to)day|tomorrow|(?:to|over|mid)?night|morning|afternoon|"
    r"evening|noon|dawn|weekend|(?:minute|hour|day|week|month|quarter|year|decade)s?|spring|summer|autumn|winter|"
    r"jan(?:uary)?|feb(?:ruary)?|(?-i:March|May)|apr(?:il)?|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|"
    r"nov(?:ember)?|dec(?:ember)?|recently|(?<![\w-])(?:19|20)\d\d|\d\d?[:/]\d\d)\b",
    re.IGNORECASE,
)
_VAGUE_COUNT = re.compile(r"\b(?:(?:tens|hundreds) of )?(?:dozen|score|hundred|thousand|million|billion)s\b", re.I)
_MONEY = re.compile(r"[$€£¥₹]|\b(?:dollar|euro|pound|bitcoin|btc|million|billion)s?\b", re.IGNORECASE)
_INITIALS = re.compile(r"\b(?:[A-Za-z]\.){2,}$")
_CONJUNCTION = re.compile(r" (?:and|or) ")
_SEPARATOR = re.compile(r",? (?:and|or) |, ")
_NOT_IN_LISTS = grammar.PREPOSITIONS | grammar.VERB_GROUP | {"between", "who", "which", "that"}
_MARKS = frozenset(",.;:!?-–—\"“”'‘’(")
_LOOSE_START = (grammar.PREPOSITIONS - {"over", "under", "about"}) | {
    "to",
    "and",
    "or",
    ")",
    "near",
    "outside",
    "across",
}
_LOOSE_END = (grammar.PHRASE_ENDS | grammar.DETERMINERS) - grammar.PRONOUNS - {")"}
_TITLES = ("president", "minister", "secretary", "senator", "governor", "mayor", "general", "chief", "king", "queen")


def fit(text: str, place: Range, role: Role) -> tuple[Range, int | float | None] | None:
    """The part of an answer that fills the role, and its number if it takes one. None if it is the wrong kind."""
    if not (trimmed := _trimmed(text, place)):
        return None
    if role.type in ("int", "float") or (role.kind == "count" and role.pattern is None):
        for number in stated_numbers(text, trimmed, role):
            return (number.start, number.end), None if role.type == "text" else number.value
        vague = _VAGUE_COUNT.search(text, *trimmed) if role.type == "text" else None
        return (vague.span(), None) if vague else None
    if role.pattern is not None:
        return next(((match, None) for match in matches(role.pattern, text, trimmed)), None)
    if role.kind == "amount" and (sums := [number for number in find_numbers(text, *trimmed) if number.currency]):
        return (trimmed[0], sums[-1].end), None
    return (trimmed, None) if _is_of_kind(text[slice(*trimmed)], role) else None


def is_checkable(role: Role) -> bool:
    """Whether `fit` can tell a wrong answer by its form."""
    return role.type != "text" or role.pattern is not None or role.kind in ("time", "count", "amount", "identifier")


def items(text: str, place: Range) -> list[Range]:
    """The members of a list such as "names, addresses and card numbers"; any other phrase whole."""
    phrase = text[slice(*place)]
    if not _CONJUNCTION.search(phrase) or any(word.lower in _NOT_IN_LISTS for word in words_of(phrase)):
        return [place]
    edges = [0, *(edge for match in _SEPARATOR.finditer(phrase) for edge in match.span()), len(phrase)]
    return [(place[0] + start, place[0] + end) for start, end in zip(edges[::2], edges[1::2], strict=True)]


def head(text: str, place: Range) -> Range:
    """The name that a noun group ends in, or else its last noun: "the armed rebels in the north" gives "rebels"."""
    words = words_of(text, *place)
    ends = (at for at, word in enumerate(words) if at and word.text in grammar.PHRASE_ENDS)
    words = words[: next(ends, len(words))]
    first = len(words) - 1
    while first and _in_name(words, first) and _in_name(words, first - 1) and words[first - 1].lower not in _TITLES:
        first -= 1
    return words[first].start, words[-1].end


def _in_name(words: list[Word], at: int) -> bool:
    word = words[at]
    joined = at + 1 < len(words) and word.end == words[at + 1].start
    return (word.text[0].isupper() and word.text not in ("The", "A", "An")) or joined or word.text == "."


def _trimmed(text: str, place: Range) -> Range | None:
    words = words_of(text, *place)
    while words and (words[0].text in _LOOSE_START or words[0].text in _MARKS):
        del words[0]
    while words and (words[-1].text in _LOOSE_END or words[-1].text in _MARKS):
        if _INITIALS.search(text, words[0].start, words[-1].end):
            break
        del words[-1]
    if not words:
        return None
    start, end = words[0].start, words[-1].end
    if _TIME.search(words[-1].text) and words[-1].text.endswith(("'s", "’s")):
        end -= 2  # "Tuesday's landslide"
    if text.count("(", start, end) > text.count(")", start, end):
        return _trimmed(text, (start, text.rindex("(", start, end)))
    return start, end + bool(_INITIALS.search(text, start, end + 1) and text[end : end + 1] == ".")


def matches(pattern: str, text: str, place: Range) -> list[Range]:
    """Where a role's pattern matches whole words."""
    body = pattern.removeprefix("^").removesuffix("$")
    try:
        found = regex.finditer(rf"(?<!\w)(?:{body})(?!\w)", text[slice(*place)], timeout=PATTERN_SECONDS)
        return [(place[0] + match.start(), place[0] + match.end()) for match in found if match.group()]
    except (TimeoutError, regex.error):
        return []


def _is_of_kind(value: str, role: Role) -> bool:
    match role.kind:
        case "time":
            return bool(_TIME.search(value))
        case "amount":
            return bool(_MONEY.search(value) or any(number.currency for number in find_numbers(value)))
        case "identifier":
            return any(character.isdigit() for character in value)
        case "place":
            return not _TIME.search(value) and not value.isdigit()
        case "party":
            return not value.isdigit()
    return True
