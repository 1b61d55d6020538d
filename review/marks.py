"""Reading back the copies of marked records, which outlast revisions and pruning."""

from collections.abc import Iterator
from typing import Any

from ..schemas.decision import Mark
from ..store.database import Store
from ..store.review import marks


def mark_counts(store: Store) -> dict[str, dict[Mark, int]]:
    with store.reading() as connection:
        return marks.mark_counts(connection)


def labelled_records(store: Store, schema_name: str | None) -> Iterator[dict[str, Any]]:
    return marks.labelled_records(store.reading, schema_name)
