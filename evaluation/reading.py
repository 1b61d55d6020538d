"""Labelled data and saved predictions, from JSON Lines files."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from ..schemas.document import size_error
from ..schemas.errors import ConfigurationError, InputError
from ..schemas.ontology import name_key
from ..schemas.value import digest
from ..text.decoding import decode
from .labels import Passage
from .rows import RecordRow, RoleLookup, TokenRow

MAX_BYTES = 500_000_000

Row = TypeVar("Row", bound=BaseModel)


@dataclass
class Dataset:
    name: str
    passages: list[Passage] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)
    """Rows that could not be read. They are in no score."""
    notes: list[str] = field(default_factory=list)


def read_labels(path: Path, roles: RoleLookup = lambda *_: None) -> Dataset:
    """`roles` tells a choice or a number from words of the text."""
    dataset = _read(path, roles, predicted=False)
    # Labels typed by hand may spell one type in several ways.
    spellings: dict[str, str] = {}
    for events in (events for passage in dataset.passages for events in (passage.events, passage.unjudged)):
        events[:] = [
            replace(label, event_type=spellings.setdefault(name_key(label.event_type), label.event_type))
            for label in events
        ]
    if marked := [passage for passage in dataset.passages if passage.marked]:
        unmarked, unjudged = len(dataset.passages) - len(marked), sum(len(passage.unjudged) for passage in marked)
        dataset.passages = marked
        if unmarked or not all(passage.complete for passage in marked):
            dataset.notes.append(
                f"Only events marked right count as labels; {unjudged} unmarked events and {unmarked} records without "
                "a mark are left out. Marks cannot show missed events, so recall is overstated."
            )
    elif unfinished := [passage for passage in dataset.passages if passage.failed and not passage.events]:
        dataset.passages = [passage for passage in dataset.passages if passage.events or not passage.failed]
        dataset.notes.append(f"{len(unfinished)} records are left out: they have no events and are not `done`.")
    if not dataset.passages:
        raise ConfigurationError(f"{path}: no record in it is labelled; add events, or set `status` to done")
    return dataset


def read_predictions(path: Path) -> Dataset:
    return _read(path, lambda *_: None, predicted=True)


def sample(dataset: Dataset, size: int, seed: int) -> None:
    """Keep `size` passages, chosen by id alone. A larger sample holds every smaller one, so its work is reused."""
    if size < len(dataset.passages):
        chosen = set(sorted((passage.id for passage in dataset.passages), key=lambda name: digest(seed, name))[:size])
        dataset.notes.append(f"A sample of {size} of {len(dataset.passages)} texts, with seed {seed}.")
        dataset.passages = [passage for passage in dataset.passages if passage.id in chosen]


def read_rows(path: Path, shape: type[Row], errors: list[InputError]) -> Iterator[tuple[str, Row]]:
    """Each with its place. An empty value counts as none."""
    for line, row in rows_in(path):
        where = f"{path}:{line}"
        try:
            values = dict(json.loads(row) if isinstance(row, str) else row)
            yield where, shape.model_validate({key: value for key, value in values.items() if value not in ("", None)})
        except (ValueError, TypeError, RecursionError) as error:
            errors.append(InputError(where, _cause(error)))


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = b"" if (large := path.stat().st_size > MAX_BYTES) else file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ConfigurationError(f"{path}: {error.strerror}") from None
    if large or len(raw) > MAX_BYTES:
        raise ConfigurationError(f"{path}: it is larger than {MAX_BYTES:,} bytes; split it")
    return decode(raw)


def _read(path: Path, roles: RoleLookup, *, predicted: bool) -> Dataset:
    dataset = Dataset(str(path))
    source = f"eval:{path.resolve()}"
    lines: dict[str, int] = {}
    for line, row in rows_in(path):
        where = f"{path}:{line}"
        try:
            passage = _passage(json.loads(row) if isinstance(row, str) else row, source, line, predicted, roles)
        except (ValueError, RecursionError) as error:
            dataset.errors.append(InputError(where, _cause(error)))
            continue
        if too_long := size_error(where, passage.text):
            dataset.errors.append(too_long)
        elif (first := lines.setdefault(passage.id, line)) != line:
            dataset.errors.append(InputError(where, f"its id {passage.id!r:.80} is that of line {first}; change one"))
        else:
            dataset.passages.append(passage)
    if not dataset.passages:
        raise ConfigurationError(str(dataset.errors[0]) if dataset.errors else f"{path}: it is empty")
    return dataset


def rows_in(path: Path) -> Iterator[tuple[int, Any]]:
    """Each line, or each item where an editor has made the file one JSON array or spread its records over lines."""
    decoder, position, line = json.JSONDecoder(), 0, 1
    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    if text.lstrip().startswith("["):
        position = text.index("[") + 1
        line += text.count("\n", 0, position)
        text = text.rstrip().removesuffix("]")
    while position < len(text):
        if text[position].isspace() or text[position] == ",":
            end = position + 1
        else:
            try:
                row, end = decoder.raw_decode(text, position)
            except (ValueError, RecursionError):
                end = text.find("\n", position) % (len(text) + 1)
                row = text[position:end]
            yield line, row
        line += text.count("\n", position, end)
        position = end


def _passage(row: object, source: str, line: int, predicted: bool, roles: RoleLookup) -> Passage:
    if isinstance(row, dict) and "event_mentions" in row:
        return TokenRow.model_validate(row).passage(source, line)
    if isinstance(row, dict) and "events" in row:
        return RecordRow.model_validate(row).passage(source, line, predicted=predicted, roles=roles)
    raise ValueError("expected an object with `event_mentions` (TextEE's format) or `events` (Eventwire's records)")


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))!r:.80}: {first['msg']}"
    if isinstance(error, json.JSONDecodeError):
        return f"this is not JSON: {error.msg} at column {error.colno}"
    return "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
