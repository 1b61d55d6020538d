"""The list of incidents, and one incident with its sources."""

from datetime import UTC, datetime, timedelta

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from ...alerts.watchlists import watchlist_names
from ...engine.upkeep import current_obstacles
from ...review.log import list_decisions
from ...schemas.feed import Feed
from ...schemas.queries import DecisionFilter, IncidentFilter
from ...schemas.value import digest
from ...service import incidents, status
from ...service.database import Store
from ...service.entities import find_entities
from ...service.feeds import list_feeds
from ...service.profiles import profile_names
from ..chart import chart_of
from ..queries import Offset, Search, issued, known_incident, known_story
from ..rendering import render, source_name
from ..site import ThisSite
from .forms import read_filters
from .reviewer import ThisReviewer, with_parameters

router = APIRouter()

PAGE = 50
MAX_CHOICES = 30
MAX_BACKLOG = 1000
"""Counting the backlog stops here."""


@router.get("/")
def incident_list(site: ThisSite, request: Request) -> Response:
    query, problems = read_filters(request, Search)
    store, wanted = site.store, query.filter
    change, waiting = incidents.last_change(store), status.backlog(store, at_most=MAX_BACKLOG)
    obstacles = current_obstacles(store)
    feeds = [followed.feed for followed in list_feeds(store)]
    failing = [feed for feed in feeds if feed.failures]
    polled = sum(not (feed.failures or feed.is_paused) for feed in feeds)
    notices = [len(feeds), polled, *(obstacle.reason for obstacle in obstacles), *(feed.last_error for feed in failing)]
    version = f"{change}-{waiting}-{digest(notices)[:8]}"
    if request.headers.get("x-known-version") == version:
        return Response(status_code=204)
    page = incidents.list_stories(store, wanted, PAGE, issued(store, query.cursor))
    types = request.app.state.types.as_of(change)
    today = datetime.now(UTC).date()
    sources = _source_choices(store, feeds)
    if query.source:
        sources.setdefault(query.source, source_name(query.source))
    return render(
        request,
        "incidents",
        422 if problems else 200,
        query=query,
        problems=problems,
        is_backwards=bool(query.since and query.until and query.since > query.until),
        feeds=feeds,
        failing=failing,
        polled=polled,
        week=(today - timedelta(6), today),
        wanted=wanted,
        filtered=wanted != IncidentFilter(types=[], modalities=[], profiles=[]),
        incidents=incidents.with_types(store, page.incidents),
        older=page.older,
        total=page.total,
        stories=page.stories,
        unlisted=incidents.count_the_rest(store, wanted, 0) if not page.total else 0,
        chart=chart_of(page.days, query.since, query.until),
        undated=incidents.count_undated(store, wanted),
        any_stored=bool(types),
        types=sorted(
            {*(types or (event_type.name for event_type in site.reception.snapshot.ontology.types)), *query.type}
        ),
        sources=sources,
        waiting=waiting,
        uncounted=waiting == MAX_BACKLOG,
        obstacles=obstacles,
        named=find_entities(store, query.q) if query.q else [],
        profiles=sorted({*profile_names(store), *query.profile}),
        watchlists=watchlist_names(store),
        version=version,
    )


@router.get("/incidents/{incident_id}")
def incident_page(
    site: ThisSite, request: Request, reviewer: ThisReviewer, incident_id: str, skip: Offset = 0
) -> Response:
    incident = known_incident(site.store, incident_id)
    if incident.id != incident_id:
        decided = reviewer.decided and reviewer.decided.number
        return RedirectResponse(with_parameters(f"/incidents/{incident.id}", decided=decided), 302)
    citations = incidents.citations(site.store, incident.id, PAGE, skip)
    more = skip + PAGE if skip + PAGE < incident.sources else None
    decisions = list_decisions(site.store, DecisionFilter(incident=incident.id), PAGE)
    originals = [citation for citation in citations if citation.incident]
    has_one_source = len(originals) == 1 and not (skip or more)
    return render(
        request,
        "incident",
        reviewer=reviewer,
        decisions=decisions,
        incident=incident,
        detail=incidents.with_types(site.store, [incident])[0],
        story=[other for other in incidents.get_story(site.store, incident.story_id or "") if other.id != incident.id],
        near_misses=incidents.near_misses(site.store, incident),
        coverage=incidents.related_coverage(site.store, incident),
        citations=citations,
        has_one_source=has_one_source,
        mentions={own.document_id: incidents.mentions(site.store, incident.id, own) for own in originals},
        skip=skip,
        more=more,
    )


@router.get("/stories/{story_id}")
def story_page(site: ThisSite, story_id: str) -> Response:
    return RedirectResponse(f"/incidents/{known_story(site.store, story_id)[0].id}", 302)


def _source_choices(store: Store, followed: list[Feed]) -> dict[str, str]:
    """Every feed by its title, then a few of the files and API clients."""
    feeds = {feed.source: feed.title or feed.source for feed in followed}
    others = [source for source in incidents.sources(store, MAX_CHOICES) if source not in feeds]
    return feeds | {source: source_name(source) for source in others}
