"""Excel workbooks."""

import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from .. import compression
from . import limits
from .fields import fields_of
from .limits import Unreadable, too_large
from .rows import LinkedText, Notice, Row
from .tables import HEADER_ROWS, Cells, Header, find_header, is_empty, names_in, no_header, table_rows

if TYPE_CHECKING:
    from .sheet_extras import Area, Extras

_LAST_ROW = 1_048_576
_OTHER_ARCHIVES = {
    "word/document.xml": "a Word document cannot be read; save it as text or PDF",
    "content.xml": "an OpenDocument file cannot be read; save it as xlsx, CSV or text",
    "xl/workbook.bin": "a binary workbook cannot be read; save it as xlsx or CSV",
}
_STREAMED_PART = re.compile(r"xl/worksheets/[^/]+|xl/media/.+")
_ESCAPED_CONTROL = re.compile("_x00([01][0-9A-F])_")


class _Record(NamedTuple):
    place: str
    cells: Cells
    inherited: set[int]
    """The columns whose value is that of a merged cell above."""
    areas: "list[Area]"
    """The merged areas that begin in this row."""


def workbook_rows(file: IO[bytes], text_field: str | None) -> Iterator[Row]:
    """The rows of every sheet that has a text column."""
    with _sheets(file) as sheets:
        found, skipped = False, {}
        for sheet, records in sheets:
            top = list(islice(records, HEADER_ROWS))
            if header := find_header([record.cells for record in top], text_field):
                found = True
                below = _articles(chain(top[header.position + 1 :], records), header, text_field)
                yield from table_rows(header, below, text_field)
            elif top:
                skipped[sheet.title] = no_header([record.cells for record in top], text_field)
    if skipped and not found:
        raise Unreadable(next(iter(skipped.values())))
    for title, cause in skipped.items():
        yield Row(f"sheet {title!r}", Notice(f"the sheet was not read: {cause}"))


def sheets_of(file: IO[bytes], limit: int) -> dict[str, list[tuple[str, Cells]]]:
    """By title, each visible sheet's first rows that are not empty, with their places."""
    with _sheets(file) as sheets:
        visible = {sheet.title: records for sheet, records in sheets if sheet.sheet_state == "visible"}
        return {title: [(row.place, row.cells) for row in islice(rows, limit)] for title, rows in visible.items()}


@contextmanager
def _sheets(file: IO[bytes]) -> Iterator[Iterator[tuple[Any, Iterator[_Record]]]]:
    import openpyxl

    from .sheet_extras import extras_of

    _check_archive(file)
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(book), zipfile.ZipFile(file) as archive:
        # openpyxl 3.1 has no public name for a sheet's place in the archive.
        yield ((sheet, _records(sheet, extras_of(archive, sheet._worksheet_path))) for sheet in book.worksheets)


def _check_archive(file: IO[bytes]) -> None:
    with zipfile.ZipFile(file) as archive:
        parts = archive.infolist()
        names = set(archive.namelist())
    if "xl/workbook.xml" not in names:
        causes = (cause for name, cause in _OTHER_ARCHIVES.items() if name in names)
        raise Unreadable(next(causes, "a zip archive cannot be read; unpack it and give the folder"))
    # zipfile stops at the size that a part declares, so these sizes hold.
    size = sum(part.file_size for part in parts)
    if size > max(compression.FREE_BYTES, compression.MAX_EXPANSION * sum(part.compress_size for part in parts)):
        raise Unreadable(f"the workbook expands more than {compression.MAX_EXPANSION} times; save it as CSV")
    if size > limits.SHEET_BYTES:
        raise too_large("the unpacked workbook", limits.SHEET_BYTES)
    tables = (part for part in parts if not _STREAMED_PART.fullmatch(part.filename))
    if sum(part.file_size for part in tables) > limits.WORKBOOK_TABLE_BYTES:
        raise too_large("the workbook's table of strings", limits.WORKBOOK_TABLE_BYTES)


def _records(sheet: Any, extras: "Extras") -> Iterator[_Record]:
    """The rows that are not empty. A cell that is merged downward gives its value to each of its rows."""
    sheet.reset_dimensions()  # some writers declare a sheet to be one cell
    merged: dict[int, tuple[int, object]] = {}  # by column: the last row, and the value
    for number, cells in enumerate(islice(sheet.iter_rows(), _LAST_ROW), 1):
        values = [_value(cell) for cell in cells]
        for at, value in enumerate(values if extras.links else ()):
            if target := extras.links.get((number, at + 1)):
                values[at] = LinkedText(value or "", target) if isinstance(value, str | None) else value
        areas = [area for area in extras.merges.get(number, ()) if area.left <= len(values)]
        if not is_empty(values):
            merged = {at: entry for at, entry in merged.items() if entry[0] >= number}
            values += [None] * (max(merged, default=-1) + 1 - len(values))
            for at, (_, value) in merged.items():
                values[at] = value
            yield _Record(f"sheet {sheet.title!r}, row {number}", values, set(merged), areas)
            merged |= {area.left - 1: (area.bottom, values[area.left - 1]) for area in areas if area.bottom > number}


def _articles(records: Iterable[_Record], header: Header, text_field: str | None) -> Iterator[tuple[str, Cells]]:
    """Without the headings that are merged across columns, and the further rows of a text that is merged down."""
    text_column = header.names.index(fields_of(header.names, text_field)["text"][0])
    for record in records:
        is_alone = sum(map(bool, names_in(record.cells))) == 1
        spans = (header.names[area.left - 1 : area.right] for area in record.areas)
        is_heading = is_alone and any(sum(map(bool, names)) > 1 for names in spans)
        if not is_heading and text_column not in record.inherited:
            yield record.place, record.cells


def _value(cell: Any) -> object:
    if cell.data_type == "e":  # #N/A and its kind
        return None
    if not isinstance(cell.value, str):
        return cell.value
    text = _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), cell.value)
    return text.replace("\r\n", "\n").replace("\r", "\n")
