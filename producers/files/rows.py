"""Rows of a table or of JSON to documents."""

import logging
import pickle
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple, Self

from ...schemas.document import Document, size_error
from ...schemas.errors import InputError
from ...settings.files import FileSettings
from ...text.dates import date_order, read_date
from . import limits
from .fields import Fields, fields_of, is_summary, nested_names, no_text_field
from .json_values import nested_label, nested_text
from .limits import Unreadable
from .metadata import metadata_of
from .notes import cut_off_note, is_api_stub, joined
from .origin import InputFile, Result

_log = logging.getLogger(__name__)

_NOTHING = frozenset({"", "null", "NULL", "None", "nan", "NaN", "NaT", "NA", "N/A", "n/a", "#N/A", "\\N", "-"})
_SERIAL_DATE = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?")

_NO_ADDRESS = re.compile(r"[^./:]*[.:]*|(?!https?://)[^/]*\s[^/]*", re.IGNORECASE)
_MEDIA_KEYS = {"action", "attachments", "embeds", "file", "files", "media_type", "photo", "poll", "text_entities"}
"""A chat's export has messages that are only a picture, or that say who joined."""


class Notice(NamedTuple):
    """Something about a file that the user should know, and that is no fault."""

    message: str


class LinkedText(str):
    """A cell's text, with the address that it links to."""

    target: str

    def __new__(cls, text: str, target: str = "") -> Self:
        linked = super().__new__(cls, text)
        linked.target = target
        return linked


Values = dict[str, Any] | str | Notice
"""A row's values by column or key; or, for a row that cannot be read, the cause."""


class Row(NamedTuple):
    place: str
    """Such as "line 3"."""
    values: Values


def read_rows(
    rows: Iterable[Row], origin: InputFile, settings: FileSettings, can_look_ahead: Callable[[], bool] = lambda: True
) -> Iterator[Result]:
    """A document or an error for each row. A row waits for a later one's date only while `can_look_ahead`."""
    warned: set[str] = set()

    def warn_once(note: str, place: str) -> None:
        if (kind := note.partition("'")[0]) not in warned:
            warned.add(kind)
            _log.warning("%s", origin.error(note, place))

    for row, day_first in _with_date_order(iter(rows), settings, can_look_ahead):
        if isinstance(row.values, Notice):
            _log.warning("%s", origin.error(row.values.message, row.place))
        elif isinstance(row.values, str):
            yield origin.error(row.values, row.place)
        elif (result := _document(row.place, row.values, origin, settings.text_field, day_first)) is None:
            warn_once("a message without text was skipped, as later ones will be", row.place)
        else:
            if isinstance(result, Document) and result.note:
                warn_once(f"{result.note} Later rows like it say so in their note.", row.place)
            yield result


def _document(
    place: str, row: dict[str, Any], origin: InputFile, text_field: str | None, day_first: bool | None
) -> Result | None:
    fields = fields_of(tuple(row), text_field)
    if "text" not in fields:
        return origin.error(no_text_field("key", nested_names(row), text_field), place)
    title = " ".join((_label(_value(row, fields.get("title"))) or "").split()) or None
    text, text_note = _text_and_note(row, fields["text"], title, with_summary=not text_field)
    if text is None:
        value = row[name := fields["text"][0]]
        if value in ("", []) and not _MEDIA_KEYS.isdisjoint(row):
            return None
        fault = "is empty" if value in (None, []) or isinstance(value, str) else f"holds {value!r:.40} and not a text"
        return origin.error(f"{name!r} {fault}; mend or remove the row", place)
    if error := size_error(origin.name, text):
        return origin.error(error.cause, place)
    written = _value(row, fields.get("published"))
    published = None if written is None else _date(written, day_first)
    address = _address(row, fields)
    found = {"id": True, "title": True, "url": address, "published": published}
    used = [_first_filled(row, fields.get(field, [])) for field, value in found.items() if value]
    return Document(
        source=origin.source,
        source_id=_label(_value(row, fields.get("id"), frozenset({""}))),
        text=text,
        title=title,
        url=address,
        published=published,
        note=joined(_date_note(written) if written is not None and published is None else None, text_note),
        metadata=metadata_of(row, {*fields["text"], *used, *(text_field or "").split(".")}),
    )


def _first_filled(row: dict[str, Any], names: list[str]) -> str:
    return next((name for name in names if _value(row, [name]) is not None), names[0] if names else "")


def _text_and_note(
    row: dict[str, Any], names: list[str], title: str | None, *, with_summary: bool
) -> tuple[str | None, str | None]:
    """Where an API gives only a stub or nothing, its title and summary often hold the news."""
    text = next(filter(None, (_text(row[name]) for name in names)), None)
    if text and not is_api_stub(text):
        return text, cut_off_note(text)
    summaries = (_text(value) for name, value in row.items() if with_summary and is_summary(name))
    summary = next(filter(None, summaries), None)
    if text is None:
        return summary, summary and "The row has no text, so only its summary was read."
    # They come after the stub, so that offsets into it still refer to what was supplied.
    additions = [part for part in (title, summary) if part and with_summary and part.rstrip(".… ") not in text]
    added = "The title and summary were added below it." if additions else None
    return "\n\n".join([text, *additions]), joined(cut_off_note(text), added)


def _text(value: object) -> str | None:
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        value = "\n\n".join(value)
    text = str(value) if isinstance(value, str) else nested_text(value)
    return text if text and not text.isspace() else None


def _address(row: dict[str, Any], fields: Fields) -> str | None:
    """The link's cell may show a label, such as "Open article". Without that column, the headline may be the link."""
    written = _label(_value(row, fields.get("url")))
    if written and not _NO_ADDRESS.fullmatch(written):
        is_whole = written.lower().startswith(("http://", "https://")) and not written.endswith(("...", "…"))
        return written if is_whole else _target(row, fields["url"]) or written
    return _target(row, [*fields.get("url", ()), *fields.get("title", ())])


def _target(row: dict[str, Any], names: list[str]) -> str | None:
    return next((row[name].target for name in names if isinstance(row[name], LinkedText)), None)


def _value(row: dict[str, Any], names: list[str] | None, nothing: frozenset[str] = _NOTHING) -> object:
    for name in names or ():
        value = row[name]
        if isinstance(value, dict):
            value = nested_label(value)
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


def _with_date_order(
    rows: Iterator[Row], settings: FileSettings, can_look_ahead: Callable[[], bool]
) -> Iterator[tuple[Row, bool | None]]:
    """Each row, and whether its input writes the day first. Rows after a 01/02/2024 wait for a date that tells."""
    if settings.date_order:
        yield from ((row, settings.date_order == "dmy") for row in rows)
        return
    orders: set[bool] = set()

    def note_order(row: Row) -> object:
        if not isinstance(row.values, dict):
            return None
        written = _value(row.values, fields_of(tuple(row.values), settings.text_field).get("published"))
        if (order := date_order(written)) is not None:
            orders.add(order)
        return written

    def agreed() -> bool | None:
        return next(iter(orders)) if len(orders) == 1 else None

    for row in rows:
        written = note_order(row)
        if orders or not can_look_ahead() or not _is_ambiguous(written):
            yield row, agreed()
            continue
        with SpooledTemporaryFile(8 * limits.MEGABYTE) as waiting:
            pickle.dump(row, waiting)
            try:
                for later in rows:
                    pickle.dump(later, waiting)
                    note_order(later)
                    if orders or not can_look_ahead():
                        break
            except (Unreadable, InputError) as failure:
                pickle.dump(Row("", getattr(failure, "cause", str(failure))), waiting)
            end = waiting.tell()
            waiting.seek(0)
            while waiting.tell() < end:
                yield pickle.load(waiting), agreed()
