"""Bringing back the deadlines that lie further ahead than they can have been set, as after the clock stepped back."""

from sqlalchemy import Connection, Table, case, select, update
from sqlalchemy.sql.expression import ColumnElement

from ..dialect import NOW
from ..tables.core import steps, workers
from ..tables.feeds import feeds
from ..tables.incidents import deliveries, webhooks
from ..tables.watchlists import watchlists
from .steps import MAX_RESEND_AFTER

SLACK = 5.0
LONGEST_LEASE = 600.0
"""A worker that was given a longer one renews it within seconds, so cutting it short takes no step from it."""


def clamp(connection: Connection, lease: float, longest_wait: float, longest_pause: float) -> int:
    """Returns how many moved. The last two are the longest that a webhook's message, and a webhook, may wait."""
    leased = max(lease, LONGEST_LEASE)
    running = steps.c.state == "running"
    limits: list[tuple[Table, str, ColumnElement[bool], float | ColumnElement[float]]] = [
        (steps, "due_at", running & (steps.c.due_at > NOW + leased), lease),
        (steps, "due_at", ~running & (steps.c.due_at > NOW + MAX_RESEND_AFTER + SLACK), 0),
        (workers, "expires_at", workers.c.expires_at > NOW + leased, lease),
        (feeds, "next_at", feeds.c.next_at > NOW + feeds.c.delay + SLACK, 0),
        (feeds, "lease_until", feeds.c.lease_until > NOW + leased, lease),
        (feeds, "sent_until", feeds.c.sent_until > NOW + leased, 0),
        (watchlists, "paused_until", watchlists.c.paused_until > NOW + longest_wait, 0),
        (webhooks, "leased_until", webhooks.c.leased_until > NOW + leased, lease),
        (
            webhooks,
            "paused_until",
            webhooks.c.paused_until > NOW + case((webhooks.c.failures > 0, longest_pause), else_=0) + SLACK,
            0,
        ),
        (
            deliveries,
            "due_at",
            deliveries.c.delivered_at.is_(None) & (deliveries.c.due_at > NOW + longest_wait + SLACK),
            0,
        ),
    ]
    moved = 0
    for table, column, too_far, wait in limits:
        (key,) = table.primary_key
        free = select(key).where(too_far).with_for_update(skip_locked=True)
        moved += connection.execute(update(table).where(key.in_(free)).values({column: NOW + wait})).rowcount
    return moved
