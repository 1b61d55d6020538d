"""Following an extraction: the progress bar, the records, and the summary."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

import structlog
import typer
from rich.console import RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Table

from ..schemas.errors import EventwireError, InputError
from ..schemas.record import Record
from ..service.extraction import Extraction, Result
from ..settings.output import OutputSettings
from .drawing import console
from .output import write as write_records
from .terminal import complain, counted

log = structlog.get_logger()

RESUME = "Nothing is lost: the same command resumes."


def follow(
    extraction: Extraction,
    results: Iterable[Result | InputError],
    settings: OutputSettings,
    out: TextIO,
    write: Callable[[Iterable[Record], OutputSettings, TextIO], None] = write_records,
) -> None:
    """Print every result, then exit with 1 if any failed."""
    totals: Counter[str] = Counter()
    started = time.monotonic()
    try:
        with _progress(extraction, started) as live:
            write(_records(results, totals, live if out.isatty() else None), settings, out)
    except KeyboardInterrupt:
        complain(f"interrupted after {counted(extraction.finished, 'document')}. {RESUME}")
        raise
    except EventwireError as error:
        error.args = (f"{str(error).rstrip('.')}. {RESUME}",)
        raise
    _summarise(totals, extraction, time.monotonic() - started)
    if totals["failed"] or totals["partial"] or totals["cancelled"] or totals["unreadable"]:
        raise typer.Exit(1)


def report_input_error(error: InputError) -> None:
    if sys.stderr.isatty():
        complain(str(error))
    else:
        log.error("input failed", input=error.where, reason=error.cause, message=str(error))


def _records(results: Iterable[Result | InputError], totals: Counter[str], live: Live | None) -> Iterator[Record]:
    for result in results:
        if isinstance(result, InputError):
            totals["unreadable"] += 1
            report_input_error(result)
            continue
        record = result.record
        totals.update({"documents": 1, record.status: 1, "events": len(record.events), **record.usage.model_dump()})
        if record.error and not sys.stderr.isatty():
            log.warning(
                f"document {record.status}", document=record.id, source_id=record.source_id, reason=record.error
            )
        if live:  # the bar and the records share one screen
            live.stop()
        yield record
        if live:
            live.start()


@contextmanager
def _progress(extraction: Extraction, started: float) -> Iterator[Live | None]:
    if not sys.stderr.isatty():
        yield None
        return
    spinner = Spinner("dots")

    def bar() -> RenderableType:
        done, total = extraction.finished, extraction.submitted
        row = Table.grid(padding=(0, 1))
        figures = f"{done:,}/{counted(total, 'document')}, {counted(extraction.calls, 'call')}"
        figures += f", {time.monotonic() - started:.0f} s"
        row.add_row(spinner, ProgressBar(total=total or 1, completed=done, width=30), figures)
        return row

    with Live(get_renderable=bar, console=console(stderr=True), transient=True, redirect_stdout=False) as live:
        yield live


def _summarise(totals: Counter[str], extraction: Extraction, seconds: float) -> None:
    if not sys.stderr.isatty():
        log.info("extraction ended", **totals, seconds=round(seconds, 1))
        return
    parts = [f"{counted(totals['events'], 'event')} in {counted(totals['documents'], 'document')}"]
    parts += [f"{totals[name]:,} {name}" for name in ("partial", "failed", "cancelled", "unreadable") if totals[name]]
    earlier = totals["calls"] - extraction.calls if extraction.runtime else 0
    parts.append(counted(totals["calls"], "call") + (f" ({earlier:,} from an earlier run)" if earlier > 0 else ""))
    parts.append(f"{totals['prompt_tokens']:,} prompt and {totals['completion_tokens']:,} completion tokens")
    parts += [f"cost {totals['cost']:.4g}"] * bool(totals["cost"]) + [f"{seconds:.1f} s"]
    advice = " `eventwire retry` replays what failed." if totals["failed"] or totals["partial"] else ""
    console(stderr=True).print(", ".join(parts) + "." + advice, style="dim")
