"""Matching incidents with watchlists, in the transaction that changes them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from ..incidents.entities.directory import Directory
from ..schemas.incident import Incident
from ..schemas.incident_detail import IncidentDetail
from ..schemas.queries import Watched
from ..schemas.watchlist import Watchlist
from ..store.alerts import alerts, watchlists
from ..store.database import Connection
from ..store.dialect import clock
from ..store.incidents import entities, incidents


def raise_alerts(connection: Connection, changed: Iterable[Incident], is_news: bool = True) -> None:
    """Alert for each of these, as just written, that a watchlist matches for the first time. Needs the incidents' lock.

    What is not news is only noted, so that it does not alert later either.
    """
    named = [incident for incident in changed if incident.sources and incident.entities]
    if not named or not watchlists.exist(connection):
        return
    entity_ids = {participant.id for incident in named for participant in incident.entities}
    for name, watched in watched_as(connection, entity_ids).items():
        watchlist = watchlists.load(connection, name)
        if watchlist is None:
            continue
        hit = [incident.id for incident in named if any(participant.id in watched for participant in incident.entities)]
        due_at = watchlist.due_after(clock(connection)) if is_news and watchlist.notify_env else None
        alerts.record(connection, watchlist, _not_merely_recalled(connection, hit), watched, is_news, due_at)


def raise_alerts_for(connection: Connection, incident_ids: Collection[str], is_news: bool) -> None:
    if watchlists.exist(connection):
        accounts = incidents.load(connection, incidents.numbers_of(connection, list(incident_ids)))
        raise_alerts(connection, (account.incident for account in accounts.values()), is_news)


def note_what_is_held(connection: Connection, name: str | None = None) -> None:
    """Let one watchlist, or all, know every incident that it now matches, with no alert. Needs the incidents' lock."""
    for found in watchlists.stored(connection, name):
        alerts.record_all(connection, resolved(connection, found.watchlist))


def resolved(connection: Connection, watchlist: Watchlist) -> Watched:
    return Watched(watchlist, sorted(aliases_on(connection, watchlist.name)))


def aliases_on(connection: Connection, name: str | None) -> set[str]:
    """The further ids that articles and reviewers have given to the names on a watchlist, or on any."""
    linked = watchlists.linked_entity_ids(connection, name)
    directory = Directory(entities.spellings_around(connection, linked))
    return {member for entity_id in linked for member in directory.family(entity_id)} - linked


def watched_as(connection: Connection, entity_ids: Collection[str]) -> dict[str, dict[str, str]]:
    """By watchlist, those of these entities that it watches under any of their names, each with its name there."""
    directory = Directory(entities.spellings_around(connection, entity_ids))
    members = {member for entity_id in entity_ids for member in directory.family(entity_id)}
    found: dict[str, dict[str, str]] = {}
    for watchlist, member, name in watchlists.watching(connection, members):
        for entity_id in directory.family(member):
            found.setdefault(watchlist, {}).setdefault(entity_id, name)
    return found


def with_watched_names(
    connection: Connection, details: Sequence[IncidentDetail], watchlist: str
) -> list[IncidentDetail]:
    """All of them share one mapping."""
    entity_ids = {participant.id for detail in details for participant in detail.incident.entities}
    watched = watched_as(connection, entity_ids).get(watchlist, {})
    return [replace(detail, watched=watched) for detail in details]


def _not_merely_recalled(connection: Connection, incident_ids: list[str]) -> list[str]:
    """ "It follows last year's breach at Acme" is no news of Acme."""
    accounts = incidents.load(connection, incidents.numbers_of(connection, incident_ids))
    return [account.incident.id for account in accounts.values() if not account.features.recalled]
