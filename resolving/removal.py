"""Taking pruned and deleted documents out of incidents, entities and decisions."""

from collections.abc import Sequence

from ..alerts.announcing import announce_changes
from ..store.alerts import alerts, outbox
from ..store.database import Connection
from ..store.incidents import incidents, reports
from ..store.review import decisions, rulings
from .changes import Changes


def forget(
    connection: Connection, document_ids: Sequence[str], announce: bool = False, profile: str | None = None
) -> None:
    """Incidents left with no source are dropped; `announce` tells webhooks so. Takes the incidents' lock."""
    incidents.reserve(connection, 0)
    reports.remove_copies(connection, document_ids, profile)
    rulings.remove(connection, document_ids, profile)
    changes = Changes()
    memberships = reports.of_documents(connection, document_ids)
    changes.retract(connection, [member for member in memberships if profile in (None, member.source.profile)])
    emptied = changes.write(connection, with_copies=True).withdrawn
    incidents.remove(connection, [changes.numbers[incident.id] for incident in emptied])
    if announce and emptied:
        announce_changes(connection, outbox.all_webhooks(connection), [], emptied)


def forget_history(connection: Connection, before: float) -> None:
    """Drop withdrawn incidents, undone decisions and delivered messages older than a time, but no message owed."""
    outbox.remove_delivered(connection, before)
    incidents.reserve(connection, 0)
    incidents.remove(connection, incidents.withdrawn(connection, before))
    decisions.remove_undone(connection, before)
    alerts.remove_orphans(connection)
