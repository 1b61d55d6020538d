"""The list of articles, one article, and marking its events."""

from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Form, HTTPException, Query, Request, Response
from starlette.responses import RedirectResponse

from ...schemas.record import Status
from ...store.articles import cited_extraction, headlines
from ...store.listing import get_incident
from ...store.marks import marks_of, set_mark
from ...store.records import newest_extraction
from ..queries import Cursor, Offset, Parameters
from ..rendering import render
from ..site import ThisSite
from .forms import Id
from .reading import PART, find_record, read

router = APIRouter()

PAGE = 50


class ListQuery(Parameters):
    status: Status | None = None
    cursor: Cursor | None = None


class ArticleQuery(Parameters):
    incident: str | None = None
    version: str | None = None
    part: Offset = 0
    start: Offset = 0
    end: Offset = 0


@router.get("/articles")
def article_list(site: ThisSite, request: Request, query: Annotated[ListQuery, Query()]) -> Response:
    before = int(query.cursor) if query.cursor else None
    with site.store.reading() as connection:
        found = headlines(connection, [query.status] if query.status else [], PAGE + 1, before)
    older = found[PAGE - 1].number if len(found) > PAGE else None
    return render(request, "articles", query=query, headlines=found[:PAGE], older=older, statuses=get_args(Status))


@router.get("/articles/{document_id}")
def article_page(
    site: ThisSite, request: Request, document_id: str, query: Annotated[ArticleQuery, Query()]
) -> Response:
    with site.store.reading() as connection:
        incident = get_incident(connection, query.incident) if query.incident else None
        cited = incident and cited_extraction(connection, document_id, incident.id)
        newest = newest_extraction(connection, document_id)
        # Offsets from an incident that no longer cites this document would point at other words.
        span = (query.start, query.end) if cited or not query.incident else (0, 0)
        reading = read(connection, query.version or cited or newest or "", query.part, *span)
        marks = marks_of(connection, reading.record, reading.version.schema_name)
    return render(request, "article", reading=reading, marks=marks, incident=incident)


@router.post("/marks")
def mark_event(
    site: ThisSite,
    version: Annotated[Id, Form()],
    event: Annotated[Id, Form()],
    mark: Annotated[Literal["right", "wrong", "none"], Form()],
) -> Response:
    with site.store.reading() as connection:
        record, stored = find_record(connection, version)
    number, marked = next(((at, each) for at, each in enumerate(record.events) if each.id == event), (0, None))
    if marked is None:
        raise HTTPException(404, "This article no longer has that event. Reload the page.")
    with site.store.transaction() as connection:
        set_mark(connection, record, stored.schema_name, marked, None if mark == "none" else mark)
    place = f"version={version}&part={marked.trigger.start // PART}#event-{number}"
    return RedirectResponse(f"/articles/{record.id}?{place}", 303)
