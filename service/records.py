"""Finding documents, and reading their records and what lies behind them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..engine.indexing import catch_up
from ..schemas.errors import ConfigurationError, InputError
from ..schemas.loading import load_schema
from ..schemas.queries import RecordFilter
from ..schemas.record import Record, Usage
from ..schemas.trace import StepTrace
from ..store.database import Store
from ..store.documents import articles, records
from ..store.documents.articles import Headline as Headline
from ..store.documents.articles import Version as Version
from ..store.profiles import snapshots
from ..text.queries import parse
from ..text.terms import Excerpt, excerpt
from .database import reads

current_extractions = reads(records.current_extractions)


@dataclass(frozen=True, slots=True)
class Explanation:
    """A record, with the steps that led to it."""

    record: Record
    version: Version
    trace: list[StepTrace]
    usage: dict[str, Usage]
    """By agent."""


def find_document(store: Store, reference: str) -> str:
    """The id of the one document that an id, the start of one, or a source's own id means."""
    with store.reading() as connection:
        found = records.find_documents(connection, reference)
    if not found:
        raise InputError(reference, "no stored document has this id; check --db")
    if len(found) > 1:
        raise InputError(reference, "it could be " + " or ".join(f"{key[:12]} ({source})" for key, source in found))
    return found[0][0]


def ids_starting_with(store: Store, start: str) -> list[str]:
    """Of documents; a few at most."""
    with store.reading() as connection:
        return [key for key, _ in records.find_documents(connection, start) if key.startswith(start)]


def read_record(store: Store, extraction_id: str) -> Record | None:
    with store.reading() as connection:
        found = records.records_of(connection, [extraction_id])
    return found[extraction_id][0] if found else None


def explain(store: Store, extraction_id: str) -> Explanation | None:
    record = read_record(store, extraction_id)
    with store.reading() as connection:
        version = articles.version_of(connection, extraction_id)
        if record is None or version is None:
            return None
        trace = records.trace_of(connection, extraction_id)
        return Explanation(record, version, trace, records.usage_by_agent(connection, extraction_id))


def all_records(store: Store, wanted: RecordFilter) -> Iterator[Record]:
    _prepare(store, wanted)
    return records.all_records(store.reading, wanted)


def page_of_records(store: Store, wanted: RecordFilter, after: int, limit: int) -> tuple[list[Record], int | None]:
    """A page, and the cursor of the next if there is one."""
    _prepare(store, wanted)
    with store.reading() as connection:
        page = records.page_of_records(connection, wanted, after, limit)
        has_more = bool(page and records.positions(connection, wanted, page[-1][0], 1))
    return [record for _, record in page], page[-1][0] if has_more else None


def headlines(store: Store, wanted: RecordFilter, limit: int, before: int | None = None) -> list[Headline]:
    _prepare(store, wanted)
    with store.reading() as connection:
        return articles.headlines(connection, wanted, limit, before)


def excerpts(store: Store, found: Sequence[Headline], words: str) -> dict[str, Excerpt]:
    """Where each has the words that were searched for, by its extraction's id."""
    query = parse(words)
    with store.reading() as connection:
        bodies = articles.texts_of(connection, [headline.extraction_id for headline in found])
        return {key: excerpt(body, query) for key, body in bodies}


def _prepare(store: Store, wanted: RecordFilter) -> None:
    """A search finds all that was stored before it began."""
    if wanted.words.strip():
        catch_up(store)


def snapshots_with_schema(store: Store, schema: str) -> list[str]:
    """Those with a schema of this name or, for a file, with its event types, whatever the file was called."""
    with store.reading() as connection:
        counts = snapshots.record_counts(connection)
        in_use = list(dict.fromkeys(key for used in counts.values() for key in used))
        if not Path(schema).expanduser().is_file():
            named = {*snapshots.snapshot_ids(connection, schema), *snapshots.snapshot_ids(connection, schema.lower())}
            return [key for key in in_use if key in named]
        wanted = load_schema(schema)
        stored = {key: snapshots.load_snapshot(connection, key).ontology for key in in_use}
    if found := [key for key in in_use if stored[key].types == wanted.types]:
        return found
    others = sorted(name for name, used in counts.items() if any(stored[key].name == wanted.name for key in used))
    advice = (
        f"the profile {others[0]} has another version of it: try --profile"
        if others
        else "see `eventwire profiles list`"
    )
    raise ConfigurationError(f"--schema {schema}: no current record was made with this schema; {advice}")
