"""Words as they are compared and searched."""

import re
import unicodedata

HAN = "\u3040-\u30ff\u3400-\u9fff"
"""For a character class: the scripts without spaces, in which each character counts as a word."""


def plain(text: str) -> str:
    """Text without case or Latin accents, so that "Société" finds "SOCIETE"."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold())))
