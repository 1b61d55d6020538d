"""Sending again what is overdue, and topping up the admission windows. Any number of processes may do it at once."""

import time

from ..store.work import extractions, steps, workers
from .context import Context

GRACE = 5.0
"""Seconds after an outage of the store in which no lease ends: their holders had no way to renew them."""


def sweep(context: Context) -> None:
    lost_at = context.store.lost_at
    settled = lost_at is None or time.monotonic() - lost_at > GRACE
    with context.store.reading() as connection:
        context.capacities = workers.lane_workers(connection, context.lane)
        routes = extractions.routes(connection, context.lane, "queued")
    if not context.capacities:  # with no worker, messages would only pile up in the broker
        return
    windows = {route: context.window(route) for route in routes}
    with context.store.transaction(durable=False) as connection:
        queued = steps.sweep(connection, context.lane, leases=settled)
        for route, window in windows.items():
            queued += extractions.admit(connection, context.lane, route, window)
    context.dispatch(queued)
