"""Writing records where the user asked, in the format that they asked for."""

import errno
import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import typer

from ..schemas.errors import ConfigurationError, EventwireError
from ..settings.output import Format, OutputSettings

if TYPE_CHECKING:
    from ..exports.records import StoredReports
    from ..schemas.record import Record

_SQLITE = b"SQLite format 3\0"


@contextmanager
def opened(settings: OutputSettings, inputs: Iterable[str] = (), is_workbook: bool = False) -> Iterator[TextIO]:
    """Standard output or the `-o` file, as UTF-8 whatever the locale."""
    if settings.output in (None, "-"):
        if sys.stdout is None:
            raise ConfigurationError("standard output is closed; leave it open, or name a file with -o")
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(
                encoding=None if sys.stdout.isatty() else "utf-8", errors="replace", line_buffering=True
            )
        with _reporting("standard output"):
            yield sys.stdout
            sys.stdout.flush()
        return
    path = Path(settings.output or "").expanduser()
    refuse_database(path)
    if path.suffix.lower() in (".xlsx", ".xls") and not is_workbook:
        advice = "name a .csv, which Excel opens, or use `eventwire incidents -o FILE.xlsx`"
        raise ConfigurationError(f"-o {path}: this is written as text, and not as a workbook; {advice}")
    if path.exists() and any(Path(name).exists() and path.samefile(name) for name in inputs):
        raise ConfigurationError(f"-o {path} is also an input, and would be overwritten; choose another name")
    try:
        file = path.open("w", encoding="utf-8", newline="", buffering=1)
    except OSError as error:
        raise ConfigurationError(f"-o {path}: {error.strerror}") from None
    with _reporting(f"-o {path}"), file:
        yield file


def refuse_database(path: Path) -> None:
    """One slip between `--db` and `-o` would otherwise destroy a store, or its backup."""
    with suppress(OSError):  # opening it to write will say what is wrong
        if path.is_file():
            with path.open("rb") as file:
                if file.read(len(_SQLITE)) == _SQLITE:
                    raise ConfigurationError(f"{path} is a database, and would be overwritten; choose another name")


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        raise typer.Exit from None
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO):
            raise
        raise EventwireError(f"{name} cannot be written: {error.strerror}") from None


def format_for(settings: OutputSettings, out: TextIO) -> Format:
    if settings.format:
        return settings.format
    if (settings.output or "").lower().endswith(".csv"):
        return "csv"
    return "pretty" if out.isatty() else "jsonl"


def write(
    records: "Iterable[Record]", settings: OutputSettings, out: TextIO, stored: "StoredReports | None" = None
) -> None:
    from ..exports.records import write_records
    from .drawing import console, print_records

    if (chosen := format_for(settings, out)) == "pretty":
        print_records(console(out), records)
    else:
        write_records(records, chosen, out, stored)
