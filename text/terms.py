"""An article's words as the search index holds them, and the passage in which a query's words are found."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from .queries import Query
from .similarity import UNSPACED
from .windows import Range
from .words import plain

MAX_CHARACTERS = 100_000
"""Of one text. PostgreSQL holds no more than a megabyte of its terms and their places."""
EXCERPT_CHARACTERS = 300

# An entry is removed from SQLite's index by cutting its text again, so a change here needs a migration that empties it.
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]"
_TOKEN = regex.compile(rf"\d{{1,3}}(?:,\d{{3}})+\b|{_LETTER}{{1,60}}(?:'s\b)?|[{UNSPACED}]\p{{M}}*", regex.V1)
_LATIN_TOKEN = re.compile(r"\d{1,3}(?:,\d{3})+\b|[^\W_]{1,60}(?:'s\b)?")
_BEYOND_LATIN = re.compile("[^\x00-\xb1\xbf-\u024f\u2010-\u2027\u20a0-\u20bf]")
_NO_PART = re.compile("[^0-9a-z\x80-\U0010ffff]|[\\s\u0591-\u05c7\u0640\u064b-\u065f]")
_ENDINGS = ((re.compile(r"(?<![su])s$"), ""), (re.compile(r"(?:ing|ed|e)$"), ""), (re.compile(r"y$"), "i"))
_SPACE = re.compile(r"\s")


class Excerpt(NamedTuple):
    text: str
    matches: list[Range]
    """In `text`."""

    def pieces(self) -> list[tuple[str, bool]]:
        """The text, cut where a match starts or ends, and whether each piece is one."""
        edges = [0, *(edge for match in self.matches for edge in match), len(self.text)]
        return [(self.text[start:end], bool(at % 2)) for at, (start, end) in enumerate(pairwise(edges))]


def terms(text: str) -> list[str]:
    """In order, without case, accents or English endings."""
    return list(filter(None, map(_term, _tokens(text))))


def excerpt(text: str, query: Query) -> Excerpt:
    """The passage with the most of a query's terms, or else the opening."""
    found, length = _places(text, query), EXCERPT_CHARACTERS
    starts = [start for start, _, _ in found]
    stretches = (found[at : bisect_right(starts, start + length * 3 // 4)] for at, start in enumerate(starts))
    best = max(stretches, key=lambda stretch: len({term for _, _, term in stretch}), default=[(0, 0, 0)])
    first, last = best[0][0], max(end for _, end, _ in best)
    start = max(0, first - max(0, length - (last - first)) // 3)
    if start and (space := _SPACE.search(text, start, first)):
        start = space.end()
    end = max(last, start + length)
    if space := _SPACE.search(text, end, end + 30):
        end = space.start()
    opening = "…" * bool(start)
    shift = len(opening) - start
    matches: list[Range] = []
    for left, right, _ in found:
        if start <= left and right <= end and (not matches or matches[-1][1] <= left + shift):
            matches.append((left + shift, right + shift))
    return Excerpt(opening + _SPACE.sub(" ", text[start:end]) + "…" * (end < len(text)), matches)


def _places(text: str, query: Query) -> list[tuple[int, int, int]]:
    """Each match's start and end, and which of the query's requirements it meets."""
    text = text[:MAX_CHARACTERS].replace("’", "'")
    tokens = [token for token in _tokens(text) if _term(token)]
    held = list(map(_term, tokens))
    distinct = set(held)
    runs = []
    for number, options in enumerate(query.required):
        for option in options:
            *before, last = terms(option.text) or [""]
            endings = {term for term in distinct if term.startswith(last)} if option.is_prefix else {last}
            ends = [at for at, term in enumerate(held) if term in endings]
            runs += [(at - len(before), at, number) for at in ends if held[max(0, at - len(before)) : at] == before]
    starts, position = [], 0
    for token in tokens[: max((last + 1 for _, last, _ in runs), default=0)]:
        starts.append(text.index(token, position))
        position = starts[-1] + len(token)
    return sorted((starts[first], starts[last] + len(tokens[last]), number) for first, last, number in runs)


def _tokens(text: str) -> list[str]:
    """Where the two patterns agree, the standard library's is faster."""
    text = text[:MAX_CHARACTERS].replace("’", "'")
    return list((_TOKEN if _BEYOND_LATIN.search(text) else _LATIN_TOKEN).findall(text))


@lru_cache(maxsize=30_000)
def _term(token: str) -> str:
    term = _NO_PART.sub("", plain(token.removesuffix("'s")))[:60]
    for ending, replacement in _ENDINGS:
        root = ending.sub(replacement, term)
        term = root if len(root) > 2 and term.isalpha() else term
    return term
