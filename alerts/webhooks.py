"""Adding, listing and removing webhooks."""

from ..schemas.errors import ConfigurationError
from ..schemas.incident import Webhook
from ..store.alerts import outbox
from ..store.alerts.outbox import WebhookState
from ..store.database import Store


def add_webhook(store: Store, webhook: Webhook) -> None:
    store.run(lambda connection: outbox.save_webhook(connection, webhook))


def list_webhooks(store: Store) -> list[WebhookState]:
    with store.reading() as connection:
        return outbox.webhook_states(connection)


def remove_webhook(store: Store, reference: str) -> WebhookState:
    """By its id or its address. The messages that wait for it go too."""
    with store.transaction() as connection:
        for state in outbox.webhook_states(connection):
            if reference in (state.webhook.id, state.webhook.url):
                outbox.remove_webhook(connection, state.webhook.id)
                return state
    raise ConfigurationError("no webhook has that id or address; see `eventwire webhooks list`")
