"""Filtered incidents in each format that leaves Eventwire."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from ..exports import atom, incident_tables, misp, stix
from ..exports.brief.writing import write_brief
from ..exports.incident_rows import columns_of, row_of
from ..exports.records import json_line
from ..exports.wording import scope_of
from ..schemas.errors import ConfigurationError
from ..schemas.incident_detail import IncidentDetail
from ..schemas.queries import IncidentFilter
from ..settings.output import IncidentFormat
from ..store.database import Store
from .briefs import brief_of
from .incidents import details

FEED_ENTRIES = 50
SOURCES = {"row": 3, "atom": 5, "jsonl": 0, "stix": 100, "misp": 100}
"""How many of an incident's earliest sources each format reads."""


def table_rows(store: Store, wanted: IncidentFilter, page: str) -> list[dict[str, object]]:
    """Every row with every column."""
    rows = [row_of(detail, page) for detail in details(store, wanted, SOURCES["row"])]
    columns = columns_of(rows)
    return [{column: row.cells.get(column) for column in columns} for row in rows]


def for_format(
    store: Store, wanted: IncidentFilter, format: IncidentFormat, limit: int | None = None
) -> Iterator[IncidentDetail]:
    sources = SOURCES.get(format, SOURCES["row"])
    return details(store, wanted, sources, limit, by_story=format == "pretty", with_sentences=bool(sources))


def writer(
    store: Store, wanted: IncidentFilter, format: IncidentFormat, page: str, limit: int | None = None
) -> Callable[[IO[bytes]], None]:
    """The filter is checked before this returns, so that a faulty one overwrites no file."""
    if format in ("markdown", "html"):
        return partial(write_brief, brief_of(store, wanted, page, limit), format)
    return partial(write_incidents, for_format(store, wanted, format, limit), format, page=page)


def write_incidents(found: Iterator[IncidentDetail], format: IncidentFormat, out: IO[bytes], page: str) -> None:
    """`page` is the web page's address, for links. `out` stays open."""
    rows = (row_of(detail, page) for detail in found)
    if format == "xlsx":
        incident_tables.write_workbook(rows, out)
        return
    text = io.TextIOWrapper(out, encoding="utf-8", errors="replace", newline="")
    try:
        match format:
            case "csv":
                incident_tables.write_csv(rows, text)
            case "stix":
                stix.write_incident_bundle(found, text)
            case "misp":
                misp.write_events(found, text, page)
            case _:
                text.writelines(json_line(detail.incident) for detail in found)
    finally:
        text.detach()


def write_misp_feed(found: Iterator[IncidentDetail], folder: Path, page: str) -> None:
    """Files of an earlier export stay, but the manifest lists only these."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in misp.feed_files(found, page):
            (folder / name).write_text(content, encoding="utf-8")
    except OSError as error:
        raise ConfigurationError(f"{folder}: {error.strerror}") from None


def atom_feed(store: Store, wanted: IncidentFilter, page: str, query: str, own_address: str) -> bytes:
    found = list(details(store, wanted, SOURCES["atom"], FEED_ENTRIES))
    return atom.feed_of(found, page, query, own_address, scope_of(wanted))
