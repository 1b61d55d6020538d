"""Texts from the try box. They run like any document, and reach no export, incident or webhook."""

from datetime import datetime

from sqlalchemy import Connection

from ...schemas.document import Document
from ...schemas.value import digest
from ...schemas.work import LIVE
from ...settings.snapshot import Snapshot, Target
from ..documents.documents import submit
from .extractions import replay

SOURCE = "try box"
NO_PROFILE = ""


def submit_trial(
    connection: Connection, text: str, published: datetime | None, form: dict[str, str], snapshot: Snapshot, server: str
) -> str:
    """Returns the extraction's id. The same trial again costs nothing, unless it failed.

    `form` is what else was typed, which the record gives back as its metadata.
    """
    key = digest(text, published and published.isoformat(), snapshot.id)
    document = Document(source=SOURCE, key=key, text=text, published=published, metadata=form)
    target = Target(NO_PROFILE, snapshot, server, exact=True)
    (submitted,) = submit(connection, [document], target, priority=LIVE, redo_pruned=True, purpose="trial")
    replay(connection, [submitted.extraction_id])
    return submitted.extraction_id
