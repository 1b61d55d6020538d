"""Words that a line's end divided, or that lost a ligature. The document's own spelling counts before a word list's."""

import re
from collections.abc import Container
from functools import cached_property, lru_cache

from .lines import UNKNOWN

LINE_END = "\0"
"""Follows a hyphen that ended a line, until it is known whether the hyphen belongs to the word."""

_DIVIDED = re.compile(rf"(?<!\w)(\w++)([-‐\xad]){LINE_END}(?=(\w*))")
_WORD = re.compile(r"\w+")
_COMPOUND = re.compile(r"(?<!\w)(?=(\w++[-‐]\w+))")
_DAMAGED = re.compile(rf"(?<![\w{UNKNOWN}])[^\W\d]*+{UNKNOWN}[^\W\d]*+(?![\w{UNKNOWN}])")
_LINK = re.compile(r"(?:://|www\.|@)\S*$")
_SUFFIX = re.compile(r"(?:[a-z]?(?:ing|ion|ity|ive|ous|ized)|ment|ness|ly|ed|er|ence|ance|able|ware|ture|less|ship)s?")
_CONJUNCTIONS = {"and", "or", "und", "oder", "bzw", "och", "og"}
_COMPOUNDING = {"de", "nl", "da", "no", "sv", "fi"}
"""Languages that write compounds as one word, and so have more than any list holds."""
_LIGATURES = ("fi", "fl", "ff", "ffi", "ffl", "ti", "tt", "ft", "tti")


class DocumentVocabulary:
    """How one document spells its words."""

    def __init__(self, text: str) -> None:
        self._text = text
        whole = re.sub(rf"(?<!\w)\w++[-‐\xad]{LINE_END}\w*", " ", text).lower()
        self._words = set(_WORD.findall(whole))
        self._compounds = {compound.replace("‐", "-") for compound in _COMPOUND.findall(whole)}

    def undivided(self) -> str:
        """The text with "ransom-ware" joined, and "zero-day" and "CVE-2026-41234" as they are."""
        return _DIVIDED.sub(self._at_line_end, self._text).replace(LINE_END, "").replace("\xad", "")

    def with_ligatures(self, text: str) -> str:
        """An unknown glyph is a ligature if exactly one makes a word."""

        def restored(damaged: re.Match[str]) -> str:
            spellings = [damaged[0].replace(UNKNOWN, ligature) for ligature in _LIGATURES if len(damaged[0]) > 2]
            words = [word for word in spellings if self._is_word(word.lower())]
            return words[0] if len(words) == 1 else damaged[0]

        return _DAMAGED.sub(restored, text) if UNKNOWN in text else text

    def _at_line_end(self, found: re.Match[str]) -> str:
        start, hyphen, rest = found.groups()
        if hyphen == "\xad" and (start + rest).isalpha():
            return start
        if rest in _CONJUNCTIONS and not self._is_word((start + rest).lower()):
            return f"{start}- "  # "two- and three-day"
        in_link = _LINK.search(self._text[max(0, found.start() - 200) : found.start()])
        return f"{start}-" if in_link or not self._is_one_word(start, rest) else start

    def _is_one_word(self, start: str, rest: str) -> bool:
        if len(start) < 2 or not (start + rest).isalpha() or not rest:
            return False
        first, second = start.lower(), rest.lower()
        if f"{first}-{second}" in self._compounds:
            return False
        if first + second in self._words:
            return True
        if rest[0].isupper() != start.isupper():  # "anti-Western", "US-based"
            return False
        if self._is_inflected_word(first + second) or _SUFFIX.fullmatch(second):
            return True
        if not self._is_word(second) or first == "un" or self._language in _COMPOUNDING:
            return True
        if not self._divides_words or second.endswith(("ed", "ing")):
            return False
        if start[0].isupper():
            return first not in self._words
        return not self._is_word(first)

    def _is_word(self, word: str) -> bool:
        return word in self._words or word in self._word_list

    def _is_inflected_word(self, word: str) -> bool:
        return self._is_word(word) or self._is_word(re.sub("(?:ers?|s|ed|ing)$", "", word))

    @cached_property
    def _divides_words(self) -> bool:
        """Browsers and word processors seldom do, so their hyphens at a line's end are the author's."""
        halves = ((start.lower(), rest) for start, _, rest in _DIVIDED.findall(self._text))
        return any(self._is_word(start + rest) and not self._is_word(rest) for start, rest in halves if rest)

    @cached_property
    def _word_list(self) -> Container[str]:
        return _word_list(self._language)

    @cached_property
    def _language(self) -> str | None:
        import chardet

        # chardet names the language of the first 2 kB, which would often be a cover page.
        middle = self._text[len(self._text) // 3 :][:2000].replace(LINE_END, "")
        return chardet.detect(middle.encode(errors="replace"))["language"]


@lru_cache(maxsize=2)
def _word_list(language: str | None) -> Container[str]:
    from spellchecker import SpellChecker

    known = language if language and language in SpellChecker.languages() else "en"
    return SpellChecker(language=known).word_frequency.dictionary
