"""Removing a document's words from every table that may hold them."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, or_, select, text, update

from ...schemas.incident import Account
from ..dialect import NOW, chunks, lock_intake
from ..feeds import copies as stories
from ..tables.core import documents, extractions, texts
from ..tables.incidents import deliveries, incident_bodies, incidents
from ..tables.marks import marked_records, marks
from .pruning import remove_extractions

_EMPTY = dict.fromkeys(("source_id", "title", "url", "published", "note", "metadata"))


def with_copies(connection: Connection, document_ids: Sequence[str]) -> list[str]:
    """These documents, and those that were stored as their duplicates and so hold the same words."""
    copies = select(extractions.c.document_id).where(extractions.c.status == "duplicate")
    found = connection.scalars(copies.where(extractions.c.duplicate_of.in_(document_ids)))
    return list(dict.fromkeys([*document_ids, *found]))


def withdrawn_quoting(connection: Connection, document_ids: Sequence[str]) -> list[int]:
    """The withdrawn incidents that quote these documents. They have no sources left to say so."""
    bodies = connection.scalars(select(texts.c.text).where(texts.c.document_id.in_(document_ids)))
    spaced = [" ".join(body.split()) for body in bodies]
    withdrawn = select(*incident_bodies.c["number", "account"])
    withdrawn = withdrawn.join(incidents, incidents.c.number == incident_bodies.c.number)
    found = []
    for number, account in connection.execute(
        withdrawn.where(incidents.c.sources == 0, incidents.c.merged_into.is_(None))
    ):
        sentence = Account.model_validate_json(account).incident.sentence
        if any(key in account for key in document_ids) or any(sentence in body for body in spaced):
            found.append(number)
    return found


def remove_documents(connection: Connection, document_ids: Sequence[str]) -> None:
    """All but their incidents. Each keeps a row with its id and its source, so that a feed does not bring it back."""
    lock_intake(connection)
    for chunk in chunks(document_ids, 100):
        connection.execute(update(documents).where(documents.c.id.in_(chunk)).values(**_EMPTY, deleted_at=NOW))
        own = select(extractions.c.id).where(extractions.c.document_id.in_(chunk)).with_for_update()
        remove_extractions(connection, connection.scalars(own).all())
        connection.execute(delete(texts).where(texts.c.document_id.in_(chunk)))
        stories.forget_documents(connection, chunk)
        # Marks and unsent messages hold the document's id only inside their JSON.
        marked = or_(*(marked_records.c.record.startswith(f'{{"id":"{key}"') for key in chunk))
        connection.execute(delete(marks).where(marks.c.key.in_(select(marked_records.c.key).where(marked))))
        connection.execute(delete(marked_records).where(marked))
        quoting = or_(*(deliveries.c.body.contains(key) for key in chunk))
        connection.execute(delete(deliveries).where(deliveries.c.delivered_at.is_(None), quoting))


def overwrite_freed_space(connection: Connection) -> None:
    """SQLite otherwise leaves deleted rows readable in the file."""
    if connection.dialect.name == "sqlite":
        connection.execute(text("PRAGMA secure_delete=ON"))


def compact_search_index(connection: Connection) -> None:
    """FTS5 keeps a deleted row's words in its own tables until it next merges them."""
    if connection.dialect.name == "sqlite":
        connection.execute(text("INSERT INTO incident_search (incident_search) VALUES ('optimize')"))


def rewrite_file(connection: Connection) -> bool:
    """False if a reader kept old pages in the write-ahead log. Outside a transaction.

    Overwriting what is freed is not enough: when SQLite moves a row between pages, it can leave a copy in the unused
    part of a page that is still live.
    """
    if connection.dialect.name != "sqlite":
        return True
    connection.execute(text("VACUUM"))
    blocked = connection.scalar(text("PRAGMA wal_checkpoint(TRUNCATE)"))
    return not blocked
