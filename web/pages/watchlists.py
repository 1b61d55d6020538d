"""The watchlists, what each has found, and the form that makes or changes one."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import RedirectResponse

from ...alerts import watchlists
from ...producers.files.name_lists import NameList, as_typed, typed_names
from ...schemas.errors import ConfigurationError, InputError, NotFound
from ...schemas.queries import IncidentFilter
from ...service import incidents
from ...service.profiles import profile_names
from ..rendering import render
from ..site import Site, ThisSite
from . import notices
from .notices import Notice
from .watchlist_form import WatchlistForm, form_of

router = APIRouter()

INCIDENTS_SHOWN = 20
NAMES_SHOWN = 50
ARTICLES_SHOWN = OFFERS_SHOWN = 10

_saving = threading.Lock()
"""A save reads the stored list first, and a double click sends two at once."""


@router.get("/watchlists")
def watchlist_list(site: ThisSite, request: Request) -> Response:
    return _form_page(site, request, _blank_form())


@router.post("/watchlists")
def save(site: ThisSite, request: Request, form: Annotated[WatchlistForm, Form()]) -> Response:
    said: list[Notice] = []
    listed = None
    try:
        if listed := form.take_file():
            said += [("good", listed.summary), *(("warn", note) for note in listed.notes)]
        with _saving:
            said += [("warn", warning) for warning in _save(site, form, listed)]
    except (ConfigurationError, InputError) as error:
        if listed and any(watched.columns for watched in listed.names):
            said.append(("warn", "Choose the file again, or its further columns are left out."))
        return _form_page(site, request, form, 422, [("bad", str(error)), *said])
    return notices.redirect(_address(form.name.strip()), said)


@router.get("/watchlists/{name}")
def watchlist_page(site: ThisSite, request: Request, name: str) -> Response:
    store, wanted = site.store, IncidentFilter(watchlist=name)
    held = incidents.list_stories(store, wanted, INCIDENTS_SHOWN)
    raised = watchlists.latest_alerts(store, name, INCIDENTS_SHOWN)
    possible = watchlists.latest_possible_matches(store, name, INCIDENTS_SHOWN)
    names = watchlists.watched_in(store, name, [incident for _, incident in raised])
    others, more = watchlists.other_articles(store, name, ARTICLES_SHOWN)
    shown = [*chain.from_iterable(names.values()), *(sighting.name for sighting in (*possible, *others))]
    page = render(
        request,
        "watchlist",
        watchlist=watchlists.get_watchlist(store, name),
        wanted=wanted,
        incidents=incidents.with_types(store, held.incidents),
        total=held.total,
        stories=held.stories,
        alerts=raised,
        names=names,
        possible=possible,
        others=others,
        older=ARTICLES_SHOWN if more else None,
        columns=watchlists.columns_on(store, name, shown),
        offers=watchlists.offers_on(store, name, OFFERS_SHOWN),
        first_names=watchlists.names_on(store, name, NAMES_SHOWN),
        notices=notices.received(request),
    )
    return notices.forget(page)


@router.get("/watchlists/{name}/articles")
def articles(site: ThisSite, request: Request, name: str, skip: Annotated[int, Query(ge=0, le=10**9)] = 0) -> Response:
    others, more = watchlists.other_articles(site.store, name, NAMES_SHOWN, skip)
    columns = watchlists.columns_on(site.store, name, (sighting.name for sighting in others))
    older = skip + NAMES_SHOWN if more else None
    return render(request, "watchlist_articles", list_name=name, others=others, older=older, columns=columns)


@router.post("/watchlists/{name}/aliases")
def answer(
    site: ThisSite,
    name: str,
    watched: Annotated[str, Form()],
    alias: Annotated[str, Form()],
    accepted: Annotated[bool, Form()],
) -> Response:
    try:
        watchlists.answer_offer(site.store, name, watched, alias, accepted)
    except ConfigurationError as error:
        return notices.redirect(_address(name), [("bad", str(error))])
    return notices.redirect(_address(name), [("good", f"{alias} is {'' if accepted else 'not '}watched as {watched}.")])


@router.get("/watchlists/{name}/edit")
def edit(site: ThisSite, request: Request, name: str) -> Response:
    names = watchlists.names_on(site.store, name)
    watchlist = watchlists.definition_of(site.store, name) or watchlists.defined(name=name)
    return _form_page(site, request, form_of(watchlist, names))


@router.post("/watchlists/{name}/test")
def test(site: ThisSite, name: str) -> Response:
    try:
        errors = watchlists.send_test(site.store, site.settings, name)
    except ConfigurationError as error:
        return notices.redirect(_address(name), [("warn", str(error))])
    said: list[Notice] = [
        ("bad" if error else "good", f"{label}: {error or 'the test was sent'}") for label, error in errors.items()
    ]
    return notices.redirect(_address(name), said)


@router.post("/watchlists/{name}/remove")
def remove(site: ThisSite, name: str) -> Response:
    with suppress(NotFound):  # a second click
        watchlists.remove_watchlist(site.store, name)
    return RedirectResponse("/watchlists", 303)


def refusal_page(request: Request, status: int, message: str) -> Response:
    advice = " `eventwire watchlists add` and the API take larger files."
    return _form_page(request.app.state.site, request, _blank_form(), status, [("bad", message + advice)])


def _blank_form() -> WatchlistForm:
    return WatchlistForm(modalities=["actual"])


def _address(name: str) -> str:
    return f"/watchlists/{quote(name)}"


def _save(site: Site, form: WatchlistForm, listed: NameList | None) -> list[str]:
    """Returns warnings."""
    store, name = site.store, form.name.strip()
    watchlists.check_offered(store, form.notify_env or None)
    stored = watchlists.definition_of(store, form.settings(None).name)
    stored_names = watchlists.names_on(store, name) if stored else []
    watchlist, names = form.settings(stored), form.names_beside(stored_names)
    columns = {watched.name: watched.columns for watched in (listed.names if listed else stored_names)}
    names = [watched.model_copy(update={"columns": columns.get(watched.name, {})}) for watched in names]
    is_sent_again = (watchlist, as_typed(names)) == (stored, as_typed(stored_names))
    if stored and not (form.replaces or is_sent_again):
        raise ConfigurationError(f"there is a watchlist named {name} already; change that one, or choose another name")
    return typed_names(form.names).notes + watchlists.add_watchlist(store, watchlist, names)


def _form_page(
    site: Site, request: Request, form: WatchlistForm, status: int = 200, said: Sequence[Notice] = ()
) -> Response:
    stored = request.app.state.types.as_of(incidents.last_change(site.store))
    own = (event_type.name for event_type in site.reception.snapshot.ontology.types)
    shown = {
        "form": form,
        "notices": said,
        "types": sorted({*stored, *own, *form.types}),
        "profiles": sorted({*profile_names(site.store), *form.profiles}),
        "variables": sorted({*watchlists.offered_variables(site.store), form.notify_env} - {""}),
    }
    if form.replaces:
        return render(request, "watchlist_edit", status, **shown)
    return render(request, "watchlists", status, watchlists=watchlists.list_watchlists(site.store), **shown)
