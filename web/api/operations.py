"""Status, marks, health and metrics."""

import json
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query
from starlette.responses import Response, StreamingResponse

from ...review.marks import labelled_records
from ...service.incidents import last_change
from ...service.status import status
from ...workers.metrics import CONTENT_TYPE
from ..queries import Profiles
from ..site import ThisSite

router = APIRouter()
probes = APIRouter()


class JsonLines(StreamingResponse):
    media_type = "application/jsonl"


@router.get("/status")
def get_status(
    site: ThisSite,
    profile: Annotated[Profiles | None, Query(description="Count only these profiles' documents.")] = None,
) -> dict[str, Any]:
    """Documents by status, queue depth, calls, tokens, cost and obstacles: what `eventwire status --json` prints."""
    return status(site.store, profile or ())


@router.get("/marks", response_class=JsonLines)
def export_marks(
    site: ThisSite, schema: Annotated[str | None, Query(description="Only marks made under this schema.")] = None
) -> JsonLines:
    """JSON Lines for `eventwire eval`: each record with a marked event, whose `mark` is `right` or `wrong`."""
    lines = (json.dumps(record) + "\n" for record in labelled_records(site.store, schema))
    return JsonLines(lines, headers={"Content-Disposition": 'attachment; filename="marks.jsonl"'})


@probes.api_route("/healthz", methods=["GET", "HEAD"])
def health(site: ThisSite) -> dict[str, str]:
    last_change(site.store)
    if site.store.full:
        raise HTTPException(503, "The store cannot grow. The log and the Status page have the cause.")
    return {"status": "ok"}


@probes.get("/metrics")
def metrics(site: ThisSite) -> Response:
    return Response(site.metrics.render(), media_type=CONTENT_TYPE)
