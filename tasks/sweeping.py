"""Sending again what is overdue, and topping up the admission window. Any number of processes may do it at once."""

from ..store import extractions, steps, workers
from .context import Context


def sweep(context: Context) -> None:
    with context.store.transaction() as connection:
        context.capacity = workers.lane_capacity(connection, context.lane)
        if not context.capacity:  # with no worker, messages would only pile up in the broker
            return
        tickets = steps.sweep(connection, context.lane) + extractions.admit(connection, context.lane, context.capacity)
    context.publish(tickets)
