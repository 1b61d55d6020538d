"""Saving a trial's schema as a profile. A change to one that is there is compared first, as `rerun --diff` does."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from starlette.responses import RedirectResponse

from ...engine.upkeep import current_obstacles
from ...exports.wording import counted
from ...llm.prices import Prices
from ...review.differences import compare, totals_of
from ...schemas.errors import ConfigurationError
from ...schemas.record import FINISHED
from ...service import reruns
from ...service.estimates import expense
from ...service.extraction import Extraction
from ...service.records import read_record
from ...service.visitors import SchemaChoice
from ...settings.profile import check_name
from ..rendering import render
from ..site import Site, ThisSite
from . import notices
from .forms import Id, Name
from .trials import schema_of, stored_trial

router = APIRouter()

SAMPLE = 20
MAX_RERUN = 5000
"""Articles that the page reads again. Each is queued while the visitor waits."""


@router.post("/try/{trial_id}/profile")
def save(site: ThisSite, trial_id: Id, name: Annotated[Name, Form()] = "") -> Response:
    name = name.strip()
    try:
        schema = _schema(site, trial_id, check_name(name))
        if name not in site.reception.stored_profiles():
            site.reception.save_profile(name, schema)
            said = f"Saved the profile {name}. Choose it under “Read with” for a feed or for files"
            return notices.redirect("/feeds", [("good", said)])
        sample = _queue(site, _plan(site, name, schema, compares=True, limit=SAMPLE))
    except ConfigurationError as error:
        return notices.redirect(f"/try/{trial_id}", [("bad", str(error))])
    return RedirectResponse(f"/try/{trial_id}/profiles/{name}?" + "&".join(f"trial={key}" for key in sample), 303)


@router.get("/try/{trial_id}/profiles/{name}")
def comparison(
    site: ThisSite,
    request: Request,
    trial_id: Id,
    name: str,
    trial: Annotated[list[Id], Query(max_length=SAMPLE, default_factory=list)],
) -> Response:
    store, schema = site.store, _schema(site, trial_id, check_name(name))
    trials = [record for key in trial if (record := read_record(store, key)) and record.profile == name]
    waiting = sum(record.status not in FINISHED for record in trials)
    compared = [
        (record, compare(before.events, record.events))
        for record in trials
        if (before := reruns.record_before(store, record))
    ]
    plan = None if waiting else _plan(site, name, schema, compares=True)
    can_rerun = plan and 0 < len(plan.chosen) <= MAX_RERUN
    return render(
        request,
        "comparison",
        name=name,
        trial_id=trial_id,
        sampled=len(trials),
        waiting=waiting,
        failed=[record for record in trials if record.status in ("failed", "cancelled")],
        obstacles=current_obstacles(store) if waiting else [],
        compared=compared,
        totals=totals_of([found for _, found in compared]),
        stored=len(plan.chosen) if plan else 0,
        cost=expense(reruns.estimate_rerun(store, plan, Prices(site.settings))) if plan and can_rerun else None,
        limit=MAX_RERUN,
    )


@router.post("/try/{trial_id}/profiles/{name}")
def apply(site: ThisSite, trial_id: Id, name: str, rerun: Annotated[bool, Form()] = False) -> Response:
    site.reception.save_profile(name, _schema(site, trial_id, check_name(name)))
    said: list[notices.Notice] = [("good", f"The profile {name} reads new articles with this schema")]
    if rerun:
        try:
            queued = _queue(site, _plan(site, name, None, compares=False))
            said += [("good", f"Reading {counted(len(queued), 'stored article')} again")]
        except ConfigurationError as error:
            said += [("bad", str(error))]
    return notices.redirect("/feeds", said)


def _schema(site: Site, trial_id: str, profile: str) -> SchemaChoice:
    return schema_of(site, stored_trial(read_record(site.store, trial_id)), f"{profile}.schema")


def _plan(
    site: Site, name: str, schema: SchemaChoice | None, compares: bool, limit: int | None = None
) -> reruns.RerunPlan:
    """The server's flags are not the visitor's, so they do not stand above the profile's choices."""
    settings = replace(site.settings, profile=(name,), flags=frozenset())
    return reruns.plan_rerun(site.store, settings, compares, None, None, limit, schema)


def _queue(site: Site, plan: reruns.RerunPlan) -> list[str]:
    """Returns the extractions' ids."""
    if len(plan.chosen) > MAX_RERUN:
        raise ConfigurationError(f"the page reads up to {MAX_RERUN:,} articles again; use `eventwire rerun`")
    if plan.chosen:
        Extraction(site.settings, site.store).require_chosen_server(plan.target.snapshot, plan.target.server)
    return [item.extraction_id for batch in reruns.queue(site.store, plan) for item in batch]
