"""Reading incidents and their sources."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from ...schemas.incident import Coverage, Fact, Incident, Match, NearMiss
from ...schemas.queries import IncidentFilter
from ...service import incidents
from ...service.database import Store
from ..queries import NextCursor, Paged, Search, cursor_at, issued, known_incident, known_story
from ..site import ThisSite

router = APIRouter()


class IncidentQuery(Search, extra="forbid"):
    limit: int = Field(100, ge=1, le=500, description="Incidents in a page, at most.")


class IncidentPage(BaseModel):
    items: list[Incident]
    next_cursor: NextCursor
    stream_cursor: str = Field(description="Follow `/stream` from the first page's to miss no later change.")


class Story(BaseModel):
    """The incidents of one subject, of different types or profiles, that are the news of one article."""

    id: str = Field(description="The `story_id` that its incidents now have.")
    incidents: list[Incident] = Field(description="The earliest first.")


class SourceQuery(Paged, extra="forbid"):
    limit: int = Field(100, ge=1, le=500, description="Sources in a page, at most.")


class IncidentSource(BaseModel):
    """A document that reports an incident."""

    document_id: str = Field(description="Its record's id.")
    source: str = Field(description="A file's path, a feed's address or an API client's name.")
    title: str | None = Field(description="Its headline.")
    url: str | None = Field(description="Its link.")
    reported: datetime = Field(description="When it was published, or else stored.")
    duplicate_of: str | None = Field(description="The document whose story it repeats.")
    facts: dict[str, list[Fact]] = Field(description="What this document alone says. Empty for a duplicate.")
    match: Match | None = Field(description="Why it is in this incident. Null for a duplicate.")


class SourcePage(BaseModel):
    items: list[IncidentSource]
    next_cursor: NextCursor


class Related(BaseModel):
    near_misses: list[NearMiss] = Field(description="Other incidents that may be the same, the likeliest first.")
    coverage: list[Coverage] = Field(description="Articles on the same happening that have no event of its type.")


@router.get("/incidents")
def list_incidents(site: ThisSite, query: Annotated[IncidentQuery, Query()]) -> IncidentPage:
    """The incidents that are news, or `all`, newest first by their first report. Withdrawn ones are left out."""
    return page_of(site.store, query.filter, query)


@router.get("/incidents/{id}")
def get_incident(site: ThisSite, id: str) -> Incident:
    """One incident. If `sources` is 0 it is withdrawn: no document states it any more.

    The id of an incident that has become part of another gives that one, so the answer's `id` may differ.
    """
    return known_incident(site.store, id)


@router.get("/incidents/{id}/sources")
def list_sources(site: ThisSite, id: str, query: Annotated[SourceQuery, Query()]) -> SourcePage:
    """The documents that report an incident, earliest first."""
    offset = query.position or 0
    found = incidents.citations(site.store, known_incident(site.store, id).id, query.limit + 1, offset)
    return SourcePage(
        items=[_source(citation) for citation in found[: query.limit]],
        next_cursor=str(offset + query.limit) if len(found) > query.limit else None,
    )


@router.get("/incidents/{id}/related")
def list_related(site: ThisSite, id: str) -> Related:
    """What is near an incident and not part of it."""
    incident = known_incident(site.store, id)
    return Related(
        near_misses=incidents.near_misses(site.store, incident),
        coverage=incidents.related_coverage(site.store, incident),
    )


@router.get("/stories/{id}")
def get_story(site: ThisSite, id: str) -> Story:
    """One story. An old `story_id` gives the story that it leads to, so the answer's `id` may differ."""
    found = known_story(site.store, id)
    return Story(id=found[0].story_id or id, incidents=found)


def page_of(store: Store, wanted: IncidentFilter, query: IncidentQuery) -> IncidentPage:
    change = incidents.last_change(store)
    items, following = incidents.list_incidents(store, wanted, query.limit, issued(store, query.cursor))
    return IncidentPage(items=items, next_cursor=cursor_at(following), stream_cursor=str(change))


def _source(citation: incidents.Citation) -> IncidentSource:
    details = {name: getattr(citation, name) for name in IncidentSource.model_fields if name != "facts"}
    return IncidentSource(**details, facts=citation.incident.facts if citation.incident else {})
