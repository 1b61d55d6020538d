"""Excel workbooks."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import IO, Any

from .. import compression
from . import limits
from .limits import Unreadable, too_large
from .rows import Row
from .tables import HEADER_ROWS, Cells, find_header, is_empty, no_header, table_rows

_LAST_ROW = 1_048_576
_OTHER_ARCHIVES = {
    "word/document.xml": "a Word document cannot be read; save it as text or PDF",
    "content.xml": "an OpenDocument file cannot be read; save it as xlsx, CSV or text",
    "xl/workbook.bin": "a binary workbook cannot be read; save it as xlsx or CSV",
}
_ESCAPED_CONTROL = re.compile("_x00([01][0-9A-F])_")


def workbook_rows(file: IO[bytes], text_field: str | None) -> Iterator[Row]:
    """The rows of every sheet that has a text column."""
    import openpyxl

    _check_archive(file)
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        found, cause = False, None
        for sheet in book.worksheets:
            records = _records(sheet)
            top = list(islice(records, HEADER_ROWS))
            if header := find_header([cells for _, cells in top], text_field):
                found = True
                yield from table_rows(header, chain(top[header.position + 1 :], records))
            elif top:
                cause = cause or no_header([cells for _, cells in top], text_field)
        if cause and not found:
            raise Unreadable(cause)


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
    tables = (part for part in parts if not part.filename.startswith(("xl/worksheets/", "xl/media/")))
    if sum(part.file_size for part in tables) > limits.WORKBOOK_TABLE_BYTES:
        raise too_large("the workbook's table of strings", limits.WORKBOOK_TABLE_BYTES)


def _records(sheet: Any) -> Iterator[tuple[str, Cells]]:
    sheet.reset_dimensions()  # some writers declare a sheet to be one cell
    for number, cells in enumerate(islice(sheet.iter_rows(), _LAST_ROW), 1):
        values = [_value(cell) for cell in cells]
        if not is_empty(values):
            yield f"sheet {sheet.title!r}, row {number}", values


def _value(cell: Any) -> object:
    if cell.data_type == "e":  # #N/A and its kind
        return None
    if not isinstance(cell.value, str):
        return cell.value
    text = _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), cell.value)
    return text.replace("\r\n", "\n").replace("\r", "\n")
