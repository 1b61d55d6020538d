"""Reviewed articles as labelled data, for `eval` and for training."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..incidents.reports import Report
from ..schemas.event import Event
from ..schemas.ontology import Schema
from ..schemas.record import Record
from ..store.database import Store
from ..store.documents import records
from ..store.review import rulings
from .articles import ArticleReader


@dataclass(frozen=True, slots=True)
class LabelledRecord:
    record: Record
    """Its events are the corrected ones. Those that a reviewer vouches for have a `review`."""
    schema: Schema
    complete: bool
    """It was fully reviewed: every event is right, and the text has no others."""
    rejected: list[Event]
    """Those marked wrong."""

    def as_labels(self) -> dict[str, Any]:
        """A row that `eval` reads."""
        marked = [(event, "right" if event.review else None) for event in self.record.events]
        marked += [(event, "wrong") for event in self.rejected]
        marked.sort(key=lambda pair: pair[0].trigger.start)
        events = [event.model_dump(mode="json") | ({"mark": mark} if mark else {}) for event, mark in marked]
        return self.record.model_dump(mode="json") | {"events": events, "reviewed": self.complete}


def reviewed_articles(store: Store, profile: str | None = None) -> Iterator[LabelledRecord]:
    """The current records with a judged event or a full review. No connection is held between two."""
    with store.reading() as connection:
        articles = rulings.labelled_articles(connection, profile)
    for article in articles:
        with store.reading() as connection:
            version = records.current_extraction(connection, *article) or ""
            reviewed, found = ArticleReader(connection).of(version), records.records_of(connection, [version])
        if not (reviewed and reviewed.is_read and found):
            continue
        events = [reviewed.shown(item) for item in reviewed.review.standing]
        rejected = [reviewed.shown(item) for item in reviewed.review.judged if item.removal == "wrong"]
        if reviewed.review.complete or rejected or any(event.review or _is_settled(event) for event in events):
            events = _with_happenings(events, reviewed.reports(), reviewed.review.complete)
            record = found[version][0].model_copy(update={"events": events})
            yield LabelledRecord(record, reviewed.schema, reviewed.review.complete, rejected)


def _with_happenings(events: Sequence[Event], reports: Sequence[Report], complete: bool) -> list[Event]:
    """The ranker's word is a label only where the whole article was reviewed."""
    labels = {
        event.id: {"happening": f"0:h{number}", "report": report.happening}
        for number, report in enumerate(reports, 1)
        if complete or any(event.report for event in report.events)
        for event in report.events
    }
    return [event.model_copy(update=labels.get(event.id, {"happening": None, "report": None})) for event in events]


def _is_settled(event: Event) -> bool:
    return event.report is not None and (event.report.reviewed or event.report.main_reviewed)
