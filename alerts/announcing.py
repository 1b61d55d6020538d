"""Putting webhook messages into the outbox, in the transaction that makes them true."""

from collections.abc import Collection, Sequence

from ..schemas.event import Event
from ..schemas.incident import Incident, Notice, Webhook
from ..schemas.value import digest
from ..schemas.work import DocumentInfo
from ..store.alerts import outbox
from ..store.database import Connection
from ..store.incidents import incidents
from .webhook_messages import change_body, message_body


def announce_events(
    connection: Connection,
    webhooks: Sequence[Webhook],
    document: DocumentInfo,
    text: str,
    events: Sequence[tuple[Event, Incident]],
    opened: Collection[str],
) -> None:
    """`opened` are the ids of the incidents that these events are the first of."""
    messages = []
    restored = [document.restorations] if document.restorations else []  # a text that comes back is news again
    in_order = sorted(events, key=lambda pair: (pair[0].trigger.start, pair[0].trigger.end))
    for webhook in webhooks:
        untold = set(opened)
        for event, incident in in_order:
            if webhook.wants(event):
                message_id = digest(webhook.id, document.extraction_id, event.id, *restored)
                body = message_body(message_id, event, incident, incident.id in untold, document, text)
                messages.append((message_id, webhook.id, body))
                untold.discard(incident.id)
    outbox.enqueue(connection, messages)


def announce_changes(
    connection: Connection, webhooks: Sequence[Webhook], joined: Sequence[Incident], withdrawn: Sequence[Incident]
) -> None:
    """Only to the webhooks that asked for these kinds of message."""
    notices: dict[Notice, Sequence[Incident]] = {"join": joined, "withdrawal": withdrawn}
    wanted = [
        (webhook, notice, incident)
        for webhook in webhooks
        for notice in webhook.also
        for incident in notices[notice]
        if webhook.wants(incident)
    ]
    change = incidents.last_change(connection) if wanted else 0  # an incident can be withdrawn more than once
    messages = []
    for webhook, notice, incident in wanted:
        message_id = digest(webhook.id, notice, incident.id, change)
        messages.append((message_id, webhook.id, change_body(message_id, notice, incident)))
    outbox.enqueue(connection, messages)
