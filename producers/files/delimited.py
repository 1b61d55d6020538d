"""CSV, TSV and their relatives."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from ...schemas.errors import InputError
from . import limits
from .json_rows import LONG_ROW
from .limits import Unreadable
from .rows import Row
from .tables import HEADER_ROWS, Cells, Header, find_header, is_empty, no_header, table_rows

_SEPARATORS = ",\t;|"
_TOP_LINES = 1000
_TOP_CHARACTERS = 1_000_000


class _TooLong(csv.Error):
    pass


class _Layout(NamedTuple):
    header: Header
    separator: str
    line: int
    """The header's line, from 0."""
    padded: bool
    """Whether a space follows each separator."""


def delimited_rows(lines: Iterator[str | None], text_field: str | None) -> Iterator[Row]:
    top: list[str | None] = []
    size = 0
    failure = None
    try:
        while len(top) < _TOP_LINES and size < _TOP_CHARACTERS:
            top.append(next(lines))
            size += len(top[-1] or "")
    except StopIteration:
        pass
    except (Unreadable, InputError) as error:
        failure = error
    layout = _layout(top, text_field)
    if layout is None:
        split = max(([_split(line, separator) for _, line in _nonempty(top)] for separator in _SEPARATORS), key=_width)
        raise failure or Unreadable(no_header(split, text_field))
    below = islice(enumerate(chain(top, lines), 1), layout.line + 1, None)
    yield from table_rows(layout.header, _records(below, layout))
    if failure:
        raise failure


def looks_delimited(head: str, text_field: str | None) -> bool:
    """Whether a text with no telling extension begins with a header and rows, and is not prose with commas."""
    lines = head.split("\n")[:HEADER_ROWS]
    layout = _layout(lines, text_field)
    if layout is None or len(_nonempty(lines[: layout.line])) > 5:
        return False
    names = layout.header.names
    if len(names) == 1:
        return bool(text_field) and layout.line == 0
    if layout.header.known > 1 and all(len(name.split()) <= 4 for name in names):
        return True
    rows = [cells for _, cells in islice(_records(enumerate(lines[layout.line + 1 :]), layout), 3) if cells]
    even = bool(rows) and all(not isinstance(cells, str) and len(cells) == len(names) for cells in rows)
    return even and not layout.padded and not is_empty(names[-1:])


def _width(rows: list[list[str]]) -> int:
    return len(rows[0]) + min(map(len, rows[-3:])) if rows else 0


def _nonempty(lines: Iterable[str | None]) -> list[tuple[int, str]]:
    return [(at, line) for at, line in enumerate(lines) if line and line.strip(_SEPARATORS + ' "')][:HEADER_ROWS]


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])


def _layout(lines: Iterable[str | None], text_field: str | None) -> _Layout | None:
    filled = _nonempty(lines)
    found = []
    for separator in _SEPARATORS:
        if header := find_header([_split(line, separator) for _, line in filled], text_field):
            at, line = filled[header.position]
            found.append(_Layout(header, separator, at, f"{separator} " in line))
    return max(found, key=lambda layout: (layout.header.known, -layout.line, len(layout.header.names)), default=None)


def _records(lines: Iterator[tuple[int, str | None]], layout: _Layout) -> Iterator[tuple[str, Cells | str]]:
    """Each record with its first line. After a faulty one, reading resumes on the line below that."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    width = len(layout.header.names)
    again: deque[tuple[int, str | None]] = deque()
    taken: list[tuple[int, str | None]] = []

    def feed() -> Iterator[str]:
        size = 0
        while entry := again.popleft() if again else next(lines, None):
            size = (size if taken else 0) + len(entry[1] or "") + 30  # a held line costs more than its characters
            taken.append(entry)
            if entry[1] is None or size > limits.ROW_CHARACTERS or entry[1].count(layout.separator) > limits.ROW_VALUES:
                raise _TooLong
            yield entry[1] + "\n"

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=layout.separator, skipinitialspace=layout.padded, strict=True):
                number, line = taken[0]
                if width == 1 and len(taken) == 1 and line and not line.startswith('"'):
                    cells = [line]  # a list of texts needs no quotes
                taken.clear()
                if len(cells) > width and not is_empty(cells[width:]):
                    cause = f"the row has {len(cells)} cells and the header {width}"
                    yield f"line {number}", f"{cause}; put quotes around a text that holds {layout.separator!r}"
                elif cells not in (["\x1a"], ["```"]):  # the end of a DOS file, or of a pasted code block
                    yield f"line {number}", cells
            return
        except csv.Error as error:
            (number, line), *rest = taken
            taken.clear()
            if line is None or (isinstance(error, _TooLong) and not _are_rows(rest[:20], layout)):
                quotes = sum((text or "").count('"') for _, text in [(number, line), *rest])
                while quotes % 2 and (entry := again.popleft() if again else next(lines, None)):
                    quotes += (entry[1] or "").count('"')
                yield f"line {number}", LONG_ROW
            else:
                again.extendleft(reversed(rest))
                yield f"line {number}", _misquoted(line, layout)


def _are_rows(lines: list[tuple[int, str | None]], layout: _Layout) -> bool:
    """Whether these lines are rows that an unclosed quote swallowed, and not one very long cell."""
    widths = [len(_split(line, layout.separator)) for _, line in lines if line]
    return widths.count(len(layout.header.names)) > 0.8 * len(widths)


def _misquoted(line: str, layout: _Layout) -> Cells | str:
    """The cells of a line from a writer that escapes quotes with a backslash or not at all, or else the fault."""
    width = len(layout.header.names)
    try:
        cells = next(csv.reader([line], delimiter=layout.separator, escapechar="\\", doublequote=False, strict=True))
        if '\\"' in line and len(cells) == width:
            return cells
    except csv.Error:
        pass
    cells = line.split(layout.separator) if width > 1 else [line]
    if len(cells) == width and all(cell.count('"') % 2 == 0 for cell in cells):
        return [_unquoted(cell.strip()) for cell in cells]
    return 'a quote is not closed, or one inside a cell is not doubled (""); mend or remove the row'


def _unquoted(cell: str) -> str:
    is_quoted = cell[:1] == cell[-1:] == '"' and '"' not in cell[1:-1].replace('""', "")
    return cell[1:-1].replace('""', '"') if is_quoted else cell
