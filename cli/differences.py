"""What `rerun --diff` prints."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO

from rich.console import Console

from ..review.differences import Difference, compare
from ..schemas.event import Event
from ..schemas.record import Record
from ..settings.output import OutputSettings
from ..text.windows import sentence_around
from .output import format_for
from .terminal import argument_text, console, counted, plain, say


def write_differences(
    current: Callable[[str, str], Record | None], trials: Iterable[Record], settings: OutputSettings, out: TextIO
) -> None:
    """`current` gives a document's record under a profile. A trial that failed says nothing, and is left out."""
    totals: Counter[str] = Counter()
    for trial in trials:
        before = current(trial.id, trial.profile or "")
        if before is None or trial.status not in ("done", "partial"):
            continue
        found = compare(before.events, trial.events)
        totals.update(
            documents=1,
            gained=len(found.gained),
            lost=len(found.lost),
            changed=len(found.changed),
            unchanged=found.unchanged,
        )
        if format_for(settings, out) != "pretty":
            print(json.dumps(_as_json(before, trial, found)), file=out)
        elif found.gained or found.lost or found.changed:
            _print(console(out), trial, found)
    counts = ", ".join(f"{totals[kind]:,} {kind}" for kind in ("gained", "lost", "changed", "unchanged"))
    say(f"Events in {counted(totals['documents'], 'document')}: {counts}. Nothing was replaced.")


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
    entries = [
        *(("gained ", "green", event, _roles(event)) for event in found.gained),
        *(("lost   ", "red", event, _roles(event)) for event in found.lost),
        *(("changed", "yellow", new, _changes(old, new)) for old, new in found.changed),
    ]
    for kind, style, event, details in sorted(entries, key=lambda entry: entry[2].trigger.start):
        start, end = sentence_around(trial.text, event.trigger.start, event.trigger.end)
        out.print(plain(f'  {kind} {event.event_type}  "{event.trigger.text}"'), style=style)
        out.print(plain(f"    {trial.text[start:end]}"), style="dim", soft_wrap=True)
        for line in details:
            out.print(plain(f"    {line}"), soft_wrap=True)
    out.print()


def _values(event: Event) -> dict[str, str]:
    return {role: "; ".join(map(argument_text, arguments)) for role, arguments in event.arguments.items()}


def _roles(event: Event) -> Iterator[str]:
    return (f"{role}: {value}" for role, value in _values(event).items())


def _changes(old: Event, new: Event) -> Iterator[str]:
    before, after = _values(old), _values(new)
    pairs = [
        ("type", old.event_type, new.event_type),
        ("trigger", old.trigger.text, new.trigger.text),
        ("modality", old.modality, new.modality),
        *((role, before.get(role, "(none)"), after.get(role, "(none)")) for role in before | after),
    ]
    return (f"{name}: {was} -> {now}" for name, was, now in pairs if was != now)
