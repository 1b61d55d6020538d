"""Dates in words, resolved against the publisher's day at the precision that the words give.

A phrase has a value only if each of its words and signs is understood: "Black Friday" is not last Friday.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal

from .date_words import Kind, Term, readings, words_of
from .dates import ZONE_NAMES
from .numbers import read_number

Tense = Literal["past", "future"]

MAX_LENGTH = 120
"""A longer phrase is not one date."""

_ZONE = rf"(?:{'|'.join(ZONE_NAMES).lower()}|ist|hrs?|hours|h|hs|horas|heures|uhr|uur|o'clock|local(?:\stime)?)\b\.?"
_HALF = r"[ap]\.?\s?m\b\.?"
_CLOCK = re.compile(
    rf"""(?:(?<=\d)t|(?<![\d.:/]))
    (?: [0-2]?\d(?::|\ ?h\ ?)[0-5]\d(?::\d\d(?:\.\d+)?)?(?!\d)(?:\ ?[+-][01]\d:?[03]0)?(?:\ ?{_HALF})?
      | [0-2]?\d(?:\.[0-5]\d)?(?:\ ?{_HALF}|(?=\ ?(?:uhr|uur|o'clock|h|heures|horas)\b))
      | (?:(?<=at\ )|(?<=um\ ))[0-2]?\d\.?[0-5]\d(?![\d.])
      | (?P<bare>[0-2]\d[0-5]\d)(?=\ ?(?:{_ZONE})) )
    (?:\ ?\(?{_ZONE}\)?){{0,2}}""",
    re.X,
)
_ERA_STARTS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民国": 1911, "民國": 1911}
_ERA_YEAR = re.compile(rf"({'|'.join(_ERA_STARTS)}) ?(\d{{1,3}}|元) ?年")
_YEAR_FIRST = re.compile(r"(?<![\d-])(\d{4})([-/.]) ?(\d\d?)\2 ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d.])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|(?<=\.)\d\d)(?!\d)")
_YEAR_AND_MONTH = re.compile(r"(?<![\d-])(\d{4})[-/](\d\d)(?![\d-])")
_SHORT_YEAR = re.compile(r"(?<!\d)(?P<before>\d\d?[-/][^\W\d]{3,9}\.?[-/]|[^\W\d]{3}\.?,? ')(?P<year>\d\d)(?![\w-])")
# Each spelling on the left becomes words that the lexicons know. `§3` is the third month.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\d\d? ?[時时点시](?: ?\d\d? ?[分분]|半)?|[(（][月火水木金土日월화수목금토일][)）]", " "),
        ("[当當]地[时時][间間]|北京时间|日本時間|現地時間|현지 ?시[간각]", " "),
        (
            "[上中下]午|午[前後]|오[전후]|凌晨|晚[间上]|未明|[上中下]旬",
            " ",
        ),
        (r"(?<=[\d年月日년월일])[にの夜朝晚初底末에경]+$|ごろに?|頃に?|^[于於在]|^지난 (?=\d)", " "),
        (r"(?<!\d)(\d{4}) ?[年년]", r" \1 "),
        (r"(?<!\d)(\d\d?) ?[月월](?: ?(\d\d?) ?[日号號일])?", r" §\1 \2 "),
        (r"\btháng (\d\d?)\b", r"§\1"),
        (r"(?<![\d/.§])(\d\d?)/(\d{4})(?![\d/])", r"§\1 \2"),
        (r"(?<=\d)(?:st|nd|rd|th|er|o|-?го)\b|(?<=[\w]{3})'(?:s|[dt][ae])\b|°", ""),
        (r"(?<=tag|och|dag)(?:morgen|früh|vormittag|mittag|nachmittag|abend|nacht|ochtend|middag|avond)\b", ""),
    ]
]
_AGO = re.compile(r"(?:just |only )?(.+) (day|week|month|year)s? ago")
_STRAY_SIGN = re.compile(r"[<>≤≥~?+$€£%&…#=*]")
_ORDERS = "day month year, month day year, year month day, day month, month day, month year, year month, month, year"
_SHAPES = {tuple(order.split()) for order in _ORDERS.split(", ")}


@lru_cache(maxsize=1024)  # a happening and its mentions repeat a phrase, and a day's articles do
def read_time(phrase: str, today: date | None, tense: Tense = "past", only_english: bool = False) -> str | None:
    """`2026-03-13`, `2026-W11`, `2026-03` or `2026`; None for a range, a duration or anything with two readings.

    Without `today`, only a phrase that names its year has a value. `tense` places a bare weekday or month.
    """
    if len(phrase) > MAX_LENGTH or "§" in phrase:
        return None
    phrase = _plain(phrase)
    try:
        if ago := _AGO.fullmatch(phrase):
            return _ago(ago[1], ago[2], today)
        phrase = _in_known_words(phrase)
        if _STRAY_SIGN.search(phrase):
            return None
        read = readings(words_of(phrase), only_english)
        values = {_value([term for term in terms if term.kind != "filler"], today, tense) for terms in read} - {None}
    except (ValueError, OverflowError):
        return None  # 31 February, a date past the calendar's end, or digits with two readings
    return values.pop() if len(values) == 1 else None


@lru_cache(maxsize=4096)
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


def _plain(phrase: str) -> str:
    if any(unicodedata.category(character) == "No" for character in phrase):
        return ""  # a footnote's mark would become a digit
    phrase = unicodedata.normalize("NFKC", phrase).casefold().replace("’", "'").replace("‘", "'")
    phrase = re.sub(r"\d", lambda digit: str(int(digit[0])), re.sub("[‐‑–—−]", "-", phrase))
    return " ".join(phrase.split())


def _in_known_words(phrase: str) -> str:
    """The phrase without its time of day, and with dates in digits spelled out. Raises ValueError for a doubt."""
    clock = _CLOCK.search(phrase)
    phrase = _CLOCK.sub(" ", phrase)
    if clock and clock["bare"] and "1990" <= clock["bare"] <= "2039" and not re.search(r"\d{4}|day", phrase):
        raise ValueError('the 2019 of "13 March 2019 GMT" is a year or a time')
    phrase = _ERA_YEAR.sub(lambda era: f"{_ERA_STARTS[era[1]] + int(era[2].replace('元', '1'))}年", phrase)
    phrase = _YEAR_FIRST.sub(r" \1 §\3 \4 ", phrase)
    phrase = _YEAR_LAST.sub(_day_and_month, phrase)
    phrase = _YEAR_AND_MONTH.sub(_month_unless_season, phrase)
    phrase = _SHORT_YEAR.sub(lambda short: f"{short['before']} {_whole_year(short['year'])}", phrase)
    for spelling, replacement in _REWRITES:
        phrase = spelling.sub(replacement, phrase.strip())
    return phrase


def _day_and_month(digits: re.Match[str]) -> str:
    first, second, year = int(digits[1]), int(digits[3]), _whole_year(digits[4])
    if digits[2] == "." or first > 12 or first == second:
        return f" {first} §{second} {year} "
    if second > 12:
        return f" {second} §{first} {year} "
    raise ValueError("either may be the month")


def _month_unless_season(digits: re.Match[str]) -> str:
    if 0 < int(digits[2]) - int(digits[1]) % 100 <= 2:
        raise ValueError("2011-12 is a season as often as a month")
    return f" {digits[1]} §{digits[2]} "


def _whole_year(digits: str) -> int:
    return int(digits) + (0 if len(digits) == 4 else 2000 if int(digits) < 50 else 1900)


def _ago(count: str, unit: str, today: date | None) -> str | None:
    count = "1" if count == "a" else count
    number = read_number(count)
    if today and number and isinstance(number.value, int) and (number.start, number.end) == (0, len(count)):
        return _SHIFT[unit](today, -number.value)
    return None


def _value(terms: Sequence[Term], today: date | None, tense: Tense) -> str | None:
    kinds = [term.kind for term in terms]
    if len(set(kinds)) < len(kinds):
        return None  # a range, or a list
    by_kind = {term.kind: term for term in terms}
    shape = tuple(kind for kind in kinds if kind in ("day", "month", "year"))
    if "part" in by_kind and by_kind.keys() & {"day", "weekday", "step"}:
        return None
    if shape:
        return _dated(by_kind, today, tense) if shape in _SHAPES else None
    if today is None or "short weekday" in by_kind:
        return None
    offset, step = by_kind.get("offset"), by_kind.get("step")
    if "weekday" in by_kind:
        return _weekday(by_kind["weekday"].number, offset, step, today, tense)
    return _SHIFT[offset.unit](today, offset.number) if offset and not step else None


def _dated(terms: dict[Kind, Term], today: date | None, tense: Tense) -> str | None:
    """The value of a phrase that names a month or a year. Its other terms must agree with that."""
    numbers: dict[str, int] = {kind: term.number for kind, term in terms.items()}
    year, month, day = numbers.get("year"), numbers.get("month"), numbers.get("day")
    offset, step = terms.get("offset"), numbers.get("step", 0)
    if year:
        value = _written(year, month, day)
    elif today is None or month is None:
        return None
    elif offset and offset.unit == "year":
        value = _written(today.year + offset.number, month, day)
    elif step and month == today.month and not day:
        value = _written(today.year + step, month, day)
    else:
        direction = step or (offset.number if offset else 0)
        value = _nearest(month, day, today, "future" if direction > 0 else "past" if direction < 0 else tense)
    weekday = terms.get("weekday") or terms.get("short weekday")
    if weekday and (day is None or date.fromisoformat(value).isoweekday() != weekday.number):
        return None
    if offset and today:
        stretch, named = days_of(_SHIFT[offset.unit](today, offset.number)), days_of(value)
        if not (stretch and named and stretch[0] <= named[0] and named[1] <= stretch[1]):
            return None
    return value


def _weekday(weekday: int, offset: Term | None, step: Term | None, today: date, tense: Tense) -> str | None:
    ahead = weekday - today.isoweekday()
    if offset and offset.unit == "week" and not step:
        return (today + timedelta(ahead + 7 * offset.number)).isoformat()
    if offset:
        agrees = offset.unit == "day" and (ahead - offset.number) % 7 == 0
        return (today + timedelta(offset.number)).isoformat() if agrees else None
    steps = step.number if step else 0
    if steps > 0 or (steps == 0 and tense == "future"):
        return (today + timedelta(ahead % 7 or 7 * steps)).isoformat()
    return (today - timedelta(-ahead % 7 or -7 * steps)).isoformat()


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
