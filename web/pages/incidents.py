"""The list of incidents, and one incident with its sources."""

from dataclasses import replace
from typing import Annotated, get_args

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from ...schemas.event import Modality
from ...schemas.work import SHARED
from ...store import listing
from ...store.articles import incident_sources, incident_types
from ...store.database import Connection
from ...store.feeds import all_feeds
from ...store.status import backlog
from ...store.workers import lane_capacity
from ..chart import chart_of
from ..queries import Offset, Search, issued, known_incident
from ..rendering import render, source_name
from ..site import ThisSite

router = APIRouter()

PAGE = 50
MAX_CHOICES = 30
MAX_BACKLOG = 1000
"""Counting the backlog stops here."""


class StoredTypes:
    """The event types that have incidents. Finding them reads every incident, so each is read only once."""

    def __init__(self) -> None:
        self._known: tuple[int, frozenset[str]] = 0, frozenset()

    def as_of(self, connection: Connection, change: int) -> frozenset[str]:
        seen, types = self._known
        if change != seen:
            types |= incident_types(connection, seen)
            self._known = change, types
        return types


class ListQuery(Search):
    modality: list[Modality] = Field(["actual"], max_length=4)


@router.get("/")
def incident_list(site: ThisSite, request: Request, query: Annotated[ListQuery, Query()]) -> Response:
    # The form's choice "any" is an empty value, which the model takes for none given.
    modalities = [] if request.query_params.get("modality") == "" else query.modality
    wanted = replace(query.filter, modalities=modalities)
    with site.store.reading() as connection:
        change, waiting = listing.last_change(connection), backlog(connection, at_most=MAX_BACKLOG)
        idle = bool(waiting) and not lane_capacity(connection, SHARED)
        version = f"{change}-{waiting}-{idle}"
        if request.headers.get("x-known-version") == version:
            return Response(status_code=204)
        found = listing.list_incidents(connection, wanted, PAGE + 1, issued(connection, query.cursor))
        counts = listing.count_by_day(connection, wanted)
        types = request.app.state.types.as_of(connection, change)
        sources = _source_choices(connection)
    if query.source:
        sources.setdefault(query.source, source_name(query.source))
    return render(
        request,
        "incidents",
        query=query,
        wanted=wanted,
        filtered=wanted != listing.Filter(types=[], modalities=["actual"]),
        incidents=[incident for _, incident in found[:PAGE]],
        older=found[PAGE - 1][0] if len(found) > PAGE else None,
        total=sum(counts.values()),
        chart=chart_of(counts),
        any_stored=bool(types),
        types=sorted({*(types or (each.name for each in site.snapshot.ontology.types)), *query.type}),
        modalities=get_args(Modality),
        sources=sources,
        waiting=waiting,
        uncounted=waiting == MAX_BACKLOG,
        idle=idle,
        version=version,
    )


@router.get("/incidents/{incident_id}")
def incident_page(site: ThisSite, request: Request, incident_id: str, skip: Offset = 0) -> Response:
    with site.store.reading() as connection:
        incident = known_incident(connection, incident_id)
        citations = listing.citations(connection, incident_id, PAGE, skip)
        remarks = listing.remarks(connection, incident_id)
        about = listing.get_incident(connection, incident.about) if incident.about else None
    more = skip + PAGE if skip + PAGE < incident.sources else None
    related = [about] if about else remarks
    return render(request, "incident", incident=incident, citations=citations, related=related, skip=skip, more=more)


def _source_choices(connection: Connection) -> dict[str, str]:
    """Every feed by its title, then a few of the files and API clients."""
    feeds = {feed.source: feed.title or feed.source for feed in all_feeds(connection)}
    others = [source for source in incident_sources(connection, MAX_CHOICES) if source not in feeds]
    return feeds | {source: source_name(source) for source in others}
