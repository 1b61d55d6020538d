"""Which columns of a table hold names and aliases, by their headings."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...text.words import plain
from .limits import Unreadable
from .tables import HEADER_ROWS

_ONE_COLUMN_HEADER_ROWS = 5
"""Further down, the lone word "Vendor" is more likely one of the names."""

_PARTY = (
    "(?:supplier|vendor|compan(?:y|ie)|organi[sz]ation|org|entit(?:y|ie)|business|firm|partner|customer|client|account"
    "|third part(?:y|ie)|counterpart(?:y|ie)|provider|manufacturer|lieferant(?:en)?|firma|unternehmen|fournisseur"
    "|societe|entreprise|proveedor|empresa)s?"
)
_NAME = "(?:names?|nom|nombre|naam)"
# The surest first.
_NAME_HEADINGS = (
    re.compile(f"{_PARTY} ?{_NAME}|{_NAME} (?:of |du |de )?(?:the )?{_PARTY}|firmenname"),
    re.compile(f"{_NAME}|{_PARTY}"),
    re.compile(f"(?:{_PARTY} )?(?:legal|official|registered|full|display|primary) (?:entity ?)?{_NAME}?"),
    re.compile("products?|product name|persons?|actors?|threat actors?|brands?|cves?|watchlist"),
)
_ALIAS_HEADING = re.compile(
    f"(?:{_PARTY} )?(?:(?:known |other )?alias(?:es|se| es)?|a ?k ?a|(?:also )?known as"
    "|d ?b ?a|doing business as|trading as"
    "|(?:other|alternat(?:e|ive)|alt|trad(?:e|ing)|short|former|previous|brand|legal|registered) ?names?(?: s)?"
    "|synonyms?|abbreviations?|acronyms?|brands?|formerly)(?: aliases| aka)?"
)


class Line(NamedTuple):
    place: str
    cells: list[str]


class Columns(NamedTuple):
    row: int
    """The header's index among the lines; -1 without one."""
    name: int
    aliases: tuple[int, ...]
    width: int


def find_columns(lines: Sequence[Line]) -> Columns | None:
    """None if no row near the top heads a column of names. Raises `Unreadable` if two columns might be it."""
    best, best_rank = None, (False, 0)
    for row, (_, cells) in enumerate(lines[:HEADER_ROWS]):
        headings = [_heading(cell) for cell in cells]
        filled = sum(map(bool, cells))
        candidates = _name_columns(headings)
        if not candidates or (filled == 1 and row >= _ONE_COLUMN_HEADER_ROWS):
            continue
        # A title such as "Suppliers" may stand above the header, and a row may call its firm a "Vendor".
        rank = (any(map(_ALIAS_HEADING.fullmatch, headings)), filled)
        is_data = row > 0 and sum(map(bool, lines[row - 1].cells)) >= filled > 2 and not rank[0]
        if best is None or rank > best_rank or (rank == best_rank and filled == 1 and row == best[0] + 1):
            best, best_rank = (best, best_rank) if is_data else ((row, headings, candidates), rank)
    if best is None:
        return None
    row, headings, candidates = best
    name = _one_of(candidates, lines[row], lines[row + 1 :])
    aliases = tuple(at for at, heading in enumerate(headings) if at != name and _ALIAS_HEADING.fullmatch(heading))
    width = max(at for at, cell in enumerate(lines[row].cells) if cell) + 1
    return Columns(
        row, name, aliases, width if lines[row].place.startswith("line") else max(len(line.cells) for line in lines)
    )


def _heading(cell: str) -> str:
    """Without case, numbers, punctuation and a remark in brackets. Empty for what is too long to be one."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|\([^()]{3,}\)", " ", cell) if len(cell) <= 60 else ""
    return " ".join(re.findall(r"[^\W\d_]+|#", plain(words))) if not re.search(r"\d\d", words) else ""


def _name_columns(headings: list[str]) -> list[int]:
    matches = ([at for at, heading in enumerate(headings) if pattern.fullmatch(heading)] for pattern in _NAME_HEADINGS)
    return next(filter(None, matches), [])


def _one_of(candidates: list[int], header: Line, below: Sequence[Line]) -> int:
    """Beside "Name", a column "Supplier" may hold codes; or it holds the firms, and the other their contacts."""

    def holds_words(at: int) -> bool:
        values = [line.cells[at] for line in below[:200] if at < len(line.cells) and line.cells[at]]
        return sum(not re.search(r"\d\d|^\d+$", value) for value in values) > len(values) / 2

    worded = [at for at in candidates if holds_words(at)] if len(candidates) > 1 else candidates
    if len(worded) > 1:
        both = " or ".join(repr(header.cells[at]) for at in worded)
        raise Unreadable(f"{header.place}: the names could be in {both}; rename or remove the column that is not meant")
    return (worded or candidates)[0]
