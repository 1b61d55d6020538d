"""Showing records to a person. A document's text is never read as markup or as a terminal command."""

import re
import sys
from typing import TextIO

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..exports.wording import argument_text
from ..schemas.errors import EventwireError
from ..schemas.event import Event
from ..schemas.record import Record
from ..text.windows import sentence_around

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_STATUS_STYLES = {"failed": "bold red", "partial": "yellow"}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich's own answer is to exit with 1


def console(file: TextIO | None = None, *, stderr: bool = False) -> Console:
    return _Console(file=file, stderr=stderr, markup=False, highlight=False, emoji=False)


def plain(text: object) -> str:
    """Control characters become spaces, one for one, so that offsets hold."""
    return _CONTROL.sub(" ", str(text))


def complain(message: str) -> None:
    print("eventwire:", "\n".join(map(plain, message.split("\n"))), file=sys.stderr)


def say(message: str) -> None:
    print(plain(message), file=sys.stderr)


def confirm(question: str, yes: bool) -> None:
    """Ask on a terminal, and stop unless the answer is yes. A script is not asked."""
    if yes or not (sys.stdin and sys.stdin.isatty()):
        return
    print(f"{plain(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise EventwireError("nothing was changed")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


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
