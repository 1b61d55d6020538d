"""Filtered incidents in each format that leaves Eventwire."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from ..alerts.matching import with_watched_names
from ..exports import atom, brief, incident_tables, misp, stix
from ..exports.incident_rows import columns_of, row_of
from ..exports.records import json_line
from ..net.urls import redact
from ..schemas.errors import ConfigurationError
from ..schemas.incident_detail import IncidentDetail
from ..schemas.queries import IncidentFilter
from ..settings.output import IncidentFormat
from ..store.database import Store
from ..store.dialect import chunks
from ..store.incidents import listing
from ..store.incidents.details import IncidentDetailReader
from .incidents import resolved_filter

BATCH = 200
FEED_ENTRIES = 50
SOURCES = {"row": 3, "atom": 5, "markdown": 10, "stix": 100, "misp": 100}
"""How many of an incident's earliest sources each format reads."""


def details(
    store: Store, wanted: IncidentFilter, sources: int, limit: int | None = None, by_story: bool = False
) -> Iterator[IncidentDetail]:
    """The last reported first. Which they are is settled, and the filter checked, before this returns."""
    with store.reading() as connection:
        ids = listing.incident_ids(connection, resolved_filter(connection, wanted), limit, by_story)
    reader = IncidentDetailReader(sources)

    def read() -> Iterator[IncidentDetail]:
        for chunk in chunks(ids, BATCH):
            with store.reading() as connection:
                found = reader.read(connection, chunk)
                found = with_watched_names(connection, found, wanted.watchlist) if wanted.watchlist else found
            yield from (detail for detail in found if detail.incident.sources)

    return read()


def table_rows(store: Store, wanted: IncidentFilter, page: str) -> list[dict[str, object]]:
    """Every row with every column."""
    rows = [row_of(detail, page) for detail in details(store, wanted, SOURCES["row"])]
    columns = columns_of(rows)
    return [{column: row.cells.get(column) for column in columns} for row in rows]


def for_format(
    store: Store, wanted: IncidentFilter, format: IncidentFormat, limit: int | None = None
) -> Iterator[IncidentDetail]:
    return details(store, wanted, SOURCES.get(format, SOURCES["row"]), limit, format in ("pretty", "markdown"))


def write_incidents(
    found: Iterator[IncidentDetail], format: IncidentFormat, out: IO[bytes], page: str, scope: str
) -> None:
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
            case "markdown":
                brief.write_brief(found, text, page, scope)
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


def scope_of(wanted: IncidentFilter) -> str:
    """A filter in words."""
    dated = "first reported" if wanted.by == "reported" else "that happened"
    limits = {
        "on the watchlist": wanted.watchlist,
        "about": wanted.entity,
        "with the words": wanted.words.strip() and f"“{wanted.words.strip()}”",
        "of the type": " or ".join(wanted.types),
        "in the profile": " or ".join(wanted.profiles),
        "from": wanted.source and redact(wanted.source),
        "with a confidence of at least": wanted.min_confidence and f"{wanted.min_confidence:.0%}",
        f"{dated} on or after": wanted.since,
        f"{dated} on or before": wanted.until,
    }
    kind = " ".join(filter(None, [" or ".join(wanted.modalities), "named" * wanted.named])) or "all"
    kind = f"{'named ' * wanted.named}incidents in the news" if wanted.is_only_news else f"{kind} incidents"
    stated = ", ".join(f"{label} {value}" for label, value in limits.items() if value)
    return f"{kind.capitalize()} {stated}".strip() + "."
