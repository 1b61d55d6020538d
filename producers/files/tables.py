"""What CSV files and worksheets share: a header somewhere near the top, then rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .fields import fields_of, no_text_field
from .rows import Notice, Row

HEADER_ROWS = 50
"""The header is looked for among this many rows that are not empty."""

Cells = Sequence[object]


class Header(NamedTuple):
    known: int
    """How many of the fields it names."""
    position: int
    names: tuple[str, ...]


def names_in(cells: Cells) -> tuple[str, ...]:
    return tuple("" if cell is None else str(cell).strip(" \t\n\ufeff\xa0") for cell in cells)


def is_empty(cells: Cells) -> bool:
    return not any(names_in(cells))


def find_header(rows: Sequence[Cells], text_field: str | None) -> Header | None:
    """The row that names a text column and the most other fields, above the first row of data."""
    found: list[Header] = []
    widest = 0
    for position, cells in enumerate(rows):
        names = names_in(cells)
        fields = fields_of(tuple(name for name in names if len(name) <= 100), text_field)
        width = sum(map(bool, names))
        # The one word "Article" may also be a title above the header, or a value below it.
        if "text" in fields and (len(fields) > 1 or width > widest):
            found.append(Header(len(fields), position, names))
        elif found and width > 1 and sum(map(bool, found[-1].names)) > 1 and not _are_names(names):
            break
        widest = max(widest, width)
    return max(found, key=lambda header: (header.known, len(header.names)), default=None)


def later_header(cells: Cells, header: Header, text_field: str | None) -> Header | None:
    """The header that these cells are, if they are one. Joined files have one for each."""
    names = names_in(cells)
    if not _are_names(names):
        return None
    fields = fields_of(names, text_field)
    is_reordered = sorted(filter(None, names)) == sorted(filter(None, header.names))
    has_figures = any(character.isdigit() for name in names for character in name)  # as a row's id or date has
    is_header = "text" in fields and (is_reordered or len(fields) > (2 if has_figures else 1))
    return Header(len(fields), 0, names) if is_header else None


def _are_names(names: tuple[str, ...]) -> bool:
    return all(len(name) <= 60 and name.count(" ") < 6 and not name[:1].isdigit() for name in names if name)


def no_header(rows: Sequence[Cells], text_field: str | None) -> str:
    widest = max((names_in(cells) for cells in rows), key=lambda names: sum(map(bool, names)), default=())
    return no_text_field("column", widest, text_field)


def table_rows(header: Header, records: Iterable[tuple[str, Cells | str]], text_field: str | None) -> Iterator[Row]:
    """Rows by column name, from the places and cells below the header. In place of cells, a string is a fault."""
    names = _distinct(header.names)
    for place, cells in records:
        if isinstance(cells, str):
            yield Row(place, cells)
        elif not any(written := names_in(cells)) or written == header.names:
            continue
        elif another := later_header(cells, header, text_field):
            header, names = another, _distinct(another.names)
            listed = ", ".join(filter(None, header.names))
            yield Row(place, Notice(f"a second header ({listed:.200}); the rows below are read by it"))
        else:
            yield Row(place, dict.fromkeys(names) | dict(zip(names, cells, strict=False)))


def _distinct(names: Iterable[str]) -> list[str]:
    """Underscores tell repeated names apart, and do not change what they mean."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        distinct.append(name + "_" * seen[name] if name else name)
        seen[name] += 1
    return distinct
