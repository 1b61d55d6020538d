"""Each document's last reading under each profile. It outlasts `prune`, and decides what is known and what is news.

A text is *known* to a profile that has work on it or has read it. Submitting a known text queues nothing.

A text's first whole reading under a profile is *news*, whichever command brought it about, and so is a partial one
before that. No later reading is, and only another whole one replaces it.
"""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, delete, select, update

from ...schemas.work import DocumentInfo
from ..bulk import replace_rows
from ..dialect import chunks
from ..tables.core import documents, extractions, readings, records

OF_ARTICLE = (readings.c.document_id == extractions.c.document_id) & (readings.c.profile == extractions.c.profile)
_OF_TEXT = OF_ARTICLE & (readings.c.revision == extractions.c.revision)
_IS_WHOLE = readings.c.status == "done"
_IS_OWN = readings.c.extraction_id == extractions.c.id

READ_BEFORE = (
    select(readings.c.status)
    .where(_OF_TEXT, _IS_WHOLE | ((readings.c.status == "partial") & ~_IS_OWN))
    .scalar_subquery()
)
"""An extraction's `DocumentInfo.read_before`. Trying a partial reading again is still that reading."""
IS_LAST_READING = select(readings.c.status).where(OF_ARTICLE, _IS_OWN, readings.c.status != "duplicate").exists()

_whole = extractions.alias("whole")
_WHOLE_INSTEAD = (
    select(extractions.c.id, _whole.c.id)
    .select_from(extractions.join(readings, _OF_TEXT).join(_whole, _whole.c.id == readings.c.extraction_id))
    .where(extractions.c.id.in_(bindparam("ids", expanding=True)), ~_IS_OWN, _whole.c.status == "done")
)


def save(connection: Connection, results: Sequence[tuple[DocumentInfo, str]]) -> None:
    """Note records' results, each with its status. A copy counts as known, and as unread."""
    names = ("document_id", "profile", "revision", "extraction_id")
    rows = [{name: getattr(document, name) for name in names} | {"status": status} for document, status in results]
    replace_rows(connection, readings, rows)


def pruned(connection: Connection, document_ids: Sequence[str], profile: str) -> dict[str, str]:
    """Those that a profile knows only by their readings, each with the digest of the text that it read."""
    has_work = select(extractions.c.id).where(OF_ARTICLE).exists()
    query = select(documents.c.id, documents.c.digest).join(readings, readings.c.document_id == documents.c.id)
    query = query.where(readings.c.profile == profile, readings.c.revision == documents.c.revision, ~has_work)
    return dict(connection.execute(query.where(documents.c.id.in_(document_ids))).all())


def keep_whole(connection: Connection, lesser_ids: Sequence[str]) -> bool:
    """Where the text of one of these extractions has been read whole, that reading is the record. Says if any was."""
    found = connection.execute(_WHOLE_INSTEAD, {"ids": lesser_ids}).all()
    for lesser, whole in found:
        connection.execute(update(records).where(records.c.extraction_id == lesser).values(extraction_id=whole))
    return bool(found)


def remove(connection: Connection, document_ids: Sequence[str]) -> None:
    for chunk in chunks(document_ids):
        connection.execute(delete(readings).where(readings.c.document_id.in_(chunk)))
