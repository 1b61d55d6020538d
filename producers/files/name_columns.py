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
    f"(?:{_PARTY} )?(?:aliasse|nick ?names?|a ?k ?a|(?:also )?known as"
    "|d ?b ?a|doing business as|trading as"
    "|(?:other|alternat(?:e|ive)|alt|trad(?:e|ing)|short|former|previous|brand|legal|registered) ?names?(?: s)?"
    "|synonyms?|abbreviations?|acronyms?|brands?|formerly|also called)"
    "|(?:.* )?(?:alias(?:es)?|aka)(?: .*)?"
)


class TableLine(NamedTuple):
    place: str
    cells: list[str]


class Columns(NamedTuple):
    row: int
    """The header's index among the lines; -1 without one."""
    name: int
    aliases: tuple[int, ...]
    width: int


def find_columns(lines: Sequence[TableLine]) -> Columns | None:
    """None if no row near the top heads a column of names. Raises `Unreadable` if two columns might be it."""
    rows = [row for row in range(min(len(lines), HEADER_ROWS)) if _may_be_header(lines, row)]
    if not rows:
        return None
    # A title such as "Suppliers" may stand above the header. It is narrower, or else it comes first.
    row = max(
        rows,
        key=lambda row: (bool(_alias_columns(lines[row])), width := _filled(lines[row]), row if width == 1 else -row),
    )
    header = lines[row]
    name = _one_of(_name_columns(header), header, lines[row + 1 :])
    aliases = tuple(at for at in _alias_columns(header) if at != name)
    return Columns(row, name, aliases, max(at for at, cell in enumerate(header.cells) if cell) + 1)


def _may_be_header(lines: Sequence[TableLine], row: int) -> bool:
    """In a column that calls each firm a "Vendor" or a "Customer", the first of these is no heading."""
    line, columns = lines[row], _name_columns(lines[row])
    if _filled(line) == 1:
        return bool(columns) and row < _ONE_COLUMN_HEADER_ROWS
    alike = (other for other in lines[:HEADER_ROWS] if _filled(other) > 1 and other.cells != line.cells)
    return bool(columns) and (
        bool(_alias_columns(line)) or row == 0 or not any(_name_columns(other) == columns for other in alike)
    )


def _filled(line: TableLine) -> int:
    return sum(map(bool, line.cells))


def _alias_columns(line: TableLine) -> list[int]:
    return [at for at, cell in enumerate(line.cells) if _ALIAS_HEADING.fullmatch(_heading(cell))]


def _heading(cell: str) -> str:
    """Without case, numbers, punctuation and a remark in brackets. Empty for what is too long to be one."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|\([^()]{3,}\)", " ", cell) if len(cell) <= 60 else ""
    return " ".join(re.findall(r"[^\W\d_]+|#", plain(words))) if not re.search(r"\d\d", words) else ""


def _name_columns(line: TableLine) -> list[int]:
    headings = [_heading(cell) for cell in line.cells]
    matches = ([at for at, heading in enumerate(headings) if pattern.fullmatch(heading)] for pattern in _NAME_HEADINGS)
    return next(filter(None, matches), [])


def _one_of(candidates: list[int], header: TableLine, below: Sequence[TableLine]) -> int:
    """Beside "Name", a column "Supplier" may hold codes; or it holds the firms, and the other their contacts."""

    def holds_words(at: int) -> bool:
        values = [line.cells[at] for line in below[:200] if at < len(line.cells) and line.cells[at]]
        return sum(not re.search(r"\d\d|^\d+$", value) for value in values) > len(values) / 2

    worded = [at for at in candidates if holds_words(at)] if len(candidates) > 1 else candidates
    if len(worded) > 1:
        both = " or ".join(repr(header.cells[at]) for at in worded)
        raise Unreadable(f"{header.place}: the names could be in {both}; rename or remove the column that is not meant")
    return (worded or candidates)[0]
