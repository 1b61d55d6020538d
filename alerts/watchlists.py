"""Adding, testing and removing watchlists, and reading how they stand."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING

from pydantic import ValidationError

from ..incidents.entities.names import name_words
from ..schemas.errors import ConfigurationError, NotFound
from ..schemas.incident import Incident
from ..schemas.loading import builtin_names, load_schema
from ..schemas.ontology import EventType, name_key
from ..schemas.queries import IncidentFilter
from ..schemas.watchlist import (
    MAX_ANSWERS,
    MAX_NAME_LENGTH,
    MAX_NAMES,
    Offer,
    Sighting,
    WatchedName,
    Watchlist,
    WatchlistState,
)
from ..settings.all import Settings
from ..store.alerts import alerts, outbox, sightings, watchlists
from ..store.database import Connection, Store
from ..store.dialect import clock
from ..store.incidents import incidents, listing
from ..store.profiles import snapshots
from .concern import Concern
from .matching import NameSaver, entities_on, index_of, note_held, resolved
from .possible_matches import read_sightings
from .receivers import destinations_of, receivers_of, wording_for
from .watched_names import as_written
from .watching import columns_of, watched_as

if TYPE_CHECKING:
    from .apprise_client import Destination


OFFERED = "EVENTWIRE_NOTIFY"
"""A page or an API client may choose the variables whose names start with this."""


def defined(**fields: object) -> Watchlist:
    """A watchlist from what a person typed."""
    try:
        return Watchlist.model_validate(fields)
    except ValidationError as failure:
        error = failure.errors()[0]
    # No value is echoed: someone may have passed the URL itself.
    causes = {
        "name": "a watchlist's name has from 1 to 64 letters, digits, spaces and _.,:&+#%!?()'-",
        "notify_env": "--notify-env takes the name of an environment variable; put the URLs in that variable",
        "modalities": "a modality is actual, negated, hypothetical or generic",
        "min_confidence": "the confidence is from 0 to 100%",
        "digest_at": "the digest's time is written as 07:00",
        "digest_on": "the digest's day is written in full, as monday",
    }
    raise ConfigurationError(causes.get(str(error["loc"][0]), f"{error['loc'][0]}: {error['msg'].lower()}"))


def add_watchlist(store: Store, watchlist: Watchlist, names: Sequence[WatchedName] | None) -> list[str]:
    """Add it, or replace the one with its name; None keeps that one's names. Returns warnings.

    What the store already holds on these names never alerts.
    """
    if names is not None and not 0 < sum(1 + len(watched.aliases) for watched in names) <= MAX_NAMES:
        raise ConfigurationError(f"a watchlist has from 1 to {MAX_NAMES:,} names and aliases")
    if nameless := next((watched.name for watched in names or () if not _has_words(watched)), None):
        raise ConfigurationError(f"{nameless!r} has no letter or digit, so no article could name it")
    if watchlist.digest_on and watchlist.digest_at is None:
        raise ConfigurationError("a weekly digest needs its time as well as its day")
    destinations = _destinations(store, watchlist)
    watchlist, warnings = _spelt_as_in_schemas(store, watchlist)

    def wanted(connection: Connection) -> tuple[Watchlist, list[WatchedName]]:
        if names is None:
            _stored(connection, watchlist.name)
        held = watchlists.names(connection, watchlist.name)
        return watchlist, _merged(names or held, held)

    save_names = _prepared(store, watchlist.name, wanted)

    def save(connection: Connection) -> None:
        incidents.reserve(connection, 0)
        before = watchlists.load(connection, watchlist.name)
        save_names(connection)
        _keep_receivers(connection, watchlist.name, destinations)
        if watchlist.notify_env is None:
            alerts.reschedule(connection, watchlist.name, None)
        elif before and (before.digest_at, before.digest_on) != (watchlist.digest_at, watchlist.digest_on):
            alerts.reschedule(connection, watchlist.name, watchlist.due_after(clock(connection)))

    store.run(save)
    return warnings


def answer_offer(store: Store, name: str, watched_name: str, alias: str, accepted: bool) -> None:
    """Take an alias for one of a watchlist's names, or turn it down. What the store holds on it does not alert."""
    if not name_words(alias) or len(alias) > MAX_NAME_LENGTH or "\0" in alias:
        raise ConfigurationError(f"an alias has a letter or a digit, and at most {MAX_NAME_LENGTH} characters")

    def wanted(connection: Connection) -> tuple[Watchlist, list[WatchedName]]:
        watchlist = _stored(connection, name).watchlist
        names = watchlists.names(connection, name)
        at = next((at for at, watched in enumerate(names) if watched.name.casefold() == watched_name.casefold()), None)
        if at is None:
            raise NotFound(f"the watchlist {name} does not have the name {watched_name!r:.200}")
        answers = {other: taken for other, taken in names[at].answers.items() if name_words(other) != name_words(alias)}
        if len(answers) >= MAX_ANSWERS:
            raise ConfigurationError(f"a name takes at most {MAX_ANSWERS:,} answers; put its aliases in the list")
        names[at] = names[at].model_copy(update={"answers": answers | {alias: accepted}})
        return watchlist, names

    store.run(_prepared(store, name, wanted))


def offers_on(store: Store, name: str, limit: int) -> list[Offer]:
    """First the doubtful forms that incidents have, then the short ones that the news is likely to use."""
    with store.reading() as connection:
        found = watchlists.offers(connection, _stored(connection, name).watchlist.name, limit)
        unseen = watchlists.unseen_short_forms(connection, name, limit - len(found))
    return found + [Offer(name=key.name, alias=as_written(key), incidents=0) for key in unseen]


def latest_possible_matches(
    store: Store, name: str, limit: int, days: tuple[date, date] | None = None
) -> list[Sighting]:
    with store.reading() as connection:
        return _sightings(connection, name, sightings.latest_raised(connection, name, limit, days))


def other_articles(store: Store, name: str, limit: int, offset: int = 0) -> tuple[list[Sighting], bool]:
    """Those that have a watched name and are in no incident on it, newest first; and whether more follow."""
    with store.reading() as connection:
        numbers = sightings.outside_incidents(connection, _stored(connection, name).watchlist, limit + 1, offset)
        return _sightings(connection, name, numbers[:limit]), len(numbers) > limit


def remove_watchlist(store: Store, name: str) -> None:
    """With the alerts that still wait."""

    def remove(connection: Connection) -> None:
        incidents.reserve(connection, 0)
        _stored(connection, name)
        watchlists.remove(connection, name)
        outbox.keep_receivers(connection, name, [])

    store.run(remove)


def list_watchlists(store: Store) -> list[WatchlistState]:
    with store.reading() as connection:
        return _states(connection, watchlists.stored(connection))


def get_watchlist(store: Store, name: str) -> WatchlistState:
    with store.reading() as connection:
        return _states(connection, [_stored(connection, name)])[0]


def definition_of(store: Store, name: str) -> Watchlist | None:
    with store.reading() as connection:
        return watchlists.load(connection, name)


def watchlist_names(store: Store) -> list[str]:
    with store.reading() as connection:
        return [found.watchlist.name for found in watchlists.stored(connection)]


def names_on(store: Store, name: str, limit: int | None = None) -> list[WatchedName]:
    with store.reading() as connection:
        return watchlists.names(connection, _stored(connection, name).watchlist.name, limit)


def watched_in(store: Store, name: str, found: Sequence[Incident], any_role: bool = False) -> dict[str, list[str]]:
    """By incident id, the watchlist's names whose part in it alerts. With `any_role`, all that it has."""
    names = {}
    with store.reading() as connection:
        watchlist, concern = _stored(connection, name).watchlist, Concern(connection)
        entity_ids = {entity.id for incident in found for entity in incident.entities}
        watched = watched_as(connection, entity_ids).get(name, {})
        for incident in found:
            about = watched if any_role else concern.entities(watchlist, incident, watched)
            own = (one for entity in incident.entities if entity.id in about for one in watched[entity.id])
            names[incident.id] = list(dict.fromkeys(own))
    return names


def columns_on(store: Store, name: str, names: Iterable[str]) -> dict[str, dict[str, str]]:
    """What else the list says of these names."""
    with store.reading() as connection:
        return columns_of(connection, name, set(names))


def latest_alerts(store: Store, name: str, limit: int) -> list[tuple[datetime, Incident]]:
    """Each with its incident as it now stands. Those dismissed or withdrawn since are left out."""
    with store.reading() as connection:
        _stored(connection, name)
        raised = alerts.latest(connection, name, limit)
        found = [(raised_at, listing.get_incident(connection, incident_id)) for incident_id, raised_at in raised]
    standing = {
        incident.id: (datetime.fromtimestamp(at, UTC), incident)
        for at, incident in found
        if incident and incident.sources
    }
    return list(standing.values())


def send_test(store: Store, settings: Settings, name: str) -> dict[str, str | None]:
    """Send a message to each of its URLs, now. Returns each one's error, by its label."""
    watchlist = get_watchlist(store, name)
    results = {}
    for destination in destinations_of(watchlist):
        title, body = wording_for(watchlist, destination, settings).test()
        failure = destination.send(title, body, os.urandom(12).hex(), settings.allow_host)
        results[destination.label] = failure.cause if failure else None
    return results


def offered_variables(store: Store) -> list[str]:
    """Those that the operator has named: by their prefix, or on the command line. A visitor may name no other."""
    with store.reading() as connection:
        in_use = {found.watchlist.notify_env for found in watchlists.stored(connection)}
    prefixed = (name for name, value in os.environ.items() if value and name.startswith(OFFERED))
    return sorted({*prefixed, *filter(None, in_use)})


def check_offered(store: Store, variable: str | None) -> None:
    if variable is not None and variable not in offered_variables(store):
        advice = f"start the server with the URLs in a variable whose name begins with {OFFERED}"
        raise ConfigurationError(f"notify_env is not one of the variables that this server offers; {advice}")


def with_watchlist(connection: Connection, wanted: IncidentFilter) -> IncidentFilter:
    """The filter with the watchlist that it names, if any."""
    if wanted.watchlist is None:
        return wanted
    return replace(wanted, watched=resolved(connection, _stored(connection, wanted.watchlist).watchlist))


def _prepared(
    store: Store, name: str, wanted: Callable[[Connection], tuple[Watchlist, list[WatchedName]]]
) -> Callable[[Connection], None]:
    """The transaction that saves it. The slow work is done now, and again there only if someone else saves first."""

    def stamps(connection: Connection) -> list[str | None]:
        return [found.stamp for found in watchlists.stored(connection, name)]

    with store.reading() as connection:
        prepared_for = stamps(connection)
        prepared = NameSaver(*wanted(connection))
        prepared.prepare(connection)

    def save(connection: Connection) -> None:
        incidents.reserve(connection, 0)
        saver = prepared if stamps(connection) == prepared_for else NameSaver(*wanted(connection))
        watchlist, before = saver.watchlist, entities_on(connection, name)
        watchlists.save(connection, watchlist, len(saver.names))
        saver.save(connection)
        if before:
            note_held(connection, watchlist, entities_on(connection, name) - before)
        else:
            alerts.record_all(connection, resolved(connection, watchlist))
        saver.note_articles(connection)

    return save


def _has_words(watched: WatchedName) -> bool:
    return any(map(name_words, (watched.name, *watched.aliases)))


def _merged(names: Sequence[WatchedName], held: Sequence[WatchedName]) -> list[WatchedName]:
    """Each name once, with the answers that it had."""
    answers = {watched.name.casefold(): watched.answers for watched in held}
    merged: dict[str, WatchedName] = {}
    for watched in names:
        key = watched.name.casefold()
        first = merged.get(key, watched)
        aliases = tuple(dict.fromkeys(first.aliases + watched.aliases))
        merged[key] = first.model_copy(update={"aliases": aliases, "answers": answers.get(key, {}) | watched.answers})
    return list(merged.values())


def _sightings(connection: Connection, name: str, numbers: Sequence[int]) -> list[Sighting]:
    found = _stored(connection, name)
    return read_sightings(connection, found.watchlist, index_of(connection, found), numbers) if numbers else []


def _destinations(store: Store, watchlist: Watchlist) -> "list[Destination] | None":
    """Checks its URLs. None for a variable that was checked before and that only the sending processes have."""
    variable = watchlist.notify_env
    if variable is None:
        return []
    if variable not in os.environ and variable in offered_variables(store):
        return None
    return destinations_of(watchlist)


def _keep_receivers(connection: Connection, name: str, destinations: "list[Destination] | None") -> None:
    kept = None if destinations is None else [found.id for found in receivers_of(connection, name, destinations)]
    outbox.keep_receivers(connection, name, kept)


def _stored(connection: Connection, name: str) -> watchlists.StoredWatchlist:
    for found in watchlists.stored(connection, name):
        return found
    known = ", ".join(found.watchlist.name for found in watchlists.stored(connection))
    raise NotFound(
        f"there is no watchlist named {name!r:.100}; " + (f"there are: {known}" if known else "none has been added")
    )


def _states(connection: Connection, stored: Sequence[watchlists.StoredWatchlist]) -> list[WatchlistState]:
    waiting = sightings.waiting(connection) + Counter(alerts.waiting(connection))
    receivers = outbox.receiver_states(connection)
    states = []
    for found in stored:
        name = found.watchlist.name
        own = [state for receiver, state in receivers.items() if receiver.watchlist == name]
        progress = {
            "waiting": waiting.get(name, 0),
            "error": found.error,
            "receivers": sorted(own, key=lambda state: state.label),
        }
        states.append(WatchlistState.model_validate(dict(found.watchlist) | progress | {"size": found.size}))
    return states


def _spelt_as_in_schemas(store: Store, watchlist: Watchlist) -> tuple[Watchlist, list[str]]:
    """A misspelt type or role would match nothing, for ever and in silence."""
    known = _known_types(store) if watchlist.types or watchlist.roles else []
    spellings = {
        name: [kind.name for kind in known if name_key(kind.name) == name_key(name)] for name in watchlist.types
    }
    types = tuple(dict.fromkeys(spelling for name, found in spellings.items() for spelling in found or [name]))
    chosen = [kind for kind in known if not types or kind.name in types]
    warnings = [
        f"no known schema has the type {name!r}; check that yours does"
        for name, found in spellings.items()
        if not found
    ]
    warnings += [
        f"no known event type{' of these' if types else ''} has the role {role!r}; check that yours does"
        for role in watchlist.roles
        if not any(kind.role(role) for kind in chosen)
    ]
    return watchlist.model_copy(update={"types": types}), warnings


def _known_types(store: Store) -> list[EventType]:
    with store.reading() as connection:
        recent = snapshots.snapshot_ids(connection)[-50:]
        schemas = [snapshots.load_snapshot(connection, snapshot_id).ontology for snapshot_id in recent]
    return [kind for schema in (*schemas, *map(load_schema, builtin_names())) for kind in schema.types]
