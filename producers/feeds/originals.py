"""Which document is the *original* of a text that several feeds carry, and so holds its events.

It is the first to bring the text's latest version. If it fails, is cancelled or has been pruned, a copy takes over, and
whichever takes over inherits the decisions and the alerts.
"""

from collections.abc import Sequence

from ...resolving.corrections import pass_on_rulings
from ...schemas.feed import TextVersion
from ...store.alerts import past
from ...store.database import Connection
from ...store.dialect import lock_intake
from ...store.feeds import copies
from ...store.feeds.copies import Member
from ...store.incidents import reports
from ...text.similarity import ComparableText, Relation
from .comparisons import Comparisons


def settle(connection: Connection) -> int:
    """Bring records into line with the index. Returns how many copies were queued in their originals' place."""
    lock_intake(connection)
    queued = sum(_replace(connection, *article) for article in copies.unread_originals(connection))
    copies.settle(connection)
    return queued


def inherit(connection: Connection, profile: str, giver: str, heir: str) -> None:
    pass_on_rulings(connection, profile, giver, heir)
    past.pass_on(connection, giver, heir)


def _replace(connection: Connection, profile: str, document_id: str) -> bool:
    copies.mark(connection, profile, document_id, unsettled=False)
    original = copies.newest(connection, profile, document_id)
    members = copies.members(connection, profile, document_id)
    tried = [member for member in members if member.status in ("failed", "cancelled")]
    hopeful = sorted((member for member in members if member not in tried), key=lambda one: one.status == "duplicate")
    heir = next((member for member in hopeful if original and _is_copy(member.version, original)), None)
    staying = []
    if heir is None and _lack_events(connection, profile, members):
        # Only older versions are left. The unread one stays apart from them, so that `retry` can still read it.
        heir, staying = hopeful[0], [document_id, *(member.version.document_id for member in tried)]
    if heir is None:
        return False
    copies.hand_over(connection, profile, document_id, heir.version.document_id, staying)
    inherit(connection, profile, document_id, heir.version.document_id)
    return heir.status == "duplicate"


def _is_copy(version: TextVersion, original: TextVersion) -> bool:
    if version.exact == original.exact:
        return True
    return Comparisons(ComparableText(version.text or "", version.title)).relation(original) is Relation.COPY


def _lack_events(connection: Connection, profile: str, members: Sequence[Member]) -> bool:
    """Whether some copy points at a document that is a source of nothing."""
    targets = {member.duplicate_of for member in members if member.duplicate_of}
    return not all(reports.has_published(connection, target, profile) for target in targets)
