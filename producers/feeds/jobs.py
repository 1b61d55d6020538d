"""Starting a poll, and the periodic jobs that say when and look after the index of copies."""

import time
from dataclasses import replace
from functools import partial

import structlog

from ...engine.context import Context
from ...profiles.snapshots import process_model
from ...schemas.work import LIVE, SHARED
from ...settings.all import Settings
from ...settings.profile import Choices
from ...settings.snapshot import Target
from ...store.database import Store
from ...store.feeds import copies, feeds
from ...store.work import reruns, workers
from ...store.work.queueing import will_do
from ...store.work.status import backlog
from .leases import Leases
from .originals import settle
from .outcome import PollResult
from .turns import in_turn

SLOW_AT_ONCE = 48
"""How many polls at once may go to feeds that were slow last time."""
CROWD = 16
"""With this many polls under way, the next is hurried, so that feeds not yet known to be slow cannot fill the rest."""
BACKLOG_STRETCH = 10
EXPIRING_SECONDS = 1.0
"""How long one round of expiry goes on, in transactions of its own."""

_leases = Leases()

log = structlog.get_logger()


def send_due_polls(context: Context) -> None:
    limit = context.settings.max_backlog
    with context.store.reading() as connection:
        if not workers.lane_workers(connection, context.lane):  # the messages would only pile up
            return
        # Polls slow down and never stop: an entry that leaves its feed unseen is lost.
        behind = backlog(connection, at_most=limit + 1) > limit
        due = feeds.due(connection, BACKLOG_STRETCH if behind else 1, SLOW_AT_ONCE)
        unsettled = copies.unsettled(connection) or copies.unread_originals(connection)
    if behind and due:
        log.warning("polling less often until the backlog is under --max-backlog", feeds=len(due), limit=limit)
    if due:
        context.store.run(lambda connection: feeds.mark_sent(connection, due))
    for feed_id in due:
        if not context.send("poll", feed_id, feed_id[:12]):
            break
    if unsettled:
        context.store.run(settle)


def expire_copies(context: Context) -> None:
    deadline = time.monotonic() + EXPIRING_SECONDS
    while context.store.run(copies.expire) and time.monotonic() < deadline:
        time.sleep(0.01)  # a turn for other writers


def move_refused_entries(context: Context) -> None:
    """Entries that wait for a model which refuses them follow their feed, once the feed has another."""
    from .subscriptions import feed_targets

    for route in context.refusals():
        snapshot = context.snapshot(route.snapshot_id)
        with context.store.reading() as connection:
            waiting = reruns.unfinished_entries(connection, route.snapshot_id)
            process = process_model(context.settings)
            targets = {
                (feed_id, target.profile): target
                for feed_id, _ in waiting
                for target in feed_targets(connection, feed_id, process)
            }
        for key, document_ids in waiting.items():
            if key in targets and not will_do(snapshot, targets[key]):
                log.info("queueing entries again for their feed's new model", count=len(document_ids), profile=key[1])
                context.store.run(
                    partial(
                        reruns.queue_again,
                        document_ids=document_ids,
                        target=targets[key],
                        purpose="record",
                        priority=LIVE,
                        lane=SHARED,
                    )
                )


def poll_feed(
    store: Store, settings: Settings, process: Choices, feed_id: str, asked_at: float | None = None
) -> PollResult | None:
    """Poll a feed if it is due and free; with `asked_at`, whether or not it is."""
    # A worker that never polls stays without the HTTP client and the parsers.
    from ...net.client import shared_client
    from .poll import Poll
    from .subscriptions import feed_targets

    client = shared_client(settings.allow_host)
    claim = in_turn(store, lambda connection: feeds.claim(connection, feed_id, settings.lease, asked_at is not None))
    if claim is None:
        return None
    interval = claim.feed.interval if claim.feed.interval_given else settings.interval
    feed = replace(
        claim.feed,
        interval=interval,
        interval_given=claim.feed.interval_given or settings.chose("interval"),
        full_text=claim.feed.full_text and settings.full_text,
    )

    def targets() -> list[Target]:
        with store.reading() as connection:
            return feed_targets(connection, feed_id, process)

    hurried = asked_at is None and len(_leases) >= CROWD and not feed.slow
    with _leases.keeping(store, claim):
        return Poll(store, client, replace(claim, feed=feed), targets, asked_at or feed.next_at or 0, hurried).run()
