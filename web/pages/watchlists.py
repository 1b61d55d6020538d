"""The watchlists, what each has found, and the form that makes or changes one."""

from typing import Annotated, Any, get_args
from urllib.parse import quote

from fastapi import APIRouter, Form, Request, Response, UploadFile
from fastapi.responses import RedirectResponse
from pydantic import BaseModel

from ...alerts import watchlists
from ...producers.files.name_lists import NameList, as_typed, read_names, typed_names
from ...schemas.errors import ConfigurationError, InputError
from ...schemas.event import Modality
from ...schemas.queries import IncidentFilter
from ...schemas.watchlist import Watchlist
from ...service import incidents
from ...service.profiles import profile_names
from ..rendering import render
from ..site import Site, ThisSite

router = APIRouter()

INCIDENTS_SHOWN = 20


class WatchlistForm(BaseModel):
    """As it was typed, so that it can be shown again beside a complaint."""

    name: str = ""
    names: str = ""
    file: UploadFile | str | None = None
    types: list[str] = []
    roles: str = ""
    modalities: list[str] = ["actual"]
    profiles: list[str] = []
    min_confidence: str = ""
    notify_env: str = ""
    digest_at: str = ""
    replaces: bool = False


@router.get("/watchlists")
def watchlist_list(site: ThisSite, request: Request) -> Response:
    return _list_page(site, request, WatchlistForm())


@router.post("/watchlists")
def save(site: ThisSite, request: Request, form: Annotated[WatchlistForm, Form()]) -> Response:
    try:
        watchlist, listed = _defined(site, form), _names(form)
        warnings = listed.notes + watchlists.add_watchlist(site.store, watchlist, listed.names)
    except (ConfigurationError, InputError) as error:
        return _form_page(site, request, form, 422, str(error))
    if warnings:
        return _watchlist_page(site, request, watchlist.name, warnings=warnings)
    return RedirectResponse(f"/watchlists/{quote(watchlist.name)}", 303)


@router.get("/watchlists/{name}")
def watchlist_page(site: ThisSite, request: Request, name: str) -> Response:
    return _watchlist_page(site, request, name)


@router.get("/watchlists/{name}/edit")
def edit(site: ThisSite, request: Request, name: str) -> Response:
    state = watchlists.get_watchlist(site.store, name)
    form = WatchlistForm(
        name=name,
        names=as_typed(watchlists.names_on(site.store, name)),
        types=list(state.types),
        roles=", ".join(state.roles),
        modalities=list(state.modalities),
        profiles=list(state.profiles),
        min_confidence=f"{100 * state.min_confidence:g}",
        notify_env=state.notify_env or "",
        digest_at="" if state.digest_at is None else f"{state.digest_at:%H:%M}",
        replaces=True,
    )
    return _form_page(site, request, form)


@router.post("/watchlists/{name}/test")
def test(site: ThisSite, request: Request, name: str) -> Response:
    try:
        return _watchlist_page(site, request, name, tested=watchlists.send_test(site.store, site.settings, name))
    except ConfigurationError as error:
        return _watchlist_page(site, request, name, warnings=[str(error)])


@router.post("/watchlists/{name}/remove")
def remove(site: ThisSite, name: str) -> Response:
    watchlists.remove_watchlist(site.store, name)
    return RedirectResponse("/watchlists", 303)


def refusal_page(request: Request, status: int, message: str) -> Response:
    advice = " `eventwire watchlists add` and the API take larger files."
    return _list_page(request.app.state.site, request, WatchlistForm(), status, message + advice)


def _defined(site: Site, form: WatchlistForm) -> Watchlist:
    name = form.name.strip()
    if not form.replaces and name in watchlists.watchlist_names(site.store):
        raise ConfigurationError(f"there is a watchlist named {name} already; change that one, or choose another name")
    watchlists.check_offered(site.store, form.notify_env or None)
    try:
        confidence = float(form.min_confidence or 0) / 100
    except ValueError:
        raise ConfigurationError("the confidence is a number from 0 to 100") from None
    return watchlists.defined(
        name=name,
        types=form.types,
        roles=[role.strip() for role in form.roles.replace(";", ",").split(",") if role.strip()],
        modalities=form.modalities,
        profiles=form.profiles,
        min_confidence=confidence,
        notify_env=form.notify_env or None,
        digest_at=form.digest_at or None,
    )


def _names(form: WatchlistForm) -> NameList:
    """A file replaces a watchlist's names. For a new one, what was typed beside it counts too."""
    if form.file is None or isinstance(form.file, str) or not form.file.filename:
        return typed_names(form.names)
    listed = read_names(form.file.file.read(), form.file.filename)
    if form.names.strip() and not form.replaces:
        listed.names += typed_names(form.names).names
    return listed


def _list_page(site: Site, request: Request, form: WatchlistForm, status: int = 200, problem: str = "") -> Response:
    states = watchlists.list_watchlists(site.store)
    return render(request, "watchlists", status, watchlists=states, problem=problem, **_choices(site, request, form))


def _form_page(site: Site, request: Request, form: WatchlistForm, status: int = 200, problem: str = "") -> Response:
    if not form.replaces:
        return _list_page(site, request, form, status, problem)
    return render(request, "watchlist_edit", status, problem=problem, **_choices(site, request, form))


def _choices(site: Site, request: Request, form: WatchlistForm) -> dict[str, Any]:
    stored = request.app.state.types.as_of(incidents.last_change(site.store))
    own = (event_type.name for event_type in site.reception.snapshot.ontology.types)
    return {
        "form": form,
        "types": sorted({*stored, *own, *form.types}),
        "modalities": get_args(Modality),
        "profiles": sorted({*profile_names(site.store), *form.profiles}),
        "variables": sorted({*watchlists.offered_variables(site.store), form.notify_env} - {""}),
    }


def _watchlist_page(
    site: Site,
    request: Request,
    name: str,
    warnings: list[str] | None = None,
    tested: dict[str, str | None] | None = None,
) -> Response:
    store, wanted = site.store, IncidentFilter(watchlist=name)
    found, _, counts = incidents.list_with_counts(store, wanted, INCIDENTS_SHOWN)
    raised = watchlists.latest_alerts(store, name, INCIDENTS_SHOWN)
    return render(
        request,
        "watchlist",
        watchlist=watchlists.get_watchlist(store, name),
        wanted=wanted,
        incidents=found,
        total=sum(counts.values()),
        alerts=raised,
        names=watchlists.watched_in(store, name, [incident for _, incident in raised]),
        warnings=warnings or [],
        tested=tested or {},
    )
