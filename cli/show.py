"""`eventwire show`."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from ..schemas.errors import InputError
from ..settings.all import Settings
from ..settings.runtime import StoreSettings
from .options import AsJson, store_of, uses
from .terminal import plain, say

if TYPE_CHECKING:
    from ..schemas.event import Event
    from ..schemas.trace import AttemptTrace, StepTrace

_ACTION_STYLES = {"accept": "green", "give up": "red"}


@uses(StoreSettings, "profile")
def show(
    reference: Annotated[
        str, typer.Argument(metavar="ID", help="A record's id, its first characters, or its source_id.")
    ],
    settings: Settings,
    as_json: AsJson = False,
) -> None:
    """Show a document's events and happenings, and the hypotheses, code, diagnostics and patches behind them."""
    from ..service.records import current_extractions, explain, find_document
    from .drawing import console, print_lines, print_record

    with store_of(settings) as store:
        found = current_extractions(store, find_document(store, reference))
        name = next((name for name in found if name in settings.profile or not settings.profile), None)
        explanation = explain(store, found[name]) if name is not None else None
    if explanation is None:
        raise InputError(
            reference, f"it has records only under {', '.join(found)}" if found else "this document was pruned"
        )
    if others := [other for other in found if other != name and not settings.profile]:
        say(f"This is its record under {name}; --profile shows those under {', '.join(others)}.")
    record, trace, usage = explanation.record, explanation.trace, explanation.usage
    if as_json:
        agents = {agent: spent.model_dump() for agent, spent in usage.items()}
        steps = [step.as_json() for step in trace]
        print(json.dumps(record.model_dump(mode="json") | {"trace": steps, "usage_by_agent": agents}))
        return
    out = console()
    print_record(out, record)
    print_lines(out, *_happenings(record.events))
    for step in trace:
        for line, style in _lines(step):
            out.print(plain(line), style=style, soft_wrap=True)
    out.print()
    out.print(plain(f"profile {record.profile}, snapshot {record.snapshot}"), style="dim")
    for agent, spent in usage.items():
        out.print(
            f"{agent}: {spent.calls} calls, {spent.prompt_tokens:,} + {spent.completion_tokens:,} tokens", style="dim"
        )


def _happenings(events: "Sequence[Event]") -> Iterator[str]:
    from ..exports.wording import argument_text

    triggers: dict[tuple[str, str | None], list[str]] = {}
    for event in events:
        if report := event.report:
            facts = [report.subject.text if report.subject else "no subject", "news" if report.main else "background"]
            facts += [argument_text(report.occurred)] if report.occurred else []
            heading = f"{event.event_type}: {', '.join(facts)}"
            triggers.setdefault((heading, event.happening), []).append(f'"{event.trigger.text}"')
    if triggers:
        yield "happenings"
    for (heading, _), own in triggers.items():
        yield f"  {heading}; from {', '.join(own)}"


def _lines(step: "StepTrace") -> Iterator[tuple[str, str]]:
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
            happening = f"  happening {guess.happening}" if guess.happening else ""
            line = f'{guess.event_type} "{guess.trigger}" {guess.confidence:.2f}{happening}  {guess.rationale}'
            yield f"  {name:<4}{line}", ""
    yield from ((f"  {note}", "yellow") for note in step.notes or ())
    for attempt in step.attempts or ():
        if attempt.retry:
            yield f"  {attempt.retry} for {_named(attempt)}", "yellow"
    yield from ((f"  {line}", "cyan") for line in (step.code or "").splitlines())
    for verdict in step.verdicts or ():
        yield f"  {_named(verdict)}: {verdict.action}", _ACTION_STYLES.get(verdict.action, "yellow")
        yield from ((f"    {diagnostic}", "red") for diagnostic in verdict.diagnostics)


def _named(attempt: "AttemptTrace") -> str:
    return f"h{attempt.mention}, hypothesis {attempt.hypothesis}, attempt {attempt.attempt}"
