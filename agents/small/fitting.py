"""From a reader's answer to the span and value that suit a role."""

import re

import regex

from ...schemas.compile import PATTERN_SECONDS
from ...schemas.ontology import Role
from ...text.numbers import find_numbers
from ...text.windows import Range
from .. import grammar
from .words import words_of

_TIME = re.compile(
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|yester|to)day|tomorrow|(?:to|over|mid)?night|morning|afternoon|"
    r"evening|noon|dawn|weekend|(?:minute|hour|day|week|month|quarter|year|decade)s?|spring|summer|autumn|winter|"
    r"jan(?:uary)?|feb(?:ruary)?|(?-i:March|May)|apr(?:il)?|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|"
    r"nov(?:ember)?|dec(?:ember)?|recently|(?<![\w-])(?:19|20)\d\d|\d\d?[:/]\d\d)\b",
    re.IGNORECASE,
)
_QUANTITY = re.compile(r"\d|\b(?:dozen|score|hundred|thousand|million|billion)s?\b", re.IGNORECASE)
_MONEY = re.compile(r"[$€£¥₹]|\b(?:dollar|euro|pound|bitcoin|btc|million|billion)s?\b", re.IGNORECASE)


def fit(text: str, place: Range, role: Role) -> tuple[Range, int | float | None] | None:
    """The part of an answer that fills the role, and its number if it takes one. None if it is the wrong kind."""
    words = words_of(text, *place)
    while words and (words[0].lower in grammar.PREPOSITIONS or words[0].text in ",.;:-–—\"“”'‘’()"):
        del words[0]
    while words and (words[-1].lower in grammar.PHRASE_ENDS | grammar.DETERMINERS or words[-1].text in ".-\"“”'‘’"):
        if words[-1].text.isupper():
            break
        del words[-1]
    if not words:
        return None
    start, end = words[0].start, words[-1].end
    if role.type in ("int", "float"):
        numbers = [each for each in find_numbers(text, start, end) if role.type == "float" or each.value % 1 == 0]
        return ((numbers[0].start, numbers[0].end), numbers[0].value) if numbers else None
    if role.pattern is not None:
        found = matches(role.pattern, text, (start, end))
        return (found[0], None) if found else None
    return ((start, end), None) if _is_of_kind(text[start:end], role) else None


def matches(pattern: str, text: str, place: Range) -> list[Range]:
    """Where a role's pattern matches whole words."""
    body = pattern.removeprefix("^").removesuffix("$")
    try:
        found = regex.finditer(rf"(?<!\w)(?:{body})(?!\w)", text[slice(*place)], timeout=PATTERN_SECONDS)
        return [(place[0] + each.start(), place[0] + each.end()) for each in found if each.group()]
    except (TimeoutError, regex.error):
        return []


def _is_of_kind(value: str, role: Role) -> bool:
    match role.kind:
        case "time":
            return bool(_TIME.search(value))
        case "count":
            return bool(_QUANTITY.search(value) or find_numbers(value)) and not _MONEY.match(value)
        case "amount":
            return bool(_MONEY.search(value) or any(each.currency for each in find_numbers(value)))
        case "identifier":
            return any(character.isdigit() for character in value)
        case "place":
            return not value.islower() and not _TIME.search(value)
    return True
