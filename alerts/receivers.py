"""A watchlist's alerts on their way out: into the outbox for each of its URLs, and from there to Apprise."""

import os
import re
from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING

import structlog

from ..schemas.errors import ConfigurationError
from ..schemas.incident_detail import IncidentDetail, by_story
from ..schemas.value import digest
from ..schemas.watchlist import PendingAlert, Receiver, Watchlist
from ..settings.all import Settings
from ..store.alerts import alerts, outbox, watchlists
from ..store.database import Connection, Store
from ..store.incidents.details import IncidentDetailReader
from .matching import with_watched_names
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
        due = alerts.take_due(connection, name)
        if not due:
            return []
        receivers = receivers_of(connection, name, destinations)
        outbox.save_receivers(connection, receivers)
        pendings = [PendingAlert(incidents=story) for story in due]
        if watchlist.digest_at is not None:
            pendings = [PendingAlert(incidents=list(chain.from_iterable(due)), is_digest=True)]
        messages = [
            (digest(receiver.id, pending.incidents), receiver.id, pending.model_dump_json())
            for receiver in receivers
            for pending in pendings
        ]
        outbox.enqueue(connection, messages)
        return [receiver.id for receiver in receivers]

    return store.run(post)


def send_alert(store: Store, settings: Settings, receiver: Receiver, message: outbox.Message) -> "SendFailure | None":
    """Word it as things now stand. An incident that was dismissed meanwhile, or matches no more, is left out."""
    pending = PendingAlert.model_validate_json(message.body)
    with store.reading() as connection:
        watchlist = watchlists.load(connection, receiver.watchlist)
        details = _to_tell(connection, watchlist, pending.incidents) if watchlist else []
    if watchlist is None or not details:
        return None
    destinations = destinations_of(watchlist)
    with store.reading() as connection:
        receiver_ids = [found.id for found in receivers_of(connection, watchlist.name, destinations)]
    destination = dict(zip(receiver_ids, destinations, strict=True)).get(receiver.id)
    if destination is None:
        advice = "put it back, or add the watchlist again to drop what waits for it"
        raise ConfigurationError(f"{watchlist.notify_env} no longer has this URL; {advice}")
    wording = wording_for(watchlist, destination, settings)
    stories = list(by_story(details))
    is_one = len(stories) == 1 and not pending.is_digest  # a story may have come apart while it waited
    title, body = wording.alert(stories[0]) if is_one else wording.digest(stories)
    return destination.send(title, body, message.id, settings.allow_host)


def _to_tell(connection: Connection, watchlist: Watchlist, incident_ids: Sequence[str]) -> list[IncidentDetail]:
    current = alerts.to_tell(connection, watchlist.name, incident_ids)
    details = with_watched_names(
        connection, IncidentDetailReader(SOURCES_READ).read(connection, current), watchlist.name
    )
    still = watchlists.still_matching(connection, watchlist, current, details[0].watched if details else ())
    return [detail for detail in details if detail.incident.id in still]
