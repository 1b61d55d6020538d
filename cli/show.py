"""`eventwire show`."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..schemas.errors import InputError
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
        print(json.dumps(record.model_dump(mode="json") | {"trace": trace, "usage_by_agent": agents}))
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


def _lines(step: dict[str, Any]) -> Iterator[tuple[str, str]]:
    window = f"  characters {step['window'][0]} to {step['window'][1]}" if "window" in step else ""
    yield step["stage"] + window + ("" if step["state"] == "done" else f"  ({step['state']})"), "bold"
    if step["error"]:
        yield f"  {step['error']}", "red"
    if "windows" in step:
        yield f"  windows: {step['windows']}, skipped by the screen: {len(step['skipped'])}", ""
    for number, hypotheses in enumerate(step.get("mentions", ()), 1):
        for rank, each in enumerate(hypotheses):
            name = "or" if rank else f"h{number}"
            yield (
                f'  {name:<4}{each["event_type"]} "{each["trigger"]}" {each["confidence"]:.2f}  {each["rationale"]}',
                "",
            )
    yield from ((f"  {note}", "yellow") for note in step.get("notes", ()))
    for each in step.get("attempts", ()):
        if each["attempt"] > 1 or each["hypothesis"] > 1:
            yield f"  {'patch' if each['attempt'] > 1 else 'fallback'} for {_named(each)}", "yellow"
    yield from ((f"  {line}", "cyan") for line in step.get("code", "").splitlines())
    for each in step.get("verdicts", ()):
        yield f"  {_named(each)}: {each['action']}", _ACTION_STYLES.get(each["action"], "yellow")
        yield from ((f"    {diagnostic}", "red") for diagnostic in each["diagnostics"])


def _named(attempt: dict[str, Any]) -> str:
    return f"h{attempt['mention']}, hypothesis {attempt['hypothesis']}, attempt {attempt['attempt']}"
