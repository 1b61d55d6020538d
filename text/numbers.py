"""Numbers and sums of money, in digits or words. A form with two readings, or with none, is not a number here."""

from dataclasses import dataclass
from decimal import Decimal

import regex

from .currencies import Money, currency_of, money_after, money_before
from .digits import DIGITS, HAN_NUMERALS, from_digits, from_han
from .english import numerals
from .scales import SCALE_WORD, Scale, scale_of


@dataclass(frozen=True, slots=True)
class Number:
    """A quantity at `text[start:end]`, its scale word and currency included."""

    start: int
    end: int
    value: int | float
    currency: str | None = None
    """An ISO 4217 code, or a coin's ticker."""


_CONTEXT = 80
"""Characters on either side that show a number's language."""

_LETTER = r"[\p{Latin}\p{Cyrillic}]"
_HANGUL = "십백천만억조"
_SCALE_NAME = rf"(?:{'|'.join(numerals.SCALES)})\b"
_WORD = rf"(?:(?:{'|'.join(numerals.SMALL)})\b|{_SCALE_NAME})"
_BODY = regex.compile(
    rf"(?P<han>(?:(?>{DIGITS})[ 余多여]?+(?!(?<= )[{_HANGUL}](?![{_HANGUL} ]|명|원|건|개|$))|(?![{_HANGUL}]))"
    rf"[{HAN_NUMERALS}]"
    rf"(?:[{HAN_NUMERALS}]|[余多여](?=[万亿만억])|(?<=[만억조]) (?=[\d,]+[{_HANGUL}여명원건개])|{DIGITS})*)"
    rf"|(?P<digits>{DIGITS}|(?<![\w.])\.\d+)"
    rf"|\b(?P<words>(?:(?:half|(?:a )?quarter(?: of)?)[ -](?:a[ -])?(?={_SCALE_NAME})|a (?={_SCALE_NAME}))?{_WORD}"
    rf"(?:(?:[ -]|(?<=hundred) and |(?<=thousand) and | and a half (?={_SCALE_NAME})){_WORD}){{0,20}}"
    r"(?: and a half\b)?)",
    regex.I,
)
_GAP = regex.compile(r"\s{0,2}|-")
_NEXT_PART = regex.compile(rf"\.? (?P<digits>{DIGITS})")
_CODE_BEFORE = regex.compile(rf"(?:{_LETTER}|_|\d[:/⁄^]|[A-Z][-‐‑–]|\d[-‐‑–]\d+[-‐‑–]|\d{{4}}[-‐‑]|\d ?[x×] ?)$")
_CODE_AFTER = regex.compile(
    rf"[:/⁄^]\d|-\d+-\d|(?:st|nd|rd|th|s)\b|{_LETTER}+\d| ?\p{{No}}|[⁻eE][-+]?\d| ?[x×] ?10", regex.I
)
_VAGUE_BEFORE = regex.compile(
    r"(?:\b(?:several|few|many|quarters of|couple(?: of)?|multi|no)[ -]|[数數几幾上何수])$", regex.I
)
_PART_AFTER = regex.compile(
    r"几|分[之の]|[割成](?!员|人)|[ -](?:third|fourth|fifth|tenth|half)s?\b(?![ -]part)|[ -]quarters? of\b", regex.I
)
_HALF_AFTER = regex.compile(
    r" ?(?:and a half|y medi[oa]|e mei[oa]|e mezzo|et demie?|с половиной|ونصف|וחצי|ครึ่ง|rưỡi|半|반)"
)
_SMALL_CHANGE = regex.compile(r"[ -]?(?:cents?|pence|centavos|centimes|¢)(?!\w)", regex.I)
_RANGE_AFTER = regex.compile(
    r"(?:\s?[-–—~〜至到]\s?| (?:to|or|and|bis|und|oder|à|et|ou|a|y|o|e|tot|do|до|и|или|ile) )\p{Sc}?\d[\d.,]{0,20}\s?",
    regex.I,
)
_PLURAL_AFTER = regex.compile(r" (?:[A-Za-z]+ )?(?:people|[a-z]+[^s\W]s)\b")
# No scale words are known in these scripts, so any word after a number may be one.
_UNKNOWN_SCRIPT = regex.compile(
    r"\s?[\p{L}--[\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}\p{Devanagari}\p{Bengali}\p{Thai}\p{Han}"
    r"\p{Hiragana}\p{Katakana}\p{Hangul}\p{Common}]]",
    regex.V1,
)
_ENGLISH = regex.compile(r"\b(?:the|and|of|with|from|for|were|has|have|about|than|said|its|their|they)\b", regex.I)
_IBERIAN = regex.compile(r"\b(?:de|del|dos|das|los|las|em|que|pesos|dólares|reais)\b", regex.I)
_NOT_IBERIAN = regex.compile(r"\.| (?:kč|eur|euro|lei|kuna|korun|czk)\b", regex.I)
_LONG_SCALE_LANGUAGE = regex.compile(r"\b(?:der|das|und|eine?|von|les|des|une?|de|d['’]\w+|Billion (?:Euro|Dollar))\b")
_CHANGES_THE_NUMBER = regex.compile(
    r"(?<![\w-])(?:half|halves|quarters? of|(?:third|fifth|tenth)s? of|twice|double|triple|tens|scores|minus|hälfte"
    r"|moitié|mitad|metade|metà|половин\w+)(?![\w-])|(?<![\w.]|[^\W\d]-)\d|\p{No}|\p{Sc}",
    regex.I,
)


def find_numbers(text: str, start: int = 0, end: int | None = None) -> list[Number]:
    """Every definite number in `text[start:end]`, in order. `thousands`, `1.500` and `CVE-2026-1234` are none."""
    end = len(text) if end is None else end
    found: list[Number] = []
    position = floor = start
    while match := _BODY.search(text, position, end):
        number = _read(text, match, floor, end)
        if number:
            found.append(number)
        position = floor = number.end if number else match.end()
    return found


def read_number(text: str) -> Number | None:
    """The number that a phrase such as `about 1.2 million users` states.

    None unless it states exactly one, and nothing is left over that could change it: a digit, a scale or a fraction.
    """
    found = find_numbers(text)
    if len(found) != 1:
        return None
    rest = f"{text[: found[0].start]} {text[found[0].end :]}"
    is_changed = _CHANGES_THE_NUMBER.search(rest) or _UNKNOWN_SCRIPT.search(rest) or _has_scale(rest)
    return None if is_changed else found[0]


def may_state(words: str, value: float) -> bool | None:
    """Whether the words can mean the value that a model read in them. None if they hold no number that is known."""
    numbers = find_numbers(words)
    rest = words
    for number in reversed(numbers):
        rest = f"{rest[: number.start]} {rest[number.end :]}"
    if numbers and not _has_scale(rest):
        return any(number.value == value for number in numbers)
    if numbers:
        return all(abs(value) > abs(number.value) for number in numbers)  # "un millón 200 mil"
    if not _significant(words):
        return None
    # "1.500" can be 1500 or 1.5. "2 billones" can be 2 with nine zeros or twelve, but never 2.
    return _significant(words) == _significant(f"{value:f}") and (abs(value) >= 1000 or not _has_scale(words))


def reads_as_english(text: str, start: int, end: int) -> bool:
    return bool(_ENGLISH.search(text, max(0, start - _CONTEXT), end + _CONTEXT))


def _significant(text: str) -> str:
    return "".join(str(int(character)) for character in text if character.isdecimal()).strip("0")


def _has_scale(text: str) -> bool:
    words = (SCALE_WORD.match(text, word.start()) for word in regex.finditer(r"[^\W\d]{3,}", text))
    return any(word and len(word[0]) > 2 and word[0].lower() not in ("mill", "bin", "grand", "tri") for word in words)


def _read(text: str, match: regex.Match[str], floor: int, limit: int) -> Number | None:
    start, end = match.span()
    if end - start > 200:
        return None
    before = money_before(text, floor, start)
    if match["digits"]:
        if not before and _CODE_BEFORE.search(text, max(0, start - 12), start):
            return None
        value, end = _scaled(text, match["digits"], end, limit, before)
    elif _VAGUE_BEFORE.search(text, max(0, start - 12), start):
        return None
    elif match["han"]:
        # In Chinese, 兆 is a million as well as a million million.
        unsure = "兆" in match["han"] and not text.startswith(("円", "ドル", "ウォン"), end)
        value = None if unsure else from_han(match["han"])
    elif (value := numerals.from_words(match["words"])) is not None and _scale_at(text, end, limit):
        value, end = _scaled(text, f"{value:f}", end, limit, before)
    if value is None or _PART_AFTER.match(text, end) or _HALF_AFTER.match(text, end) or _SMALL_CHANGE.match(text, end):
        return None
    is_scaled = end > match.end()
    abbreviated = is_scaled and text.startswith(".", end) and text[end - 7 : end].lower() not in ("million", "billion")
    after = money_after(text, end + abbreviated, limit, signed=bool(before))
    currency = currency_of(before.names + after.names)
    if before.names + after.names == ("$",) and regex.match("mil(?:lón|lones)?\\b", text[match.end() : end].strip()):
        currency = None  # in Spanish, it is as often pesos
    start, end = before.edge, after.edge if after.edge > end + abbreviated else end
    if start > floor and text[start - 1] in "-−" and (start == 1 or text[start - 2] in " (\n"):
        is_range = regex.search(r"\d\w{0,8} $", text[max(0, start - 11) : start - 1])
        value, start = (value, start) if is_range else (-value, start - 1)
    return Number(start, end, int(value) if value == value.to_integral_value() else float(value), currency)


def _scaled(text: str, digits: str, end: int, limit: int, before: Money) -> tuple[Decimal | None, int]:
    """The value of digits with the scale words that follow them, and where those end."""
    word = _scale_at(text, end, limit)
    scale = _meaning(text, word, end, limit, before) if word else None
    if word is None or scale is None:
        return (None if _is_unclear(text, digits, end, limit) else from_digits(digits, _mark(text, end))), end
    value = from_digits(digits, scale.decimal_mark)
    if value is None or scale.factor is None:
        return None, end
    factor, end = scale.factor, word.end()
    while (more := _scale_at(text, end, limit)) and len(more[0]) > 1:  # "mil millones", "lakh crore"
        further = scale_of(more)
        if further.also_a_word:
            break
        if further.factor is None or further.factor < factor or factor > 10**12:
            return None, end
        factor, end = factor * further.factor, more.end()
    value *= factor
    # "2 млн 300 тыс."
    if (part := _NEXT_PART.match(text, end, limit)) and (smaller := _scale_at(text, part.end(), limit)):
        rest = (from_digits(part["digits"]) or 0) * (scale_of(smaller).factor or 0)
        if 1000 <= rest < factor and len(smaller[0]) > 1:
            return value + rest, smaller.end()
    return value, end


def _scale_at(text: str, position: int, limit: int) -> regex.Match[str] | None:
    gap = 1 if text.startswith("-", position) else _GAP.match(text, position).end() - position
    return None if "\n\n" in text[position : position + gap] else SCALE_WORD.match(text, position + gap, limit)


def _meaning(text: str, word: regex.Match[str], digits_end: int, limit: int, before: Money) -> Scale | None:
    """What a scale word means where it stands. None if it is no scale there."""
    scale, spelling, unsure = scale_of(word), word[0].lower(), Scale(None)
    is_money = bool(before or money_after(text, word.end() + text.startswith(".", word.end()), limit, signed=False))
    nearby = text[max(0, digits_end - _CONTEXT) : word.end() + _CONTEXT]
    english = bool(_ENGLISH.search(nearby))
    if spelling in ("m", "b", "t", "mm", "cr"):
        attached = word.start() == digits_end
        counted = spelling in ("m", "b") and attached and _PLURAL_AFTER.match(text, word.end(), limit)
        in_rupiah = currency_of(before.names) == "IDR"  # where M is a milliard
        return scale if (is_money or counted) and not in_rupiah else unsure  # else metres, bytes or tonnes
    if spelling == "mil":  # a thousand in Spanish and Portuguese; a million in Czech, Romanian and English slang
        bare_sign = before.names in (("$",), ("£",)) and not _IBERIAN.search(nearby)
        elsewhere = _NOT_IBERIAN.match(text, word.end()) and not (
            text.startswith(".", word.end()) and _IBERIAN.search(nearby)
        )
        return unsure if english or bare_sign or elsewhere else scale
    if spelling in ("bln", "tn") and not (english or before):  # twelve zeros in Polish, three in Swedish
        return unsure
    if scale.also_a_word and english:
        return unsure
    if scale.also_a_word and spelling in ("mi", "bi", "tri", "mia", "mill", "md", "mds") and not is_money:
        return unsure
    if spelling in ("million", "billion", "trillion") and not english and _LONG_SCALE_LANGUAGE.search(nearby):
        return Scale(10**6) if spelling == "million" else unsure  # a French or German billion has twelve zeros
    return scale


def _is_unclear(text: str, digits: str, end: int, limit: int) -> bool:
    """Whether digits are part of a code, or lack a scale that follows later, as the 5 of "5-10 million" does."""
    if _CODE_AFTER.match(text, end, limit) or _UNKNOWN_SCRIPT.match(text, end, limit):
        return True
    if regex.fullmatch(r"\d{4}[-‐‑–]\d\d", text[end - 4 : end + 3]):
        return True
    upper = _RANGE_AFTER.match(text, end, limit) if len(digits) < 5 else None
    return bool(
        upper and (_scale_at(text, upper.end(), limit) or regex.match(f"[{HAN_NUMERALS}]", text, pos=upper.end()))
    )


def _mark(text: str, end: int) -> str | None:
    """Coins are counted in thousandths, so "1.000 BTC" is one."""
    return "." if regex.match(r" ?(?:btc|eth|xmr|bitcoin)", text[end : end + 8], regex.I) else None
