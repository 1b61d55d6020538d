"""Taking pruned and deleted documents out of incidents, entities and decisions."""

from collections.abc import Sequence

from ..alerts.announcing import announce_changes
from ..schemas.incident import Incident
from ..store.alerts import alerts, outbox
from ..store.database import Connection
from ..store.incidents import incidents, reports
from ..store.incidents.reports import Membership
from ..store.review import decisions, rulings
from .changes import Changes


def forget(
    connection: Connection, document_ids: Sequence[str], announce: bool = False, profile: str | None = None
) -> None:
    """Incidents left with no source are dropped; `announce` tells webhooks so. Takes the incidents' lock."""
    incidents.reserve(connection, 0)
    reports.remove_copies(connection, document_ids, profile)
    rulings.remove(connection, document_ids, profile)
    memberships = reports.of_documents(connection, document_ids)
    emptied = retract(connection, [member for member in memberships if profile in (None, member.source.profile)])
    if announce and emptied:
        announce_changes(connection, outbox.all_webhooks(connection), [], emptied)


def retract(connection: Connection, memberships: Sequence[Membership]) -> list[Incident]:
    """Drops and returns the incidents that this leaves with no source. Needs the incidents' lock."""
    changes = Changes()
    changes.retract(connection, memberships)
    emptied = changes.write(connection, with_copies=True).withdrawn
    incidents.remove(connection, [changes.numbers[incident.id] for incident in emptied])
    return emptied


def forget_history(connection: Connection, before: float, with_decisions: bool = False) -> None:
    """Drop old withdrawn incidents and delivered messages, but no message owed and none that an undo needs."""
    outbox.remove_delivered(connection, before)
    incidents.reserve(connection, 0)
    if with_decisions:
        decisions.remove_undone(connection, before)
    incidents.remove(connection, incidents.withdrawn(connection, before))
    alerts.remove_orphans(connection)
