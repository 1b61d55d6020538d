"""Records as JSON Lines, CSV or STIX, written as they come."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, TextIO

from ..schemas.incident import Incident
from ..schemas.record import Record
from ..schemas.value import Value
from ..text.windows import sentence_around

COLUMNS = (
    *("document_id", "source", "source_id", "title", "url", "published", "status", "error"),
    *("event_id", "incident_id", "event_type", "modality", "confidence"),
    *("trigger", "start", "end", "sentence", "arguments"),
    *("profile", "snapshot", "metadata"),
)
MAX_CELL = 32_000
"""Excel holds 32,767 characters in a cell and spills the rest into new rows."""

# JSON allows these raw, but terminals obey them and some readers end a line at them.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
# Where the list separator is a semicolon, a spreadsheet starts a cell after each one, whatever the quotes say.
_FORMULA = re.compile('(^|;)(?=[\\s"\ufeff\u200b]*[-=+@－＝＋＠])')

RecordFormat = Literal["jsonl", "csv", "stix"]
StoredReports = Callable[[Record], dict[str, Incident]]
"""Gives a record's incidents by their ids, as it alone tells them, which spares reading its text again."""


def write_records(
    records: Iterable[Record], format: RecordFormat, out: TextIO, stored: StoredReports | None = None
) -> None:
    """Flushes after each record, so that a reader of a pipe need not wait."""
    if format == "stix":
        from .stix import write_bundle  # it loads all that reads names

        write_bundle(records, out, stored)
    elif format == "csv":
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(COLUMNS)
        for record in records:
            writer.writerows([csv_cell(value) for value in row] for row in _rows(record))
            out.flush()
    else:
        for record in records:
            out.write(json_line(record))
            out.flush()
    out.flush()


def json_line(value: Value) -> str:
    return _escaped(value.model_dump_json()) + "\n"


def _escaped(encoded: str) -> str:
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", encoded)


def _rows(record: Record) -> Iterator[tuple[object, ...]]:
    published = record.published and record.published.isoformat()
    document = (record.id, record.source, record.source_id, record.title, record.url, published)
    shared = (*document, record.status, record.error)
    origin = (record.profile, record.snapshot, _json_cell(record.metadata) if record.metadata else None)
    if not record.events:
        yield shared + (None,) * (len(COLUMNS) - len(shared) - len(origin)) + origin
    for event in record.events:
        trigger = event.trigger
        start, end = sentence_around(record.text, trigger.start, trigger.end)
        yield (
            *shared,
            *(event.id, event.incident_id, event.event_type, event.modality, event.confidence),
            *(trigger.text, trigger.start, trigger.end, record.text[start:end]),
            _json_cell(event.model_dump(include={"arguments"})["arguments"]),
            *origin,
        )


def _json_cell(value: object) -> str:
    return _escaped(json.dumps(value, ensure_ascii=False)).replace(";", "\\u003b")


def csv_cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = _FORMULA.sub(r"\1'", _CONTROLS.sub(" ", value[: MAX_CELL + 1]))
    return text if len(text) <= MAX_CELL and len(value) <= MAX_CELL else text[: MAX_CELL - 1] + "…"
