"""A watchlist's names, from a list with one to a line, or from a table with a column of names and any others."""

import csv
import html
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...exports.wording import one_line
from ...schemas.errors import InputError
from ...schemas.watchlist import MAX_COLUMNS, MAX_NAME_LENGTH, MAX_NAMES, WatchedName
from ...text.characters import mended
from ...text.decoding import decode
from . import limits
from .formats import format_of
from .limits import Unreadable, too_large
from .name_columns import Columns, TableLine, find_columns
from .stream import Stream
from .workbook import sheets_of

MAX_BYTES = 20 * limits.MEGABYTE
MAX_ROWS = 100_000

_TOO_LONG = f"it has more than the limit of {MAX_ROWS:,} rows; split it"
_FORMATS = "give a list with a name on each line, or save it as xlsx or CSV"
_NAMES_SHOWN = 5
_RARE = 0.1
"""In a file where no larger share of the lines has a comma, the line is the unit, and a comma is part of a name."""
_SEPARATORS = "\t;|,"
_TABLES = (".csv", ".tsv", ".tab", ".psv")
_BLANKS = frozenset(["n/a", "na", "#n/a", "none", "null", "nan", "tbd", "tbc", "unknown"])
_BULLET = re.compile(r"(?:[-*•–·]|\d{1,5}[.)])\s+")
# The legal forms that follow a comma, less those that are also countries' codes or names, such as SA and SAS.
_AFTER_A_COMMA = re.compile(
    r"(?:inc(?:orporated)?|ltda?|limited|ll[cp]|lp|plc|pllc|corp|gmbh|ag|nv|bv)\.?|co\.|(?:\w\.){1,3}\w\.?", re.I
)
_LEFTOVERS = re.compile(r"\x1b\[[\d;]*m|</?(?:a|b|i|em|strong|span|p)\b[^<>]{0,500}>")  # of a terminal or a web page
_ENTITY = re.compile(r"&(?:amp|nbsp|apos|quot|#\d{2,4});")
_TOTAL = re.compile(r"(?:grand |sub-?)?total\b[\s:]*[\d\s,.]*", re.IGNORECASE)


@dataclass(slots=True)
class NameList:
    names: list[WatchedName]
    notes: list[str] = field(default_factory=list)
    """What was left out, and why."""
    columns: list[str] = field(default_factory=list)
    """The heading above the names, in each table that has one."""

    @property
    def summary(self) -> str:
        """Enough to see a misreading at a glance."""
        source = f" from the column {' and '.join(f'“{column}”' for column in self.columns)}" if self.columns else ""
        first = ", ".join(f"“{watched.name}”" for watched in self.names[:_NAMES_SHOWN])
        more = f" and {len(self.names) - _NAMES_SHOWN:,} more" if self.names[_NAMES_SHOWN:] else ""
        carried = dict.fromkeys(heading for watched in self.names for heading in watched.columns)
        also = (
            f"; alerts and rows will carry {', '.join(f'“{heading}”' for heading in carried):.400}" if carried else ""
        )
        return f"read{source}: {first}{more}{also}"


def read_names(data: bytes, where: str, encoding: str | None = None, is_table: bool = False) -> NameList:
    """`where` is the file's name. Raises `InputError`, since half a list would leave names unwatched in silence."""
    try:
        if len(data) > MAX_BYTES:
            raise too_large("the list", MAX_BYTES)
        found = _format(data)
        if found == "workbook":
            return _gathered(_sheets(data))
        if found not in ("text", "delimited"):
            raise Unreadable(f"it looks like {found}; {_FORMATS}")
        return _from_text(decode(data, encoding=encoding), is_table or where.lower().endswith(_TABLES))
    except Unreadable as error:
        raise InputError(where, str(error)) from None


def typed_names(text: str) -> NameList:
    """As typed or pasted into a form."""
    try:
        return _from_text(text, is_table=False, is_typed=True)
    except Unreadable as error:
        raise InputError("the names", str(error)) from None


def as_typed(names: Sequence[WatchedName]) -> str:
    """What `typed_names` reads back."""
    lines = ([watched.name, *watched.aliases] for watched in names)
    # A last semicolon says that a lone name or alias is one, whatever it holds.
    return "\n".join(
        "; ".join(map(_quoted, line)) + ";" * (len(line) < 3 and _parts(line[-1]) != line[-1:]) for line in lines
    )


def _format(data: bytes) -> str:
    try:
        return format_of(Stream([data]), "", None)
    except Unreadable as error:  # whose advice is for articles
        raise Unreadable(f"{str(error).partition(';')[0]}; {_FORMATS}") from None


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if re.search('[;|"]', name) else name


@dataclass(frozen=True, slots=True)
class _Table:
    columns: Columns | None
    """None for a sheet that is not read."""
    lines: list[TableLine]
    is_split: bool = False
    """Each alias has a cell of its own already."""


def _sheets(data: bytes) -> list[_Table]:
    try:
        sheets = sheets_of(io.BytesIO(data), MAX_ROWS + 1)
    except Unreadable:
        raise
    except Exception:  # on a damaged file, openpyxl raises errors of every type
        raise Unreadable("it cannot be read as a workbook; save it again as xlsx or CSV") from None
    if any(len(rows) > MAX_ROWS for rows in sheets.values()):
        raise Unreadable(_TOO_LONG)
    filled = [
        [TableLine(place, [_clean(cell) for cell in cells]) for place, cells in rows]
        for rows in sheets.values()
        if rows
    ]
    tables = [_Table(find_columns(lines), lines) for lines in filled]
    if tables and not any(table.columns for table in tables):
        tables[0] = _Table(_only_column(filled[0]), filled[0])
    # In a sheet, a cell to the right of the header is a remark, and no sign of a missing quote.
    return [
        _Table(table.columns, [line._replace(cells=line.cells[: table.columns.width]) for line in table.lines])
        if table.columns
        else table
        for table in tables
    ]


def _from_text(text: str, is_table: bool, is_typed: bool = False) -> NameList:
    text = re.sub(r"\r+\n?", "\n", text).strip("\x1a\0")
    text = _ENTITY.sub(lambda found: html.unescape(found[0]).replace('"', "”"), text)  # its semicolon parts no cells
    declared = re.match(r'"?sep=(.)"?.*\n', text)
    text = re.sub(r"(?m)^(?:#(?: .*)?|```\w*|\"?sep=.*)$", "", text)
    readings = {separator: _lines(text, separator) for separator in (declared[1] if declared else _SEPARATORS)}
    is_table = is_table or any(sum(map(bool, line.cells)) > 1 for line in readings.get("\t", ()))
    headed = [(found, separator) for separator, lines in readings.items() if (found := find_columns(lines, is_table))]
    columns, separator = max(headed, key=lambda pair: pair[0].width, default=(None, ""))
    if columns and columns.width > 1:
        return _gathered([_Table(columns, _rejoined(readings[separator], separator, columns.width))])
    if is_table:
        separator = max(readings, key=lambda separator: sum(len(line.cells) > 1 for line in readings[separator]))
        lines = _rejoined(readings[separator], separator, 1)
        if columns is None:
            return _gathered([_Table(_only_column(lines), lines)])
        # Under a header of one column, a comma is part of a name.
        lines = [line._replace(cells=[", ".join(filter(None, line.cells))]) for line in lines]
        return _gathered([_Table(find_columns(lines), lines)])
    lines = _listed(text)
    lines = lines if columns else _without_commas(lines, text.split("\n"), 0 if is_typed else _RARE)
    return _gathered([_Table(Columns(columns.row if columns else -1, 0, (1,), 2), lines, is_split=True)])


def _listed(text: str) -> list[TableLine]:
    """A name on each line, with its aliases after semicolons or bars."""
    lines = []
    for line in _lines(text, ";" if ";" in text else "|"):
        bullet = _BULLET.match(line.cells[0])
        name, *aliases = line.cells[0][bullet.end() if bullet else 0 :].rstrip(","), *line.cells[1:]
        cells = [name, *(_parts(aliases[0]) if len(aliases) == 1 else aliases)]
        lines.append(TableLine(line.place, cells, line.is_unclosed or "\n" in "".join(line.cells)))
    return lines


def _without_commas(lines: list[TableLine], written: list[str], tolerated: float) -> list[TableLine]:
    """One line of names with commas between is a list. Among other lines it might be one name, so it is asked about."""
    doubtful = []
    for line in lines:
        is_quoted = written[int(line.place.removeprefix("line ")) - 1].lstrip().startswith('"')
        parts = _with_legal_forms([part.strip() for part in line.cells[0].split(",")])
        is_partnership = len(parts) == 2 and "&" in parts[1]  # "Smith, Jones & Lee"
        if len(parts) > 1 and len(line.cells) == 1 and not (is_quoted or is_partnership):
            doubtful.append((line, parts))
    if len(doubtful) <= tolerated * len(lines):
        return lines
    line, parts = doubtful[0]
    if len(lines) == 1 and " and " not in parts[-1]:
        return [TableLine(line.place, [part.removeprefix("and ")]) for part in parts]
    advice = "put each name on a line of its own, or end the line with a semicolon if it is one name"
    raise Unreadable(f"{line.place}: “{line.cells[0]:.80}” could be one name or several; {advice}")


def _lines(text: str, separator: str) -> list[TableLine]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    lines, number, written = [], 1, text.split("\n")
    opening = re.compile(f'(?:^|{re.escape(separator)}) *"[^"]+$')
    try:
        for cells in reader:
            if any(cleaned := [_clean(cell) for cell in cells]):
                row = "\n".join(written[number - 1 : reader.line_num])
                is_unclosed = row.count('"') % 2 == 1 and ("\n" in row or bool(opening.search(row)))
                lines.append(TableLine(f"line {number}", cleaned, is_unclosed))
            if len(lines) > MAX_ROWS:
                raise Unreadable(_TOO_LONG)
            number = reader.line_num + 1
    except csv.Error:
        raise Unreadable(f"line {number}: a quote is not closed, or the line is far too long") from None
    return lines


def _rejoined(lines: list[TableLine], separator: str, width: int) -> list[TableLine]:
    """A row that is too wide because "Acme, Inc." has no quotes."""
    if separator != ",":
        return lines
    return [line._replace(cells=_with_legal_forms(line.cells)) if line.cells[width:] else line for line in lines]


def _with_legal_forms(parts: Sequence[str]) -> list[str]:
    joined: list[str] = []
    for part in parts:
        if joined and joined[-1] and _AFTER_A_COMMA.fullmatch(part):
            joined[-1] += f", {part}"
        else:
            joined.append(part)
    return joined


def _only_column(lines: list[TableLine]) -> Columns:
    """Without a header, a second column of words might as well be countries as aliases."""
    used = {at for line in lines for at, cell in enumerate(line.cells) if _has_words([cell])}
    if len(used) > 1:
        widest = max(lines[:50], key=lambda line: sum(map(bool, line.cells)))
        cause = f"there are several columns ({', '.join(filter(None, widest.cells)):.200}) and none is headed as names"
        raise Unreadable(f"{cause}; put `name` above the names, and `aliases` above any other names")
    return Columns(-1, min(used, default=0), (), max((len(line.cells) for line in lines), default=1))


def _gathered(tables: list[_Table]) -> NameList:
    aliases: dict[str, dict[str, None]] = {}
    spellings: dict[str, str] = {}
    cells_of: dict[str, dict[str, dict[str, None]]] = {}
    notes, headings, carried = [], [], list[str]()
    for table in tables:
        if table.columns is None:
            notes.append(
                f"{table.lines[0].place.rpartition(',')[0]} has no column headed as the names, and was not read"
            )
            continue
        if table.columns.row >= 0:
            headings.append(table.lines[table.columns.row].cells[table.columns.name])
        if table.columns.row > 0:
            notes.append(f"what stands above the header ({table.lines[table.columns.row].place}) was not read")
        further = {} if table.is_split else _further_columns(table.columns, table.lines)
        carried = list(dict.fromkeys([*carried, *further.values()]))[:MAX_COLUMNS]
        if unread := ", ".join(heading for heading in further.values() if heading not in carried):
            notes.append(f"{MAX_COLUMNS} further columns are kept, so these were not read: {unread:.300}")
        for name, others, cells in _entries(table.columns, table.lines, table.is_split):
            name = spellings.setdefault(name.casefold(), name)
            for at, heading in further.items():
                if heading in carried and cells[at]:
                    cells_of.setdefault(name, {}).setdefault(heading, {})[cells[at]] = None
            aliases.setdefault(name, {}).update(dict.fromkeys(other for other in others if other != name))
    if not aliases:
        raise Unreadable("there are no names in it")
    if sum(1 + len(others) for others in aliases.values()) > MAX_NAMES:
        raise Unreadable(f"it has more than the limit of {MAX_NAMES:,} names and aliases; split it")
    names = [
        WatchedName(
            name=name,
            aliases=tuple(others),
            columns={
                heading: one_line("; ".join(cells), MAX_NAME_LENGTH)
                for heading, cells in cells_of.get(name, {}).items()
            },
        )
        for name, others in aliases.items()
    ]
    return NameList(names, notes, list(dict.fromkeys(headings)))


def _further_columns(columns: Columns, lines: list[TableLine]) -> dict[int, str]:
    header = lines[columns.row].cells if columns.row >= 0 else []
    return {
        at: one_line(cell, MAX_NAME_LENGTH)
        for at, cell in enumerate(header)
        if cell and at not in (columns.name, *columns.aliases)
    }


def _entries(columns: Columns, lines: list[TableLine], is_split: bool) -> Iterator[tuple[str, list[str], list[str]]]:
    header = lines[columns.row].cells if columns.row >= 0 else None
    above = None
    for place, cells, is_unclosed in lines[columns.row + 1 :]:
        if is_unclosed or re.search(r"\n.*\n|[,;\t|]\n|\n.*[,;\t|]", "".join(cells[columns.name :][:1])):
            raise Unreadable(f"{place}: names run together here; is a quote not closed?")
        padded = cells + [""] * (columns.width - len(cells))
        beyond = list(filter(None, cells[columns.width :]))
        if beyond and columns.width - 1 not in columns.aliases:
            raise Unreadable(f"{place}: the row has more cells than the header; put quotes around a name with a comma")
        others = [*(padded[at] for at in columns.aliases), *beyond]
        others = others if is_split else [part for cell in others for part in _parts(cell)]
        name, others = padded[columns.name], [other for other in others if _is_name(other)]
        rest = [cell for at, cell in enumerate(cells) if cell and at != columns.name and at not in columns.aliases]
        # There is a firm called Total, but its row has more than figures.
        is_total = _TOTAL.fullmatch(name) and not others and (name != "Total" or (rest and not _has_words(rest)))
        if cells == header or is_total or not (_is_name(name) or others):
            continue
        if not _is_name(name):  # aliases may continue in the rows below their name
            name = above if above and not rest else others[0]
        name = above = " ".join(name.split())
        if len(longest := max([name, *others], key=len)) > MAX_NAME_LENGTH:
            raise Unreadable(f"{place}: “{longest:.40}…” is longer than a name's limit of {MAX_NAME_LENGTH} characters")
        yield name, others, padded


def _parts(cell: str) -> list[str]:
    """The names in one cell."""
    cell = re.sub(r"^\[(.*)\]$", r"\1", cell)
    parts = re.split(r"[;|\n]| / ", cell)
    parts = parts if len(parts) > 1 else _with_legal_forms([part.strip() for part in cell.split(",")])
    return [part.strip(" '\"") for part in parts]


def _has_words(cells: Sequence[str]) -> bool:
    return any(character.isalpha() for cell in cells for character in cell)


def _is_name(cell: str) -> bool:
    return any(map(str.isalnum, cell)) and cell.lower() not in _BLANKS


def _clean(cell: object) -> str:
    text = "" if cell is None else str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
    text = _ENTITY.sub(lambda found: html.unescape(found[0]), _LEFTOVERS.sub("", text))
    return "\n".join(filter(None, map(mended, text.split("\n"))))
