"""Webhooks and watchlists' receivers, and the messages that wait for them. One sender at a time leases each."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, delete, func, select, update

from ...schemas.incident import Webhook
from ...schemas.watchlist import Receiver, ReceiverState
from ..dialect import NOW, insert_new, upsert
from ..tables.incidents import deliveries, webhooks

_PENDING = deliveries.c.delivered_at.is_(None)
_ENABLED = webhooks.c.disabled_at.is_(None)
_WEBHOOKS = select(webhooks.c.body).where(webhooks.c.watchlist.is_(None))
_WAITING = select(deliveries.c.number).where(deliveries.c.webhook_id == webhooks.c.id, _PENDING)
_DUE = (
    select(webhooks.c.id, webhooks.c.failures, webhooks.c.leased_until > NOW)
    .where(_ENABLED, webhooks.c.paused_until <= NOW, _WAITING.where(deliveries.c.due_at <= NOW).exists())
    .order_by(webhooks.c.paused_until)
)
_STATES = select(
    webhooks.c.body, _WAITING.with_only_columns(func.count()).scalar_subquery(), webhooks.c.error, ~_ENABLED
).order_by(webhooks.c.id)
_NEXT = (
    select(*deliveries.c["id", "attempts", "body"])
    .where(deliveries.c.webhook_id == bindparam("webhook"), _PENDING, deliveries.c.due_at <= NOW + bindparam("early"))
    .order_by(deliveries.c.due_at, deliveries.c.number)
    .limit(1)
)
_HELD = update(webhooks).where(webhooks.c.id == bindparam("webhook"), webhooks.c.owner == bindparam("sender"))
_MESSAGE = (
    update(deliveries)
    .where(deliveries.c.id == bindparam("message"), _PENDING)
    .values(attempts=deliveries.c.attempts + 1)
)


@dataclass(frozen=True, slots=True)
class Message:
    id: str
    attempts: int
    body: str


@dataclass(frozen=True, slots=True)
class WebhookState:
    """How a webhook's deliveries are going."""

    webhook: Webhook
    pending: int
    error: str | None
    disabled: bool = False
    """It answered 410 Gone, so its messages wait until it is added again."""


def save_webhook(connection: Connection, webhook: Webhook) -> None:
    """Add it, or change the one with its id and keep what waits for it."""
    values = {"body": webhook.model_dump_json(), "paused_until": 0, "failures": 0, "disabled_at": None}
    statement = upsert(connection.dialect.name, webhooks).values(id=webhook.id, **values)
    connection.execute(statement.on_conflict_do_update(index_elements=["id"], set_=values))


def remove_webhook(connection: Connection, webhook_id: str) -> None:
    connection.execute(delete(webhooks).where(webhooks.c.id == webhook_id))
    connection.execute(delete(deliveries).where(deliveries.c.webhook_id == webhook_id))


def all_webhooks(connection: Connection) -> list[Webhook]:
    return [Webhook.model_validate_json(body) for body in connection.scalars(_WEBHOOKS)]


def webhook_states(connection: Connection) -> list[WebhookState]:
    rows = connection.execute(_STATES.where(webhooks.c.watchlist.is_(None)))
    return [WebhookState(Webhook.model_validate_json(body), count, error, off) for body, count, error, off in rows]


def receiver_states(connection: Connection) -> dict[Receiver, ReceiverState]:
    states = {}
    for body, pending, error, disabled in connection.execute(_STATES.where(webhooks.c.watchlist.is_not(None))):
        receiver = Receiver.model_validate_json(body)
        states[receiver] = ReceiverState(label=receiver.label, pending=pending, error=error, disabled=disabled)
    return states


def receivers(connection: Connection, watchlist: str) -> list[Receiver]:
    own = select(webhooks.c.body).where(webhooks.c.watchlist == watchlist).order_by(webhooks.c.id)
    return [Receiver.model_validate_json(body) for body in connection.scalars(own)]


def save_receivers(connection: Connection, saved: Sequence[Receiver]) -> None:
    """One that is there keeps its queue and its state."""
    rows = [
        {"id": receiver.id, "watchlist": receiver.watchlist, "body": receiver.model_dump_json()} for receiver in saved
    ]
    statement = upsert(connection.dialect.name, webhooks)
    connection.execute(
        statement.on_conflict_do_update(index_elements=["id"], set_={"body": statement.excluded.body}), rows
    )


def keep_receivers(connection: Connection, watchlist: str, kept: Collection[str] | None) -> None:
    """Give these of a watchlist's receivers, or all, a fresh start. Its others go, with what waits for them."""
    own = webhooks.c.watchlist == watchlist
    for receiver_id in connection.scalars(select(webhooks.c.id).where(own)).all():
        if kept is not None and receiver_id not in kept:
            remove_webhook(connection, receiver_id)
    connection.execute(update(webhooks).where(own).values(paused_until=0, failures=0, disabled_at=None))


def disable(connection: Connection, webhook_id: str) -> None:
    connection.execute(update(webhooks).where(webhooks.c.id == webhook_id).values(disabled_at=NOW))


def enqueue(connection: Connection, messages: Sequence[tuple[str, str, str]]) -> None:
    """Each is an id, a webhook's id and a body. An id that is already there, sent or not, is left alone."""
    if messages:
        rows = [{"id": message_id, "webhook_id": webhook, "body": body} for message_id, webhook, body in messages]
        connection.execute(insert_new(connection, deliveries).values(due_at=NOW), rows)


def due(connection: Connection, most_failing: int = 1000) -> list[str]:
    """Those with something to send now and nobody sending it. Only so many that are failing are tried at a time."""
    rows = connection.execute(_DUE).all()
    healthy = [webhook_id for webhook_id, failures, held in rows if not failures and not held]
    failing = [webhook_id for webhook_id, failures, held in rows if failures and not held]
    room = most_failing - sum(1 for _, failures, held in rows if failures and held)
    return healthy + failing[: max(0, room)]


def claim(
    connection: Connection, webhook_id: str, sender: str, lease: float, early: float
) -> tuple[Webhook | Receiver, int] | None:
    """It, and its failures in a row; None if it is gone, disabled, held, or paused for more than `early` seconds."""
    free = (webhooks.c.id == webhook_id) & (webhooks.c.leased_until <= NOW) & (webhooks.c.paused_until <= NOW + early)
    taken = update(webhooks).where(free, _ENABLED).values(owner=sender, leased_until=NOW + lease)
    row = connection.execute(taken.returning(*webhooks.c["body", "failures", "watchlist"])).first()
    if row is None:
        return None
    return (Receiver if row.watchlist else Webhook).model_validate_json(row.body), row.failures


def renew(connection: Connection, webhook_id: str, sender: str, lease: float) -> None:
    connection.execute(_HELD.values(leased_until=NOW + lease), {"webhook": webhook_id, "sender": sender})


def next_message(connection: Connection, webhook_id: str, early: float) -> Message | None:
    row = connection.execute(_NEXT, {"webhook": webhook_id, "early": early}).first()
    return Message(*row) if row else None


def settle(
    connection: Connection, webhook_id: str, sender: str, lease: float, message_id: str, error: str | None, wait: float
) -> bool:
    """Record an attempt and renew the lease. Returns whether the sender still holds the webhook."""
    renewed = _HELD.values(leased_until=NOW + lease, error=error, failures=webhooks.c.failures if error else 0)
    held = connection.execute(renewed, {"webhook": webhook_id, "sender": sender}).rowcount
    outcome = _MESSAGE.values(due_at=NOW + wait) if error else _MESSAGE.values(delivered_at=NOW, body=None)
    connection.execute(outcome, {"message": message_id})
    return bool(held)


def release(connection: Connection, webhook_id: str, sender: str, pause: float) -> None:
    """Let go; a `pause` counts as one more failure in a row."""
    free = _HELD.values(
        owner=None, leased_until=0, paused_until=NOW + pause, failures=webhooks.c.failures + int(pause > 0)
    )
    connection.execute(free, {"webhook": webhook_id, "sender": sender})


def remove_delivered(connection: Connection, before: float) -> int:
    """Drop the messages that before a time were delivered, or due for a receiver that is disabled or removed."""
    has_receiver = deliveries.c.webhook_id.in_(
        select(webhooks.c.id).where(_ENABLED | (webhooks.c.disabled_at >= before))
    )
    given_up = ~has_receiver & (deliveries.c.due_at < before)
    return connection.execute(delete(deliveries).where((deliveries.c.delivered_at < before) | given_up)).rowcount
