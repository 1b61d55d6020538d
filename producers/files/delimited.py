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
from .tables import HEADER_ROWS, Cells, Header, find_header, is_empty, later_header, no_header, table_rows

_SEPARATORS = ",\t;|"
_TOP_LINES = 1000
_TOP_CHARACTERS = 1_000_000


class _TooLong(csv.Error):
    pass


_Line = tuple[int, str | None]
"""A line's number and its text, or None for one past the limit."""


class _Layout(NamedTuple):
    header: Header
    separator: str
    line: int
    """The header's line, from 0."""
    padded: bool
    """Whether a space follows each separator."""


def delimited_rows(lines: Iterator[str | None], text_field: str | None, *, live: bool = False) -> Iterator[Row]:
    """A `live` input is read from its first row under a sure header, without a look at the rows below."""
    top: list[str | None] = []
    size = 0
    failure = None
    try:
        while len(top) < _TOP_LINES and size < _TOP_CHARACTERS:
            top.append(next(lines))
            size += len(top[-1] or "")
            if live and len(top) <= HEADER_ROWS and _has_begun(top, text_field):
                break
    except StopIteration:
        pass
    except (Unreadable, InputError) as error:
        failure = error
    layout = _layout(top, text_field)
    if layout is None:
        split = max(([_split(line, separator) for _, line in _nonempty(top)] for separator in _SEPARATORS), key=_width)
        raise failure or Unreadable(no_header(split, text_field))
    below = islice(enumerate(chain(top, lines), 1), layout.line + 1, None)
    yield from table_rows(layout.header, _records(below, layout, text_field), text_field)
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
    records = _records(enumerate(lines[layout.line + 1 :]), layout, text_field)
    rows = [cells for _, cells in islice(records, 3) if cells]
    even = bool(rows) and all(not isinstance(cells, str) and len(cells) == len(names) for cells in rows)
    return even and not layout.padded and not is_empty(names[-1:])


def _has_begun(lines: list[str | None], text_field: str | None) -> bool:
    layout = _layout(lines, text_field)
    if layout is None or layout.line == len(lines) - 1:
        return False
    return sum(map(bool, layout.header.names)) > 1 or bool(text_field and layout.line == 0)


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
    return max(found, key=_fitness, default=None)


def _fitness(layout: _Layout) -> tuple[int, ...]:
    """Of two sure headers the first counts, since joined files may differ in their separators."""
    return min(layout.header.known, 2), -layout.line, layout.header.known, len(layout.header.names)


def _records(lines: Iterator[_Line], layout: _Layout, text_field: str | None) -> Iterator[tuple[str, Cells | str]]:
    """Each record with its first line. After a faulty one, reading resumes on the line below that."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    source = _Lines(lines)
    while first := source.next_line():
        number, line = first
        if line and (another := _later_layout(line, layout, text_field)):
            layout = another
            yield f"line {number}", layout.header.names
            continue
        try:
            cells = source.record(first, layout)
        except csv.Error as error:
            swallowed = source.taken[1:]
            if line is None or (isinstance(error, _TooLong) and not _are_rows(swallowed[:20], layout)):
                source.skip_to_closing_quote()
                yield f"line {number}", LONG_ROW
            else:
                source.put_back(swallowed)
                yield f"line {number}", _misquoted(line, layout)
            continue
        width = len(layout.header.names)
        if width == 1 and len(source.taken) == 1 and line and not line.startswith('"'):
            cells = [line]  # a list of texts needs no quotes
        if len(cells) > width and not is_empty(cells[width:]):
            cause = f"the row has {len(cells)} cells and the header {width}"
            if len(source.taken) > 2 and _are_rows(source.taken[1:20], layout):
                source.put_back(source.taken[1:])
                yield f"line {number}", _misquoted(line or "", layout)
            else:
                yield f"line {number}", f"{cause}; put quotes around a text that holds {layout.separator!r}"
        elif cells not in (["\x1a"], ["```"]):  # the end of a DOS file, or of a pasted code block
            yield f"line {number}", cells


class _Lines:
    """Lines for the csv module, which can be given back when an unclosed quote has swallowed them."""

    def __init__(self, lines: Iterator[_Line]) -> None:
        self._lines = lines
        self._again: deque[_Line] = deque()
        self.taken: list[_Line] = []
        """The lines of the last record."""

    def next_line(self) -> _Line | None:
        return self._again.popleft() if self._again else next(self._lines, None)

    def record(self, first: _Line, layout: _Layout) -> list[str]:
        texts = self._texts(first, layout.separator)
        return next(csv.reader(texts, delimiter=layout.separator, skipinitialspace=layout.padded, strict=True))

    def put_back(self, lines: list[_Line]) -> None:
        self._again.extendleft(reversed(lines))

    def skip_to_closing_quote(self) -> None:
        quotes = sum((text or "").count('"') for _, text in self.taken)
        while quotes % 2 and (line := self.next_line()):
            quotes += (line[1] or "").count('"')

    def _texts(self, first: _Line, separator: str) -> Iterator[str]:
        self.taken = []
        size = 0
        line: _Line | None = first
        while line:
            self.taken.append(line)
            text = line[1]
            size += len(text or "") + 30  # a held line costs more than its characters
            if text is None or size > limits.ROW_CHARACTERS or text.count(separator) > limits.ROW_VALUES:
                raise _TooLong
            yield text + "\n"
            # A quote that is open here would run through the lines that were given back, and fail where that one did.
            line = None if self._again else self.next_line()


def _later_layout(line: str, layout: _Layout, text_field: str | None) -> _Layout | None:
    if len(line) > 2000 or line[:1].isdigit():
        return None
    for separator in dict.fromkeys(layout.separator + _SEPARATORS):
        is_short = len(line) < 62 * (line.count(separator) + 1)
        if is_short and (header := later_header(_split(line, separator), layout.header, text_field)):
            return _Layout(header, separator, layout.line, f"{separator} " in line)
    return None


def _are_rows(lines: list[_Line], layout: _Layout) -> bool:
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
