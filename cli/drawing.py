"""Tables and records, drawn with Rich. It is slow to import, so a command does that only when it runs."""

from collections.abc import Iterable, Sequence
from typing import TextIO

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..exports.wording import argument_text
from ..schemas.event import Event
from ..schemas.record import Record
from ..text.windows import sentence_around
from .terminal import plain

_PIPE_WIDTH = 200
_STATUS_STYLES = {"failed": "bold red", "partial": "yellow"}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich's own answer is to exit with 1


def console(file: TextIO | None = None, *, stderr: bool = False) -> Console:
    """A document's text is never read as markup."""
    return _Console(file=file, stderr=stderr, markup=False, highlight=False, emoji=False)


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


def print_lines(out: Console, *lines: str) -> None:
    for line in lines:
        out.print(plain(line), soft_wrap=True)


def print_records(out: Console, records: Iterable[Record]) -> None:
    profiles = set()
    for record in records:
        profiles.add(record.profile)
        print_record(out, record, with_profile=len(profiles) > 1)


def print_record(out: Console, record: Record, with_profile: bool = False) -> None:
    name = record.title or record.source_id or record.source.rpartition("/")[2]
    heading = Text.assemble((plain(name)[:200], "bold"), (f"  {record.id[:12]}", "dim"))
    if with_profile and record.profile:
        heading.append(f"  {plain(record.profile)}", "dim")
    if record.status != "done":
        heading.append(f"  {record.status}", _STATUS_STYLES.get(record.status, "dim"))
    elif not record.events:
        heading.append("  no events", "dim")
    out.print(heading)
    for remark, style in ((record.error, "red"), (record.note, "dim")):
        if remark:
            out.print(_indented(Text(plain(remark), style), 2))
    for event in record.events:
        print_event(out, event, record.text)
    out.print()


def print_event(out: Console, event: Event, text: str) -> None:
    modality = "" if event.modality == "actual" else f"  {event.modality}"
    line = [
        (event.event_type, "bold cyan"),
        f'  "{plain(event.trigger.text)}"',
        (modality, "yellow"),
        (f"  {event.review}", "green") if event.review else (f"  {event.confidence:.2f}", "dim"),
    ]
    out.print(_indented(Text.assemble(*line), 2))  # type: ignore[arg-type]
    start, end = sentence_around(text, event.trigger.start, event.trigger.end)
    evidence = Text(plain(text[start:end]))
    roles = Table.grid(padding=(0, 2))
    for role, arguments in event.arguments.items():
        roles.add_row(Text(role, "dim"), Text(plain("; ".join(map(argument_text, arguments))), "green"))
        for argument in arguments:
            if start <= argument.start and argument.end <= end:
                evidence.stylize("green underline", argument.start - start, argument.end - start)
    for reason in event.dropped:
        roles.add_row(Text("dropped", "dim"), Text(plain(reason), "yellow"))
    evidence.stylize("bold reverse cyan", event.trigger.start - start, event.trigger.end - start)
    out.print(_indented(evidence, 4))
    if roles.row_count:
        out.print(_indented(roles, 4))


def _indented(content: Text | Table, width: int) -> Padding:
    return Padding(content, (0, 0, 0, width), expand=False)
