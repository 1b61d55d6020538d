"""Sending what waits in the outbox: at least once, however long the receiver is away."""

import os
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from threading import Event

import structlog

from ..schemas.errors import ConfigurationError, StoreUnavailable
from ..schemas.incident import Webhook
from ..schemas.watchlist import Receiver
from ..settings.all import Settings
from ..store.alerts import alerts, outbox
from ..store.database import Store
from .receivers import post_alerts, send_alert
from .webhook_messages import signed_headers, signing_key

THREADS = 64
"""They start only when needed. Receivers that are failing get at most half, so that they hold up no other."""
ANSWER_SECONDS = 10.0
LEASE_SECONDS = 20.0
ALERT_LEASE_SECONDS = 60.0
"""A chat service cannot drop a repeated message, so it is given longer to answer."""
TURN_SECONDS = 5.0
"""How long one task keeps starting requests, so that a backlog does not keep a worker's thread."""
FLUSH_SECONDS = 30.0
LONGEST_WAIT, LONGEST_RETRY_AFTER = 300.0, 3600.0
_ABOUT_THE_MESSAGE = (400, 409, 413, 422)
_GONE = 410

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class _Failure:
    error: str
    outage: bool = True
    """False if the receiver is up and turned down this message alone."""
    retry_after: float = 0.0
    gone: bool = False


def backoff(failures: int) -> float:
    """Seconds to wait: 1, 2, 4, 8, then 10 through a restart or a deployment, and longer once it is a real outage."""
    return min(2.0 ** (failures - 1), 10.0) if failures <= 30 else min(10.0 * (failures - 29), LONGEST_WAIT)


def take_turn(
    store: Store,
    settings: Settings,
    webhook_id: str,
    seconds: float = TURN_SECONDS,
    early: float = 0.0,
    stopping: Event | None = None,
) -> None:
    """Send one receiver's messages, oldest first. With `early`, a pause that ends within that long is cut short."""
    sender, deadline, pause = uuid.uuid4().hex, time.monotonic() + seconds, 0.0
    claimed = store.run(lambda connection: outbox.claim(connection, webhook_id, sender, LEASE_SECONDS, early))
    if claimed is None:
        return
    receiver, failures = claimed
    lease, known_as = LEASE_SECONDS, {"webhook": webhook_id}
    try:
        if isinstance(receiver, Receiver):
            lease, known_as = ALERT_LEASE_SECONDS, {"watchlist": receiver.watchlist, "to": receiver.label}
            store.run(lambda connection: outbox.renew(connection, webhook_id, sender, lease))
        held = True
        while held and not pause and time.monotonic() < deadline and not (stopping and stopping.is_set()):
            with store.reading() as connection:
                message = outbox.next_message(connection, webhook_id, early)
            if message is None:
                break
            error, wait = None, 0.0
            if failure := _send(store, settings, receiver, message):
                error, wait, early = failure.error, backoff(message.attempts + 1), 0.0
                pause = max(backoff(failures + 1), failure.retry_after) if failure.outage else 0.0
                outlook = {"disabled": True} if failure.gone else {"retry_in": max(pause, wait)}
                log.warning(
                    f"{'webhook' if isinstance(receiver, Webhook) else 'alert'} delivery failed",
                    **known_as,
                    error=error,
                    **outlook,
                )
            else:
                failures = 0
            with store.transaction() as connection:
                held = outbox.settle(connection, webhook_id, sender, lease, message.id, error, wait)
                if failure and failure.gone:
                    outbox.disable(connection, webhook_id)
    finally:
        with suppress(StoreUnavailable), store.statement() as connection:  # the lease runs out by itself
            outbox.release(connection, webhook_id, sender, pause)


def flush(store: Store, settings: Settings) -> None:
    """One try at everything that waits, for a command that is about to exit. Says what is left."""
    with store.reading() as connection:
        watchlists = alerts.due(connection, even_paused=True)
    for name in watchlists:
        post_alerts(store, name)
    waiting = _waiting(store)
    if not waiting:
        return
    pool = ThreadPoolExecutor(THREADS, "eventwire-flush")
    try:
        list(pool.map(lambda key: take_turn(store, settings, key, FLUSH_SECONDS, LONGEST_WAIT), waiting))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # an interrupt waits for no receiver
    for what, details in _waiting(store).values():
        log.warning(f"{what} are waiting; `watch`, a worker or the next `extract` will send them", **details)


def _waiting(store: Store) -> dict[str, tuple[str, dict[str, object]]]:
    """By receiver, what waits for it and how a log names it."""
    found: dict[str, tuple[str, dict[str, object]]] = {}
    with store.reading() as connection:
        for hook in outbox.webhook_states(connection):
            if hook.pending and not hook.disabled:
                found[hook.webhook.id] = "webhook messages", {"webhook": hook.webhook.id, "waiting": hook.pending}
        for receiver, state in outbox.receiver_states(connection).items():
            if state.pending and not state.disabled:
                found[receiver.id] = (
                    "alerts",
                    {"watchlist": receiver.watchlist, "to": receiver.label, "waiting": state.pending},
                )
    return found


def _send(store: Store, settings: Settings, receiver: Webhook | Receiver, message: outbox.Message) -> _Failure | None:
    try:
        if isinstance(receiver, Webhook):
            return _post(receiver, message, settings.allow_host)
        failure = send_alert(store, settings, receiver, message)
    except ConfigurationError as error:
        return _Failure(str(error))
    return _judged(failure.cause, failure.status, failure.retry_after) if failure else None


def _post(webhook: Webhook, message: outbox.Message, allow_hosts: tuple[str, ...]) -> _Failure | None:
    # Imported here: a run without webhooks never needs the HTTP client.
    from ..net.client import Client, Limits
    from ..net.errors import BadStatus, FetchError

    body = message.body.encode()
    headers = signed_headers(message.id, body, signing_key(webhook.secret_env, os.environ), int(time.time()))
    try:
        Client(allow_hosts, Limits(seconds=ANSWER_SECONDS)).post(webhook.url, body, headers=headers).raise_for_status()
    except BadStatus as error:
        return _judged(error.cause, error.status, error.retry_after)
    except FetchError as error:
        return _Failure(error.cause)
    return None


def _judged(cause: str, status: int | None, retry_after: float | None) -> _Failure:
    if status == _GONE:
        return _Failure(f"{cause}, so it is disabled until it is added again", gone=True)
    return _Failure(cause, status not in _ABOUT_THE_MESSAGE, min(retry_after or 0.0, LONGEST_RETRY_AFTER))
