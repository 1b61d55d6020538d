"""The task that sends alerts and webhook messages, and the periodic job that starts it."""

from ..alerts.receivers import post_alerts
from ..alerts.sending import THREADS, take_turn
from ..engine.context import Context
from ..engine.declaration import task
from ..store.alerts import alerts, outbox

_WATCHLIST = "watchlist "
"""In a task's message, this and a name stand for a watchlist whose alerts are due."""


def send_due(context: Context) -> None:
    """The periodic job: one task for each webhook that has something to send. A repeated task finds the lease taken."""
    if not context.capacities:  # with no worker, messages would only pile up in the broker
        return
    with context.store.reading() as connection:
        due = outbox.due(connection, THREADS // 2)
        watchlists = alerts.due(connection)
    for webhook_id in due:
        context.send("deliver", webhook_id, f"webhook {webhook_id}")
    for name in watchlists:
        context.send("deliver", _WATCHLIST + name, _WATCHLIST + name)


@task(threads=THREADS)
def deliver(context: Context, reference: str) -> None:
    if reference.startswith(_WATCHLIST):
        for receiver_id in post_alerts(context.store, reference.removeprefix(_WATCHLIST)):
            context.send("deliver", receiver_id, reference)
    else:
        take_turn(context.store, context.settings, reference, stopping=context.stopping)
