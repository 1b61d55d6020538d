"""Pruning old documents and deleting chosen ones. Both can run beside the workers."""

from collections.abc import Sequence
from functools import partial

from ..resolving.removal import forget, forget_history
from ..schemas.errors import StoreUnavailable
from ..store import connecting
from ..store.alerts import past, sightings
from ..store.database import Connection, Store
from ..store.dialect import chunks, clock, lock_intake
from ..store.documents import deletion, pruning
from ..store.erasing import erase_remains
from ..store.fulltext import compact
from ..store.incidents import incidents
from ..store.profiles import snapshots
from ..store.tables.core import article_search
from ..store.tables.incidents import incident_search

BATCH = 200


def prune(store: Store, days: float, with_decisions: bool = False) -> int:
    """Remove what finished more than `days` ago. Returns the number of documents."""
    with store.reading() as connection:
        before = clock(connection) - days * 86_400
    count = after = 0
    while True:
        with store.reading() as connection:
            page = pruning.old_documents(connection, before, after, BATCH)
        if not page:
            break
        after = page[-1][0]
        document_ids = [key for _, key in page]
        remove = partial(_remove, document_ids=document_ids, before=before, with_decisions=with_decisions)
        count += store.run_batch(remove)
    with store.reading() as connection:
        spare = pruning.spare_texts(connection)
    for batch in chunks(spare, BATCH):
        store.run_batch(partial(pruning.remove_texts, document_ids=batch))
    store.run(lambda connection: forget_history(connection, before, with_decisions))
    with store.reading() as connection:
        unused = snapshots.unused_snapshots(connection, before)
    for batch in chunks(unused):
        store.run(partial(_remove_snapshots, snapshot_ids=list(batch)))
    if count or spare:
        _compact_search_indexes(store)
    return count


def count_reviewed(store: Store, days: float) -> int:
    """The documents older than `days` that have a decision."""
    with store.reading() as connection:
        return pruning.count_reviewed(connection, clock(connection) - days * 86_400)


def with_copies(store: Store, document_ids: Sequence[str]) -> tuple[list[str], list[str]]:
    """These documents and their copies, which deleting must cover; and the originals that would keep their words."""
    with store.reading() as connection:
        chosen = deletion.with_copies(connection, document_ids)
        return chosen, deletion.originals_left(connection, chosen)


def delete(store: Store, document_ids: Sequence[str]) -> None:
    """Remove documents' texts and all that quotes them, all or none."""

    def remove(connection: Connection) -> None:
        lock_intake(connection)
        incidents.lock(connection)  # before any row, as a decision or a rebuild takes it
        chosen = deletion.with_copies(connection, document_ids)  # a feed may have brought another meanwhile
        quoting = deletion.withdrawn_quoting(connection, chosen)
        deletion.remove_documents(connection, chosen)
        forget(connection, chosen, announce=True)
        incidents.remove(connection, quoting)

    store.run(remove)
    _compact_search_indexes(store)
    if store.is_sqlite and (cause := erase_remains(store.name, connecting.BUSY_SECONDS)):
        raise StoreUnavailable(
            f"the documents are deleted, but the store's file may still hold parts of them: {cause}. "
            "The next `delete` erases those"
        )


def _compact_search_indexes(store: Store) -> None:
    for index in (article_search, incident_search):
        is_first = True
        while store.run_batch(partial(compact, index=index, is_first=is_first), durable=False):
            is_first = False


def _remove_snapshots(connection: Connection, snapshot_ids: list[str]) -> None:
    lock_intake(connection)
    snapshots.remove_snapshots(connection, snapshot_ids)


def _remove(connection: Connection, document_ids: list[str], before: float, with_decisions: bool) -> int:
    if removed := pruning.remove(connection, document_ids, before, with_decisions):
        past.keep(connection, removed)
        sightings.remove_unraised(connection, removed)
        forget(connection, removed)
    return len(removed)
