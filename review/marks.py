"""Marked texts as labelled records: from the log, and from an earlier release's copies where the text has gone."""

from collections.abc import Iterator
from typing import Any

from ..schemas.decision import Mark
from ..schemas.value import digest
from ..store.database import Store
from ..store.documents import records
from ..store.profiles.snapshots import load_snapshot
from ..store.review import marks
from .articles import ArticleReader

Row = dict[str, Any]


def mark_counts(store: Store) -> dict[str, dict[Mark, int]]:
    """By schema name."""
    with store.reading() as connection:
        found = marks.counts_of_copies(connection)
        for snapshot_id, mark, count in marks.counts_by_snapshot(connection):
            found.append((load_snapshot(connection, snapshot_id).ontology.name, mark, count))
    counts: dict[str, dict[Mark, int]] = {}
    for schema_name, mark, count in sorted(found):
        counts.setdefault(schema_name, {"right": 0, "wrong": 0})[mark] += count
    return counts


def labelled_records(store: Store, schema_name: str | None) -> Iterator[Row]:
    """Two revisions of one document are two labelled texts, and `eval` tells texts apart by id."""
    with store.reading() as connection:
        versions, copied = marks.marked_versions(connection), marks.keys_of_copies(connection, schema_name)
    settled: set[str] = set()
    for key, row in _from_log(store, versions, schema_name):
        with store.reading() as connection:
            copy = marks.copy_of(connection, key)
        if key in settled or (copy and _labels(copy) == _labels(row)):
            continue
        settled.add(key)
        if _labels(row):
            yield row | {"id": key, "document_id": row["id"]}
    for key in (key for key in copied if key not in settled):
        with store.reading() as connection:
            copy = marks.copy_of(connection, key)
        if copy:
            yield copy | {"id": key, "document_id": copy["id"]}


def _from_log(store: Store, versions: list[str], schema_name: str | None) -> Iterator[tuple[str, Row]]:
    for version in versions:
        with store.reading() as connection:
            reviewed, found = ArticleReader(connection).of(version), records.records_of(connection, [version])
        if reviewed and found and schema_name in (None, reviewed.schema.name):
            record = found[version][0]
            shown = ((reviewed.shown(item).model_dump(mode="json"), item.mark) for item in reviewed.review.judged)
            events = [event | {"mark": mark} if mark else event for event, mark in shown]
            key = digest(record.id, record.text, reviewed.schema.name)
            yield key, record.model_dump(mode="json") | {"events": events}


def _labels(row: Row) -> list[object]:
    """What its marks say. A copy is given as it was kept, for as long as the log says the same."""
    return [
        (event["mark"], event["event_type"], event["modality"], event["trigger"], _words(event["arguments"]))
        for event in row["events"]
        if "mark" in event
    ]


def _words(arguments: dict[str, list[Row]]) -> dict[str, list[object]]:
    return {role: [(value["text"], value.get("value")) for value in values] for role, values in arguments.items()}
