"""Publication dates in any common spelling: read rightly or left unknown."""

import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from .date_words import is_weekday, readings, words_of

MAX_LENGTH = 120

_PARTS = ("year", "month", "day", "weekday", "short weekday")
# Fewer than an event's time may have: "in the evening" or "local time" would change the hour.
_JOINERS = words_of(
    "at of on the am um den kl klo a la las de del el le alle ore il om op r o godz roku às г года в р року о"
)
_YEARS = range(1700, 2200)  # also rules out the Buddhist, Hijri and Persian eras
_PLACEHOLDERS = (datetime(1970, 1, 1, tzinfo=UTC), datetime(1900, 1, 1, tzinfo=UTC), datetime(1899, 12, 30, tzinfo=UTC))

# Names with two common meanings (IST, AST, GST) are left out, so their dates stay unknown. RFC 822 settles CST and PST.
_ZONES = {
    name: hours
    for hours, names in {
        -10: "HST", -9: "AKST", -8: "PST AKDT", -7: "MST PDT", -6: "CST MDT", -5: "EST CDT COT PET", -4: "EDT",
        -3.5: "NST", -3: "ADT BRT ART", -2.5: "NDT", -2: "BRST", 0: "Z UT UTC GMT WET", 1: "CET MEZ MET BST WEST WAT",
        2: "CEST MESZ MEST EET SAST CAT", 3: "EEST MSK МСК EAT TRT IDT", 5: "PKT", 5.75: "NPT", 7: "WIB ICT",
        8: "HKT SGT AWST PHT MYT WITA", 9: "JST KST WIT", 9.5: "ACST", 10: "AEST", 10.5: "ACDT", 11: "AEDT",
        12: "NZST", 13: "NZDT",
    }.items()
    for name in names.split()
}  # fmt: skip
_REGIONS = {"ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles"}
ZONE_NAMES = (*_ZONES, *_REGIONS)

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.,]*(?:Z|[+-]\d\d(?::?\d\d)?)?)?|\d{8}T\d{4,6}(?:Z|[+-][\d:]+)?")
_NUMBER = re.compile(r"(\d+)(?:\.\d+)?")
_CLOCK = re.compile(
    r"""(?:(?<=\d)T)?(?<![\d:+])(?P<hour>\d\d?)
    (?: (?::|\ ?h\ ?)(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?(?!\d)
      | (?<![./-]\d)(?<![./-]\d\d)\.(?P<dotted>\d\d)(?![\d./-])
      | (?=\ ?(?:[ap]\.?\ ?m\b\.?(?!\ \d\d?\.)|uhr\b)) )
    (?:\ ?(?P<half>[ap])\.?\ ?m\b\.?(?!\ \d\d?\.))?(?:\ ?(?:uhr|hrs?|hs|horas|uur|h)\b\.?)?""",
    re.I | re.X,
)
_OFFSET = re.compile(
    r"\s*\(?(?:GMT|UTC?|Z)?\s*([+-])(\d\d?)(?::?(\d\d))?(?![\d/.-])\)?(?:\s*(?:\(.*\)|\[.*\]|[A-Z]{3,5}\b|(?<=00)Z))?"
)
_ZONE_NAME = re.compile(r"[(\[]?\b([A-Z][a-z]+/[A-Za-z_/]+|[A-ZА-Я]{1,5}|utc|gmt|z)\b[)\]]?")
_LABEL = re.compile(r"^(?:first |last )?(?:published|posted|updated|date)(?: on| at)?:? ", re.I)
_EAST_ASIAN = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일号]")
_EAST_ASIAN_CLOCK = re.compile(r"(\d\d?) ?[時时点시] ?(\d\d?) ?[分분](?: ?(\d\d?) ?[秒초])?")
_EAST_ASIAN_HALF = re.compile(r"(?:(上午|午前|오전)|下午|午後|오후) ?([\d:]+)")
_EAST_ASIAN_WEEKDAY = re.compile(r"\([月火水木金土日월화수목금토일]\)|(?:星期|周|週).|.曜日|.요일")
_VIETNAMESE = re.compile(r"(?:ngày )?(\d\d?) tháng (\d\d?),? (?:năm )?(\d{4})", re.I)
_DOT_NET = re.compile(r"^/Date\((\d+)(?:[+-]\d{4})?\)/$")
_NUMERIC = re.compile(r"(?<!\d)(\d{1,4})([./ -]) ?(\d\d?)\2 ?(\d{1,4})(?!\d)")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th|er|[ºo°ª]|-?го)(?![^\W\d])", re.I)


def read_date(value: object, *, day_first: bool | None = None) -> datetime | None:
    """The moment that a string, number or date names, with its own UTC offset; UTC if it gives none.

    None for anything that would need a guess: "March 2026", "yesterday", or 01/02/2024 without `day_first`.
    """
    try:
        found = _read(value, day_first)
    except (ValueError, OverflowError, KeyError, OSError):
        return None
    if found is None or found.year not in _YEARS:
        return None
    found = found if found.tzinfo else found.replace(tzinfo=UTC)
    return None if found in _PLACEHOLDERS else found


def date_order(value: object) -> bool | None:
    """True for a date that can only be read day first, such as 16/03/2026; False for month first; otherwise None."""
    numeric = _NUMERIC.search(value[:MAX_LENGTH]) if isinstance(value, str) else None
    if not numeric or len(numeric[1]) > 2 or read_date(value) is None:
        return None
    first, second = int(numeric[1]), int(numeric[3])
    return None if max(first, second) <= 12 else first > 12


def _read(value: object, day_first: bool | None) -> datetime | None:
    if isinstance(value, datetime):
        return value
    if isinstance(value, date):
        return datetime.combine(value, time())
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    text = " ".join(str(value).split())
    if len(text) > MAX_LENGTH:
        return None
    if _ISO.fullmatch(text) and text[11:13] != "24":
        return datetime.fromisoformat(text)
    text = _plain(text)
    if number := _NUMBER.fullmatch(text):
        return _from_digits(number[1])

    clock, zone = timedelta(), None
    if found := _CLOCK.search(text):
        clock = _since_midnight(found)
        before, after = text[: found.start()], text[found.end() :]
        if offset := _OFFSET.match(after):
            zone, after = _offset_zone(offset), after[offset.end() :]
        else:
            zone, after = _named_zone(after)
        text = f"{before} {after}"
    else:
        zone, text = _named_zone(text)
    day = _day(text, day_first) or _day(_without_weekday(text), day_first)
    if day is None:
        return None
    moment = datetime.combine(day, time(), zone) + clock
    return moment.replace(tzinfo=timezone(moment.utcoffset() or timedelta())) if zone else moment


def _plain(text: str) -> str:
    """ASCII digits and dashes, and East Asian dates in the ISO order."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        text = "".join(str(int(c)) if c.isdecimal() else c for c in text if unicodedata.category(c) != "Cf")
        text = re.sub("[‐‑–—−]", "-", text)
        text = _EAST_ASIAN_WEEKDAY.sub(" ", _EAST_ASIAN.sub(r"\1-\2-\3 ", text))
        text = _EAST_ASIAN_CLOCK.sub(lambda m: f"{m[1]}:{m[2]:0>2}:{m[3] or '':0>2}", text)
        text = _EAST_ASIAN_HALF.sub(lambda m: f"{m[2]} {'am' if m[1] else 'pm'}", text)
        text = _VIETNAMESE.sub(r"\3-\2-\1 ", text)
    text = _DOT_NET.sub(r"\1", text)
    return _LABEL.sub("", text.strip("'\" "))


def _from_digits(digits: str) -> datetime | None:
    if digits.startswith(("19", "20")) and len(digits) in (8, 10, 12, 14):
        # Ten such digits are an hour of this century, or epoch seconds of the 2030s.
        return None if len(digits) == 10 else datetime.fromisoformat(f"{digits[:8]}T{digits[8:]:0<6}")
    for per_second in (1, 10**3, 10**6, 10**9):
        if 631_152_000 <= int(digits) // per_second < 4_102_444_800:  # 1990 to 2100
            return datetime.fromtimestamp(int(digits) / per_second, UTC)
    return None


def _since_midnight(clock: re.Match[str]) -> timedelta:
    hour, minute = int(clock["hour"]), int(clock["minute"] or clock["dotted"] or 0)
    second = int(clock["second"] or 0)
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"].lower() == "p")
    if (hour, minute, second) > (24, 0, 0) or minute > 59 or second > 60:
        raise ValueError("not a time of day")
    return timedelta(hours=hour, minutes=minute, seconds=min(second, 59) + float(f"0.{clock['fraction'] or 0}"))


def _offset_zone(offset: re.Match[str]) -> tzinfo:
    hours, minutes = int(offset[2]), int(offset[3] or 0)
    if hours > 14 or minutes > 59:
        raise ValueError("not an offset")
    return timezone(timedelta(hours=hours, minutes=minutes) * (-1 if offset[1] == "-" else 1))


def _named_zone(text: str) -> tuple[tzinfo | None, str]:
    """The zone that `text` names, and the rest. An unknown name stays in the rest, where it voids the date."""
    for found in _ZONE_NAME.finditer(text):
        name, rest = found[1], f"{text[: found.start()]} {text[found.end() :]}"
        if name.upper() in _ZONES:
            return timezone(timedelta(hours=_ZONES[name.upper()])), rest
        if name in _REGIONS or "/" in name:
            return ZoneInfo(_REGIONS.get(name, name)), rest
    return None, text


def _day(text: str, day_first: bool | None) -> date | None:
    text = _ORDINAL.sub("", text)
    numbers = re.findall(r"\d+", text)
    if len(numbers) == 3 and (numeric := _NUMERIC.search(text)):
        return _numeric_day(numeric, day_first) if None in _months(text) else None
    if len(numbers) != 2:
        return None
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    months = _months(text) - {None}
    if len(months) != 1 or len(day) > 2:
        return None
    return date(_year(year), months.pop() or 0, int(day))


def _months(text: str) -> set[int | None]:
    """The month that `text` names, in each language that knows all its words. None stands for no month."""
    found: set[int | None] = set()
    for terms in readings(tuple(word for word in words_of(text) if word not in _JOINERS)):
        months = {term.number for term in terms if term.kind == "month"}
        if len(months) < 2 and all(term.kind in _PARTS for term in terms):
            found.add(min(months, default=None))
    return found


def _without_weekday(text: str) -> str:
    """A date without the weekday at either end, which feeds often translate while the month stays English."""
    pieces = re.split(r"(?<=[^\W\d]\.)\s|[,،]|(?<=[^\W\d])\s(?=\d)", text.strip(" ,-"), maxsplit=1)
    if len(pieces) == 2 and (is_weekday(words_of(pieces[0])) or re.fullmatch(r"[^\W\d]\.?", pieces[0])):
        return pieces[1]
    rest, _, last = text.strip(" ,-").rpartition(" ")
    return rest if is_weekday(words_of(last)) else text


def _numeric_day(numeric: re.Match[str], day_first: bool | None) -> date | None:
    first, separator, second, third = numeric.groups()
    if len(first) == 4:
        return date(int(first), int(second), int(third))
    if len(third) == 2 and separator in "- " and day_first is None:
        return None  # 26-03-16 may begin or end with its year
    one, other = int(first), int(second)
    if max(one, other) > 12 or one == other:
        day_first = one > 12
    elif day_first is None:
        if separator != ".":  # no country writes the month first with dots
            return None
        day_first = True
    return date(_year(third), other, one) if day_first else date(_year(third), one, other)


def _year(digits: str) -> int:
    if len(digits) == 2:
        return int(digits) + (2000 if int(digits) < 69 else 1900)
    return int(digits)
