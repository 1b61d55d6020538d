"""When a mention says that it happened, as against when it was made known, and whether it only looks back."""

import re
from dataclasses import dataclass
from datetime import date

from ..schemas.event import Argument, Event
from ..schemas.ontology import EventType
from ..text.english.grammar import FINITE, is_past
from ..text.english.naming import REPORTING_VERBS
from ..text.times import days_of

_WORD = re.compile(r"[\w'’]+")
_YEAR = re.compile(
    r"\b(?:[Ii]n|of|early|late"
    r"|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z.]*(?: \d\d?,)?)\s((?:19|20)\d\d)\b(?![-–/]\d)"
)
_YEAR_OF = re.compile(r"\b(?:[Tt]he|[Aa]n?|its|their) ((?:19|20)\d\d)(?: [\w-]+){1,4}$")
"""In "the 2014 data breach", which ends with the trigger."""
_CLAUSE_BREAK = re.compile(r"[;:()—–]| - |\b(?:since|until|than|founded|built|born|which|who|after|before|but)\b")
_LOOKING_BACK = re.compile(
    r"\b(?:last (?:year|summer|winter|spring|autumn|fall)|(?:years?|months|decades?) (?:ago|earlier|before)"
    r"|earlier this year|in the past|previously|back in)\b",
    re.IGNORECASE,
)
_JUST_NOW = re.compile(r"\b(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun|[Yy]ester|[Tt]o)day|last night|this morning)\b")


@dataclass(frozen=True, slots=True)
class Dating:
    happened: list[str]
    disclosed: list[str]
    looks_back: bool
    """Its sentence puts it well before the article: "last year", "in 2004"."""
    is_fresh: bool = False
    """Its clause puts it within days of the article, whose own date may be unknown: "on Friday"."""


def date_mention(
    event: Event, event_type: EventType, text: str, sentence: tuple[int, int], today: date | None
) -> Dating:
    happened: list[str] = []
    disclosed: list[str] = []
    for role in event_type.roles:
        for argument in event.arguments.get(role.name, ()) if role.kind == "time" else ():
            if isinstance(argument.value, str) and days_of(argument.value):
                is_disclosure = _dates_the_telling(argument, event, text, sentence)
                (disclosed if is_disclosure else happened).append(argument.value)
    clause = _clause(text, event, sentence)
    years = {*_YEAR.findall(clause), *_YEAR_OF.findall(text, max(0, event.trigger.start - 60), event.trigger.end)}
    if not happened and len(years) == 1 and not any(value.startswith(tuple(years)) for value in disclosed):
        happened = list(years)
    spans = [span for value in happened if (span := days_of(value))]
    if today and event.modality == "actual":
        # What has happened cannot lie after its report, so such a time was misread.
        happened = [value for value, span in zip(happened, spans, strict=True) if (span[0] - today).days <= 1]
    old = bool(spans) and all((today - last).days > 60 for _, last in spans) if today else bool(years)
    return Dating(happened, disclosed, old or bool(_LOOKING_BACK.search(clause)), bool(_JUST_NOW.search(clause)))


def day_ranges(values: list[str]) -> list[tuple[int, int]]:
    return [(span[0].toordinal(), span[1].toordinal()) for value in values if (span := days_of(value))]


def _dates_the_telling(time: Argument, event: Event, text: str, sentence: tuple[int, int]) -> bool:
    """Whether the verb that the time belongs to is one of saying: "Acme said on Monday", "On Monday, Acme said"."""
    if REPORTING_VERBS.intersection(event.trigger.text.lower().split()):
        return False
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


def _clause(text: str, event: Event, sentence: tuple[int, int]) -> str:
    start, end = event.trigger.start, event.trigger.end
    before = _CLAUSE_BREAK.split(text[max(sentence[0], start - 120) : start])[-1]
    after = _CLAUSE_BREAK.split(text[end : max(end, min(sentence[1], end + 120))])[0]
    return before + event.trigger.text + after
