"""Status, marks, health and metrics."""

import json
from typing import Annotated, Any

from fastapi import APIRouter, Query
from starlette.responses import Response, StreamingResponse

from ...store.listing import last_change
from ...store.marks import labelled_records
from ...store.status import status
from ...workers.metrics import CONTENT_TYPE
from ..site import ThisSite

router = APIRouter()
probes = APIRouter()


class JsonLines(StreamingResponse):
    media_type = "application/jsonl"


@router.get("/status")
def get_status(site: ThisSite) -> dict[str, Any]:
    """Documents by status, queue depth, calls, tokens and cost: what `eventwire status --json` prints."""
    with site.store.reading() as connection:
        return status(connection)


@router.get("/marks", response_class=JsonLines)
def export_marks(
    site: ThisSite, schema: Annotated[str | None, Query(description="Only marks made under this schema.")] = None
) -> JsonLines:
    """JSON Lines for `eventwire eval`: each record with a marked event, whose `mark` is `right` or `wrong`."""
    lines = (json.dumps(record) + "\n" for record in labelled_records(site.store.reading, schema))
    return JsonLines(lines, headers={"Content-Disposition": 'attachment; filename="marks.jsonl"'})


@probes.api_route("/healthz", methods=["GET", "HEAD"])
def health(site: ThisSite) -> dict[str, str]:
    with site.store.reading() as connection:
        last_change(connection)
    return {"status": "ok"}


@probes.get("/metrics")
def metrics(site: ThisSite) -> Response:
    return Response(site.metrics.render(), media_type=CONTENT_TYPE)
