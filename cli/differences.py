"""What `rerun --diff` prints."""

import json
from collections.abc import Callable, Iterable
from typing import TextIO

from rich.console import Console

from ..review.differences import Difference, compare, totals_of
from ..schemas.record import Record
from ..settings.output import OutputSettings
from .drawing import console, print_lines
from .output import format_for
from .terminal import plain, say

_STYLES = {"gained": "green", "lost": "red", "changed": "yellow"}


def write_differences(
    record_before: Callable[[Record], Record | None], trials: Iterable[Record], settings: OutputSettings, out: TextIO
) -> None:
    differences = []
    for trial in trials:
        if (before := record_before(trial)) is None:
            continue
        found = compare(before.events, trial.events)
        differences.append(found)
        if format_for(settings, out) != "pretty":
            print(json.dumps(_as_json(before, trial, found)), file=out)
        elif found.gained or found.lost or found.changed:
            _print(console(out), trial, found)
    say(f"{totals_of(differences)} Nothing was replaced.")


def _as_json(before: Record, trial: Record, found: Difference) -> dict[str, object]:
    return trial.model_dump(include={"id", "source_id", "title", "profile", "snapshot"}) | {
        "snapshot_before": before.snapshot,
        "gained": [event.model_dump() for event in found.gained],
        "lost": [event.model_dump() for event in found.lost],
        "changed": [{"before": old.model_dump(), "after": new.model_dump()} for old, new in found.changed],
        "unchanged": found.unchanged,
    }


def _print(out: Console, trial: Record, found: Difference) -> None:
    out.print(plain(f"{(trial.title or trial.source_id or 'Untitled')[:200]}  {trial.id[:12]}"), style="bold")
    for kind, event, sentence, details in found.listed(trial.text):
        out.print(plain(f'  {kind:<7} {event.event_type}  "{event.trigger.text}"'), style=_STYLES[kind])
        out.print(plain(f"    {sentence}"), style="dim", soft_wrap=True)
        print_lines(out, *(f"    {line}" for line in details))
    out.print()
