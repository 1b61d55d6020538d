"""The list of articles, and one article."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from ...engine.upkeep import current_obstacles
from ...review.events import kept_roles
from ...review.log import list_decisions
from ...schemas.queries import DecisionFilter, RecordFilter
from ...schemas.record import Status
from ...service.incidents import cited_extraction, get_incident
from ...service.profiles import profile_names
from ...service.records import current_extractions, excerpts, headlines
from ..queries import Offset, Paged, Parameters
from ..rendering import render
from ..site import ThisSite
from .forms import own_page
from .reading import Focus, read
from .reviewer import ThisReviewer

router = APIRouter()

PAGE = 50


class ArticleListQuery(Paged):
    q: str = Field("", max_length=500)
    status: Status | None = None
    profile: str | None = None


class ArticleQuery(Parameters):
    incident: str | None = None
    version: str | None = None
    profile: str | None = None
    part: Offset = 0
    start: Offset = 0
    end: Offset = 0
    event: str | None = None
    edit: str | None = None
    """The event whose form is open."""
    next: str | None = None
    """Where the review queue goes on."""


@router.get("/articles")
def article_list(site: ThisSite, request: Request, query: Annotated[ArticleListQuery, Query()]) -> Response:
    profiles = [query.profile] if query.profile else []
    wanted = RecordFilter([query.status] if query.status else [], profiles=profiles, words=query.q)
    found = headlines(site.store, wanted, PAGE + 1, query.position)
    older = found[PAGE - 1].number if len(found) > PAGE else None
    return render(
        request,
        "articles",
        query=query,
        headlines=found[:PAGE],
        excerpts=excerpts(site.store, found[:PAGE], query.q) if query.q.strip() else {},
        older=older,
        profiles=profile_names(site.store),
        obstacles=current_obstacles(site.store),
    )


@router.get("/articles/{document_id}")
def article_page(
    site: ThisSite, request: Request, reviewer: ThisReviewer, document_id: str, query: Annotated[ArticleQuery, Query()]
) -> Response:
    store = site.store
    incident = get_incident(store, query.incident) if query.incident else None
    cited = incident and cited_extraction(store, document_id, incident.id)
    current = current_extractions(store, document_id)
    newest = current.get(query.profile or "") or next(iter(current.values()), None)
    # Offsets from an incident that no longer cites this document would point at other words.
    span = (query.start, query.end) if cited or not query.incident else (0, 0)
    added = reviewer.decided.event_id if reviewer.decided and reviewer.decided.kind == "add" else None
    focus = Focus(*span, added or query.edit or query.event, incident.id if incident else None)
    reading = read(store, query.version or cited or newest or "", query.part, focus)
    if incident and reading.reviewed and (moved_to := reading.reviewed.successor_of(incident.id)):
        incident = get_incident(store, moved_to)
    return render(
        request,
        "article",
        reading=reading,
        reviewer=reviewer,
        query=query,
        following=query.next and own_page(query.next),
        decisions=list_decisions(store, DecisionFilter(document=reading.record.id), PAGE),
        kept_roles=kept_roles,
        incident=incident,
        profiles=list(current),
        obstacles=[] if reading.finished else current_obstacles(store),
    )
