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
    """Incidents left with no source are dropped; `announce` tells webhooks so. Takes every profile's lock."""
    incidents.lock(connection)
    reports.remove_copies(connection, document_ids, profile)
    rulings.remove(connection, document_ids, profile)
    memberships = reports.of_documents(connection, document_ids)
    changes = Changes()
    changes.retract(connection, [member for member in memberships if profile in (None, member.source.profile)])
    emptied = [incident for incident in changes.write(connection).values() if not incident.sources]
    incidents.remove(connection, [changes.numbers[incident.id] for incident in emptied])
    if announce and emptied:
        announce_changes(connection, outbox.all_webhooks(connection), [], emptied)


def forget_history(connection: Connection, before: float, with_decisions: bool = False) -> None:
    """Drop old withdrawn incidents and delivered messages, but no message owed and none that an undo needs."""
    outbox.remove_delivered(connection, before)
    incidents.lock(connection)
    if with_decisions:
        decisions.remove_undone(connection, before)
    incidents.remove(connection, incidents.withdrawn(connection, before))
    alerts.remove_orphans(connection)
