"""Gathering what a brief says from the store."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import chain

from ..alerts import watchlists
from ..exports.brief.outline import Hits, Outline, Overview, Period, outline_of
from ..exports.wording import scope_of
from ..schemas.incident_detail import IncidentDetail
from ..schemas.queries import IncidentFilter
from ..store.database import Connection, Store
from ..store.incidents import listing
from ..store.incidents.details import IncidentDetailReader
from .incidents import details, resolved_filter

QUOTED_SOURCES = 20
"""A leading story's quotation is from one of its earliest sources."""
POSSIBLE_MATCHES = 500
"""The latest of each watchlist."""


def brief_of(store: Store, wanted: IncidentFilter, page: str, limit: int | None = None) -> Outline:
    with store.reading() as connection:
        resolved = resolved_filter(connection, wanted)
        stored = list(listing.count_by_day(connection, IncidentFilter(all=True)))
        period, undated = _period(connection, resolved, stored), listing.count_undated(connection, resolved)
        before = _before(connection, resolved, period) if period and wanted.since else None
    starts = min(stored, default=None)
    overview = Overview(scope_of(wanted), wanted.by, period, before, starts, undated, _hits(store, wanted))

    def with_evidence(story: Sequence[IncidentDetail]) -> list[IncidentDetail]:
        with store.reading() as connection:
            return IncidentDetailReader(QUOTED_SOURCES).read(connection, [detail.incident.id for detail in story])

    found = details(store, wanted, 1, limit, by_story=True, with_sentences=False)
    return outline_of(overview, found, with_evidence, page)


def _period(connection: Connection, wanted: IncidentFilter, stored: Sequence[date]) -> Period | None:
    """An open start is the first incident's day. An open end is the store's last news, so quiet days count too."""
    days = listing.count_by_day(connection, wanted)
    first = wanted.since or min(days, default=None)
    if first is None:
        return None
    last = wanted.until or max([first, *days, *stored])
    return Period(first, last, listing.count_by_type(connection, wanted))


def _before(connection: Connection, wanted: IncidentFilter, period: Period) -> Period | None:
    start = 2 * period.first.toordinal() - period.last.toordinal() - 1
    if not 1 <= start < period.first.toordinal():
        return None
    first, last = date.fromordinal(start), date.fromordinal(period.first.toordinal() - 1)
    return Period(first, last, listing.count_by_type(connection, replace(wanted, since=first, until=last)))


def _hits(store: Store, wanted: IncidentFilter) -> Hits | None:
    """On the filter's watchlist, or else on any. Possible matches go by its days and profiles alone."""
    names = [wanted.watchlist] if wanted.watchlist else watchlists.watchlist_names(store)
    days, hits = (wanted.since or date.min, wanted.until or date.max), Hits()
    for name in names:
        found = details(store, replace(wanted, watchlist=name), 0, with_sentences=False)
        matched = watchlists.watched_in(store, name, [detail.incident for detail in found])
        for incident_id, watched in matched.items():
            hits.names.setdefault(incident_id, []).extend(watched)
        possible = [
            sighting.name
            for sighting in watchlists.latest_possible_matches(store, name, POSSIBLE_MATCHES, days)
            if not sighting.incident_id and (not wanted.profiles or sighting.profile in wanted.profiles)
        ]
        hits.possible.extend(possible)
        for watched_name, columns in watchlists.columns_on(store, name, chain(possible, *matched.values())).items():
            hits.columns.setdefault(watched_name, {}).update(columns)
    return hits if names else None
