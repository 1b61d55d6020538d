"""Digits with their marks, and Chinese, Japanese and Korean numerals, to values."""

import re
from decimal import Decimal

MAX_DIGITS = 30
"""A longer run of digits is a code, not a quantity."""

DIGITS = r"(?:\d{1,3}(?:[ \u00a0\u202f\u2009'’٬]\d{3}(?!\d))+|\d+)(?:[.,٫．]\d+|(?:(?<=[０-９])，|\u200b)\d+)*+"

_MARKS = str.maketrans("٫．，", "..,")
_HAN_DIGITS = {character: n for n, character in enumerate("零一二三四五六七八九")} | {"〇": 0, "两": 2, "兩": 2}
_HAN_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8, "兆": 10**12}
_HAN_SCALES |= {"십": 10, "백": 100, "천": 1000, "만": 10**4, "억": 10**8, "조": 10**12}
HAN_NUMERALS = "".join(_HAN_DIGITS | _HAN_SCALES)


def from_digits(digits: str, decimal_mark: str | None = None) -> Decimal | None:
    """None if the marks allow two readings, as in "1.500". With the mark `either`, "1,500" has two as well."""
    bare = re.sub(r"[\s'’٬]", "", digits).translate(_MARKS)
    groups, marks = re.split(r"[.,]", bare), re.findall(r"[.,]", bare)
    if len(bare) > MAX_DIGITS or "\u200b" in bare:
        return None
    if not marks:
        return Decimal(bare)
    if len(marks) == 1:
        head, tail = groups
        could_group = "٫" not in digits and len(tail) == 3 and 0 < len(head) <= 3 and int(head) > 0
        if not could_group or marks[0] == decimal_mark:
            return Decimal(f"{head or 0}.{tail}")
        if decimal_mark == "either":
            return Decimal(head + tail) if int(tail) == 0 else None
        return Decimal(head + tail) if marks[0] == "," or decimal_mark or int(tail) == 0 else None
    fraction = groups.pop() if marks[-1] != marks[0] else ""
    sizes = [len(group) for group in groups]
    indian = marks[0] == "," and set(sizes[1:-1]) == {2}
    if len(set(marks[: len(groups) - 1])) > 1 or not 0 < sizes[0] <= 3 or sizes[-1] != 3:
        return None
    return Decimal(f"{''.join(groups)}.{fraction or 0}") if indian or set(sizes[1:]) == {3} else None


def from_han(phrase: str) -> Decimal | None:
    tokens = re.findall(rf"[{HAN_NUMERALS}]|{DIGITS}", phrase)
    if len(tokens) == 1 and tokens[0] not in "二两兩三四五六七八九十":
        return None  # alone, these are mostly parts of other words
    total, section = Decimal(0), Decimal(0)
    digit: Decimal | None = None
    for token in tokens:
        if token not in _HAN_SCALES:
            if digit:
                return None  # "三四" is "three or four"
            digit = Decimal(_HAN_DIGITS[token]) if token in _HAN_DIGITS else from_digits(token, ".")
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
