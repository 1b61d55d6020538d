"""`eventwire show`."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from ..schemas.errors import InputError
from ..schemas.trace import AttemptTrace, StepTrace
from ..settings.all import Settings
from ..settings.runtime import StoreSettings
from .options import uses
from .status import AsJson

if TYPE_CHECKING:
    from ..store.database import Connection

_ACTION_STYLES = {"accept": "green", "give up": "red"}


@uses(StoreSettings)
def show(
    reference: Annotated[
        str, typer.Argument(metavar="ID", help="A record's id, its first characters, or its source_id.")
    ],
    settings: Settings,
    as_json: AsJson = False,
) -> None:
    """Show a document's events, and the hypotheses, code, diagnostics and patches behind them."""
    from ..store import records
    from ..store.database import Store
    from .terminal import console, plain, print_record

    with Store(settings.db) as store, store.reading() as connection:
        extraction_id = records.newest_extraction(connection, document_id(connection, reference))
        if extraction_id is None:
            raise InputError(reference, "this document was pruned")
        record, _ = records.records_of(connection, [extraction_id])[extraction_id]
        trace = records.trace_of(connection, extraction_id)
        usage = records.usage_by_agent(connection, extraction_id)
    if as_json:
        agents = {agent: each.model_dump() for agent, each in usage.items()}
        steps = [step.as_json() for step in trace]
        print(json.dumps(record.model_dump(mode="json") | {"trace": steps, "usage_by_agent": agents}))
        return
    out = console()
    print_record(out, record)
    for step in trace:
        for line, style in _lines(step):
            out.print(plain(line), style=style, soft_wrap=True)
    out.print()
    for agent, each in usage.items():
        out.print(
            f"{agent}: {each.calls} calls, {each.prompt_tokens:,} + {each.completion_tokens:,} tokens", style="dim"
        )


def document_id(connection: "Connection", reference: str) -> str:
    from ..store.records import find_documents

    found = find_documents(connection, reference)
    if not found:
        raise InputError(reference, "no stored document has this id; check --db")
    if len(found) > 1:
        raise InputError(reference, "it could be " + " or ".join(f"{each[:12]} ({source})" for each, source in found))
    return found[0][0]


def _lines(step: StepTrace) -> Iterator[tuple[str, str]]:
    """Each line with its style."""
    window = f"  characters {step.window[0]} to {step.window[1]}" if step.window else ""
    yield step.stage + window + ("" if step.state == "done" else f"  ({step.state})"), "bold"
    if step.error:
        yield f"  {step.error}", "red"
    if step.windows is not None:
        yield f"  windows: {step.windows}, skipped by the screen: {len(step.skipped or ())}", ""
    for number, hypotheses in enumerate(step.mentions or (), 1):
        for rank, guess in enumerate(hypotheses):
            name = "or" if rank else f"h{number}"
            yield f'  {name:<4}{guess.event_type} "{guess.trigger}" {guess.confidence:.2f}  {guess.rationale}', ""
    yield from ((f"  {note}", "yellow") for note in step.notes or ())
    for attempt in step.attempts or ():
        if attempt.retry:
            yield f"  {attempt.retry} for {_named(attempt)}", "yellow"
    yield from ((f"  {line}", "cyan") for line in (step.code or "").splitlines())
    for verdict in step.verdicts or ():
        yield f"  {_named(verdict)}: {verdict.action}", _ACTION_STYLES.get(verdict.action, "yellow")
        yield from ((f"    {diagnostic}", "red") for diagnostic in verdict.diagnostics)


def _named(attempt: AttemptTrace) -> str:
    return f"h{attempt.mention}, hypothesis {attempt.hypothesis}, attempt {attempt.attempt}"
