"""The task that polls one feed and stores its new entries as documents."""

from dataclasses import replace
from urllib.parse import urlsplit

import structlog

from ..engine.context import Context
from ..engine.declaration import task
from ..producers.feeds.jobs import poll_feed
from ..profiles.snapshots import process_model
from ..schemas.errors import StoreUnavailable

THREADS = 128
"""Polls at once in one process. A thread is started only when every other is waiting for a server."""

log = structlog.get_logger()


@task(threads=THREADS)
def poll(context: Context, feed_id: str) -> str:
    try:
        outcome = poll_feed(context.store, context.settings, process_model(context.settings), feed_id)
    except StoreUnavailable as error:
        log.warning("a poll waits for the store", reason=str(error))
        return "postponed"
    if outcome is None:
        return "skipped"
    if outcome.postponed:
        return "postponed"
    write = log.warning if outcome.error or outcome.warning else log.info if outcome.stored else log.debug
    write("poll failed" if outcome.error else "feed polled", feed=outcome.feed.source, result=str(outcome))
    return f"{urlsplit(outcome.feed.source).hostname}: {'failed' if outcome.error else replace(outcome, warning=None)}"
