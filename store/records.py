"""Reading records and traces."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, Row, func, select

from ..schemas.event import Event
from ..schemas.record import FINISHED, Record, Usage
from ..schemas.trace import StepTrace
from .dialect import chunks
from .extractions import TEXT_OF_EXTRACTION
from .tables.core import calls, documents, extractions, steps, texts

EVENTS = TypeAdapter(list[Event])

RECORDS = (
    select(
        *documents.c["source", "source_id", "title", "url", "published", "note"],
        *extractions.c["number", "id", "document_id", "revision", "status", "error", "events", "duplicate_of", "tally"],
        *extractions.c["calls", "prompt_tokens", "completion_tokens", "cost"],
        texts.c.text,
    )
    .join_from(extractions, documents, documents.c.id == extractions.c.document_id)
    .join(texts, TEXT_OF_EXTRACTION)
)
"""Add a condition, and turn each row into a record with `to_record`."""


@dataclass(frozen=True, slots=True)
class Selection:
    """Which documents' records to read."""

    statuses: Sequence[str] = ()
    source: str | None = None
    """A part of the source's path or address."""
    schema: str | None = None
    since: datetime | None = None
    """Stored or revised at or after this time."""


def to_record(row: Row[*tuple[Any, ...]]) -> Record:
    return Record(
        id=row.document_id,
        source_id=row.source_id,
        title=row.title,
        url=row.url,
        published=datetime.fromisoformat(row.published).astimezone(UTC) if row.published else None,
        text=row.text,
        status=row.status,
        error=row.error,
        events=EVENTS.validate_json(row.events) if row.events and row.status in FINISHED else [],
        usage=Usage(
            calls=row.calls,
            prompt_tokens=row.prompt_tokens,
            completion_tokens=row.completion_tokens,
            cost=round(row.cost, 9),
        ),
        source=row.source,
        revision=row.revision,
        note=row.note,
        duplicate_of=row.duplicate_of,
    )


def records_of(connection: Connection, extraction_ids: Sequence[str]) -> dict[str, tuple[Record, dict[str, int]]]:
    """Each extraction's record and tally, by its id."""
    rows = (
        row
        for chunk in chunks(extraction_ids)
        for row in connection.execute(RECORDS.where(extractions.c.id.in_(chunk)))
    )
    return {row.id: (to_record(row), json.loads(row.tally or "{}")) for row in rows}


def unfinished(connection: Connection, extraction_ids: Sequence[str]) -> set[str]:
    rows = select(extractions.c.id, extractions.c.status)
    found = (
        row for chunk in chunks(extraction_ids) for row in connection.execute(rows.where(extractions.c.id.in_(chunk)))
    )
    return {extraction_id for extraction_id, status in found if status not in FINISHED}


def page_of_records(connection: Connection, selection: Selection, after: int, limit: int) -> list[tuple[int, Record]]:
    """The newest record of each document, in order of submission, each with the cursor that follows it."""
    query = RECORDS.where(extractions.c.number > after).order_by(extractions.c.number).limit(limit)
    if selection.schema:
        query = query.where(extractions.c.wanted, extractions.c.schema_name == selection.schema)
    else:
        query = query.where(extractions.c.newest)
    if selection.statuses:
        query = query.where((extractions.c.status + "").in_(selection.statuses))
    if selection.source:
        query = query.where(documents.c.source.contains(selection.source, autoescape=True))
    if selection.since:
        query = query.where(documents.c.updated_at >= selection.since.timestamp())
    return [(row.number, to_record(row)) for row in connection.execute(query)]


def all_records(reading: Callable[[], AbstractContextManager[Connection]], selection: Selection) -> Iterator[Record]:
    """Every selected record, holding no connection between pages."""
    after = 0
    while True:
        with reading() as connection:
            page = page_of_records(connection, selection, after, 200)
        if not page:
            return
        after = page[-1][0]
        yield from (record for _, record in page)


def find_documents(connection: Connection, reference: str, limit: int = 10) -> list[tuple[str, str]]:
    """The ids and sources of the documents that an id, the start of one, or a source's own id may mean."""
    query = select(documents.c.id, documents.c.source).order_by(documents.c.number.desc()).limit(limit)
    found = []
    if len(reference) >= 6 and reference.isalnum():
        found = list(
            connection.execute(query.where(documents.c.id.between(reference.ljust(24, "0"), reference.ljust(24, "f"))))
        )
    found = found or list(connection.execute(query.where(documents.c.source_id == reference)))
    return [(document_id, source) for document_id, source in found]


def newest_extraction(connection: Connection, document_id: str) -> str | None:
    """None if the document is unknown or pruned."""
    found: str | None = connection.scalar(
        select(extractions.c.id).where(extractions.c.document_id == document_id, extractions.c.newest)
    )
    return found


def trace_of(connection: Connection, extraction_id: str) -> list[StepTrace]:
    """An extraction's steps in order."""
    query = select(*steps.c["id", "stage", "state", "error", "outcome"]).where(steps.c.extraction_id == extraction_id)
    traces = []
    for row in connection.execute(query.order_by(steps.c.created_at, steps.c.finished_at, steps.c.id)):
        written = json.loads(row.outcome).get("trace", {}) if row.outcome else {}
        traces.append(StepTrace(step=row.id, stage=row.stage, state=row.state, error=row.error, **written))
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
