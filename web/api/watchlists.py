"""Watchlists and their alerts."""

from datetime import datetime
from itertools import chain
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool

from ...alerts import watchlists
from ...producers.files.name_lists import NameList, read_names
from ...schemas.incident import Incident
from ...schemas.queries import IncidentFilter
from ...schemas.watchlist import MAX_NAMES, Offer, Sighting, WatchedName, Watchlist, WatchlistState, Words
from ...service import incidents
from ..site import Site, ThisSite

router = APIRouter()

OFFERS = 100
_EXAMPLE: dict[str, Any] = {
    "name": "API example",
    "names": ["Norvane Energy", {"name": "Harbrook Freight", "aliases": ["HBF"]}],
}
_FILE = {"requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}}


class NewWatchlist(Watchlist):
    model_config = ConfigDict(json_schema_extra={"examples": [_EXAMPLE]})

    names: list[WatchedName | Words] | None = Field(
        None, max_length=MAX_NAMES, description="They replace those that it has. Null keeps them."
    )


class Saved(WatchlistState):
    incidents: int = Field(description="How many the store already holds on its names. They do not alert.")
    columns: list[str] = Field(description="The headings of a file's columns that were read as the names.")
    warnings: list[str] = Field(description="What was left out, or can match nothing.")
    offers: list[Offer] = Field(description="The first 100 aliases that are offered.")


class WatchlistDetails(WatchlistState):
    names: list[WatchedName] = Field(description="In the order given.")
    offers: list[Offer] = Field(description="The first 100 aliases that are offered.")


class WatchlistList(BaseModel):
    items: list[WatchlistState] = Field(description="By name.")
    variables: list[str] = Field(description="What `notify_env` may be here.")


class Alert(BaseModel):
    raised: datetime = Field(description="When the incident first matched.")
    names: list[str] = Field(description="The watched names that it is about.")
    columns: dict[str, dict[str, str]] = Field(description="By watched name, what else the list says of it.")
    incident: Incident = Field(description="As it now stands.")


class AlertList(BaseModel):
    items: list[Alert] = Field(description="The latest first.")
    possible: list[Sighting] = Field(description="The possible matches, the latest first.")


class Answer(BaseModel):
    model_config = ConfigDict(json_schema_extra={"examples": [{"name": "Norvane Energy", "alias": "NVE"}]})

    name: Words = Field(description="On the list.")
    alias: Words = Field(description="What the news calls it.")
    accepted: bool = Field(True, description="False says that it is someone else.")


class Tested(BaseModel):
    errors: dict[str, str | None] = Field(description="By receiver: null if it took the message.")


@router.get("/watchlists")
def list_watchlists(site: ThisSite) -> WatchlistList:
    """Each watchlist, and how its alerts are going."""
    return WatchlistList(
        items=watchlists.list_watchlists(site.store), variables=watchlists.offered_variables(site.store)
    )


@router.post("/watchlists")
def save_watchlist(site: ThisSite, new: NewWatchlist) -> Saved:
    """Add a watchlist, or change the given fields of the one with its name.

    `/incidents?watchlist=NAME` lists what it matches.
    """
    watchlists.check_offered(site.store, new.notify_env)
    names = [WatchedName(name=name) if isinstance(name, str) else name for name in new.names or ()]
    given = new.model_dump(include=new.model_fields_set - {"names"})
    watchlist = watchlists.defined(**dict(watchlists.definition_of(site.store, new.name) or {}) | given)
    return _saved(site, watchlist, None if new.names is None else NameList(names))


@router.get("/watchlists/{name}")
def get_watchlist(site: ThisSite, name: str) -> WatchlistDetails:
    """One watchlist, with its names."""
    state, offers = watchlists.get_watchlist(site.store, name), watchlists.offers_on(site.store, name, OFFERS)
    return WatchlistDetails(**dict(state), names=watchlists.names_on(site.store, name), offers=offers)


@router.post("/watchlists/{name}/aliases", status_code=204)
def answer_offer(site: ThisSite, name: str, answer: Answer) -> Response:
    """Accept or decline an alias. The answer outlasts a new list that still has the name."""
    watchlists.answer_offer(site.store, name, answer.name, answer.alias, answer.accepted)
    return Response(status_code=204)


@router.delete("/watchlists/{name}", status_code=204)
def remove_watchlist(site: ThisSite, name: str) -> Response:
    """Remove a watchlist, and the alerts that still wait for it."""
    watchlists.remove_watchlist(site.store, name)
    return Response(status_code=204)


@router.post("/watchlists/{name}/names", openapi_extra=_FILE)
async def upload_names(site: ThisSite, request: Request, name: str) -> Saved:
    """Replace a watchlist's names, or start one, with those of the list, CSV or xlsx file that is the body."""
    data = await request.body()
    is_table = "csv" in request.headers.get("content-type", "")

    def save() -> Saved:
        listed = read_names(data, "the CSV file" if is_table else "the file", is_table=is_table)
        return _saved(site, watchlists.definition_of(site.store, name) or watchlists.defined(name=name), listed)

    return await run_in_threadpool(save)


@router.get("/watchlists/{name}/alerts")
def list_alerts(
    site: ThisSite, name: str, limit: Annotated[int, Query(ge=1, le=500, description="Alerts, at most.")] = 100
) -> AlertList:
    """The latest alerts, sent or not. Those whose incident was dismissed or withdrawn since are left out."""
    raised = watchlists.latest_alerts(site.store, name, limit)
    names = watchlists.watched_in(site.store, name, [incident for _, incident in raised])
    columns = watchlists.columns_on(site.store, name, chain.from_iterable(names.values()))
    items = [
        Alert(raised=at, names=own, columns={one: columns[one] for one in own}, incident=incident)
        for at, incident in raised
        for own in [names[incident.id]]
    ]
    return AlertList(items=items, possible=watchlists.latest_possible_matches(site.store, name, limit))


@router.post("/watchlists/{name}/test")
def test_watchlist(site: ThisSite, name: str) -> Tested:
    """Send a test message to each of its URLs, from this server."""
    return Tested(errors=watchlists.send_test(site.store, site.settings, name))


def _saved(site: Site, watchlist: Watchlist, listed: NameList | None) -> Saved:
    warnings = watchlists.add_watchlist(site.store, watchlist, listed.names if listed else None)
    held = incidents.count(site.store, IncidentFilter(watchlist=watchlist.name))
    state, read = watchlists.get_watchlist(site.store, watchlist.name), listed or NameList([])
    offers = watchlists.offers_on(site.store, watchlist.name, OFFERS)
    return Saved(**dict(state), incidents=held, columns=read.columns, warnings=read.notes + warnings, offers=offers)
