"""Texts from the try box. They run like any document, and reach no export, incident or webhook."""

from datetime import datetime

from sqlalchemy import Connection, update

from ..schemas.document import Document
from ..schemas.value import digest
from ..schemas.work import LIVE
from ..settings.snapshot import Snapshot
from .documents import submit
from .extractions import replay
from .tables.core import extractions

SOURCE = "try box"


def submit_trial(connection: Connection, text: str, published: datetime | None, snapshot: Snapshot) -> str:
    """Returns the extraction's id. The same trial again costs nothing, unless it failed."""
    key = digest(text, published and published.isoformat(), snapshot.id)
    document = Document(source=SOURCE, key=key, text=text, published=published)
    own = update(extractions).where(extractions.c.document_id == document.id)
    # Submitting and replaying act on wanted extractions only. No other transaction sees these as wanted.
    connection.execute(own.values(wanted=True, newest=True))
    (submitted,) = submit(connection, [document], snapshot, priority=LIVE, redo_pruned=True)
    replay(connection, [document.id])
    connection.execute(own.values(wanted=False, newest=False))
    return submitted.extraction_id
