"""The one slip in JSON that is forgiven, in files and in models' replies. Repair libraries also accept cut values."""

import re

_STRING_OR_TRAILING_COMMA = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|,(?=\s*+[\]}])', re.DOTALL)


def without_trailing_commas(text: str) -> str:
    """A comma after a last member becomes a space, so that positions stay."""
    return _STRING_OR_TRAILING_COMMA.sub(lambda found: found[1] or " ", text)
