"""Values for the times, amounts and counts among an event's arguments."""

import re
from datetime import date, datetime

from ..schemas.event import Argument, Event
from ..schemas.ontology import EventType, Role
from ..text.dates import ZONE_NAMES
from ..text.english.dates import NAMED_DAYS
from ..text.english.modality import clause_before
from ..text.numbers import Number, find_numbers, read_number, reads_as_english
from ..text.times import MAX_LENGTH, Tense, read_time

_FUTURE = re.compile(
    r"\b(?:will|shall|won['’]t|going to|upcoming|(?:due|scheduled|slated|planned|expected|set) (?:to|for|on|in)"
    r"|(?:plans?|intends?|expects?|aims?|hopes?|is|are) to|is due|wird|werden)\b|['’]ll\b|将|拟",
    re.IGNORECASE,
)
_PLACED_BEFORE = re.compile(
    rf"\b(?:(?i:last|next|this|past|coming|before|until|between|every)|{'|'.join(NAMED_DAYS.title().split())}) $"
)
_PLACED_AFTER = re.compile(
    rf"(?:,? (?:of )?(?:(?:19|20)\d\d\b(?![,.]\d| [a-z]+s\b)|(?:last|next|this) (?:year|week)\b))?"
    rf"(?: (?:{'|'.join(ZONE_NAMES)})\b)?"
)
_NOT_COUNTED = re.compile(
    r"\s?(?:[%％‰]|(?:per ?cent\w*|pct|prozent|por ?c\w+to|pour ?cent|процент\w*|[kmgtp]i?b|[гтм]б|[a-z]*bytes?)\b)"
    r"|(?<=\d)[a-z]|[ -]?fold\b",
    re.IGNORECASE,
)
_NEXT_WORD = re.compile(r"\s?([^\W\d]+)")
_NO_UNITS = {
    "a",
    "an",
    "de",
    "di",
    "each",
    "em",
    "en",
    "fee",
    "fine",
    "for",
    "in",
    "of",
    "or",
    "per",
    "to",
    "ransom",
    "worth",
}


def normalize(event: Event, event_type: EventType, text: str, published: datetime | None) -> Event:
    """Fill `value` and `currency` where the text settles them. `published` keeps the publisher's own offset."""
    today = published.date() if published else None
    arguments = dict(event.arguments)
    for name, values in event.arguments.items():
        role = event_type.role(name)
        if role and role.kind == "time" and role.type == "text":
            arguments[name] = [_with_time(argument, event, text, today) for argument in values]
        elif role and role.kind in ("amount", "count"):
            arguments[name] = [_with_number(argument, role, text) for argument in values]
    report = event.report
    if report and report.occurred and report.occurred.value is None:
        report = report.model_copy(update={"occurred": _with_time(report.occurred, event, text, today)})
    return event.model_copy(update={"arguments": arguments, "report": report})


def _with_time(argument: Argument, event: Event, text: str, today: date | None) -> Argument:
    # A span often stops short of the words that place it: "[March] last year", "last [Friday]".
    before = _PLACED_BEFORE.search(text, max(0, argument.start - 10), argument.start)
    after = _PLACED_AFTER.match(text, argument.end)
    phrase = text[before.start() if before else argument.start : after.end() if after else argument.end]
    tense = _tense(text, argument, event)
    value = read_time(phrase, today, tense, only_english=True)
    # The other languages take most of a second to load.
    if value is None and not reads_as_english(text, argument.start, argument.end):
        value = read_time(phrase, today, tense)
    return argument if value is None else argument.model_copy(update={"value": value})


def _tense(text: str, argument: Argument, event: Event) -> Tense:
    """In "said on Monday that it will patch it on Friday", Monday is past and Friday is to come."""
    lead = clause_before(text, argument.start)
    if len(lead.split()) <= 2 and argument.start < event.trigger.start:
        lead = text[argument.end : min(event.trigger.end, argument.end + MAX_LENGTH)]
        lead = re.split(r"\b(?:said|announced|that)\b", lead)[0]
    future = [match.end() for match in _FUTURE.finditer(lead)]
    return "future" if future and not re.search(r"\b(?:that|which|who|was|were|had)\b", lead[future[-1] :]) else "past"


def _with_number(argument: Argument, role: Role, text: str) -> Argument:
    if len(argument.text) > MAX_LENGTH or not read_number(argument.text):
        return argument
    # Read in place, since the span may be the "4.5" of "$4.5 million" or the "one" of "no one".
    nearby = find_numbers(text, max(0, argument.start - 40), min(len(text), argument.end + 60))
    inside = [number for number in nearby if number.start < argument.end and number.end > argument.start]
    if len(inside) != 1 or _NOT_COUNTED.match(text, inside[0].end):
        return argument
    (number,) = inside
    if role.kind == "amount" and _has_unknown_unit(number, text, argument.end):
        return argument
    currency = number.currency if role.kind == "amount" else None
    value = number.value if role.type == "text" else argument.value
    return argument.model_copy(update={"value": value, "currency": currency})


def _has_unknown_unit(number: Number, text: str, span_end: int) -> bool:
    """Whether a word follows a sum's digits that may be a scale. Those of English are all known."""
    following = _NEXT_WORD.match(text, number.end, max(number.end, span_end))
    if not following or not text[number.end - 1].isdigit() or following[1].lower() in _NO_UNITS:
        return False
    return len(following[1]) < 3 or not (following[1].isascii() and reads_as_english(text, number.start, span_end))
