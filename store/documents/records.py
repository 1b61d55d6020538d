"""Reading records and traces."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, Row, func, select

from ...schemas.event import Event
from ...schemas.queries import RecordFilter
from ...schemas.record import FINISHED, Record, Usage
from ...schemas.trace import StepTrace
from ...schemas.work import LAST_STAGES
from ..dialect import chunks
from ..incidents.incidents import successors
from ..packing import pack, unpack
from ..tables.core import calls, documents, extractions, records, steps, texts
from ..work.extractions import SHOWN_EVENTS, TEXT_OF_EXTRACTION
from .search import matches

EVENTS = TypeAdapter(list[Event])

MAX_CHARACTERS_READ = 5_000_000
"""Records are read in batches whose texts add up to about this."""

_MEASURED_AT_ONCE = 50
_RECORDS = (
    select(
        *documents.c["source", "source_id", "title", "url", "published", "note", "metadata"],
        *extractions.c["id", "document_id", "revision", "status", "error", "duplicate_of", "tally"],
        SHOWN_EVENTS.label("events"),
        *extractions.c["profile", "snapshot_id", "calls", "prompt_tokens", "completion_tokens", "cost"],
        texts.c.text,
    )
    .join_from(extractions, documents, documents.c.id == extractions.c.document_id)
    .join(texts, TEXT_OF_EXTRACTION)
)
CURRENT = records.join(extractions, extractions.c.id == records.c.extraction_id)


def stored_events(events: list[Event]) -> str:
    return pack(EVENTS.dump_json(events, exclude_defaults=True).decode())


def events_of(stored: str | None) -> list[Event]:
    return EVENTS.validate_json(unpack(stored)) if stored else []


def _to_record(row: Row[*tuple[Any, ...]]) -> Record:
    return Record(
        id=row.document_id,
        source_id=row.source_id,
        title=row.title,
        url=row.url,
        published=datetime.fromisoformat(row.published).astimezone(UTC) if row.published else None,
        text=row.text,
        status=row.status,
        error=row.error,
        events=events_of(row.events) if row.status in FINISHED else [],
        usage=Usage(
            calls=row.calls,
            prompt_tokens=row.prompt_tokens,
            completion_tokens=row.completion_tokens,
            cost=round(row.cost, 9),
        ),
        source=row.source,
        revision=row.revision,
        profile=row.profile or None,
        snapshot=row.snapshot_id,
        metadata=json.loads(row.metadata or "{}"),
        note=row.note,
        duplicate_of=row.duplicate_of,
    )


def records_of(connection: Connection, extraction_ids: Sequence[str]) -> dict[str, tuple[Record, dict[str, int]]]:
    """Each extraction's record and tally, by its id. `readable_at_once` says how many to ask for."""
    rows = (
        row
        for chunk in chunks(extraction_ids)
        for row in connection.execute(_RECORDS.where(extractions.c.id.in_(chunk)))
    )
    found = {row.id: (_to_record(row), json.loads(row.tally or "{}")) for row in rows}
    cited = {event.incident_id for record, _ in found.values() for event in record.events if event.incident_id}
    if leads := successors(connection, cited):
        return {key: (_following_joins(record, leads), tally) for key, (record, tally) in found.items()}
    return found


def _following_joins(record: Record, leads: dict[str, str]) -> Record:
    """A join rewrites no record, however many it concerns, so their ids are brought up to date as they are read."""
    events = [
        event.model_copy(update={"incident_id": leads[event.incident_id]}) if event.incident_id in leads else event
        for event in record.events
    ]
    return record.model_copy(update={"events": events})


def extracted_events(connection: Connection, extraction_id: str) -> list[Event]:
    """What the model said, whatever has been decided since."""
    events = connection.scalar(select(extractions.c.events).where(extractions.c.id == extraction_id))
    return events_of(events)


def readable_at_once(connection: Connection, extraction_ids: Sequence[str]) -> int:
    """How many of these, from the first on, fit into one batch."""
    if len(extraction_ids) < 2:
        return len(extraction_ids)
    query = select(extractions.c.id, func.length(texts.c.text)).join(texts, TEXT_OF_EXTRACTION)
    characters = 0
    for done, chunk in enumerate(chunks(extraction_ids, _MEASURED_AT_ONCE)):
        lengths = dict(connection.execute(query.where(extractions.c.id.in_(chunk))).all())
        for count, extraction_id in enumerate(chunk, 1):
            characters += lengths.get(extraction_id, 0)
            if characters >= MAX_CHARACTERS_READ:
                return done * _MEASURED_AT_ONCE + count
    return len(extraction_ids)


def unfinished(connection: Connection, extraction_ids: Sequence[str]) -> set[str]:
    rows = select(extractions.c.id, extractions.c.status)
    found = (
        row for chunk in chunks(extraction_ids) for row in connection.execute(rows.where(extractions.c.id.in_(chunk)))
    )
    return {extraction_id for extraction_id, status in found if status not in FINISHED}


def page_of_records(connection: Connection, wanted: RecordFilter, after: int, limit: int) -> list[tuple[int, Record]]:
    """Records in order of first submission, each with the cursor that follows it. Long texts make a page shorter."""
    page = positions(connection, wanted, after, limit)
    page = page[: readable_at_once(connection, [extraction_id for _, extraction_id in page])]
    found = records_of(connection, [extraction_id for _, extraction_id in page])
    return [(number, found[extraction_id][0]) for number, extraction_id in page if extraction_id in found]


def positions(connection: Connection, wanted: RecordFilter, after: int, limit: int) -> list[tuple[int, str]]:
    """The cursors and extractions of the records that follow a cursor."""
    query = select(records.c.number, records.c.extraction_id).select_from(CURRENT).where(records.c.number > after)
    if wanted.profiles:
        query = query.where(records.c.profile.in_(wanted.profiles))
    if wanted.snapshots:
        query = query.where(extractions.c.snapshot_id.in_(wanted.snapshots))
    if wanted.statuses:
        query = query.where((extractions.c.status + "").in_(wanted.statuses))
    if wanted.words.strip():
        query = query.where(matches(connection, records.c.document_id, wanted.words))
    if wanted.source or wanted.since:
        query = query.join(documents, documents.c.id == records.c.document_id)
    if wanted.source:
        query = query.where(documents.c.source.contains(wanted.source, autoescape=True))
    if wanted.since:
        query = query.where(documents.c.updated_at >= wanted.since.timestamp())
    return [(number, key) for number, key in connection.execute(query.order_by(records.c.number).limit(limit))]


def all_records(reading: Callable[[], AbstractContextManager[Connection]], wanted: RecordFilter) -> Iterator[Record]:
    """Every wanted record, holding no connection between pages."""
    after = 0
    while True:
        with reading() as connection:
            page = page_of_records(connection, wanted, after, 200)
        if not page:
            return
        after = page[-1][0]
        yield from (record for _, record in page)


def find_documents(connection: Connection, reference: str, limit: int = 10) -> list[tuple[str, str]]:
    """The ids and sources of the documents that an id, the start of one, or a source's own id may mean."""
    query = select(documents.c.id, documents.c.source).where(documents.c.deleted_at.is_(None))
    query = query.order_by(documents.c.number.desc()).limit(limit)
    found = []
    if len(reference) >= 6 and reference.isalnum():
        found = list(
            connection.execute(query.where(documents.c.id.between(reference.ljust(24, "0"), reference.ljust(24, "f"))))
        )
    found = found or list(connection.execute(query.where(documents.c.source_id == reference)))
    return [(document_id, source) for document_id, source in found]


def current_extractions(connection: Connection, document_id: str) -> dict[str, str]:
    """A document's extractions by profile, the last submitted first. Empty if it is unknown or pruned."""
    query = select(records.c.profile, records.c.extraction_id).where(records.c.document_id == document_id)
    return dict(connection.execute(query.order_by(records.c.submitted_at.desc(), records.c.number.desc())).all())


def current_extraction(connection: Connection, document_id: str, profile: str | None = None) -> str | None:
    """Without a profile, the last submitted."""
    found = current_extractions(connection, document_id)
    return found.get(profile) if profile else next(iter(found.values()), None)


def trace_of(connection: Connection, extraction_id: str) -> list[StepTrace]:
    """An extraction's steps in order."""
    body = func.coalesce(steps.c.outcome, steps.c.job).label("body")
    query = select(*steps.c["id", "stage", "state", "error"], body).where(steps.c.extraction_id == extraction_id)
    traces = []
    for row in connection.execute(query.order_by(steps.c.created_at, steps.c.finished_at, steps.c.id)):
        written = json.loads(unpack(row.body)) if row.body and row.stage not in LAST_STAGES else {}
        step = StepTrace(step=row.id, stage=row.stage, state=row.state, error=row.error, **written.get("trace", {}))
        traces += [step.before(written["earlier"]), step] if "earlier" in written else [step]
    return traces


def usage_by_agent(connection: Connection, extraction_id: str) -> dict[str, Usage]:
    sums = [func.count(), *(func.sum(calls.c[name]) for name in ("prompt_tokens", "completion_tokens", "cost"))]
    rows = connection.execute(
        select(calls.c.agent, *sums).where(calls.c.extraction_id == extraction_id).group_by(calls.c.agent)
    )
    return {
        agent: Usage(calls=count, prompt_tokens=prompt, completion_tokens=completion, cost=round(cost, 9))
        for agent, count, prompt, completion, cost in rows
    }
