"""Pruning, in short transactions, so that it can run beside the workers."""

from functools import partial

from ..store import pruning
from ..store.database import Connection, Store
from .publication import forget, forget_history

BATCH = 200


def prune(store: Store, days: float) -> int:
    """Remove what finished more than `days` ago. Returns the number of documents."""
    with store.reading() as connection:
        before = pruning.seconds_ago(connection, days * 86_400)
    count = after = 0
    while True:
        with store.reading() as connection:
            page = pruning.old_documents(connection, before, after, BATCH)
        if not page:
            break
        after = page[-1][0]
        count += store.run(partial(_remove, document_ids=[key for _, key in page], before=before))
    cursor: str | None = ""
    while cursor is not None:
        cursor = store.run(partial(pruning.remove_texts, after=cursor, limit=BATCH))
    store.run(lambda connection: forget_history(connection, before))
    return count


def _remove(connection: Connection, document_ids: list[str], before: float) -> int:
    if removed := pruning.remove(connection, document_ids, before):
        forget(connection, removed)
    return len(removed)
