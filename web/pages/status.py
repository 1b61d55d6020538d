"""Feeds, backlog, failures, webhooks, cost and marks."""

import os
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import APIRouter, Form, Request, Response
from starlette.responses import RedirectResponse

from ...alerts.watchlists import list_watchlists
from ...alerts.webhooks import list_webhooks
from ...net.urls import web_link
from ...review.marks import mark_counts
from ...schemas.queries import RecordFilter, WorkFilter
from ...service import work
from ...service.feeds import list_feeds
from ...service.profiles import profile_names
from ...service.records import headlines
from ...service.status import clock, status
from ...workers.flower_options import AUTH_VARIABLE, TOKEN_USER
from ..access import is_loopback
from ..rendering import render
from ..site import Site, ThisSite
from .forms import Id, Name, own_page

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
        feeds=sorted(feeds, key=lambda item: not item.feed.failures),
        failures=headlines(store, RecordFilter(["failed", "partial"], profiles=chosen), FAILURES_SHOWN),
        watchlists=list_watchlists(store),
        webhooks=list_webhooks(store),
        marks=mark_counts(store),
        flower=_flower_tasks(site, request),
        flower_user=TOKEN_USER if site.settings.token and not os.environ.get(AUTH_VARIABLE) else None,
        profile=profile,
        profiles=profile_names(store),
    )


@router.post("/retry")
def retry(
    site: ThisSite,
    document: Annotated[Id | None, Form()] = None,
    back: Annotated[str, Form()] = "/status",
    profile: Annotated[Name, Form()] = "",
) -> Response:
    """One document, or all that failed."""
    work.retry(site.store, WorkFilter([document] if document else [], [profile] if profile else []))
    return RedirectResponse(own_page(back), 303)


def _flower_tasks(site: Site, request: Request) -> str | None:
    """Flower's list of tasks, at an address that this visitor can reach. None if there is none."""
    if not (link := web_link(site.flower_url or "")):
        return None
    flower, visited = urlsplit(link), request.url.hostname or ""
    if flower.hostname in ("0.0.0.0", "::"):
        host = f"[{visited}]" if ":" in visited else visited
        flower = flower._replace(netloc=f"{host}:{flower.port or 80}")
    elif is_loopback(flower.hostname or "") and not is_loopback(visited):
        return None
    return flower._replace(path=flower.path.rstrip("/").removesuffix("/tasks") + "/tasks").geturl()
