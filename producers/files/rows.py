"""Rows of a table or of JSON to documents."""

import logging
import pickle
import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

from ...schemas.document import Document, size_error
from ...schemas.errors import InputError
from ...settings.files import FileSettings
from ...text.dates import date_order, read_date
from . import limits
from .fields import fields_of, no_text_field
from .limits import Unreadable
from .origin import Origin, Result

_log = logging.getLogger(__name__)

_NOTHING = frozenset({"", "null", "NULL", "None", "nan", "NaN", "NaT", "NA", "N/A", "n/a", "#N/A", "\\N", "-"})
_SERIAL_DATE = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?")

Values = dict[str, Any] | str
"""A row's values by column or key; or, for a row that cannot be read, the cause."""


class Row(NamedTuple):
    place: str
    """Such as "line 3"."""
    values: Values


def read_rows(rows: Iterable[Row], origin: Origin, settings: FileSettings, *, live: bool = False) -> Iterator[Result]:
    """A document or an error for each row. The rows of a `live` input are never held back."""
    warned = False
    for row, day_first in _with_date_order(iter(rows), settings, live):
        if isinstance(row.values, str):
            yield origin.error(row.values, row.place)
            continue
        result = _document(row.place, row.values, origin, settings.text_field, day_first)
        if isinstance(result, Document) and result.note and not warned:
            warned = True
            _log.warning("%s", origin.error(f"{result.note} Later rows like it say so in their note.", row.place))
        yield result


def _document(
    place: str, row: dict[str, Any], origin: Origin, text_field: str | None, day_first: bool | None
) -> Result:
    fields = fields_of(tuple(row), text_field)
    if "text" not in fields:
        return origin.error(no_text_field("key", row, text_field), place)
    texts = (_text(row[name]) for name in fields["text"])
    text = next((text for text in texts if text and not text.isspace()), None)
    if text is None:
        value = row[name := fields["text"][0]]
        fault = "is empty" if value in (None, []) or isinstance(value, str) else f"holds {value!r:.40} and not a text"
        return origin.error(f"{name!r} {fault}; mend or remove the row", place)
    if error := size_error(origin.name, text):
        return origin.error(error.cause, place)
    written = _value(row, fields.get("published"))
    published = None if written is None else _date(written, day_first)
    return Document(
        source=origin.source,
        source_id=_label(_value(row, fields.get("id"), frozenset({""}))),
        text=text,
        title=" ".join((_label(_value(row, fields.get("title"))) or "").split()) or None,
        url=_label(_value(row, fields.get("url"))),
        published=published,
        note=_date_note(written) if written is not None and published is None else None,
    )


def _text(value: object) -> str | None:
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        return "\n\n".join(value)
    return value if isinstance(value, str) else None


def _value(row: dict[str, Any], names: list[str] | None, nothing: frozenset[str] = _NOTHING) -> object:
    for name in names or ():
        value = row[name]
        if isinstance(value, dict) and len(value) == 1:  # MongoDB's {"$oid": ...} and {"$date": ...}
            (value,) = value.values()
        if isinstance(value, str):
            if (value := value.strip().strip("\0")) not in nothing:
                return value
        elif value is not None and value == value and not isinstance(value, dict | list):  # NaN is unequal to itself
            return value
    return None


def _label(value: object) -> str | None:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None else str(value)


def _date(value: object, day_first: bool | None) -> datetime | None:
    if _SERIAL_DATE.fullmatch(str(value)):  # a spreadsheet's date that has lost its format
        seconds = round(float(str(value).replace(",", ".")) * 86400)
        value = datetime(1899, 12, 30) + timedelta(seconds=seconds)
    return read_date(value, day_first=day_first)


def _is_ambiguous(value: object) -> bool:
    return isinstance(value, str) and read_date(value) is None and read_date(value, day_first=True) is not None


def _date_note(value: object) -> str:
    if _is_ambiguous(value):
        return f"The date {value!r:.60} is ambiguous and was left unknown; pass --date-order dmy or mdy."
    return f"The date {value!r:.60} cannot be read and was left unknown; write it as 2026-03-16T09:00:00Z."


def _with_date_order(rows: Iterator[Row], settings: FileSettings, live: bool) -> Iterator[tuple[Row, bool | None]]:
    """Each row, and whether its input writes the day first. Rows after a 01/02/2024 wait for a date that tells."""
    if settings.date_order:
        yield from ((row, settings.date_order == "dmy") for row in rows)
        return
    orders: set[bool] = set()

    def note_order(row: Row) -> object:
        if isinstance(row.values, str):
            return None
        written = _value(row.values, fields_of(tuple(row.values), settings.text_field).get("published"))
        if (order := date_order(written)) is not None:
            orders.add(order)
        return written

    def agreed() -> bool | None:
        return next(iter(orders)) if len(orders) == 1 else None

    for row in rows:
        written = note_order(row)
        if orders or live or not _is_ambiguous(written):
            yield row, agreed()
            continue
        with SpooledTemporaryFile(8 * limits.MEGABYTE) as waiting:
            pickle.dump(row, waiting)
            try:
                for later in rows:
                    pickle.dump(later, waiting)
                    note_order(later)
                    if orders:
                        break
            except (Unreadable, InputError) as failure:
                pickle.dump(Row("", getattr(failure, "cause", str(failure))), waiting)
            end = waiting.tell()
            waiting.seek(0)
            while waiting.tell() < end:
                yield pickle.load(waiting), agreed()
