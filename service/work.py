"""Cancelling work, and trying failed work again."""

from functools import partial

from ..producers.feeds.originals import settle
from ..schemas.queries import WorkFilter
from ..schemas.work import SHARED
from ..store.database import Store
from ..store.dialect import chunks
from ..store.feeds import copies
from ..store.work import extractions
from .database import reads

unfinished = reads(extractions.unfinished_work)


def cancel(store: Store, wanted: WorkFilter) -> int:
    """End queued and running work, and return how much. The newest goes first, so that no freed place starts any."""
    batches = chunks(unfinished(store, wanted))
    return sum(store.run(partial(extractions.cancel, extraction_ids=batch)) for batch in batches)


def replace_unread_originals(store: Store) -> int:
    """Queue a copy in place of each original that has no result, and return how many."""
    count = 0
    while True:
        with store.reading() as connection:
            if not copies.unread_originals(connection):
                return count
        count += store.run(settle)


def retry(store: Store, wanted: WorkFilter, lane: str = SHARED, server: str = "") -> list[str]:
    """Queue the failed steps of failed and partial records again, on `server` if given. Returns their extractions."""
    with store.reading() as connection:
        broken = extractions.broken(connection, wanted)
    replay = partial(extractions.replay, lane=lane, server=server)
    return [key for batch in chunks(broken) for key in store.run(partial(replay, extraction_ids=batch), patience=5)]
