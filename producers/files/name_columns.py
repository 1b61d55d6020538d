"""Which columns of a table hold names and aliases, by their headings."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...text.words import plain
from .limits import Unreadable
from .tables import HEADER_ROWS

_ONE_COLUMN_HEADER_ROWS = 5
"""Further down, the lone word "Vendor" is more likely one of the names."""

_ONE_PARTY = (
    "(?:supplier|vendor|compan(?:y|ie)|organi[sz]ation|org|entit(?:y|ie)|business|firm|partner|customer|client|account"
    "|third part(?:y|ie)|counterpart(?:y|ie)|provider|manufacturer|(?:sub)?contractor|employer|institution"
    "|lieferant(?:en)?|firma|unternehmen|fournisseur|societe|entreprise|proveedor|empresa)s?"
)
_PARTY = f"{_ONE_PARTY}(?: (?:or |and )?{_ONE_PARTY})*"  # "Supplier/Vendor"
_NAME = "(?:names?|nom|nombre|naam)"
# The surest first.
_NAME_HEADINGS = (
    re.compile(f"{_PARTY} ?{_NAME}|{_NAME} (?:of |du |de )?(?:the )?{_PARTY}|firmenname"),
    re.compile(f"{_NAME}|{_PARTY}"),
    re.compile(f"(?:{_PARTY} )?(?:legal|official|registered|full|display|primary) (?:entity ?)?{_NAME}?"),
    re.compile("products?|product name|persons?|actors?|threat actors?|brands?|cves?|watchlist"),
)
# Beside "Key supplier", "Name" may be its contact's.
_QUALIFIED_PARTY = re.compile(f"(?!parent |.* (?:of|by|per) )(?:.* )?{_PARTY}(?: details)?")
# Firms and products have such names, so their place must show that they are headings.
_ALSO_A_NAME = re.compile(
    "brand|product|person|actor|partner|account|client|business|firma?|provider|entity|org|empresa|nom|cve|watchlist"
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
    is_unclosed: bool = False
    """A stray quote has joined it to the lines below."""


class Columns(NamedTuple):
    row: int
    """The header's index among the lines; -1 without one."""
    name: int
    aliases: tuple[int, ...]
    width: int


def find_columns(lines: Sequence[TableLine], is_table: bool = True) -> Columns | None:
    """None if no row near the top heads a column of names. Raises `Unreadable` if two columns might be it."""
    rows = [row for row in range(min(len(lines), HEADER_ROWS)) if _may_be_header(lines, row, is_table)]
    if not rows:
        return None
    row = max(rows, key=lambda row: _likeness_to_header(lines[row], row))
    header = lines[row]
    name = _one_of(_with_rivals(_name_columns(header), header), header, lines[row + 1 :])
    aliases = tuple(at for at in _alias_columns(header) if at != name)
    return Columns(row, name, aliases, max(at for at, cell in enumerate(header.cells) if cell) + 1)


def _likeness_to_header(line: TableLine, row: int) -> tuple[int, ...]:
    """A title such as "Suppliers" may stand above the header. It is narrower, or else it comes first."""
    width = _filled(line)
    return _heads_aliases(line), width > 1, not _is_doubtful(line), width, row if width == 1 else -row


def _heads_aliases(line: TableLine) -> bool:
    return bool(set(_alias_columns(line)) - set(_name_columns(line)))


def _is_doubtful(line: TableLine) -> bool:
    return all(_ALSO_A_NAME.fullmatch(_heading(line.cells[at])) for at in _name_columns(line))


def _may_be_header(lines: Sequence[TableLine], row: int, is_table: bool) -> bool:
    """In a column that calls each firm a "Vendor" or a "Customer", the first of these is no heading."""
    line, columns = lines[row], _name_columns(lines[row])
    is_doubtful = _is_doubtful(line)
    if _filled(line) == 1 and is_table:
        return bool(columns) and row < (1 if is_doubtful else _ONE_COLUMN_HEADER_ROWS)
    if _filled(line) == 1:
        return not is_doubtful and row == 0
    if is_doubtful and not is_table and not _heads_aliases(line):
        return False
    alike = (other for other in lines[:HEADER_ROWS] if _filled(other) > 1 and other.cells != line.cells)
    return bool(columns) and (
        _heads_aliases(line) or row == 0 or not any(_name_columns(other) == columns for other in alike)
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


def _with_rivals(candidates: list[int], header: TableLine) -> list[int]:
    headings = [_heading(cell) for cell in header.cells]
    if not any(re.fullmatch(_NAME, headings[at]) for at in candidates):
        return candidates
    return sorted({*candidates, *(at for at, heading in enumerate(headings) if _QUALIFIED_PARTY.fullmatch(heading))})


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
