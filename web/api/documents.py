"""Submitting documents and reading their records."""

from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from ...schemas.document import MAX_CHARACTERS, Document, storable
from ...schemas.loading import schema_from_data
from ...schemas.record import Record, Status
from ...schemas.work import BULK, LIVE
from ...store.documents import submit
from ...store.records import Selection, newest_extraction, page_of_records, records_of
from ...text.dates import read_date
from ...workers.intake import BATCH_DOCUMENTS, LIVE_UP_TO
from ..queries import Cursor, Parameters
from ..site import Site, ThisSite

router = APIRouter()

PAGE_CHARACTERS = 5_000_000
"""A page of records ends early once its texts add up to this."""
_READ_AT_ONCE = 20


def _prose(value: object) -> object:
    return storable(value) if isinstance(value, str) else value


def _name(value: object) -> object:
    if isinstance(value, str) and storable(value) != value:
        raise ValueError("It holds a NUL or half of a surrogate pair")
    return str(value) if type(value) is int else value


Prose = Annotated[str, BeforeValidator(_prose)]
Name = Annotated[str, Field(min_length=1, max_length=500), BeforeValidator(_name)]


class Article(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: Prose = Field(max_length=MAX_CHARACTERS)
    id: Name | None = Field(None, description="Its identity within `source`. Without one, its content identifies it.")
    title: Prose | None = Field(None, max_length=2000)
    url: Prose | None = Field(None, max_length=4000, description="Shown as a link, and never fetched.")
    published: datetime | None = Field(None, description='What "Friday" in the text is resolved against.')

    @field_validator("published", mode="before")
    @classmethod
    def _date(cls, value: object) -> datetime | None:
        found = read_date(value)
        if found is None and value not in (None, ""):
            raise ValueError("Write a date such as 2026-03-16 or 2026-03-16T09:00:00Z")
        return found


class Envelope(BaseModel):
    model_config = ConfigDict(extra="forbid")

    source: Name = Field("default", description="The client's name. Records carry it as `api:NAME`.")
    ontology: Name | dict[str, Any] | None = Field(
        None, alias="schema", description="A built-in schema's name, or a schema as data. Default: the server's."
    )


class Submission(Envelope, Article):
    """One document."""


class Batch(Envelope):
    """Documents that share a source and a schema."""

    documents: list[Article] = Field(max_length=BATCH_DOCUMENTS, fail_fast=True)


class Receipt(BaseModel):
    id: str = Field(description="The record's id.")
    new: bool = Field(description="False if this text was already stored with this schema and model.")


class Receipts(BaseModel):
    items: list[Receipt]


class RecordPage(BaseModel):
    items: list[Record]
    next_cursor: str | None = Field(description="Null on the last page.")


class RecordQuery(Parameters, extra="forbid"):
    status: list[Status] = Field([], max_length=6, description="Only these statuses. Repeatable.")
    source: str | None = Field(None, description="A part of the record's `source`.")
    since: datetime | None = Field(None, description="Stored or revised at or after this time; UTC unless it says.")
    cursor: Cursor | None = Field(None, description="The `next_cursor` of the page before.")
    limit: int = Field(100, ge=1, le=500, description="Records in a page, at most.")


async def _json_only(request: Request) -> None:
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "Send JSON, with the header `Content-Type: application/json`.")


_POSTING: dict[str, Any] = {"status_code": 202, "dependencies": [Depends(_json_only)]}


@router.post("/documents", responses={200: {"model": Receipt, "description": "Already stored"}}, **_POSTING)
def submit_document(site: ThisSite, submission: Submission, response: Response) -> Receipt:
    """Store a document and queue it. Sending it again costs nothing; another text under its `id` is a revision."""
    (receipt,) = _store(site, submission, [submission])
    response.status_code = 202 if receipt.new else 200
    response.headers["Location"] = f"/api/v1/records/{receipt.id}"
    return receipt


@router.post("/documents/batch", **_POSTING)
def submit_batch(site: ThisSite, batch: Batch) -> Receipts:
    """Store up to 500 documents, all or none. The receipts are in their order."""
    return Receipts(items=_store(site, batch, batch.documents))


@router.get("/records")
def list_records(site: ThisSite, query: Annotated[RecordQuery, Query()]) -> RecordPage:
    """The newest record of each document, in order of submission."""
    since = query.since and query.since.replace(tzinfo=query.since.tzinfo or UTC)
    selection = Selection(query.status, query.source, since=since)
    items: list[Record] = []
    after, size = int(query.cursor or 0), 0
    with site.store.reading() as connection:
        while page := page_of_records(connection, selection, after, _READ_AT_ONCE):
            for cursor, record in page:
                if len(items) == query.limit or size >= PAGE_CHARACTERS:
                    return RecordPage(items=items, next_cursor=str(after))
                items.append(record)
                after, size = cursor, size + len(record.text)
    return RecordPage(items=items, next_cursor=None)


@router.get("/records/{id}")
def get_record(site: ThisSite, id: str) -> Record:
    """A document's newest record. Its events are final once `status` is neither `queued` nor `running`."""
    with site.store.reading() as connection:
        for record, _ in records_of(connection, [newest_extraction(connection, id) or ""]).values():
            return record
    raise HTTPException(404, "No record has this id. It may have been pruned.")


def _store(site: Site, envelope: Envelope, articles: list[Article]) -> list[Receipt]:
    snapshot, given = site.snapshot, envelope.ontology
    if given is not None:
        snapshot = site.snapshot_for(site.named_schema(given) if isinstance(given, str) else schema_from_data(given))
    # The prefix keeps a client from revising a feed's or a file's documents.
    source = f"api:{envelope.source}"
    documents = [
        Document(
            source=source, source_id=each.id, text=each.text, title=each.title, url=each.url, published=each.published
        )
        for each in articles
    ]
    priority = LIVE if len(documents) <= LIVE_UP_TO else BULK
    stored = site.store.run(lambda connection: submit(connection, documents, snapshot, priority=priority), patience=5)
    return [Receipt(id=each.document_id, new=each.is_new) for each in stored]
