"""The application: routes, guard and error handlers."""

from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI, Security
from fastapi.security import HTTPBearer
from starlette.staticfiles import StaticFiles

from ..service.incidents import StoredTypes, last_change
from .api import documents, entities, exports, incidents, operations, profiles, review, stream, watchlists
from .descriptions import describe_fields
from .errors import HANDLED, ErrorBody, answer
from .guard import Guard
from .pages import articles, deciding, feeds, reference, signing_in, status, trials
from .pages import entities as entity_pages
from .pages import incidents as incident_pages
from .pages import profiles as profile_pages
from .pages import review as review_pages
from .pages import watchlists as watchlist_pages
from .rendering import STATIC, compile_templates
from .site import Site


class _Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        if self.openapi_schema is None:
            describe_fields(super().openapi())
        return super().openapi()


def create_app(site: Site) -> FastAPI:
    compile_templates()
    app = _Application(
        title="Eventwire",
        version=version("eventwire"),
        summary="Submit documents, read records and incidents, and follow changes as they happen.",
        openapi_url="/api/v1/openapi.json",
        docs_url=None,  # FastAPI's own pages load scripts from a CDN
        redoc_url=None,
        redirect_slashes=False,
        separate_input_output_schemas=False,
        generate_unique_id_function=lambda route: route.name,
    )
    for failure in HANDLED:
        app.add_exception_handler(failure, answer)
    app.state.site = site
    app.state.changes = stream.ChangeReader(site.store)
    app.state.types = StoredTypes(site.store)
    app.state.types.as_of(last_change(site.store))  # so that no first visit waits for it
    app.state.form_pages = {"/try": trials.refusal_page, "/watchlists": watchlist_pages.refusal_page}
    app.state.form_pages |= dict.fromkeys(("/feeds", "/files"), feeds.refusal_page)
    app.add_middleware(Guard, token=site.settings.token)

    # The guard checks the token; this only tells the OpenAPI document of it.
    bearer = [Security(HTTPBearer(auto_error=False))] if site.settings.token else []
    api = APIRouter(prefix="/api/v1", dependencies=bearer, responses={"default": {"model": ErrorBody}})
    for part in (documents, incidents, entities, exports, watchlists, stream, review, profiles, operations):
        api.include_router(part.router)
    app.include_router(api)
    app.include_router(operations.probes, include_in_schema=False)
    for page in (
        incident_pages,
        entity_pages,
        watchlist_pages,
        articles,
        review_pages,
        deciding,
        feeds,
        trials,
        profile_pages,
        status,
        signing_in,
        reference,
    ):
        app.include_router(page.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))
    return app
