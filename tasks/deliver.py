"""Sending what waits in the outbox: at least once, however long the receiver is away."""

import os
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from threading import Event

import structlog

from ..delivery.messages import signed_headers, signing_key
from ..schemas.errors import ConfigurationError, StoreUnavailable
from ..schemas.incident import Webhook
from ..store import outbox
from ..store.database import Store
from .engine.context import Context
from .engine.declaration import task

THREADS = 4
ANSWER_SECONDS = 10.0
LEASE_SECONDS = 20.0
TURN_SECONDS = 5.0
"""How long one task keeps starting requests, so that a backlog does not keep a worker's thread."""
FLUSH_SECONDS = 30.0
LONGEST_WAIT, LONGEST_RETRY_AFTER = 300.0, 3600.0
_ABOUT_THE_MESSAGE = (400, 409, 413, 422)

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class _Failure:
    error: str
    outage: bool = True
    """False if the receiver is up and turned down this message alone."""
    retry_after: float = 0.0


def backoff(failures: int) -> float:
    """Seconds to wait: 1, 2, 4, 8, then 10 through a restart or a deployment, and longer once it is a real outage."""
    return min(2.0 ** (failures - 1), 10.0) if failures <= 30 else min(10.0 * (failures - 29), LONGEST_WAIT)


def send_due(context: Context) -> None:
    """The periodic job: one task for each webhook that has something to send. A repeated task finds the lease taken."""
    if not context.capacities:  # with no worker, messages would only pile up in the broker
        return
    with context.store.reading() as connection:
        due = outbox.due(connection)
    for webhook_id in due:
        context.send("deliver", webhook_id, f"webhook {webhook_id}")


@task(threads=THREADS)
def deliver(context: Context, webhook_id: str) -> None:
    take_turn(context.store, context.settings.allow_host, webhook_id, stopping=context.stopping)


def take_turn(
    store: Store,
    allow_hosts: tuple[str, ...],
    webhook_id: str,
    seconds: float = TURN_SECONDS,
    early: float = 0.0,
    stopping: Event | None = None,
) -> None:
    """Send one webhook's messages, oldest first. With `early`, a pause that ends within that long is cut short."""
    sender, deadline, pause = uuid.uuid4().hex, time.monotonic() + seconds, 0.0
    claimed = store.run(lambda connection: outbox.claim(connection, webhook_id, sender, LEASE_SECONDS, early))
    if claimed is None:
        return
    webhook, failures = claimed
    try:
        held = True
        while held and not pause and time.monotonic() < deadline and not (stopping and stopping.is_set()):
            with store.reading() as connection:
                message = outbox.next_message(connection, webhook_id, early)
            if message is None:
                break
            error, wait = None, 0.0
            if failure := _send(webhook, message, allow_hosts):
                error, wait, early = failure.error, backoff(message.attempts + 1), 0.0
                pause = max(backoff(failures + 1), failure.retry_after) if failure.outage else 0.0
                log.warning("webhook delivery failed", webhook=webhook_id, error=error, retry_in=max(pause, wait))
            else:
                failures = 0
            with store.transaction() as connection:
                held = outbox.settle(connection, webhook_id, sender, LEASE_SECONDS, message.id, error, wait)
    finally:
        with suppress(StoreUnavailable), store.statement() as connection:  # the lease runs out by itself
            outbox.release(connection, webhook_id, sender, pause)


def flush(store: Store, allow_hosts: tuple[str, ...]) -> None:
    """One try at everything that waits, for a command that is about to exit. Says what is left."""
    with store.reading() as connection:
        waiting = [state.webhook.id for state in outbox.webhook_states(connection) if state.pending]
    if not waiting:
        return
    for webhook_id in waiting:
        take_turn(store, allow_hosts, webhook_id, FLUSH_SECONDS, early=LONGEST_WAIT)
    with store.reading() as connection:
        for state in outbox.webhook_states(connection):
            if state.pending:
                advice = "webhook messages are waiting; `watch`, a worker or the next `extract` will send them"
                log.warning(advice, webhook=state.webhook.id, waiting=state.pending)


def _send(webhook: Webhook, message: outbox.Message, allow_hosts: tuple[str, ...]) -> _Failure | None:
    # Imported here: a run without webhooks never needs the HTTP client.
    from ..net.client import Client, Limits
    from ..net.errors import BadStatus, FetchError

    body = message.body.encode()
    try:
        headers = signed_headers(message.id, body, signing_key(webhook.secret_env, os.environ), int(time.time()))
        Client(allow_hosts, Limits(seconds=ANSWER_SECONDS)).post(webhook.url, body, headers=headers).raise_for_status()
    except BadStatus as error:
        retry_after = min(error.retry_after or 0.0, LONGEST_RETRY_AFTER)
        return _Failure(error.cause, error.status not in _ABOUT_THE_MESSAGE, retry_after)
    except FetchError as error:
        return _Failure(error.cause)
    except ConfigurationError as error:
        return _Failure(str(error))
    return None
