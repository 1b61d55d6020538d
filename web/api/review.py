"""Decisions, the review queue, and reviewed articles as labels."""

import json
from typing import Annotated

from fastapi import APIRouter, Body, HTTPException, Path, Query
from pydantic import BaseModel, Field

from ...review import articles, deciding, labels, log, queue
from ...schemas.decision import LAST_NUMBER, Decision, Mark, Request
from ...schemas.errors import InputError
from ...schemas.event import Event
from ...schemas.queries import DecisionFilter
from ..queries import NextCursor, Paged, Parameters
from ..site import ThisSite
from .operations import JsonLines

router = APIRouter()

_EXAMPLE = {
    "kind": "correct",
    "reviewer": "analyst",
    "document": "RECORD_ID",
    "event": "EVENT_ID",
    "arguments": {"victim": [{"text": "Acme"}]},
}


class LogQuery(Paged, extra="forbid"):
    document: str | None = Field(None, description="Only those on this document.")
    incident: str | None = Field(None, description="Only those that shaped this incident.")
    reviewer: str | None = Field(None, description="Only this reviewer's.")
    limit: int = Field(100, ge=1, le=500, description="Decisions in a page, at most.")


class DecisionPage(BaseModel):
    items: list[Decision] = Field(description="The latest first.")
    next_cursor: NextCursor


class OneProfile(Parameters, extra="forbid"):
    profile: str | None = Field(None, description="Only this profile.")


class QueueQuery(OneProfile):
    limit: int = Field(50, ge=1, le=queue.MAX_ITEMS, description="Events, at most.")


class SampleQuery(QueueQuery):
    seed: int = Field(1, ge=0, le=LAST_NUMBER, description="The same seed draws the same events.")
    last_record: int | None = Field(None, ge=0, le=LAST_NUMBER, description="As an earlier answer gave it.")


class LabelQuery(OneProfile):
    complete: bool = Field(False, description="Only fully reviewed articles.")


class Queue(BaseModel):
    items: list[queue.Item] = Field(description="Those on watched names first, each lot by rising confidence.")
    seen: int = Field(description="Send it with a decision.")


class ReviewedEvent(BaseModel):
    event: Event = Field(description="As corrected.")
    mark: Mark | None = Field(description="The last that was given.")
    removed: str | None = Field(description="Why the record leaves it out: `wrong`, `dismissed` or `unreviewed`.")


class ArticleReview(BaseModel):
    version: str = Field(description="Send it with a decision.")
    seen: int = Field(description="Send it with a decision.")
    reviewed: bool = Field(description="Whether it is marked as fully reviewed.")
    events: list[ReviewedEvent] = Field(description="The removed ones too.")


@router.post("/decisions", status_code=201)
def make_decision(site: ThisSite, request: Annotated[Request, Body(examples=[_EXAMPLE])]) -> Decision:
    """Decide on an event, an article, an incident or an alias, or undo a decision.

    Incidents, search, records and exports follow at once. 409 means that someone else got there first.
    """
    return deciding.decide(site.store, request)


@router.get("/decisions")
def list_decisions(site: ThisSite, query: Annotated[LogQuery, Query()]) -> DecisionPage:
    """The log."""
    wanted = DecisionFilter(query.document, query.incident, query.reviewer)
    found = log.list_decisions(site.store, wanted, query.limit + 1, query.position)
    following = str(found[query.limit - 1].number) if len(found) > query.limit else None
    return DecisionPage(items=found[: query.limit], next_cursor=following)


@router.get("/decisions/{number}")
def get_decision(site: ThisSite, number: Annotated[int, Path(ge=0, le=LAST_NUMBER)]) -> Decision:
    """One entry of the log."""
    if found := log.find_decision(site.store, number):
        return found
    raise HTTPException(404, "No decision has this number. Its article may have been pruned or deleted.")


@router.get("/records/{id}/review")
def get_review(site: ThisSite, id: str, query: Annotated[OneProfile, Query()]) -> ArticleReview:
    """What has been decided about each of an article's events."""
    seen = articles.last_decision(site.store)
    try:
        reviewed = articles.current_reviewed(site.store, id, query.profile)
    except InputError as error:
        raise HTTPException(404, str(error)) from None
    events = [
        ReviewedEvent(event=reviewed.shown(item), mark=item.mark, removed=item.removal)
        for item in reviewed.review.judged
    ]
    return ArticleReview(
        version=reviewed.document.extraction_id, seen=seen, reviewed=reviewed.review.complete, events=events
    )


@router.get("/review/queue")
def get_queue(site: ThisSite, query: Annotated[QueueQuery, Query()]) -> Queue:
    """The least certain events that nobody has judged."""
    seen = articles.last_decision(site.store)
    return Queue(items=queue.least_certain(site.store, query.profile, query.limit), seen=seen)


@router.get("/review/sample")
def get_sample(site: ThisSite, query: Annotated[SampleQuery, Query()]) -> queue.Sample:
    """A seeded random sample of events, with the verdicts on it so far."""
    return queue.sample(site.store, query.seed, query.limit, query.profile, query.last_record)


@router.get("/review/labels", response_class=JsonLines)
def export_labels(site: ThisSite, query: Annotated[LabelQuery, Query()]) -> JsonLines:
    """JSON Lines for `eventwire eval`: what `eventwire review export` writes."""
    articles = labels.reviewed_articles(site.store, query.profile)
    lines = (json.dumps(article.as_labels()) + "\n" for article in articles if article.complete or not query.complete)
    return JsonLines(lines, headers={"Content-Disposition": 'attachment; filename="reviewed.jsonl"'})
