"""Tables for a terminal or a pipe."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from .terminal import plain

_PIPE_WIDTH = 200


def print_table(
    out: Console, title: str, header: Sequence[str], rows: Sequence[Sequence[str]], *, numeric: bool = False
) -> None:
    """Long cells fold and are never cut. `numeric` aligns every column but the first to the right."""
    if not out.is_terminal:
        out.width = _PIPE_WIDTH
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for index, name in enumerate(header):
        figures = numeric and index > 0
        whole = figures and out.width >= 80 and any(" " in row[index] for row in rows)
        table.add_column(Text(name), justify="right" if figures else "left", overflow="fold", no_wrap=whole)
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    if title:
        out.print(f"\n{plain(title)}", style="bold")
    out.print(table)
