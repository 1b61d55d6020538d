"""The list of articles, and one article."""

from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Form, HTTPException, Query, Request, Response
from starlette.responses import RedirectResponse

from ...review.articles import reviewed_of
from ...review.deciding import mark_version
from ...review.log import list_decisions
from ...schemas.decision import Judge
from ...schemas.event import Modality
from ...schemas.queries import DecisionFilter, RecordFilter
from ...schemas.record import Status
from ...service.incidents import cited_extraction, get_incident
from ...service.profiles import profile_names
from ...service.records import current_extractions, headlines
from ...service.status import obstacles
from ..queries import Cursor, Offset, Parameters
from ..rendering import render
from ..site import ThisSite
from .forms import Id, own_page
from .reading import PART, Focus, read
from .reviewer import ThisReviewer, name_of

router = APIRouter()

PAGE = 50


class ArticleListQuery(Parameters):
    status: Status | None = None
    profile: str | None = None
    cursor: Cursor | None = None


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
    before = int(query.cursor) if query.cursor else None
    wanted = RecordFilter([query.status] if query.status else [], profiles=[query.profile] if query.profile else [])
    found = headlines(site.store, wanted, PAGE + 1, before)
    older = found[PAGE - 1].number if len(found) > PAGE else None
    return render(
        request,
        "articles",
        query=query,
        headlines=found[:PAGE],
        older=older,
        statuses=get_args(Status),
        profiles=profile_names(site.store),
        obstacles=obstacles(site.store),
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
    focus = Focus(*span, query.edit or added or query.event, incident.id if incident else None)
    reading = read(store, query.version or cited or newest or "", query.part, focus)
    return render(
        request,
        "article",
        reading=reading,
        reviewer=reviewer,
        query=query,
        following=query.next and own_page(query.next),
        decisions=list_decisions(store, DecisionFilter(document=reading.record.id), PAGE),
        modalities=get_args(Modality),
        incident=incident,
        profiles=list(current),
        obstacles=[] if reading.finished else obstacles(store),
    )


@router.post("/marks")
def mark_event(
    site: ThisSite,
    request: Request,
    version: Annotated[Id, Form()],
    event: Annotated[Id, Form()],
    mark: Annotated[Literal["right", "wrong", "none"], Form()],
) -> Response:
    """The form of release 0.1. The last mark wins, whoever gave it."""
    reviewed = reviewed_of(site.store, version)
    events = [item.event for item in reviewed.review.judged] if reviewed else []
    number, marked = next(((at, found) for at, found in enumerate(events) if found.id == event), (0, None))
    if reviewed is None or marked is None:
        raise HTTPException(404, "This article no longer has that event. Reload the page.")
    document_id = reviewed.document.document_id
    reviewer = (name_of(request, site) or "anonymous")[:80]
    asked = Judge(reviewer=reviewer, document=document_id, event=event, mark=None if mark == "none" else mark)
    mark_version(site.store, version, asked)
    place = f"version={version}&part={marked.trigger.start // PART}#event-{number}"
    return RedirectResponse(f"/articles/{document_id}?{place}", 303)
