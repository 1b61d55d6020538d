"""Submitting documents and reading their records."""

from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from ...schemas.document import MAX_CHARACTERS, Document, storable
from ...schemas.loading import schema_from_data
from ...schemas.queries import RecordFilter
from ...schemas.record import Record, Status
from ...service import records
from ...service.intake import BATCH_DOCUMENTS
from ...text.dates import read_date
from ..queries import ARTICLE_SEARCH, Moment, NextCursor, Paged, Profiles, cursor_at, whole_id
from ..site import Site, ThisSite

router = APIRouter()

_CONTENT = {"text", "title", "url", "published"}


def _prose(value: object) -> object:
    return storable(value) if isinstance(value, str) else value


def _name(value: object) -> object:
    if isinstance(value, str) and storable(value) != value:
        raise ValueError("It holds a NUL or half of a surrogate pair")
    return str(value) if type(value) is int else value


Prose = Annotated[str, BeforeValidator(_prose)]
Name = Annotated[str, Field(min_length=1, max_length=500), BeforeValidator(_name)]


class SubmittedArticle(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: Prose = Field(
        max_length=MAX_CHARACTERS,
        description="The article, as plain text.",
        examples=["Hackers stole 48,000 customer records from Harbrook Freight on Friday."],
    )
    id: Name | None = Field(None, description="Its identity within `source`. Without one, its content identifies it.")
    title: Prose | None = Field(None, max_length=2000, description="Its headline.")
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
    profile: Name | None = Field(None, description="A stored profile, in place of a schema. Default: the server's.")
    ontology: Name | dict[str, Any] | None = Field(
        None, alias="schema", description="A built-in schema's name, or a schema as data. Default: the server's."
    )


class Submission(Envelope, SubmittedArticle):
    """One document."""


class Batch(Envelope):
    """Documents that share a source and a schema."""

    documents: list[SubmittedArticle] = Field(max_length=BATCH_DOCUMENTS, fail_fast=True)


class Receipt(BaseModel):
    id: str = Field(description="The record's id.")
    new: bool = Field(description="False if this text was already stored with this schema and model.")


class Receipts(BaseModel):
    items: list[Receipt]


class RecordPage(BaseModel):
    items: list[Record]
    next_cursor: NextCursor


class RecordQuery(Paged, extra="forbid"):
    search: str = Field("", max_length=500, description=ARTICLE_SEARCH)
    status: list[Status] = Field([], max_length=7, description="Only these statuses. Repeatable.")
    profile: Profiles = Field([])
    source: str | None = Field(None, description="A part of the record's `source`.")
    since: Moment | None = Field(None, description="Stored or revised at or after this time; UTC unless it says.")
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
    """Each document's current record under each profile, in order of first submission."""
    since = query.since and query.since.replace(tzinfo=query.since.tzinfo or UTC)
    wanted = RecordFilter(query.status, query.source, query.profile, since=since, words=query.search)
    items, following = records.page_of_records(site.store, wanted, query.position or 0, query.limit)
    return RecordPage(items=items, next_cursor=cursor_at(following))


@router.get("/records/{id}")
def get_record(
    site: ThisSite, id: str, profile: Annotated[str | None, Query(description="Default: the last submitted.")] = None
) -> Record:
    """A document's current record. Its events are final once `status` is neither `queued` nor `running`.

    The id may be shortened to its first six or more characters, as commands print it.
    """
    found = records.current_extractions(site.store, whole_id(site.store, id))
    extraction_id = found.get(profile) if profile else next(iter(found.values()), None)
    if record := extraction_id and records.read_record(site.store, extraction_id):
        return record
    if found:
        raise HTTPException(404, f"This document has records only under {', '.join(found)}.")
    raise HTTPException(404, "No record has this id. It may have been pruned or deleted.")


def _store(site: Site, envelope: Envelope, articles: list[SubmittedArticle]) -> list[Receipt]:
    given = envelope.ontology
    schema = site.reception.named_schema(given) if isinstance(given, str) else None
    if isinstance(given, dict):
        schema = schema_from_data(given)
    # The prefix keeps a client from revising a feed's or a file's documents.
    source = f"api:{envelope.source}"
    documents = [
        Document(source=source, source_id=article.id, **article.model_dump(include=_CONTENT)) for article in articles
    ]
    stored = site.reception.submit(documents, envelope.profile, schema)
    return [Receipt(id=submitted.document_id, new=submitted.is_new) for submitted in stored]
