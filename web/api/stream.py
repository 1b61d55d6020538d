"""Changes to incidents as server-sent events. A waiting client holds no thread and no database connection."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Header, Query, Request
from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.responses import StreamingResponse

from ...schemas.errors import StoreUnavailable
from ...schemas.incident import Incident
from ...service.database import Store
from ...service.incidents import changes_after, last_change
from ..queries import Cursor, Kinds, issued
from ..site import Site, ThisSite

router = APIRouter()

POLL_SECONDS = 0.25
KEEP_ALIVE_SECONDS = 15
PAGE = 200

Page = tuple[list[tuple[int, Incident]], int]
"""Changes, and the cursor that follows them."""


class ChangeReader:
    """One reader for all clients: those that have caught up share one query, however many they are."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._reading = asyncio.Lock()
        self._latest = 0
        self._checked = 0.0
        self._shared: tuple[int, Page] | None = None

    async def after(self, cursor: int) -> Page:
        async with self._reading:
            with suppress(StoreUnavailable):  # the stream outlasts an outage, and goes on from its cursor
                if time.monotonic() - self._checked >= POLL_SECONDS:
                    try:
                        self._latest = await run_in_threadpool(last_change, self._store)
                    finally:
                        self._checked = time.monotonic()
                if cursor < self._latest:
                    if not self._shared or self._shared[0] != cursor:
                        self._shared = cursor, await run_in_threadpool(self._read_page, cursor)
                    return self._shared[1]
            return [], cursor

    def _read_page(self, cursor: int) -> Page:
        found = changes_after(self._store, cursor, PAGE)
        # Changes commit in order, so a short page holds all up to `_latest`, which was read before it.
        return found, max(found[-1][0] if found else 0, self._latest if len(found) < PAGE else 0)


class StreamQuery(Kinds, extra="forbid"):
    cursor: Cursor | None = Field(None, description="Start after this; 0 is the beginning. Default: from now on.")


class EventStream(StreamingResponse):
    media_type = "text/event-stream"


@router.get("/stream", response_class=EventStream)
def follow_incidents(
    site: ThisSite,
    request: Request,
    query: Annotated[StreamQuery, Query()],
    last_event_id: Annotated[Cursor | None, Header(description="The last `id` received. It outranks `cursor`.")] = None,
) -> EventStream:
    """Server-sent events named `incident`: each incident that is made, changed or withdrawn, as it then stands."""
    cursor = issued(site.store, last_event_id or query.cursor)
    start = last_change(site.store) if cursor is None else cursor
    return EventStream(_messages(site, request.app.state.changes, query, start), headers={"X-Accel-Buffering": "no"})


async def _messages(site: Site, changes: ChangeReader, wanted: Kinds, cursor: int) -> AsyncIterator[str]:
    # An id at once, so that a client which drops before its first event still resumes from here.
    yield f"retry: 2000\nid: {cursor}\n\n"
    spoke = time.monotonic()
    while not site.stopping.is_set():
        found, following = await changes.after(cursor)
        messages = [_message(change, incident) for change, incident in found if wanted.admits(incident)]
        if messages or time.monotonic() - spoke > KEEP_ALIVE_SECONDS:
            yield "".join(messages) or f": waiting\nid: {following}\n\n"
            spoke = time.monotonic()
        if following == cursor:
            await asyncio.sleep(POLL_SECONDS)
        cursor = following


def _message(change: int, incident: Incident) -> str:
    # Clients built on `str.splitlines` would cut a line at these.
    data = incident.model_dump_json().translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})
    return f"id: {change}\nevent: incident\ndata: {data}\n\n"
