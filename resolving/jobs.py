"""What an article's windows came to, in the form in which it waits for `resolve`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from pydantic import Field

from ..agents.assembly import assemble
from ..agents.chain import Outcome
from ..engine.context import Context
from ..incidents.reports import Report, read_reports
from ..schemas.event import Event, Happening, unresolved
from ..schemas.incident import Summary
from ..schemas.ontology import Schema
from ..schemas.record import Status
from ..schemas.value import Value
from ..schemas.work import DocumentInfo, DocumentText
from ..store.incidents.reports import time_of
from .resolution import Article, origin_of


class _Report(Value):
    summary: Summary
    happening: Happening
    events: list[int]
    """Their places among the article's."""


class _Reading(Value):
    """An article's reports, with what they were read under."""

    profile: str
    title: str | None
    published: datetime | None
    reported: float
    reports: list[_Report]


class Assembled(Value):
    """What a document's steps came to. It is the `resolve` step's job."""

    status: Status
    error: str | None = None
    events: list[Event] = Field(default_factory=list)
    """With their entities, if there is a `reading`."""
    tally: dict[str, int] = Field(default_factory=dict)
    reading: _Reading | None = None

    @property
    def is_result(self) -> bool:
        """A reading that broke and found nothing replaces nothing."""
        return self.status in ("done", "duplicate") or bool(self.events)

    def article(self, document: DocumentInfo, schema: Schema, text: str) -> Article:
        article, reading = Article(document, schema, text, self.events), self.reading
        if reading:
            origin = origin_of(
                document.document_id, reading.profile, text, reading.title, reading.published, reading.reported
            )
            article.read = origin, [self._report(report, schema) for report in reading.reports]
        return article

    def as_extracted(self) -> list[Event]:
        """For events that go into no incident, and whose entities are therefore not stored."""
        return [unresolved(event) for event in self.events] if self.reading else self.events

    def _report(self, report: _Report, schema: Schema) -> Report:
        event_type = next(one for one in schema.types if one.name == report.summary.incident.event_type)
        return Report(report.summary, event_type, [self.events[at] for at in report.events], report.happening)


def resolve_job(
    context: Context, document: DocumentText, endings: Sequence[tuple[Outcome | str | None, str | None]]
) -> str:
    """The job of an article's `resolve` step, from each of its steps' outcome or error. It reads no row."""
    outcomes = [Outcome.model_validate_json(one) if isinstance(one, str) else one for one, _ in endings if one]
    errors = [error for outcome, error in endings if error and not outcome]
    problems = list(dict.fromkeys([*errors, *(outcome.problem for outcome in outcomes if outcome.problem)]))
    tally: Counter[str] = Counter()
    for outcome in outcomes:
        tally.update(outcome.tally)
    schema = context.snapshot(document.snapshot_id).ontology
    accepted = [event for outcome in outcomes for event in outcome.events]
    events = assemble(accepted, schema, document.document_id, document.text, document.published)
    status = _status(problems, events, tally, len(errors))
    assembled = Assembled(status=status, error="; ".join(problems[:3]) or None, events=events, tally=+tally)
    if events and document.profile is not None:
        with suppress(Exception):  # `resolve` then meets the error itself, and keeps the events
            assembled = with_reports(assembled, document, document.profile, schema)
    return assembled.model_dump_json(exclude_defaults=True)


def with_reports(assembled: Assembled, document: DocumentText, profile: str, schema: Schema) -> Assembled:
    """This is most of the work of resolving, and here it holds no lock."""
    title, published, reported = document.title, document.published, time_of(document.published)
    origin = origin_of(document.document_id, profile, document.text, title, published, reported)
    events, reports = list(assembled.events), []
    places = {event.id: at for at, event in enumerate(events)}
    for report in read_reports(origin, assembled.events, schema):
        for event in report.events:
            events[places[event.id]] = event
        own = [places[event.id] for event in report.events]
        reports.append(_Report(summary=report.summary, happening=report.happening, events=own))
    reading = _Reading(profile=profile, title=title, published=published, reported=reported, reports=reports)
    return assembled.model_copy(update={"events": events, "reading": reading})


def _status(problems: list[str], events: list[Event], tally: Counter[str], failed_steps: int) -> Status:
    """`partial` when something was read and something was not."""
    if not problems:
        return "done"
    return "partial" if events or 0 < failed_steps < tally["windows"] else "failed"
