"""From the accepted events of all of a document's steps to its final list."""

from collections.abc import Iterable
from datetime import datetime

from ..schemas.event import Event, Happening
from ..schemas.ontology import Schema
from ..schemas.value import digest
from .normalization import normalize

_Filling = frozenset[tuple[str, int, int, str]]


def assemble(
    events: Iterable[Event], schema: Schema, document_id: str, text: str, published: datetime | None
) -> list[Event]:
    """In text order, identical events collapsed, values resolved, and each with an id that a rerun gives again."""
    groups: dict[tuple[int, int, str], dict[_Filling, Event]] = {}
    for event in sorted(
        _with_shared_reports(list(events)), key=lambda event: (bool(event.dropped), -event.confidence, event.rationale)
    ):
        key = (event.trigger.start, event.trigger.end, event.event_type)
        groups.setdefault(key, {}).setdefault(_filling(event), event)
    final = []
    for key, group in sorted(groups.items()):
        event_type = schema.event_type(key[2])
        for filling, event in sorted(group.items(), key=lambda item: sorted(item[0])):
            is_remnant = (event.dropped or not filling) and any(filling < other for other in group)
            if event_type and not is_remnant:
                spans = [
                    (role, [argument.text for argument in values]) for role, values in sorted(event.arguments.items())
                ]
                identity = digest(document_id, schema.name, key, event.trigger.text, sorted(filling), spans)
                final.append(normalize(event.model_copy(update={"id": identity}), event_type, text, published))
    return final


def _with_shared_reports(events: list[Event]) -> list[Event]:
    """Each mention's happening was grounded apart, and only one was patched. All get the best of them.

    A report with a confidence is a student's, which needed neither.
    """
    drafted = [event for event in events if event.happening and event.report and event.report.confidence is None]
    best = {event.happening: event.report for event in sorted(drafted, key=_worth_of_report)}
    return [
        event.model_copy(update={"report": best[event.happening]}) if event.happening in best else event
        for event in events
    ]


def _worth_of_report(event: Event) -> tuple[int, int, float, int]:
    """Most values; then the date that stands nearest to a trigger, as "Friday" may occur twice."""
    report = event.report or Happening()
    gap = abs(report.occurred.start - event.trigger.start) if report.occurred else 0
    return bool(report.subject) + bool(report.occurred), -gap, event.confidence, -event.trigger.start


def _filling(event: Event) -> _Filling:
    return frozenset(
        (role, argument.start, argument.end, repr(argument.value))
        for role, values in event.arguments.items()
        for argument in values
    )
