"""Tables for a terminal or a pipe."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from .terminal import plain

_PIPE_WIDTH = 200


def print_table(
    out: Console, title: str, header: Sequence[str], rows: Iterable[Sequence[str]], *, numeric: bool = False
) -> None:
    """Long cells fold and are never cut. `numeric` aligns every column but the first to the right."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for index, name in enumerate(header):
        table.add_column(Text(name), justify="right" if numeric and index else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    if not out.is_terminal:
        out.width = _PIPE_WIDTH
    if title:
        out.print(f"\n{plain(title)}", style="bold")
    out.print(table)
