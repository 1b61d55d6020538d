"""Matching incidents with watchlists, in the transaction that changes them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from ..incidents.entities.directory import Directory
from ..schemas.event import Event
from ..schemas.incident import Incident
from ..schemas.incident_detail import IncidentDetail
from ..schemas.queries import Watched
from ..schemas.watchlist import Watchlist
from ..schemas.work import DocumentInfo
from ..store.alerts import alerts, past, watchlists
from ..store.database import Connection
from ..store.dialect import clock
from ..store.incidents import entities, incidents


@dataclass(frozen=True, slots=True)
class ResolvedArticle:
    """An article whose incidents have just been written. It may have no events."""

    document: DocumentInfo
    text: str
    events: Sequence[Event]
    """As decisions leave them, with their entities and `incident_id`."""


def raise_alerts(
    connection: Connection, changed: Iterable[Incident], articles: Sequence[ResolvedArticle] = (), is_news: bool = True
) -> None:
    """Alert for each of these, as just written, that a watchlist matches for the first time. Needs the incidents' lock.

    `articles` are those that changed them. What is not news is only noted, so that it does not alert later either.
    Nor is an incident news if the article that brought it has alerted for the same happening before.
    """
    changed = list(changed)
    for article in sorted(articles, key=lambda article: not article.document.is_news):
        homes = {event.incident_id for event in article.events}
        own = [incident for incident in changed if incident.id in homes]
        _raise(connection, own, article.document.is_news, article.document.document_id)
        changed = [incident for incident in changed if incident.id not in homes]
    _raise(connection, changed, is_news and all(article.document.is_news for article in articles), None)


def _raise(connection: Connection, changed: Sequence[Incident], is_news: bool, document_id: str | None) -> None:
    named = [incident for incident in changed if incident.sources and incident.entities]
    if not named or not watchlists.exist(connection):
        return
    entity_ids = {participant.id for incident in named for participant in incident.entities}
    watching = watched_as(connection, entity_ids)
    earlier = past.of_document(connection, document_id) if watching and document_id else []
    for name, watched in watching.items():
        watchlist = watchlists.load(connection, name)
        if watchlist is None:
            continue
        hit = [incident for incident in named if any(participant.id in watched for participant in incident.entities)]
        repeated = _repeated(hit, watched, [alert for alert in earlier if alert.watchlist == name])
        alerts.record(connection, watchlist, repeated, watched, is_news=False, due_at=None)
        due_at = watchlist.due_after(clock(connection)) if is_news and watchlist.notify_env else None
        reported = _not_merely_recalled(connection, [incident.id for incident in hit if not _is_set_aside(incident)])
        beside = _beside_news(connection, watchlist, [incident for incident in hit if incident.id in reported], watched)
        alerts.record(connection, watchlist, [key for key in reported if key not in beside], watched, is_news, due_at)
        alerts.record(connection, watchlist, beside, watched, is_news=False, due_at=None)


def raise_alerts_for(connection: Connection, incident_ids: Collection[str], is_news: bool) -> None:
    if watchlists.exist(connection):
        summaries = incidents.load(connection, incidents.numbers_of(connection, list(incident_ids)))
        raise_alerts(connection, (summary.incident for summary in summaries.values()), is_news=is_news)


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


def _repeated(hit: Sequence[Incident], watched: Collection[str], earlier: Sequence[past.PastAlert]) -> list[str]:
    """Those that stand in the place of an incident of their kind and watched names, which the article has left."""
    standing = {incident.id for incident in hit}
    left = {
        (alert.entity, alert.profile, alert.event_type, alert.modality)
        for alert in earlier
        if alert.incident_id not in standing
    }
    returned = {alert.incident_id for alert in earlier}
    return [
        incident.id
        for incident in hit
        if incident.id in returned
        or all(
            (participant.id, incident.profile, incident.event_type, incident.modality) in left
            for participant in incident.entities
            if participant.id in watched
        )
    ]


def _beside_news(
    connection: Connection, watchlist: Watchlist, hit: Sequence[Incident], watched: Collection[str]
) -> list[str]:
    """What may be background alerts in case it is news, but not where its article alerts for that subject anyway."""
    doubted = [incident for incident in hit if incident.background]
    if not doubted:
        return []
    telling = [incident for incident in hit if not incident.background]
    telling += [incident for incident in doubted if incident.sources == 1]
    matching = watchlists.still_matching(connection, watchlist, [incident.id for incident in telling], watched)
    first = {incident.subject: incident.id for incident in reversed(telling) if incident.id in matching}
    return [
        incident.id
        for incident in doubted
        if incident.subject and first.get(incident.subject, incident.id) != incident.id
    ]


def _is_set_aside(incident: Incident) -> bool:
    return incident.background and incident.background_reviewed


def _not_merely_recalled(connection: Connection, incident_ids: list[str]) -> list[str]:
    """ "It follows last year's breach at Acme" is no news of Acme."""
    summaries = incidents.load(connection, incidents.numbers_of(connection, incident_ids))
    return [summary.incident.id for summary in summaries.values() if not summary.recalled]
