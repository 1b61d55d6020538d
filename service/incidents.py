"""Reading incidents: lists, single ones with their sources, and the stream of changes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from ..alerts.concern import Concern
from ..alerts.watching import with_watched_names
from ..alerts.watchlists import with_watchlist
from ..engine.indexing import catch_up
from ..resolving import neighbours
from ..schemas.event import Event
from ..schemas.incident import Incident
from ..schemas.incident_detail import IncidentDetail
from ..schemas.queries import IncidentFilter
from ..schemas.record import Record
from ..schemas.watchlist import Watchlist
from ..store.database import Connection, Store
from ..store.dialect import chunks
from ..store.documents import articles, records
from ..store.incidents import listing, stories
from ..store.incidents.details import IncidentDetailReader
from ..store.incidents.listing import Citation as Citation
from ..store.incidents.listing import StoryPage
from ..text.queries import parse
from ..text.windows import sentence_around
from .database import reads
from .entities import with_aliases

BATCH = 200

last_change = reads(listing.last_change)
"""The cursor for "from now on"."""
changes_after = reads(listing.changes_after)
get_incident = reads(listing.get_incident)
citations = reads(listing.citations)
near_misses = reads(neighbours.near_misses)
related_coverage = reads(neighbours.related_coverage)
cited_extraction = reads(articles.cited_extraction)
sources = reads(articles.incident_sources)


def resolved_filter(connection: Connection, wanted: IncidentFilter) -> IncidentFilter:
    """With all that its names, entities and watchlist stand for."""
    return with_watchlist(connection, with_aliases(connection, wanted))


def list_incidents(
    store: Store, wanted: IncidentFilter, limit: int, before: int | None
) -> tuple[list[Incident], int | None]:
    """A page, newest first, and the cursor of the next if there is one."""
    with store.reading() as connection:
        found = listing.list_incidents(connection, resolved_filter(connection, wanted), limit + 1, before)
    return [incident for _, incident in found[:limit]], found[limit - 1][0] if len(found) > limit else None


def widened(store: Store, wanted: IncidentFilter) -> IncidentFilter:
    """For a search that finds nothing: the incidents with some of its words, from articles with all of them."""
    catch_up(store)
    return replace(wanted, words=parse(wanted.words).any_word(), source_words=wanted.words)


def list_stories(store: Store, wanted: IncidentFilter, limit: int, before: int | None = None) -> StoryPage:
    with store.reading() as connection:
        return listing.list_stories(connection, resolved_filter(connection, wanted), limit, before)


def details(
    store: Store,
    wanted: IncidentFilter,
    sources: int,
    limit: int | None = None,
    by_story: bool = False,
    with_sentences: bool = True,
) -> Iterator[IncidentDetail]:
    """The last reported first. Which they are is settled, and the filter checked, before this returns."""
    with store.reading() as connection:
        resolved = resolved_filter(connection, wanted)
        ids = listing.incident_ids(connection, resolved, limit, by_story)
    reader = IncidentDetailReader(sources, with_sentences)

    def read() -> Iterator[IncidentDetail]:
        for chunk in chunks(ids, BATCH):
            with store.reading() as connection:
                found = reader.read(connection, chunk)
                found = _with_watched(connection, found, resolved.watched.watchlist) if resolved.watched else found
            yield from (detail for detail in found if detail.incident.sources)

    return read()


def _with_watched(
    connection: Connection, found: Sequence[IncidentDetail], watchlist: Watchlist
) -> list[IncidentDetail]:
    """Each with the names that it is about, as in an alert: a watched firm that only found the fault is not one."""
    concern, narrowed = Concern(connection), []
    for detail in with_watched_names(connection, found, watchlist.name):
        about = concern.entities(watchlist, detail.incident, detail.watched)
        narrowed.append(replace(detail, watched={entity_id: detail.watched[entity_id] for entity_id in about}))
    return narrowed


def get_story(store: Store, story_id: str) -> list[Incident]:
    """Its incidents, the earliest first. An old id gives the story that it leads to."""
    with store.reading() as connection:
        current = stories.current_id(connection, story_id)
        return listing.story(connection, current) if current else []


def count_by_day(store: Store, wanted: IncidentFilter) -> dict[date, int]:
    with store.reading() as connection:
        return listing.count_by_day(connection, resolved_filter(connection, wanted))


def count(store: Store, wanted: IncidentFilter) -> int:
    return count_by_type(store, wanted).total()


def count_by_type(store: Store, wanted: IncidentFilter) -> Counter[str]:
    with store.reading() as connection:
        return listing.count_by_type(connection, resolved_filter(connection, wanted))


def count_undated(store: Store, wanted: IncidentFilter) -> int:
    with store.reading() as connection:
        return listing.count_undated(connection, resolved_filter(connection, wanted)) if wanted.by == "happened" else 0


def count_the_rest(store: Store, wanted: IncidentFilter, listed: int) -> int:
    """How many more than the `listed` ones `all` would list."""
    return count(store, replace(wanted, all=True)) - listed if wanted.is_only_news else 0


def with_types(store: Store, found: Sequence[Incident]) -> list[IncidentDetail]:
    """With what it takes to word their values, and without their sources."""
    reader = IncidentDetailReader(0)
    with store.reading() as connection:
        return [IncidentDetail(each, reader.event_type(connection, each), [], each.last_reported) for each in found]


def with_evidence(store: Store, found: Sequence[Incident], sources: int) -> list[IncidentDetail]:
    """With the sentences that give their values, and so many of their earliest sources."""
    with store.reading() as connection:
        return IncidentDetailReader(sources).read(connection, [incident.id for incident in found])


def mentions(store: Store, incident_id: str, citation: Citation) -> list[tuple[Event, str]]:
    """Those in one source, each with its sentence. Its denials and prospects are among them."""
    with store.reading() as connection:
        found = records.records_of(connection, [citation.extraction_id])
    return [
        (event, " ".join(record.text[start:end].split()))
        for record, _ in found.values()
        for event in record.events
        if event.incident_id == incident_id
        for start, end in [sentence_around(record.text, event.trigger.start, event.trigger.end)]
    ]


def told_by(store: Store, record: Record) -> dict[str, Incident]:
    with store.reading() as connection:
        return listing.told_by(connection, record.id, record.profile or "")


class StoredTypes:
    """The event types that have incidents. Finding them reads every incident, so each is read only once."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: tuple[int, frozenset[str]] = 0, frozenset()

    def as_of(self, change: int) -> frozenset[str]:
        seen, types = self._known
        if change != seen:
            with self._store.reading() as connection:
                types |= articles.incident_types(connection, seen)
            self._known = change, types
        return types
