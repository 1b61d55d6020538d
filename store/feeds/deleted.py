"""The fingerprints of deleted texts, by which their copies are kept out."""

import json
from collections.abc import Sequence

from sqlalchemy import Connection, select

from ...text.fingerprints import Fingerprint, openings
from ...text.similarity import ComparableText
from ..dialect import insert_new
from ..tables.core import documents, texts
from ..tables.feeds import deleted_texts

_ANY = select(deleted_texts.c.key).limit(1)


def keep_fingerprints(connection: Connection, document_ids: Sequence[str]) -> None:
    """Of every stored revision."""
    query = select(texts, documents.c.title).join(documents, documents.c.id == texts.c.document_id)
    for row in connection.execute(query.where(texts.c.document_id.in_(document_ids))).all():
        wording = ComparableText(row.text, row.title)
        own = {"document_id": row.document_id, "revision": row.revision}
        own["fingerprint"] = json.dumps(Fingerprint.of(wording))
        rows = [own | {"key": key} for key in {key for part in openings(wording) for key in part.band_keys()}]
        connection.execute(insert_new(connection, deleted_texts), rows)


def is_copy(connection: Connection, wording: ComparableText) -> bool:
    """Whether this is a copy of a deleted text that nobody has submitted again."""
    if connection.scalar(_ANY) is None:
        return False
    query = select(deleted_texts.c.fingerprint).join(documents, documents.c.id == deleted_texts.c.document_id)
    query = query.where(deleted_texts.c.key.in_(wording.core.band_keys()), documents.c.deleted_at.is_not(None))
    return any(Fingerprint(*json.loads(found)).matches(wording) for found in connection.scalars(query.distinct()).all())
