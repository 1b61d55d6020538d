"""Feeds, backlog, failures, webhooks, cost and marks."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from starlette.responses import RedirectResponse

from ...schemas.queries import RecordFilter, WorkFilter
from ...service import work
from ...service.feeds import list_feeds
from ...service.marks import mark_counts
from ...service.profiles import profile_names
from ...service.records import headlines
from ...service.status import clock, status
from ...service.webhooks import list_webhooks
from ..rendering import render
from ..site import ThisSite
from .forms import Id, own_page

router = APIRouter()

FAILURES_SHOWN = 20


@router.get("/status")
def status_page(site: ThisSite, request: Request, profile: str = "") -> Response:
    store, chosen = site.store, [profile] if profile else []
    feeds = [item for item in list_feeds(store) if not profile or profile in (own.name for own in item.profiles)]
    return render(
        request,
        "status",
        status=status(store, chosen),
        now=clock(store),
        feeds=sorted(feeds, key=lambda item: item.feed.next_at is not None and not item.feed.failures),
        failures=headlines(store, RecordFilter(["failed", "partial"], profiles=chosen), FAILURES_SHOWN),
        webhooks=list_webhooks(store),
        marks=mark_counts(store),
        profile=profile,
        profiles=profile_names(store),
    )


@router.post("/retry")
def retry(
    site: ThisSite,
    document: Annotated[Id | None, Form()] = None,
    back: Annotated[str, Form()] = "/status",
    profile: Annotated[Id | None, Form()] = None,
) -> Response:
    """One document, or all that failed."""
    work.retry(site.store, WorkFilter([document] if document else [], [profile] if profile else []))
    return RedirectResponse(own_page(back), 303)
