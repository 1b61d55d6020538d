"""A watchlist's alerts on their way out: into the outbox for each of its URLs, and from there to Apprise."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

import structlog

from ..schemas.errors import ConfigurationError
from ..schemas.incident_detail import IncidentDetail, by_story
from ..schemas.value import digest
from ..schemas.watchlist import PendingAlert, Receiver, Sighting, Watchlist
from ..settings.all import Settings
from ..store.alerts import alerts, outbox, sightings, watchlists
from ..store.alerts.alerts import Alert
from ..store.database import Connection, Store
from ..store.incidents.details import IncidentDetailReader
from .matching import index_of
from .possible_matches import foretold_among, read_sightings
from .standing import Standing, take_due
from .watching import columns_of
from .wording import AlertFormatter

if TYPE_CHECKING:
    from .apprise_client import Destination
    from .apprise_guard import SendFailure

LOOK_AGAIN = 10.0
"""Seconds until a variable that could not be read is tried again, perhaps by another worker."""
SOURCES_READ = 50

log = structlog.get_logger()


def destinations_of(watchlist: Watchlist) -> list["Destination"]:
    from .apprise_client import destinations

    if watchlist.notify_env is None:
        raise ConfigurationError(f"the watchlist {watchlist.name} has nowhere to send; add it again with --notify-env")
    return destinations(watchlist.notify_env, os.environ)


def receivers_of(connection: Connection, name: str, destinations: Sequence["Destination"]) -> list[Receiver]:
    """Each destination's. A URL keeps its queue wherever it stands in the variable, and a new one takes over that of a
    URL of its service which has gone, since that is how a URL is mended."""
    stored = outbox.receivers(connection, name)
    fingerprints = {destination.fingerprint for destination in destinations}
    kept = {receiver.fingerprint: receiver for receiver in stored if receiver.fingerprint in fingerprints}
    gone = [receiver for receiver in stored if receiver.fingerprint not in fingerprints]
    receivers = []
    for destination in destinations:
        label, fingerprint = destination.label, destination.fingerprint
        before = kept.get(fingerprint)
        if before is None and (alike := [other for other in gone if _service(other.label) == _service(label)]):
            before = min(alike, key=lambda other: other.label != label)
            gone.remove(before)
        key = before.id if before else digest("receiver", name, fingerprint, [other.id for other in stored])
        receivers.append(Receiver(id=key, watchlist=name, label=label, fingerprint=fingerprint))
    return receivers


def _service(label: str) -> str:
    return re.sub(r" \d{1,2}$", "", label)


def wording_for(watchlist: Watchlist, destination: "Destination", settings: Settings) -> AlertFormatter:
    return AlertFormatter(
        watchlist.name, settings.page_address, destination.markup, destination.limit, destination.size
    )


def post_alerts(store: Store, name: str) -> list[str]:
    """Put what is due into the outbox, once for each URL, so that one that is down neither holds up nor repeats
    another's. Returns the receivers' ids."""
    with store.reading() as connection:
        watchlist = watchlists.load(connection, name)
    if watchlist is None:
        return []
    try:
        destinations = destinations_of(watchlist)
    except ConfigurationError as error:
        log.warning("alerts cannot be sent", watchlist=name, error=str(error))
        with store.transaction() as connection:
            watchlists.set_error(connection, name, str(error), LOOK_AGAIN)
        return []

    def post(connection: Connection) -> list[str]:
        watchlists.set_error(connection, name, None)
        due, possible = take_due(connection, watchlist), sightings.take_due(connection, name)
        if not (due or possible):
            return []
        receivers = receivers_of(connection, name, destinations)
        outbox.save_receivers(connection, receivers)
        parts = [*((story, []) for story in due), *(({}, numbers) for numbers in possible)]
        if is_digest := watchlist.digest_at is not None:
            parts = [({number: alert for story in due for number, alert in story.items()}, list(chain(*possible)))]
        messages = []
        for own, numbers in parts:
            keys = [(number, alert.entity) for number, alert in own.items()]
            body = PendingAlert(alerts=keys, possible=numbers, is_digest=is_digest).model_dump_json()
            messages += [(digest(receiver.id, *numbers, *own.items()), receiver.id, body) for receiver in receivers]
        outbox.enqueue(connection, messages)
        return [receiver.id for receiver in receivers]

    return store.run(post)


def send_alert(store: Store, settings: Settings, receiver: Receiver, message: outbox.Message) -> "SendFailure | None":
    """Word it as things now stand. An incident that was dismissed meanwhile, or matches no more, is left out."""
    pending = PendingAlert.model_validate_json(message.body)
    with store.reading() as connection:
        found = next(iter(watchlists.stored(connection, receiver.watchlist)), None)
        if found is None:
            return None
        watchlist = found.watchlist
        details = _to_tell(connection, watchlist, pending)
        possible = _still_possible(connection, found, pending.possible)
        names = {*(name for detail in details for name in detail.watched_names), *(one.name for one in possible)}
        columns = columns_of(connection, watchlist.name, names)
        foretold = foretold_among(connection, watchlist.name, details)
    if not (details or possible):
        return None
    destinations = destinations_of(watchlist)
    with store.reading() as connection:
        receiver_ids = [found.id for found in receivers_of(connection, watchlist.name, destinations)]
    destination = dict(zip(receiver_ids, destinations, strict=True)).get(receiver.id)
    if destination is None:
        advice = "put it back, or add the watchlist again to drop what waits for it"
        raise ConfigurationError(f"{watchlist.notify_env} no longer has this URL; {advice}")
    wording = replace(wording_for(watchlist, destination, settings), columns=columns, foretold=foretold)
    stories = list(by_story(details))
    if pending.is_digest or len(stories) > 1:  # a story may have come apart while it waited
        title, body = wording.digest(stories, possible)
    else:
        title, body = wording.alert(stories[0]) if stories else wording.possible_match(possible)
    return destination.send(title, body, message.id, settings.allow_host)


def _to_tell(connection: Connection, watchlist: Watchlist, pending: PendingAlert) -> list[IncidentDetail]:
    """Each incident with the names that are told of in it: those whose first alert in its story is one of these."""
    due = dict.fromkeys([*(Alert(key, "") for key in pending.incidents), *alerts.posted(connection, pending.alerts)])
    standing = Standing(connection, watchlist, (alert.incident_id for alert in due))
    stories = [standing.stories[key] for key, _ in due if key in standing.stories]
    noted = {key: story.alerts for story in stories for key in story.incident_ids if key in standing.about}

    def is_told(key: str, name: str) -> bool:
        own = (alert for alert in noted[key] if not alert.entity or name in standing.names.get(alert.entity, ()))
        return next(own, None) in due

    told = []
    for detail in IncidentDetailReader(SOURCES_READ).read(connection, list(noted)):
        key = detail.incident.id
        names = {one: [name for name in standing.names[one] if is_told(key, name)] for one in standing.about[key]}
        if watched := {entity: own for entity, own in names.items() if own}:
            told.append(replace(detail, watched=watched))
    return told


def _still_possible(connection: Connection, found: watchlists.StoredWatchlist, numbers: list[int]) -> list[Sighting]:
    """Without those for which an incident has alerted meanwhile."""
    if not (numbers and found.watchlist.possible_matches):
        return []
    read = read_sightings(connection, found.watchlist, index_of(connection, found), numbers)
    return [sighting for sighting in read if sighting.incident_id is None]
