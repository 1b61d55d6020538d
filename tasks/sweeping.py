"""Sending again what is overdue, and topping up the admission window. Any number of processes may do it at once."""

import time

from ..store import extractions, steps, workers
from .context import Context

GRACE = 5.0
"""Seconds after an outage of the store in which no lease ends: their holders had no way to renew them."""


def sweep(context: Context) -> None:
    lost_at = context.store.lost_at
    settled = lost_at is None or time.monotonic() - lost_at > GRACE
    with context.store.transaction() as connection:
        context.capacity = workers.lane_capacity(connection, context.lane)
        if not context.capacity:  # with no worker, messages would only pile up in the broker
            return
        tickets = steps.sweep(connection, context.lane, leases=settled)
        tickets += extractions.admit(connection, context.lane, context.capacity)
    context.publish(tickets)
