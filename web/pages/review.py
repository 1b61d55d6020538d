"""The review queue, the sample, the log and the aliases, and choosing an incident to join."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field
from starlette.responses import RedirectResponse

from ...review import log, queue
from ...review import training_data as students
from ...schemas.decision import Number
from ...schemas.queries import DecisionFilter, IncidentFilter
from ...service import incidents
from ...service.database import Store
from ...service.profiles import profile_names
from ..queries import Paged, Parameters, known_incident
from ..rendering import render
from ..site import ThisSite
from .reviewer import ThisReviewer, with_parameters

router = APIRouter()

PAGE = 50
_SUGGESTED = 15


class Lot(Parameters):
    """Which events to go through."""

    order: Literal["queue", "sample"] = "queue"
    profile: str | None = None
    seed: Number = 1
    size: int = Field(PAGE, ge=1, le=queue.MAX_ITEMS)
    last_record: Number | None = None

    def address(self, path: str, **changes: object) -> str:
        return with_parameters(path, **self.model_dump(include=set(Lot.model_fields), exclude_defaults=True) | changes)

    def article_address(self, document_id: str | None, profile: str | None, event_id: str | None, skip: int) -> str:
        """An event in its article, as the one after `skip` others that wait."""
        following = self.address("/review/next", skip=skip, after=event_id)
        return with_parameters(f"/articles/{document_id}", profile=profile, event=event_id, next=following)


class QueuePosition(Lot):
    skip: int = Field(0, ge=0, le=queue.MAX_ITEMS)
    after: str | None = None
    """The event just looked at. If it still waits, it was skipped."""
    decided: Number | None = None


class LogPageQuery(Paged):
    by: str | None = None


@router.get("/review")
def queue_page(site: ThisSite, request: Request, reviewer: ThisReviewer, lot: Annotated[Lot, Query()]) -> Response:
    return render(
        request,
        "review_queue",
        reviewer=reviewer,
        lot=lot,
        items=queue.least_certain(site.store, lot.profile, PAGE),
        sample=None,
        profiles=profile_names(site.store),
        readiness=students.readiness(site.store, lot.profile),
        worth_trying=students.WORTH_TRYING,
    )


@router.get("/review/sample")
def sample_page(site: ThisSite, request: Request, reviewer: ThisReviewer, lot: Annotated[Lot, Query()]) -> Response:
    sample = queue.sample(site.store, lot.seed, lot.size, lot.profile, lot.last_record)
    return render(
        request,
        "review_queue",
        reviewer=reviewer,
        lot=lot.model_copy(update={"order": "sample", "last_record": sample.last_record}),
        items=sample.items,
        sample=sample,
        profiles=profile_names(site.store),
    )


@router.get("/review/next")
def next_event(site: ThisSite, step: Annotated[QueuePosition, Query()]) -> Response:
    waiting, skip = _waiting(site.store, step), step.skip
    if skip < len(waiting) and waiting[skip].event.id == step.after:
        skip += 1
    receipt: dict[str, object] = {"decided": step.decided}
    if judged := log.find_decision(site.store, step.decided):
        receipt["undo_to"] = step.article_address(judged.document_id, judged.profile, judged.event_id, step.skip)
    if skip >= min(len(waiting), queue.MAX_ITEMS):
        onward = step.address("/review/sample" if step.order == "sample" else "/review")
    else:
        item = waiting[skip]
        onward = step.article_address(item.document_id, item.profile, item.event.id, skip)
    return RedirectResponse(with_parameters(onward, **receipt), 303)


@router.get("/review/log")
def log_page(
    site: ThisSite, request: Request, reviewer: ThisReviewer, query: Annotated[LogPageQuery, Query()]
) -> Response:
    return _log(site.store, request, reviewer=reviewer, query=query, wanted=DecisionFilter(reviewer=query.by))


@router.get("/review/aliases")
def alias_page(
    site: ThisSite, request: Request, reviewer: ThisReviewer, query: Annotated[LogPageQuery, Query()]
) -> Response:
    wanted = DecisionFilter(reviewer=query.by, kinds=["alias"], standing=True)
    return _log(site.store, request, reviewer=reviewer, query=query, wanted=wanted)


@router.get("/incidents/{incident_id}/join")
def join_page(
    site: ThisSite,
    request: Request,
    reviewer: ThisReviewer,
    incident_id: str,
    q: Annotated[str, Query(max_length=500)] = "",
) -> Response:
    """Without a search: those that share a name with it, then those reported nearest before it, then the latest."""
    incident = known_incident(site.store, incident_id)
    alike = IncidentFilter(q, [incident.event_type], [incident.modality], profiles=[incident.profile])
    searches = [alike]
    if not q:
        sharing = [replace(alike, entities=[named.id for named in incident.entities])] if incident.entities else []
        searches = [*sharing, replace(alike, until=incident.last_reported.date()), alike]
    found = (incidents.list_incidents(site.store, wanted, PAGE if q else _SUGGESTED, None)[0] for wanted in searches)
    others = {other.id: other for page in found for other in page if other.id != incident.id}
    return render(request, "join", reviewer=reviewer, incident=incident, others=list(others.values()), q=q)


def _waiting(store: Store, step: QueuePosition) -> list[queue.Item]:
    if step.order == "queue":
        return queue.least_certain(store, step.profile, step.skip + 2)
    sample = queue.sample(store, step.seed, step.size, step.profile, step.last_record)
    return [item for item in sample.items if not item.verdict]


def _log(
    store: Store, request: Request, query: LogPageQuery, wanted: DecisionFilter, reviewer: ThisReviewer
) -> Response:
    found = log.list_decisions(store, wanted, PAGE + 1, query.position)
    older = found[PAGE - 1].number if len(found) > PAGE else None
    shown = {"decisions": found[:PAGE], "older": older, "aliases": bool(wanted.kinds)}
    return render(request, "review_log", reviewer=reviewer, query=query, **shown)
