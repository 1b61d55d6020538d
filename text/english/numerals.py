"""Numbers in English words."""

import re
from decimal import Decimal

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
SMALL = {word: n for n, word in enumerate(_ONES.split())} | {word: 20 + 10 * n for n, word in enumerate(_TENS.split())}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7}
SCALES |= {"billion": 10**9, "trillion": 10**12}


def from_words(phrase: str) -> Decimal | None:
    words = [word for word in re.split(r"[ -]", phrase.casefold()) if word not in ("and", "of")]
    total, current, last = Decimal(0), Decimal(0), 0
    for index, word in enumerate(words):
        if word in ("half", "quarter"):
            part = Decimal("0.5" if word == "half" else "0.25")
            current += part * (last if index > 1 and words[index - 2] in SCALES else 1)
        elif word == "a":
            current += 1 if index == 0 and words[1] in SCALES else 0
        elif word in SMALL:
            if index and words[index - 1] in SMALL and not (last >= 20 and SMALL[word] < 10):
                return None  # "nineteen eighty", "two three"
            last = SMALL[word]
            current += last
        elif word not in SCALES or not (current or total):
            return None
        else:
            last = SCALES[word]
            if last <= 100:
                current *= last
            else:
                total, current = (total + current) * last if total < last else total + current * last, Decimal(0)
    return total + current
