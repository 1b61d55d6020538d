"""Undoing what a cancelled article had written of its incidents. Only a long one is written in several commits."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ..store.database import Connection, Store
from ..store.dialect import chunks
from ..store.documents.records import EVENTS
from ..store.incidents import incidents, rebuilding, reports
from ..store.profiles.snapshots import load_snapshot
from ..store.review import articles
from ..store.work import extractions, readings
from .removal import retract
from .resolution import BATCH, Resolution


def withdraw_half_resolved(store: Store) -> None:
    """Each such article says again what its last reading did, or nothing."""
    with store.reading() as connection:
        found = extractions.half_resolved(connection)
    for extraction_id, document_id, profile in found:
        with store.reading() as connection:
            earlier = articles.extracted(connection, readings.last_extraction(connection, document_id, profile) or "")
            numbers = [member.incident for member in reports.memberships(connection, document_id, profile)]
        if earlier and earlier.events is not None:
            _resolve_again(store, earlier)
            continue
        for batch in chunks(numbers, BATCH):
            store.run(partial(_retract, article=(document_id, profile), extraction_id=extraction_id, numbers=batch))


def _retract(connection: Connection, article: tuple[str, str], extraction_id: str, numbers: Sequence[int]) -> None:
    incidents.reserve(connection, 0)
    members = reports.memberships(connection, *article, numbers)
    retract(connection, [member for member in members if member.source.extraction_id == extraction_id])


def _resolve_again(store: Store, earlier: articles.Extracted) -> None:
    document = replace(earlier.document, read_before="done")
    with store.reading() as connection:
        schema = load_snapshot(connection, document.snapshot_id).ontology
    resolution = Resolution(store, document, schema, earlier.text, earlier.events or [])
    for batch in resolution.early_batches():
        store.run(batch)

    def commit(connection: Connection) -> None:
        resolution.commit(connection)
        events = {document.extraction_id: EVENTS.dump_json(resolution.events()).decode()}
        rebuilding.save_events(connection, events, corrected=bool(resolution.last_decision))

    store.run(commit)
