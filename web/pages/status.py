"""Feeds, backlog, failures, webhooks, cost and marks."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from starlette.responses import RedirectResponse

from ...store.articles import headlines
from ...store.extractions import replay
from ...store.feeds import all_feeds, clock
from ...store.marks import mark_counts
from ...store.outbox import standings
from ...store.status import status
from ..rendering import render
from ..site import ThisSite
from .forms import Id, own_page

router = APIRouter()

FAILURES_SHOWN = 20


@router.get("/status")
def status_page(site: ThisSite, request: Request) -> Response:
    with site.store.reading() as connection:
        values = {
            "status": status(connection),
            "now": clock(connection),
            "feeds": sorted(all_feeds(connection), key=lambda feed: feed.next_at is not None and not feed.failures),
            "failures": headlines(connection, ["failed", "partial"], FAILURES_SHOWN),
            "webhooks": standings(connection),
            "marks": mark_counts(connection),
        }
    return render(request, "status", **values)


@router.post("/retry")
def retry(
    site: ThisSite, document: Annotated[Id | None, Form()] = None, back: Annotated[str, Form()] = "/status"
) -> Response:
    """One document, or all that failed."""
    site.store.run(lambda connection: replay(connection, [document] if document else None), patience=5)
    return RedirectResponse(own_page(back), 303)
