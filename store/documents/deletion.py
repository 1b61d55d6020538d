"""Removing a document's words from every table that may hold them."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, or_, select, union, update

from ...schemas.incident import Summary
from ..alerts import past
from ..dialect import NOW, chunks, lock_intake
from ..feeds import copies, deleted
from ..tables.core import documents, extractions, records, texts
from ..tables.feeds import versions
from ..tables.incidents import copies as resolved_copies
from ..tables.incidents import deliveries, incident_bodies, incidents
from ..tables.marks import marked_records, marks
from ..work import readings
from ..work.extractions import IS_CURRENT, TEXT_OF_EXTRACTION
from . import search
from .pruning import remove_extractions

_EMPTY = dict.fromkeys(("source_id", "title", "url", "published", "note", "metadata"))


def with_copies(connection: Connection, document_ids: Sequence[str]) -> list[str]:
    """These documents, and their copies, which hold the same words."""
    found = dict.fromkeys(document_ids)
    originals = list(found)
    while originals:  # a copy under one profile may be an original under another
        originals = sorted({copy for copy, _ in copies.of_originals(connection, originals)} - found.keys())
        found |= dict.fromkeys(originals)
    return list(found)


def originals_left(connection: Connection, document_ids: Sequence[str]) -> list[str]:
    """The other documents that these are copies of, or that have updated them and are yet to be read."""
    query = select(extractions.c.duplicate_of).where(extractions.c.document_id.in_(document_ids), IS_CURRENT)
    indexed = select(versions.c.original).where(versions.c.document_id.in_(document_ids), versions.c.unsettled)
    indexed = indexed.where(select(records.c.number).where(records.c.document_id == versions.c.original).exists())
    return sorted({key for key in connection.scalars(union(query, indexed)) if key} - set(document_ids))


def withdrawn_quoting(connection: Connection, document_ids: Sequence[str]) -> list[int]:
    """The withdrawn incidents that quote these documents. They have no sources left to say so."""
    bodies = connection.scalars(select(texts.c.text).where(texts.c.document_id.in_(document_ids)))
    spaced = [" ".join(body.split()) for body in bodies]
    withdrawn = select(*incident_bodies.c["number", "summary"])
    withdrawn = withdrawn.join(incidents, incidents.c.number == incident_bodies.c.number)
    found = []
    for number, summary in connection.execute(
        withdrawn.where(incidents.c.sources == 0, incidents.c.merged_into.is_(None))
    ):
        sentence = Summary.model_validate_json(summary).incident.sentence
        if any(key in summary for key in document_ids) or any(sentence in body for body in spaced):
            found.append(number)
    return found


def remove_documents(connection: Connection, document_ids: Sequence[str]) -> None:
    """All but their incidents. Each keeps its id, its source and a fingerprint, so that no feed brings it back."""
    lock_intake(connection)
    for chunk in chunks(document_ids, 100):
        deleted.keep_fingerprints(connection, chunk)
        _remove_former_copies(connection, chunk)
        connection.execute(update(documents).where(documents.c.id.in_(chunk)).values(**_EMPTY, deleted_at=NOW))
        own = select(extractions.c.id).where(extractions.c.document_id.in_(chunk)).with_for_update()
        remove_extractions(connection, connection.scalars(own).all())
        search.remove_texts(connection, texts.c.document_id.in_(chunk))
        copies.forget_documents(connection, chunk)
        readings.remove(connection, chunk)
        past.remove(connection, chunk)
        # Marks and unsent messages hold the document's id only inside their JSON.
        marked = or_(*(marked_records.c.record.startswith(f'{{"id":"{key}"') for key in chunk))
        connection.execute(delete(marks).where(marks.c.key.in_(select(marked_records.c.key).where(marked))))
        connection.execute(delete(marked_records).where(marked))
        quoting = or_(*(deliveries.c.body.contains(key) for key in chunk))
        connection.execute(delete(deliveries).where(deliveries.c.delivered_at.is_(None), quoting))


def _remove_former_copies(connection: Connection, originals: Sequence[str]) -> None:
    """A copy that has since been revised into another article stays, and loses the text that it copied."""
    former = select(*extractions.c["id", "document_id", "revision"]).where(extractions.c.status == "duplicate")
    rows = connection.execute(former.where(extractions.c.duplicate_of.in_(originals), ~IS_CURRENT)).all()
    remove_extractions(connection, [row.id for row in rows])
    in_use = select(extractions.c.id).where(TEXT_OF_EXTRACTION).exists()
    for row in rows:
        copied = (texts.c.document_id == row.document_id) & (texts.c.revision == row.revision)
        search.remove_texts(connection, copied, ~in_use)
    connection.execute(delete(resolved_copies).where(resolved_copies.c.duplicate_of.in_(originals)))
