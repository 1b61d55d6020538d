"""Retrieval's examples: written by one worker, once, and read by all."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, select, update

from ..dialect import NOW, chunks, insert_new
from ..tables.core import examples, workers


def stored_examples(connection: Connection, keys: Sequence[str]) -> dict[str, str]:
    written = select(examples.c.key, examples.c.body).where(examples.c.body.is_not(None))
    return {
        key: body
        for chunk in chunks(keys)
        for key, body in connection.execute(written.where(examples.c.key.in_(chunk)))
    }


def claim_examples(connection: Connection, key: str, worker: str) -> bool:
    """Whether this worker is the one to write them. A dead worker's claim is void."""
    connection.execute(insert_new(connection, examples), {"key": key})
    alive = select(workers.c.id).where(workers.c.expires_at > NOW, workers.c.id != worker)
    free = examples.c.body.is_(None) & (examples.c.owner.is_(None) | examples.c.owner.not_in(alive))
    return connection.execute(update(examples).where(examples.c.key == key, free).values(owner=worker)).rowcount == 1


def save_examples(connection: Connection, key: str, body: str) -> None:
    unwritten = (examples.c.key == key) & examples.c.body.is_(None)
    connection.execute(update(examples).where(unwritten).values(body=body, owner=None))


def abandon_examples(connection: Connection, key: str, worker: str) -> None:
    connection.execute(delete(examples).where(examples.c.key == key, examples.c.owner == worker))
