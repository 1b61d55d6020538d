"""Numbers for a role. People add these up, so a number is given only if the sentence says that it counts the role."""

import re
from typing import Literal

from ....schemas.ontology import Role
from ....text.english.words import spelled_out
from ....text.numbers import Number, find_numbers
from ....text.windows import Range

Measure = Literal["age", "duration", "date", "share", "money", "size", "family"]

_TIME_UNITS = r"(?:second|minute|hour|day|night|week|month|year|decade)s?"
_SIZE_UNITS = (
    r"(?:(?:square |cubic |kilo|centi|milli)?(?:met(?:er|re)|lit(?:er|re)|gram|mile|watt|byte)s?|feet|foot|inch(?:es)?"
    r"|tons?|tonnes?|acres?|hectares?|gallons?|barrels?|degrees?|times|km|kg|mph|[kmgt]b|magnitude|calib(?:er|re))"
)
_MONTHS = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sept?(?:ember)?|Oct(?:ober)?"
    r"|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_RANGE = r"(?:\s?(?:to|or|and|[-–])\s?\w+)?"
_FOLLOWED_BY: dict[Measure, re.Pattern[str]] = {
    "age": re.compile(rf"{_RANGE}\s?-?\s?{_TIME_UNITS}\s?-?\s?(?:olds?|of age)\b", re.IGNORECASE),
    "duration": re.compile(rf"{_RANGE}\s?-?\s?(?:more |straight )?{_TIME_UNITS}\b", re.IGNORECASE),
    "date": re.compile(rf"\s?(?:[ap]\.?\s?m\b|o'clock|[:/]\s?\d|(?:st|nd|rd|th)\b|{_MONTHS}|GMT|UTC)"),
    "share": re.compile(r"\s?(?:%|per\s?cent)", re.IGNORECASE),
    "size": re.compile(rf"\s?-?\s?{_SIZE_UNITS}\b", re.IGNORECASE),
}
_PRECEDED_BY: dict[Measure, re.Pattern[str]] = {
    "age": re.compile(r"\b(?:aged?s?|age of|turned)\s(?:(?:between |from )?\d+(?:,| and| to) )*$", re.IGNORECASE),
    "date": re.compile(rf"(?:{_MONTHS}\.? (?:\d\d?, )?|\d[:/] ?)$"),
    "family": re.compile(r"\b(?:grand)?(?:father|mother|dad|mum|mom|parents?)[ -]of[ -]$", re.IGNORECASE),
    "size": re.compile(r"\bmagnitude(?: of)?[ -]$", re.IGNORECASE),
}
_APPOSED_AGE = re.compile(r"(?<=[^\W\d])(?:, \d\d?(?:,|\.(?!\d)| and \d)| \(\d\d?\))")
_YEAR = re.compile(r"(?:19|20)\d\d(?! (?:[a-z]+s|people|staff)\b)")
_ASKED_BY: dict[Measure, re.Pattern[str]] = {
    "age": re.compile(r"\b(?:ages?|aged|old)\b"),
    "family": re.compile(r"\bchildren\b"),
    "duration": re.compile(rf"\b(?:{_TIME_UNITS}|duration|long|length|term|sentence|delay|time)\b"),
    "date": re.compile(r"\b(?:year|date|day|when|time|hour)\b"),
    "share": re.compile(r"%|\b(?:per ?cent|percentage|pct|share|rate|stake|proportion|turnout|change|growth)\b"),
    "money": re.compile(r"[$€£]|\b(?:much|money|amount|price|cost|value|sum|usd|eur|gbp|dollars?|euros?|pounds?)\b"),
    "size": re.compile(rf"\b(?:{_SIZE_UNITS}|size|much|quantity|amount|weight|volume|area|distance|depth|speed)\b"),
}
_ASIDE = re.compile(r"[,;(]|\.\s|\b(?:never|not|excluding|except)\b", re.IGNORECASE)
_REACH = 40


def is_numeric(role: Role) -> bool:
    return role.type in ("int", "float") or role.kind == "count"


def stated_numbers(text: str, span: Range, role: Role) -> list[Number]:
    """The numbers in a span that the role could take, read in place so that "5" is not cut from "5 million"."""
    nearby = find_numbers(text, max(0, span[0] - _REACH), min(len(text), span[1] + _REACH))
    touched = [number for number in nearby if number.start < span[1] and span[0] < number.end]
    whole = [number for number in touched if role.type != "int" or number.value % 1 == 0]
    return [number for number in whole if _takes(role, measure_of(text, number))]


def measure_of(text: str, number: Number) -> Measure | None:
    """What a number measures, where the words beside it show that it is no plain count."""
    if number.currency:
        return "money"
    for measure, pattern in _FOLLOWED_BY.items():
        if pattern.match(text, number.end):
            return measure
    for measure, pattern in _PRECEDED_BY.items():
        if pattern.search(text, max(0, number.start - _REACH), number.start):
            return measure
    if number.start >= 2 and _APPOSED_AGE.match(text, number.start - 2):
        return "age"
    year = _YEAR.match(text, number.start)
    return "date" if year and year.end() == number.end else None


def counted(role: Role) -> str:
    """A role's description up to any aside, such as the "never an age" of "people killed, never an age"."""
    return _ASIDE.split(role.description)[0].strip(" ?.")


def _takes(role: Role, measure: Measure | None) -> bool:
    if measure is None or (measure == "money" and role.kind == "amount"):
        return True
    # A role that is no count may be in any unit that its author had in mind.
    if role.type == "float" and role.kind != "count" and measure in ("share", "money", "size"):
        return True
    unit = " ".join(re.findall(r"\bin \w+", role.description))
    return bool(_ASKED_BY[measure].search(f"{spelled_out(role.name)} {counted(role)} {unit}".lower()))
