"""What CSV files and worksheets share: a header somewhere near the top, then rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .fields import fields_of, no_text_field
from .rows import Row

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
    """The row that names a text column and the most other fields."""
    found, widest = [], 0
    for position, cells in enumerate(rows):
        names = names_in(cells)
        fields = fields_of(tuple(name for name in names if len(name) <= 100), text_field)
        width = sum(map(bool, names))
        # The one word "Article" may also be a title above the header, or a value below it.
        if "text" in fields and (len(fields) > 1 or width > widest):
            found.append(Header(len(fields), position, names))
        widest = max(widest, width)
    return max(found, key=lambda header: (header.known, len(header.names)), default=None)


def no_header(rows: Sequence[Cells], text_field: str | None) -> str:
    widest = max((names_in(cells) for cells in rows), key=lambda names: sum(map(bool, names)), default=())
    return no_text_field("column", widest, text_field)


def table_rows(header: Header, records: Iterable[tuple[str, Cells | str]]) -> Iterator[Row]:
    """Rows by column name, from the places and cells below the header. In place of cells, a string is a fault."""
    seen: Counter[str] = Counter()
    names = []
    for name in header.names:  # underscores tell repeated names apart, and do not change what they mean
        names.append(name + "_" * seen[name] if name else name)
        seen[name] += 1
    for place, cells in records:
        if isinstance(cells, str):
            yield Row(place, cells)
        elif any(written := names_in(cells)) and written != header.names:  # joined files repeat their header
            yield Row(place, dict.fromkeys(names) | dict(zip(names, cells, strict=False)))
