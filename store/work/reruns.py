"""Extracting stored texts again, as the same documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, select, update

from ...schemas.value import digest
from ...schemas.work import DocumentInfo, Purpose, Route, Submitted
from ...settings.snapshot import Target
from ..dialect import NOW, chunks, lock_intake
from ..documents.records import CURRENT
from ..tables.core import documents, extractions, records, texts
from ..tables.feeds import feeds
from .extractions import TEXT_OF_EXTRACTION, UNFINISHED
from .queueing import Queueing, StoredText, label_of

_PAGE = 1000
_WITH_DOCUMENTS = CURRENT.join(documents, documents.c.id == records.c.document_id)


@dataclass(frozen=True, slots=True)
class StoredRecord:
    """A record, without its text."""

    document_id: str
    extraction_id: str
    snapshot_id: str
    status: str
    reported: datetime
    """When it was published, or else stored."""


def stored_records(connection: Connection, profile: str) -> Iterator[StoredRecord]:
    """A profile's records other than duplicates, in order of first submission."""
    query = (
        select(*records.c["number", "document_id", "extraction_id"], *extractions.c["snapshot_id", "status"])
        .add_columns(*documents.c["published", "updated_at"])
        .select_from(_WITH_DOCUMENTS)
        .where(records.c.profile == profile, extractions.c.duplicate_of.is_(None))
        .order_by(records.c.number)
        .limit(_PAGE)
    )
    after = 0
    while page := connection.execute(query.where(records.c.number > after)).all():
        after = page[-1].number
        for row in page:
            stored_at = datetime.fromtimestamp(row.updated_at, UTC)
            reported = datetime.fromisoformat(row.published) if row.published else stored_at
            yield StoredRecord(row.document_id, row.extraction_id, row.snapshot_id, row.status, reported)


def unfinished_records(connection: Connection, profile: str) -> dict[Route, list[str]]:
    """The ids of their documents, by the route that they wait on."""
    query = select(*extractions.c["snapshot_id", "server", "document_id"]).select_from(CURRENT)
    query = query.where(
        extractions.c.status.in_(UNFINISHED), records.c.profile == profile, extractions.c.finished_at.is_(None)
    )
    found: dict[Route, list[str]] = {}
    for snapshot_id, server, document_id in connection.execute(query.order_by(extractions.c.number)):
        found.setdefault(Route(snapshot_id, server), []).append(document_id)
    return found


def unfinished_entries(connection: Connection, snapshot_id: str) -> dict[tuple[str, str], list[str]]:
    """The ids of the feeds' documents that wait on a snapshot, by feed and profile."""
    query = select(feeds.c.id, records.c.profile, records.c.document_id)
    query = query.select_from(_WITH_DOCUMENTS.join(feeds, feeds.c.source == documents.c.source))
    query = query.where(extractions.c.status.in_(UNFINISHED), extractions.c.snapshot_id == snapshot_id)
    found: dict[tuple[str, str], list[str]] = {}
    for feed_id, profile, document_id in connection.execute(query.order_by(extractions.c.number)):
        found.setdefault((feed_id, profile), []).append(document_id)
    return found


def queue_again(
    connection: Connection, document_ids: Sequence[str], target: Target, purpose: Purpose, priority: int, lane: str
) -> list[Submitted]:
    """Queue the texts of these documents' records for a target. A record that has gone meanwhile is left out."""
    lock_intake(connection)
    as_asked = Queueing(connection, target, priority, lane, purpose)
    # Work that has not finished has no result to keep, so it is simply superseded.
    afresh = Queueing(connection, target, priority, lane, "record") if purpose == "rerun" else as_asked
    query = select(
        documents, extractions.c.status, extractions.c.revision.label("extracted"), extractions.c.duplicate_of
    )
    query = query.add_columns(extractions.c.id.label("extraction_id")).select_from(_WITH_DOCUMENTS)
    queued = []
    for chunk in chunks(document_ids):
        own = query.where(records.c.profile == target.profile, records.c.document_id.in_(chunk))
        rows = {row["id"]: row for row in connection.execute(own).mappings()}
        as_asked.load([key for key, row in rows.items() if afresh is as_asked or row["status"] not in UNFINISHED])
        for row in filter(None, map(rows.get, chunk)):
            text = StoredText(row["id"], row["extracted"], _digest(connection, row), label_of(row), row["duplicate_of"])
            queued.append((afresh if row["status"] in UNFINISHED else as_asked).add(text))
    return queued


def take_over(connection: Connection, rerun: DocumentInfo) -> bool:
    """Make a rerun its document's record. False if the document has been revised or found a duplicate meanwhile."""
    same_text = select(extractions.c.id).where(
        extractions.c.id == records.c.extraction_id,
        extractions.c.revision == rerun.revision,
        extractions.c.duplicate_of.is_(None),
    )
    record = update(records).where(records.c.document_id == rerun.document_id, records.c.profile == rerun.profile)
    replacing = record.where(same_text.exists()).values(extraction_id=rerun.extraction_id, submitted_at=NOW)
    return connection.execute(replacing).rowcount == 1


def _digest(connection: Connection, row: Any) -> str:
    if row["extracted"] == row["revision"]:
        return str(row["digest"])
    # The document has since been revised under another profile.
    older = select(texts.c.text).join(extractions, TEXT_OF_EXTRACTION).where(extractions.c.id == row["extraction_id"])
    return digest(connection.execute(older).scalar_one())
