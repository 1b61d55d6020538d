"""Incidents as CSV and as a workbook."""

import csv
import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from tempfile import TemporaryFile
from typing import IO, Any, TextIO

from ..schemas.errors import ConfigurationError
from .incident_rows import IncidentRow, columns_of
from .records import MAX_CELL, csv_cell
from .wording import one_line

MAX_SHEET_ROWS = 1_048_575

_WIDTHS = {"id": 26, "title": 44, "subject": 30, "other_values": 40, "source_title": 44, "url": 40, "page": 30}
_WIDTHS |= {"sentence": 80, "evidence": 80}
_DATE_FORMATS = {"month": "yyyy-mm", "year": "yyyy"}
_DISPUTED = "FFF2CC"


def write_csv(rows: Iterable[IncidentRow], out: TextIO) -> None:
    with _spooled(rows) as (columns, again):
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(map(csv_cell, columns))
        for row in again:
            writer.writerow(csv_cell(_plain(row.cells.get(column))) for column in columns)


def write_workbook(rows: Iterable[IncidentRow], out: IO[bytes]) -> None:
    """Only the columns that its rows fill. A disputed value is shaded, and its note gives the others."""
    from openpyxl import Workbook
    from openpyxl.comments import Comment
    from openpyxl.styles import Font, PatternFill
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Incidents")
    sheet.freeze_panes = "C2"
    with _spooled(rows, for_sheet=True) as (columns, again):
        header = [_cell(sheet, column, None) for column in columns]
        for number, (column, cell) in enumerate(zip(columns, header, strict=True), 1):
            sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(column, max(18, len(column) + 4))
            cell.font = Font(bold=True)
        sheet.append(header)
        last = 1
        for row in again:
            values = {column: row.cells.get(column) for column in columns}
            cells = {
                column: _cell(sheet, value, row.cells.get(f"{column}_precision"))
                for column, value in values.items()
                if value is not None
            }
            for column, disputed in row.disputes.items():
                cells[column].fill = PatternFill("solid", fgColor=_DISPUTED)
                lines = (one_line(line, 200) for line in disputed.split("\n"))
                cells[column].comment = Comment("\n".join(["Sources disagree:", *lines]), "Eventwire", 120, 320)
            sheet.append([cells.get(column) for column in columns])
            last += 1
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{last}"
    book.save(out)


def _cell(sheet: Any, value: object, precision: object) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, date) and value.year < 1900:  # before a spreadsheet's first day
        value = value.isoformat()
    if isinstance(value, str):
        cell = WriteOnlyCell(sheet, one_line(value, MAX_CELL))
        cell.data_type = "s"  # openpyxl takes what starts with = for a formula
    elif isinstance(value, datetime):
        cell = WriteOnlyCell(sheet, value.astimezone(UTC).replace(tzinfo=None, microsecond=0))
        cell.number_format = "yyyy-mm-dd hh:mm"
    else:
        cell = WriteOnlyCell(sheet, value)
        if isinstance(value, date):
            cell.number_format = _DATE_FORMATS.get(str(precision), "yyyy-mm-dd")
    return cell


def _plain(value: object) -> object:
    """A time in the form that spreadsheets and pandas both take for one."""
    if isinstance(value, datetime):
        return value.astimezone(UTC).replace(tzinfo=None).isoformat(" ", "seconds")
    return value


@contextmanager
def _spooled(rows: Iterable[IncidentRow], for_sheet: bool = False) -> Iterator[tuple[list[str], Iterator[IncidentRow]]]:
    """The columns are known only after the last row, so the rows wait in a file of this process's own."""
    with TemporaryFile() as spool:
        count = 0

        def written() -> Iterator[IncidentRow]:
            nonlocal count
            for row in rows:
                count += 1
                if for_sheet and count > MAX_SHEET_ROWS:
                    raise ConfigurationError(f"a sheet holds {count - 1:,} incidents; narrow the filters, or use csv")
                pickle.dump(row, spool)
                yield row

        columns = columns_of(written(), only_filled=for_sheet)
        spool.seek(0)
        yield columns, (pickle.load(spool) for _ in range(count))
