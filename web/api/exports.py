"""Filtered incidents as a file to take away, or as an Atom feed."""

from collections.abc import Iterator
from datetime import UTC, datetime
from tempfile import TemporaryFile
from typing import IO, Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from ...service import exports
from ...service.incidents import count
from ..queries import Filters
from ..sharing import MAX_DOWNLOAD, feed_address, page_address, query_of
from ..site import ThisSite

router = APIRouter()

_FILES = {
    "csv": ("csv", "text/csv; charset=utf-8"),
    "xlsx": ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "markdown": ("md", "text/markdown; charset=utf-8"),
    "html": ("html", "text/html; charset=utf-8"),
    "jsonl": ("jsonl", "application/jsonl"),
    "stix": ("stix.json", "application/stix+json;version=2.1"),
    "misp": ("misp.json", "application/json"),
}


class ExportQuery(Filters, extra="forbid"):
    format: Literal["csv", "xlsx", "markdown", "html", "jsonl", "stix", "misp"] = Field(
        "csv", description="The file's format. `markdown` and `html` are the brief."
    )
    limit: int | None = Field(None, ge=1, le=MAX_DOWNLOAD, description="Only the last reported. Default: all.")


class FeedQuery(Filters, extra="forbid"):
    key: str | None = Field(None, description="In place of the token, for this one feed. The list's page gives it.")


@router.get(
    "/exports/incidents",
    response_class=Response,
    responses={200: {"content": {kind: {} for _, kind in _FILES.values() if kind != "application/json"}}},
)
def export_incidents(site: ThisSite, request: Request, query: Annotated[ExportQuery, Query()]) -> Response:
    """Every incident that passes the filters, as `eventwire incidents` writes them."""
    if query.limit is None and (total := count(site.store, query.filter)) > MAX_DOWNLOAD:
        advice = "Narrow the filters, or use `eventwire incidents`, which has no limit."
        raise HTTPException(413, f"These are {total:,} incidents, and a download holds {MAX_DOWNLOAD:,}. {advice}")
    write = exports.writer(site.store, query.filter, query.format, page_address(request), query.limit)
    # Written whole first, so that a failure is an error and not a file that ends early.
    file = TemporaryFile()  # noqa: SIM115
    try:
        write(file)
    except BaseException:
        file.close()
        raise
    extension, media_type = _FILES[query.format]
    name = f"incidents-{datetime.now(UTC):%Y-%m-%d}.{extension}"
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Content-Length": str(file.tell())}
    return StreamingResponse(_blocks(file), media_type=media_type, headers=headers)


@router.get("/feed", response_class=Response, responses={200: {"content": {"application/atom+xml": {}}}})
def incident_feed(site: ThisSite, request: Request, query: Annotated[FeedQuery, Query()]) -> Response:
    """An Atom feed of the 50 last reported incidents that pass the filters."""
    page, filters = page_address(request), query_of(query.filter)
    feed = exports.atom_feed(site.store, query.filter, page, filters, feed_address(request, query.filter))
    return Response(feed, media_type="application/atom+xml")


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(lambda: file.read(256 * 1024), b"")
