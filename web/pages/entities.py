"""One entity, with its incidents over time."""

from dataclasses import replace

from fastapi import APIRouter, Request, Response

from ...review.aliases import is_one_name
from ...service import incidents
from ..chart import chart_of
from ..queries import Search, issued, known_entity
from ..rendering import render
from ..site import ThisSite
from .forms import read_filters
from .incidents import PAGE
from .reviewer import ThisReviewer

router = APIRouter()


@router.get("/entities/{entity_id}")
def entity_page(site: ThisSite, request: Request, reviewer: ThisReviewer, entity_id: str) -> Response:
    entity = known_entity(site.store, entity_id)
    query, problems = read_filters(request, Search)
    wanted = replace(query.filter, entities=[entity.id])
    page = incidents.list_stories(site.store, wanted, PAGE, issued(site.store, query.cursor))
    return render(
        request,
        "entity",
        422 if problems else 200,
        entity=entity,
        reviewer=reviewer,
        separable=[alias for alias in entity.aliases if not is_one_name(entity.name, alias)],
        query=query,
        wanted=wanted,
        problems=problems,
        incidents=incidents.with_types(site.store, page.incidents),
        older=page.older,
        total=page.total,
        stories=page.stories,
        unlisted=incidents.count_the_rest(site.store, wanted, page.total),
        chart=chart_of(page.days, query.since, query.until),
    )
