"""One entity, with its incidents over time."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from ...review.aliases import is_one_name
from ...service import incidents
from ..chart import chart_of
from ..queries import Search, issued, known_entity
from ..rendering import render
from ..site import ThisSite
from .incidents import PAGE
from .reviewer import ThisReviewer

router = APIRouter()


@router.get("/entities/{entity_id}")
def entity_page(
    site: ThisSite, request: Request, reviewer: ThisReviewer, entity_id: str, query: Annotated[Search, Query()]
) -> Response:
    entity = known_entity(site.store, entity_id)
    wanted = replace(query.filter, entities=[entity.id])
    found, older = incidents.list_incidents(site.store, wanted, PAGE, issued(site.store, query.cursor))
    counts = incidents.count_by_day(site.store, wanted)
    return render(
        request,
        "entity",
        entity=entity,
        reviewer=reviewer,
        separable=[alias for alias in entity.aliases if not is_one_name(entity.name, alias)],
        query=query,
        incidents=found,
        older=older,
        total=sum(counts.values()),
        chart=chart_of(counts),
    )
