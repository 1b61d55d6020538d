"""Numbers and sums of money, in digits or words. A form with two readings, or with none, is not a number here."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from .english import numerals

MAX_DIGITS = 30
"""A longer run of digits is a code, not a quantity."""


@dataclass(frozen=True, slots=True)
class Number:
    """A quantity at `text[start:end]`, its scale word and currency included."""

    start: int
    end: int
    value: int | float
    currency: str | None = None
    """An ISO 4217 code, or a coin's ticker."""


def _table(rows: dict[str, str]) -> dict[str, str]:
    return {word.replace("_", " "): key for key, words in rows.items() for word in words.split()}


def _any_of(words: Iterable[str]) -> str:
    return "|".join(re.escape(word) for word in sorted(words, key=len, reverse=True))


_LETTER_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9, "t": 10**12}
_SHORT_SCALES = {"mn": 10**6, "mln": 10**6, "mm": 10**6, "bn": 10**9, "bln": 10**9, "tn": 10**12, "trn": 10**12}
# The languages of these words write the decimal mark as a comma.
_COMMA_SCALES = {
    word: 10 ** int(power)
    for word, power in _table(
        {
            "3": "tsd tausend mille тыс тысяча тысячи тысяч",
            "6": "mio millionen millions millón millones milione milioni milhão milhões miljoen млн "
            "миллион миллиона миллионов",
            "9": "mrd milliarde milliarden milliard milliards mil_millones miliardo miliardi bilhão bilhões miljard "
            "млрд миллиард миллиарда миллиардов",
            "12": "трлн",
        }
    ).items()
}
_SCALES = numerals.SCALES | _LETTER_SCALES | _SHORT_SCALES | _COMMA_SCALES | {"lakhs": 10**5, "crores": 10**7}

_CODES = "USD EUR GBP JPY CNY CHF CAD AUD NZD HKD SGD INR RUB KRW BRL MXN ZAR SEK NOK DKK PLN UAH AED BTC ETH XMR USDT"
# "?" marks money whose currency the sign or word does not settle.
_SIGNS = {code.lower(): code for code in _CODES.split()} | _table(
    {
        "USD": "$ us$ u.s.$ us_$",
        "EUR": "€",
        "GBP": "£",
        "CAD": "c$ ca$ can$",
        "AUD": "a$ au$",
        "NZD": "nz$",
        "HKD": "hk$",
        "SGD": "s$",
        "TWD": "nt$",
        "BRL": "r$",
        "MXN": "mx$",
        "INR": "₹",
        "RUB": "₽",
        "KRW": "₩",
        "UAH": "₴",
        "BTC": "₿",
        "CNY": "rmb 人民币",
        "?": "¥ rs rs.",
    }
)
_MONEY = _SIGNS | _table(
    {
        "USD": "dollar dollars us_dollars u.s._dollars us-dollar dólares долларов доллара доллар долл 美元 美金",
        "EUR": "euro euros евро 欧元",
        "GBP": "pounds pound pounds_sterling british_pounds 英镑",
        "CAD": "canadian_dollars",
        "AUD": "australian_dollars",
        "NZD": "new_zealand_dollars",
        "HKD": "hong_kong_dollars 港元 港币",
        "SGD": "singapore_dollars",
        "CHF": "swiss_francs franken",
        "JPY": "yen 円 日元",
        "CNY": "yuan renminbi 元 元人民币",
        "INR": "indian_rupees",
        "RUB": "rubles roubles рублей рубля рубль руб",
        "BTC": "bitcoin bitcoins",
        "ETH": "ether",
        "XMR": "monero",
        "?": "rupees pesos francs kronor kroner dinars",
    }
)

_HAN_DIGITS = {character: n for n, character in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2, "兩": 2}
_HAN_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_HAN = "".join(_HAN_DIGITS | _HAN_SCALES)
_LETTER = r"[A-Za-zÀ-ɏЀ-ӿ]"
_DIGITS = r"(?:\d{1,3}(?:[ \u00a0\u202f\u2009'’]\d{3}(?!\d))+|\d+)(?:[.,]\d+)*"
_WORD = rf"(?:{_any_of(numerals.SMALL | numerals.SCALES)})\b"
_SCALE_WORD = rf"(?:{_any_of(numerals.SCALES)})\b"
_BODY = re.compile(
    rf"(?P<han>(?:(?:{_DIGITS})[ 余多]?)?[{_HAN}](?:[{_HAN}]|[余多](?=[万亿])|{_DIGITS})*)"
    rf"|(?P<digits>{_DIGITS}|(?<![\w.])\.\d+)"
    rf"|\b(?P<words>(?:(?:half|(?:a )?quarter(?: of)?)[ -](?:a[ -])?(?={_SCALE_WORD})|a (?={_SCALE_WORD}))?{_WORD}"
    rf"(?:(?:[ -]|(?<=hundred) and |(?<=thousand) and | and a half (?={_SCALE_WORD})){_WORD}){{0,20}}"
    r"(?: and a half\b)?)",
    re.IGNORECASE,
)
_SCALE = re.compile(rf"(?P<gap>[\s-]?)(?P<word>{_any_of(_SCALES)})(?![\w&])", re.IGNORECASE)
_SIGN_BEFORE = re.compile(rf"(?:(?<!{_LETTER})|(?=[$€£]))({_any_of(_SIGNS)})\s?$", re.IGNORECASE)
_MONEY_AFTER = re.compile(rf"[余多]?\.?[\s-]?(?:de |d['’])?({_any_of(_MONEY)})(?!{_LETTER}|\s?\d)", re.IGNORECASE)
_CODE_BEFORE = re.compile(rf"(?:{_LETTER}|_|\d[:/]|[A-Z]-|\d-\d+-|\d{{4}}-)$")
_CODE_AFTER = re.compile(rf"[:/]\d|-\d+-\d|(?:st|nd|rd|th|s)\b|{_LETTER}+\d", re.IGNORECASE)
_VAGUE_BEFORE = re.compile(
    r"(?:\b(?:several|few|many|quarters of|couple(?: of)?|multi|no)[ -]|[数几上])$", re.IGNORECASE
)
_PART_AFTER = re.compile(
    r"几|分之|[ -](?:third|fourth|fifth|tenth|half)s?\b(?![ -]part)|[ -]quarters? of\b", re.IGNORECASE
)
_RANGE_AFTER = re.compile(
    rf"(?:\s?[-–—~]\s?| to | or | and )[$€£]?[\d.,]{{1,20}}\s?(?:{_any_of(_SCALES)}|[万亿])(?!{_LETTER})", re.IGNORECASE
)
_PLURAL_AFTER = re.compile(r" (?:[A-Za-z]+ )?(?:people|[a-z]+[^s\W]s)\b")


def find_numbers(text: str, start: int = 0, end: int | None = None) -> list[Number]:
    """Every definite number in `text[start:end]`, in order. `thousands`, `1.500` and `CVE-2026-1234` are none."""
    end = len(text) if end is None else end
    found: list[Number] = []
    position = start
    while match := _BODY.search(text, position, end):
        number = _read(text, match, position, end)
        if number:
            found.append(number)
        position = number.end if number else match.end()
    return found


def read_number(text: str) -> Number | None:
    """The number that a phrase such as `about 1.2 million users` states, or None unless it states exactly one."""
    found = find_numbers(text)
    if len(found) != 1:
        return None
    rest = text[: found[0].start] + " " + text[found[0].end :]
    return None if re.search(r"(?<![\w.-])\d", rest) else found[0]


def _read(text: str, match: re.Match[str], floor: int, limit: int) -> Number | None:
    start, end = match.span()
    if end - start > 200:
        return None
    sign = _SIGN_BEFORE.search(text, max(floor, start - 6), start)
    if match["digits"]:
        if not sign and _CODE_BEFORE.search(text, max(0, start - 12), start):
            return None
        value, end = _scaled(text, match["digits"], end, limit, money=bool(sign))
    elif _VAGUE_BEFORE.search(text, max(0, start - 12), start) or _PART_AFTER.match(text, end):
        return None
    else:
        value = _from_han(match["han"]) if match["han"] else numerals.from_words(match["words"])
    if value is None:
        return None
    currency = _MONEY[sign[1].casefold()] if sign and sign[1].casefold() in _MONEY else None
    start = sign.start() if sign else start
    if after := _MONEY_AFTER.match(text, end, limit):
        word = after[1].casefold()
        weight = word in ("pound", "pounds") and text.startswith(" of ", after.end())
        new_sentence = after[0].startswith(".") and match["digits"] is not None and end == match.end()
        if not weight and not new_sentence and (currency in (None, "?") or (sign and sign[1] == "$")):
            currency, end = _MONEY.get(word), after.end()
    if start > floor and text[start - 1] in "-−" and (start == 1 or text[start - 2] in " (\n"):
        value, start = -value, start - 1
    plain = int(value) if value == value.to_integral_value() else float(value)
    return Number(start, end, plain, None if currency == "?" else currency)


def _scaled(text: str, digits: str, end: int, limit: int, money: bool) -> tuple[Decimal | None, int]:
    """The value of digits with the scale words that follow them, and where those end."""
    scale = _SCALE.match(text, end, limit)
    word = scale["word"].casefold() if scale else ""
    if not scale or word not in _SCALES:
        # The 5 of "5-10 million" is not five.
        unclear = _CODE_AFTER.match(text, end, limit) or (len(digits) < 4 and _RANGE_AFTER.match(text, end, limit))
        return None if unclear or re.fullmatch(r"\d{4}-\d\d", text[end - 4 : end + 3]) else _from_digits(digits), end
    if (word in _LETTER_SCALES or word == "mm") and not money and not _MONEY_AFTER.match(text, scale.end(), limit):
        counted = word in ("m", "b") and not scale["gap"] and _PLURAL_AFTER.match(text, scale.end(), limit)
        if not counted and word != "k":
            return None, end  # metres, bytes or tonnes, as likely as not
    value = _from_digits(digits, "," if word in _COMMA_SCALES else ".")
    factor, end = _SCALES[word], scale.end()
    if (more := _SCALE.match(text, end, limit)) and numerals.SCALES.get(more["word"].casefold(), 0) > factor:
        factor, end = factor * numerals.SCALES[more["word"].casefold()], more.end()
    return None if value is None else value * factor, end


def _from_digits(digits: str, decimal_mark: str | None = None) -> Decimal | None:
    bare = re.sub(r"[\s'’]", "", digits)
    groups, marks = re.split(r"[.,]", bare), re.findall(r"[.,]", bare)
    if len(bare) > MAX_DIGITS:
        return None
    if not marks:
        return Decimal(bare)
    if len(marks) == 1:
        head, tail = groups
        could_group = len(tail) == 3 and 0 < len(head) <= 3 and int(head) > 0
        if not could_group or marks[0] == decimal_mark:
            return Decimal(f"{head or 0}.{tail}")
        return Decimal(head + tail) if marks[0] == "," or decimal_mark or int(tail) == 0 else None
    fraction = groups.pop() if marks[-1] != marks[0] else ""
    sizes = [len(group) for group in groups]
    indian = marks[0] == "," and set(sizes[1:-1]) == {2}
    if len(set(marks[: len(groups) - 1])) > 1 or not 0 < sizes[0] <= 3 or sizes[-1] != 3:
        return None
    return Decimal(f"{''.join(groups)}.{fraction or 0}") if indian or set(sizes[1:]) == {3} else None


def _from_han(phrase: str) -> Decimal | None:
    tokens = re.findall(rf"[{_HAN}]|{_DIGITS}", phrase)
    if len(tokens) == 1 and tokens[0] not in "二两兩三四五六七八九十":
        return None  # alone, these are mostly parts of other words
    total, section = Decimal(0), Decimal(0)
    digit: Decimal | None = None
    for token in tokens:
        if token not in _HAN_SCALES:
            if digit:
                return None  # "三四" is "three or four"
            digit = Decimal(_HAN_DIGITS[token]) if token in _HAN_DIGITS else _from_digits(token, ".")
            if digit is None:
                return None
        elif (scale := _HAN_SCALES[token]) < 10**4:
            if digit is None and scale > 10:
                return None
            section, digit = section + (digit or 1) * scale, None
        else:
            section += digit or 0
            total = (total + section) * scale if total < scale else total + section * scale
            section, digit = Decimal(0), None
    if digit and tokens[-1] in _HAN_DIGITS and len(tokens) > 2 and tokens[-2] in _HAN_SCALES:
        digit *= _HAN_SCALES[tokens[-2]] // 10  # "三万五" is 35,000
    return total + section + (digit or 0) or None
