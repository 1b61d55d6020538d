"""Which way a text is written."""

import re
import unicodedata
from collections import Counter
from typing import Literal

SAMPLE = 2000
"""Characters that are looked at."""

_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")


def direction(text: str) -> Literal["ltr", "rtl"]:
    """By most of its letters. A browser goes by the first, which in Arabic news is often an agency's Latin name."""
    kinds = Counter(map(unicodedata.bidirectional, text[:SAMPLE]))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"


def without_overrides(text: str) -> str:
    """Without the invisible marks that reorder whatever follows them, as in a file named to hide its ending."""
    return _OVERRIDES.sub("", text)
