"""Keeping the search index up with the stored texts, outside the commits that store and read them."""

from ..store.database import Store
from ..store.documents import search
from .context import Context

BATCHES_IN_A_TURN = 10


def catch_up(store: Store, batches: int | None = None) -> None:
    """Index what is waiting, or so many batches of it. If nothing is, nothing is written."""
    with store.reading() as connection:
        is_behind = search.is_behind(connection)
    while is_behind and batches != 0:
        is_behind = store.run_batch(search.index_waiting, durable=False)
        batches = batches and batches - 1


def index_articles(context: Context) -> None:
    catch_up(context.store, BATCHES_IN_A_TURN)
