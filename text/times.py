"""Dates in words, resolved against the publisher's day at the precision that the words give."""

import re
import unicodedata
from collections.abc import Callable
from datetime import date, timedelta
from typing import Literal

from .numbers import read_number

Tense = Literal["past", "future"]

MAX_LENGTH = 120
"""A longer phrase is not one date."""


def _numbered(*languages: str) -> dict[str, int]:
    return {
        name: number
        for language in languages
        for number, names in enumerate(language.split(), 1)
        for name in names.split("/")
    }


_MONTHS = _numbered(
    "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sept/sep october/oct "
    "november/nov december/dec",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "январь/января/январе февраль/февраля/феврале март/марта/марте апрель/апреля/апреле май/мая/мае июнь/июня/июне "
    "июль/июля/июле август/августа/августе сентябрь/сентября/сентябре октябрь/октября/октябре "
    "ноябрь/ноября/ноябре декабрь/декабря/декабре",
)
_WEEKDAYS = _numbered(
    "monday tuesday/tues wednesday thursday/thurs friday/fri saturday sunday",
    "montag dienstag mittwoch donnerstag freitag samstag sonntag",
    "lundi mardi mercredi jeudi vendredi samedi dimanche",
    "lunes martes miércoles jueves viernes sábado domingo",
    "понедельник вторник среда/среду четверг пятница/пятницу суббота/субботу воскресенье",
)
_NEAR_DAYS = {
    name: number - 3
    for name, number in _numbered(
        "day_before_yesterday yesterday/last_night today/tonight/this_morning/this_afternoon/this_evening tomorrow "
        "day_after_tomorrow",
        "vorgestern/avant-hier/anteayer/позавчера gestern/ayer/вчера/ieri/ontem "
        "heute/aujourd'hui/hoy/сегодня/oggi/hoje demain/завтра/domani übermorgen/après-demain/послезавтра",
    ).items()
}
_HAN_DAYS = _numbered("前天 昨天/昨日/昨晚 今天/今日/今晚 明天/明日 后天")
_HAN_YEARS = {"前年": -2, "去年": -1, "昨年": -1, "今年": 0, "明年": 1}
_STEPS = {"last": -1, "past": -1, "previous": -1, "this": 0, "next": 1, "coming": 1}

_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})\b\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?P<year>(?:1[6-9]|2[01])\d\d)(?![\w%])"
_IN_YEAR = rf"(?:,? ?(?:of |de |del )?(?:{_YEAR}|(?P<year_step>last|this|next) year))?"
_STEP = r"(?:\b(?P<step>last|past|this|next|coming) )?"
_NAMED = [
    re.compile(rf"(?<![\d:]){_DAY}[ -](?:of |de )?{_MONTH}-?{_IN_YEAR}"),
    re.compile(rf"\b{_MONTH} (?:the )?{_DAY}(?![\d:]|,\d{{3}}\b){_IN_YEAR}"),
    re.compile(rf"{_STEP}\b{_MONTH}{_IN_YEAR}"),
]
_ISO = re.compile(r"(?<![\w-])(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?(?!\d)")
_NUMERIC = re.compile(r"(?<![\w.])(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d)")
_HAN = re.compile(rf"(?:(\d{{4}}) ?年|({'|'.join(_HAN_YEARS)}))? ?(?:(\d\d?) ?月 ?(?:(\d\d?) ?[日号])?)?")
_NEAR_DAY = re.compile(rf"\b(?:{'|'.join(sorted(_NEAR_DAYS, key=len, reverse=True)).replace('_', ' ')})\b")
_WEEKDAY = re.compile(rf"{_STEP}\b(?P<weekday>{'|'.join(_WEEKDAYS)})\b")
_PERIOD = re.compile(r"(?<!the )\b(last|this|next) (week|month|year)\b")
_AGO = re.compile(r"(.+) (day|week|month|year)s? ago\b")
_LONE_YEAR = re.compile(rf"(?<![\w$€£.,/]){_YEAR}")
# A bound, a span or an offset from some other time does not say when the thing happened.
_NOT_A_POINT = re.compile(
    r"\b(?:between|before|after|until|till|through|prior|ahead|every|each|following|or)\b"
    r"|\d(?:st|nd|rd|th)? ?(?:[–—~至到]|\b(?:to|and)\b) ?\w|(?<![\d-])\d\d?-\d\d?(?![\d-])|\b\d{4}-\d{4}\b"
)


def read_time(phrase: str, today: date | None, tense: Tense = "past") -> str | None:
    """`2026-03-13`, `2026-W11`, `2026-03` or `2026`; None for a range, a duration or anything with two readings.

    Without `today`, only a phrase that names its year has a value. `tense` places a bare weekday or month.
    """
    if len(phrase) > MAX_LENGTH:
        return None
    phrase = " ".join(unicodedata.normalize("NFKC", phrase).casefold().replace("’", "'").split())
    if _NOT_A_POINT.search(_NEAR_DAY.sub("", phrase)):
        return None
    try:
        return _numeric(phrase, today, tense) if _is_numeric(phrase) else _worded(phrase, today, tense)
    except (ValueError, OverflowError):
        return None  # 31 February, or a date past the calendar's end


def days_of(value: str) -> tuple[date, date] | None:
    """The first and last day of a value from `read_time`, or None for any other string."""
    try:
        if match := re.fullmatch(r"(\d{4})-W(\d\d)", value):
            monday = date.fromisocalendar(int(match[1]), int(match[2]), 1)
            return monday, monday + timedelta(6)
        if not (match := re.fullmatch(r"(\d{4})(?:-(\d\d)(?:-(\d\d)(?:T.*)?)?)?", value)):
            return None
        first = date(int(match[1]), int(match[2] or 1), int(match[3] or 1))
        return first, first if match[3] else _add_months(first, 1 if match[2] else 12) - timedelta(1)
    except (ValueError, OverflowError):
        return None


def _is_numeric(phrase: str) -> bool:
    return bool(_ISO.search(phrase) or _NUMERIC.search(phrase) or re.search("[年月日天晚]", phrase))


def _numeric(phrase: str, today: date | None, tense: Tense) -> str | None:
    if match := _ISO.search(phrase):
        return _written(int(match[1]), int(match[2]), int(match[3]) if match[3] else None)
    if match := _NUMERIC.search(phrase):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if match[2] == "." or first > 12 or first == second:
            return _written(year, second, first)
        return _written(year, first, second) if second > 12 else None
    dates = [match for match in _HAN.finditer(phrase) if match[0].strip()]
    if not dates:
        steps = [number - 3 for name, number in _HAN_DAYS.items() if name in phrase]
        return (today + timedelta(steps[0])).isoformat() if today and steps else None
    written, relative, *digits = dates[0].groups()
    if len(dates) > 1 or not (written or today) or re.search("同年|当年|次年|[一二三四五六七八九〇零]年", phrase):
        return None
    month, day = (int(each) if each else None for each in digits)
    if written or not today:
        return _written(int(written), month, day)
    if relative:
        return _written(today.year + _HAN_YEARS[relative], month, day)
    return _nearest(month, day, today, tense) if month else None


def _worded(phrase: str, today: date | None, tense: Tense) -> str | None:
    for pattern in _NAMED:
        if match := pattern.search(phrase):
            rest = phrase[: match.start()] + " " + phrase[match.end() :]
            return None if _NAMED[-1].search(rest) else _named(match.groupdict(), rest, today, tense)
    if years := _LONE_YEAR.findall(phrase):
        return years[0] if len(years) == 1 else None
    if today is None:
        return None
    if match := _NEAR_DAY.search(phrase):
        return (today + timedelta(_NEAR_DAYS[match[0].replace(" ", "_")])).isoformat()
    period = _PERIOD.search(phrase)
    if weekdays := list(_WEEKDAY.finditer(phrase)):
        if len(weekdays) > 1 or re.search(r"\bago\b|\d(?:st|nd|rd|th)\b", phrase) or (period and period[2] != "week"):
            return None
        ahead = _WEEKDAYS[weekdays[0]["weekday"]] - today.isoweekday()
        if period:
            return (today + timedelta(ahead + 7 * _STEPS[period[1]])).isoformat()
        step = _STEPS.get(weekdays[0]["step"], 0)
        if step > 0 or (step == 0 and tense == "future"):
            return (today + timedelta(ahead % 7 or 7 * step)).isoformat()
        return (today - timedelta(-ahead % 7 or -7 * step)).isoformat()
    if period:
        return _SHIFT[period[2]](today, _STEPS[period[1]])
    if match := _AGO.fullmatch(phrase):
        count = re.sub(r"^(?:just |only )?(?:a$)?", lambda found: "1" if found[0].endswith("a") else "", match[1])
        number = read_number(count)
        if number and isinstance(number.value, int) and (number.start, number.end) == (0, len(count)):
            return _SHIFT[match[2]](today, -number.value)
    return None


def _named(parts: dict[str, str | None], rest: str, today: date | None, tense: Tense) -> str | None:
    month, day = _MONTHS[parts["month"] or ""], int(parts["day"] or 0) if parts.get("day") else None
    if year := parts["year"] or next(iter(_LONE_YEAR.findall(rest)), None):
        return _written(int(year), month, day)
    if today is None or re.search(r"\b(?:years?|ago|года|году|jahres|année|año)\b|'\d\d", rest):
        return None
    if parts["year_step"]:
        return _written(today.year + _STEPS[parts["year_step"]], month, day)
    step = _STEPS.get(parts.get("step") or "", 0)
    if step and month == today.month:
        return _written(today.year + step, month, day)
    return _nearest(month, day, today, "future" if step > 0 else "past" if step < 0 else tense)


def _nearest(month: int, day: int | None, today: date, tense: Tense) -> str:
    """The latest such date that is not after today, or for the future the earliest that is not before it."""
    named, now = (month, day or today.day), (today.month, today.day)
    if tense == "future":
        return _written(today.year + (named < now), month, day)
    # A feed's clock can be a day behind the place that the article writes from.
    tomorrow = today + timedelta(1)
    if day and named == (tomorrow.month, tomorrow.day):
        return tomorrow.isoformat()
    return _written(today.year - (named > now), month, day)


def _written(year: int, month: int | None, day: int | None) -> str:
    whole = date(year, 1 if month is None else month, 1 if day is None else day).isoformat()
    return whole[: 4 if month is None else 7 if day is None else 10]


def _add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, 1)


_SHIFT: dict[str, Callable[[date, int], str]] = {
    "day": lambda today, steps: (today + timedelta(steps)).isoformat(),
    "week": lambda today, steps: "{:04}-W{:02}".format(*(today + timedelta(weeks=steps)).isocalendar()),
    "month": lambda today, steps: _add_months(today, steps).isoformat()[:7],
    "year": lambda today, steps: _written(today.year + steps, None, None),
}
