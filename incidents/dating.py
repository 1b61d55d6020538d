"""The dates in an article, and whether one says when a thing happened or when it was made known."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import islice

from ..schemas.event import Argument, Event
from ..schemas.ontology import EventType
from ..text.english.grammar import FINITE, is_past
from ..text.english.naming import REPORTING_VERBS
from ..text.times import days_of, read_time
from ..text.windows import Range
from .article import Article

_WORD = re.compile(r"[\w'’]+")
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t(?:ember)?)?|Oct(?:ober)?"
    r"|(?:Nov|Dec)(?:ember)?)\b\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_YEAR = r"(?:,? (?:of )?(?:(?:19|20)\d\d|(?:last|this) year)\b)"
_PLACED = r"(?:(?:[Ll]ast|[Tt]his|[Nn]ext) )?"
_DATE = re.compile(
    rf"\b(?:{_PLACED}(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day,? )?(?:{_DAY} (?:of )?)?{_MONTH}(?: {_DAY})?{_YEAR}?"
    rf"|{_PLACED}(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b|(?:[Yy]ester|[Tt]o)day\b"
    r"|(?:[Ll]ast|[Tt]his) (?:week|month|year)\b|(?<![\w$€£./-])(?:19|20)\d\d(?:-\d\d-\d\d)?(?![\w/-]))"
)
_LOOKING_BACK = re.compile(
    r"\b(?:last (?:year|summer|winter|spring|autumn|fall)|(?:years?|months|decades?) (?:ago|earlier|before)"
    r"|earlier this year|in the past|previously|back in)\b",
    re.IGNORECASE,
)
_OLD_DAYS = 60


def dates_in(text: str, today: date | None, most: int) -> list[Argument]:
    """The first so many English dates that have a value."""
    found = ((match, match[0].removesuffix(".")) for match in islice(_DATE.finditer(text), most))
    return [
        Argument(text=words, start=match.start(), end=match.start() + len(words), value=value)
        for match, words in found
        if (value := read_time(words, today, only_english=True))
    ]


def times_of(article: Article, event_type: EventType, events: Sequence[Event]) -> tuple[list[Argument], list[Argument]]:
    """The mentions' times that say when it happened, and those that say when it was made known."""
    happened: list[Argument] = []
    disclosed: list[Argument] = []
    for event in events:
        is_a_telling = REPORTING_VERBS.intersection(event.trigger.text.lower().split())
        for role in event_type.roles:
            for time in event.arguments.get(role.name, ()) if role.kind == "time" else ():
                tells = not is_a_telling and dates_the_telling(time, article.text, article.sentence_at(time.start))
                (disclosed if tells else happened).append(time)
    return happened, disclosed


def is_possible(time: Argument, event: Event, today: date | None) -> bool:
    """Whether it is a date. What has happened cannot lie after its report, so such a time was misread."""
    span = days_of(time.value) if isinstance(time.value, str) else None
    return span is not None and not (today and event.modality == "actual" and (span[0] - today).days > 1)


def looks_back(sentence: str, today: date | None) -> bool:
    """Whether it speaks of a time well before its article: "last year", "in 2004"."""
    spans = filter(None, (days_of(str(found.value)) for found in dates_in(sentence, today, 5)))
    return any(not today or (today - last).days > _OLD_DAYS for _, last in spans) or bool(
        _LOOKING_BACK.search(sentence)
    )


def dates_the_telling(time: Argument, text: str, sentence: Range) -> bool:
    """Whether the verb that the time belongs to is one of saying: "Acme said on Monday", "On Monday, Acme said"."""
    before = _WORD.findall(text[max(sentence[0], time.start - 200) : time.start])
    after = _WORD.findall(text[time.end : max(time.end, min(sentence[1], time.end + 200))])
    verb = next((word for word in reversed(before) if _is_verb(word)), None)
    if verb is None:
        verb = next((word for word in after if _is_verb(word) and word not in ("has", "have")), None)
        return verb in REPORTING_VERBS
    if verb not in REPORTING_VERBS:
        return False
    # In "disclosed a breach in May" the time may be either's. "Said the May breach" and "a 2014 breach" are not.
    between = before[len(before) - before[::-1].index(verb) :]
    return len(between) <= 3 and not {"the", "a", "an", "its", "that"}.intersection(between[-2:])


def _is_verb(word: str) -> bool:
    return word.islower() and (word in REPORTING_VERBS or word in FINITE or is_past(word))
