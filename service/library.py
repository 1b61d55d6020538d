"""The entry point for Python programs."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pydantic import ValidationError

from ..producers.files.metadata import metadata_of
from ..schemas.document import Document, size_error
from ..schemas.errors import InputError
from ..schemas.record import Record
from ..schemas.value import digest
from ..settings.loading import load_settings
from ..workers.logs import log_through_stdlib
from .extraction import Extraction, Result
from .profiles import ExtractionRequest

SOURCE = "python"


def extract(
    texts: str | Mapping[str, Any] | Iterable[str | Mapping[str, Any]],
    schema: Any = None,
    model: str | None = None,
    **settings: Any,
) -> list[Record]:
    """Extract events, and return one record per text, in order.

    A text is a string, or a mapping with `text` and optionally `id`, `title`, `url` and `published`; its other keys are
    kept as the record's `metadata`. One that cannot be read gives a record with the status `failed`.
    `schema` is a built-in name, a file, a class or a list of classes.
    Without `model`, the local model runs. Other keywords are the command line's settings, such as `base_url` or `db`.
    `profile` names a stored profile in place of a schema; with several, each text has a record for each.

    Raises `ConfigurationError` for what must be changed first, and `EventwireError` when the model stays unavailable.
    Either way nothing is lost: the same call resumes.
    """
    log_through_stdlib()
    given = {name: os.fspath(value) if isinstance(value, os.PathLike) else value for name, value in settings.items()}
    loaded = load_settings(model=model, **given)
    request = ExtractionRequest(loaded, schema)
    items = [texts] if isinstance(texts, str | Mapping) else texts
    with Extraction(loaded) as extraction:
        results = extraction.run(_documents(items), request.targets(extraction.store))
        return [result.record if isinstance(result, Result) else _refused(result) for result in results]


def _documents(items: Iterable[Any]) -> Iterator[Document | InputError]:
    for index, item in enumerate(items):
        where = f"texts[{index}]"
        row = item if isinstance(item, Mapping) else {"text": item}
        source_id = None if row.get("id") is None else str(row["id"])
        details = {name: row[name] for name in ("text", "title", "url", "published") if name in row}
        metadata = metadata_of(row, {"id", *details})
        try:
            # Two programs may both call their first text "1", so an id alone does not make one a revision of the other.
            key = source_id and digest(source_id, str(row.get("text")))
            document = Document(source=SOURCE, source_id=source_id, key=key, metadata=metadata, **details)
        except ValidationError as failure:
            error = failure.errors()[0]
            yield InputError(where, f"{error['loc'][0]}: {error['msg'].lower()}")
        else:
            yield size_error(where, document.text) or document


def _refused(error: InputError) -> Record:
    return Record(id=digest(SOURCE, str(error)), text="", status="failed", error=str(error), source=SOURCE)
