"""Matching incidents and articles with watchlists, in the transaction that changes them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from ..incidents.entities.directory import Directory
from ..schemas.entity import EntityKind
from ..schemas.incident import Incident
from ..schemas.incident_detail import IncidentDetail
from ..schemas.queries import Watched
from ..schemas.watchlist import WatchedName, Watchlist
from ..store.alerts import alerts, past, sightings, watchlists
from ..store.alerts.sightings import Article, Seen
from ..store.alerts.watchlists import Key, StoredWatchlist
from ..store.database import Connection
from ..store.dialect import chunks, clock
from ..store.incidents import entities, incidents
from .concern import Concern
from .gained_names import Earlier, gained_names
from .possible_matches import ResolvedArticle as ResolvedArticle
from .possible_matches import held_articles, note_articles
from .watched_names import NameIndex, keys_of, longer_forms

_INDEXES_KEPT = 256
_indexes: dict[str, NameIndex] = {}
"""By stamp, so that an article costs no more with many names than with few."""


def raise_alerts(
    connection: Connection,
    changed: Iterable[Incident],
    articles: Sequence[ResolvedArticle] = (),
    is_news: bool = True,
    before: Earlier | None = None,
) -> None:
    """Alert for each of these, as just written, that a watchlist matches for the first time. Needs the incidents' lock.

    `articles` are those that changed them, and may alert as possible matches. What is not news is only noted, so that
    it does not alert later either. With `before`, so does a watched name that a known story gains.
    """
    named = {incident.id: incident for incident in changed if incident.sources and incident.entities}
    stored = watchlists.stored(connection) if named or articles else []
    if not stored:
        return
    parties = {(entity.id, entity.name, entity.kind) for incident in named.values() for entity in incident.entities}
    upgraded = {found.watchlist: _upgrade(connection, found) for found in stored if not found.stamp}
    indexes = {
        found.watchlist: index_of(connection, found) if found.stamp else upgraded[found.watchlist].index
        for found in stored
    }
    for watchlist, index in indexes.items():
        watchlists.add_keys(connection, watchlist.name, longer_forms(index, parties))
    watching = watched_as(connection, {entity_id for entity_id, _, _ in parties})
    for found in stored:
        watchlist, watched = found.watchlist, watching.get(found.watchlist.name, {})
        if watched:
            _alert(connection, watchlist, named.values(), watched, articles, is_news, before)
        note_articles(connection, watchlist, indexes[watchlist], articles, named, watched)
        if not found.stamp:
            upgraded[watchlist].note_articles(connection)


def raise_alerts_for(connection: Connection, incident_ids: Collection[str], is_news: bool) -> None:
    if watchlists.exist(connection):
        summaries = incidents.load(connection, incidents.numbers_of(connection, list(incident_ids)))
        raise_alerts(connection, (summary.incident for summary in summaries.values()), is_news=is_news)


class NameSaver:
    """Saves a list's names, with what the store holds on them. Each entity and article is searched only once, so
    whatever `prepare` has seen costs little under the lock."""

    def __init__(self, watchlist: Watchlist, names: Sequence[WatchedName]) -> None:
        self.watchlist, self.names = watchlist, names
        self._keys = [key for watched in names for key in keys_of(watched)]
        self.index = NameIndex(self._keys)
        self._longer: dict[tuple[str, str, EntityKind], list[Key]] = {}
        self._searched: dict[Article, list[str]] = {}

    def prepare(self, connection: Connection) -> None:
        self._longer_forms(connection)
        self._articles(connection)

    def save(self, connection: Connection) -> None:
        """Needs the incidents' lock."""
        keys = [*self._longer_forms(connection), *self._keys]
        watchlists.save_names(connection, self.watchlist.name, self.names, keys)
        sightings.remove_unlisted(connection, self.watchlist.name)

    def note_articles(self, connection: Connection) -> None:
        """They are listed, and never alert."""
        sightings.add(connection, self.watchlist, self._articles(connection), None, is_held=True)

    def _longer_forms(self, connection: Connection) -> list[Key]:
        held = watchlists.entities_of_several_words(connection)
        self._longer |= {entity: longer_forms(self.index, [entity]) for entity in held if entity not in self._longer}
        return [key for entity in held for key in self._longer[entity]]

    def _articles(self, connection: Connection) -> list[Seen]:
        return held_articles(connection, self.watchlist, self.index, self._searched)


def note_rebuilt(connection: Connection) -> None:
    """Let each watchlist know the incidents that it would now alert for, with no alert. Needs the incidents' lock."""
    for found in watchlists.stored(connection):
        if found.stamp:
            longer = longer_forms(index_of(connection, found), watchlists.entities_of_several_words(connection))
            watchlists.add_keys(connection, found.watchlist.name, longer)
            note_held(connection, found.watchlist)
        else:
            _upgrade(connection, found).note_articles(connection)
            alerts.record_all(connection, resolved(connection, found.watchlist))


def note_held(connection: Connection, watchlist: Watchlist, added: Collection[str] = ()) -> None:
    """Note as no news the incidents that would alert now, and all that have an entity just `added` to the watchlist.

    One that only lists a name can still alert, once an article or a reviewer gives the name another part.
    """
    concern = Concern(connection)
    for chunk in chunks(alerts.unknown(connection, resolved(connection, watchlist))):
        found = [summary.incident for summary in incidents.load(connection, ids=chunk).values()]
        entity_ids = {entity.id for incident in found for entity in incident.entities}
        watched = watched_as(connection, entity_ids).get(watchlist.name, {})
        held = [
            incident.id
            for incident in found
            if any(entity.id in added for entity in incident.entities) or concern.entities(watchlist, incident, watched)
        ]
        alerts.record(connection, watchlist, held, watched, is_news=False, due_at=None)


def entities_on(connection: Connection, name: str) -> set[str]:
    return watchlists.all_sure_entities(connection, name) | aliases_on(connection, name)


def index_of(connection: Connection, found: StoredWatchlist) -> NameIndex:
    stamp = found.stamp or ""
    if (index := _indexes.get(stamp)) is None:
        if len(_indexes) >= _INDEXES_KEPT:
            _indexes.clear()
        index = _indexes[stamp] = NameIndex(watchlists.keys(connection, found.watchlist.name))
    return index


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
    columns = columns_of(connection, watchlist, set(watched.values()))
    return [replace(detail, watched=watched, watched_columns=columns) for detail in details]


def columns_of(connection: Connection, watchlist: str, names: Collection[str]) -> dict[str, dict[str, str]]:
    return {watched.name: watched.columns for watched in watchlists.names(connection, watchlist, among=names)}


def _upgrade(connection: Connection, found: StoredWatchlist) -> NameSaver:
    """Give an earlier release's watchlist today's forms of its names. What that release stored does not alert."""
    names = {watched.name: watched for watched in watchlists.names(connection, found.watchlist.name)}
    saver = NameSaver(found.watchlist, list(names.values()))
    saver.save(connection)
    alerts.record_all(connection, resolved(connection, found.watchlist), found.held_until)
    return saver


def _alert(
    connection: Connection,
    watchlist: Watchlist,
    changed: Iterable[Incident],
    watched: Mapping[str, str],
    articles: Sequence[ResolvedArticle],
    is_news: bool,
    before: Earlier | None,
) -> None:
    """An incident is no news if only second readings changed it, or its article has alerted for it before."""
    concern = Concern(connection)
    hit = {incident.id: incident for incident in changed if concern.entities(watchlist, incident, watched)}
    if not hit:
        return
    matching = watchlists.still_matching(connection, watchlist, list(hit), watched)
    reported = _not_merely_recalled(connection, [key for key in matching if not _is_set_aside(hit[key])])
    earlier = past.of_documents(connection, [article.document.document_id for article in articles])
    repeated: set[str] = set()
    news: set[str] = set()
    claimed: set[str] = set()
    for article in articles:
        homes = dict.fromkeys(event.incident_id for event in article.events)
        own = [hit[key] for key in homes if key in hit]
        ours = (article.document.document_id, watchlist.name)
        repeated.update(_repeated(own, watched, [alert for alert in earlier if alert[:2] == ours]))
        claimed.update(incident.id for incident in own)
        if article.document.is_news:
            news.update(_speaking([incident for incident in own if incident.id in reported]))
    if is_news and all(article.document.is_news for article in articles):
        news.update(_speaking([hit[key] for key in hit if key in reported - claimed]))
    due_at = watchlist.due_after(clock(connection)) if news and watchlist.notify_env else None
    if before is not None and news:
        told = {alert.entity for alert in earlier if alert.watchlist == watchlist.name}

        def names_of(entity_ids: Collection[str]) -> dict[str, str]:
            return watched_as(connection, entity_ids).get(watchlist.name, {})

        gained = gained_names(connection, watchlist, [hit[key] for key in sorted(news)], before, told, names_of)
        alerts.record_gained(connection, watchlist.name, gained, due_at)
    alerts.record(connection, watchlist, sorted(repeated), watched, is_news=False, due_at=None)
    alerts.record(connection, watchlist, sorted(news), watched, is_news=True, due_at=due_at)
    alerts.record(connection, watchlist, sorted(reported - news), watched, is_news=False, due_at=None)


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


def _speaking(hit: Sequence[Incident]) -> list[str]:
    """What may be background alerts in case it is news, but not where its article alerts for that subject anyway."""
    telling = [incident for incident in hit if not incident.background]
    telling += [incident for incident in hit if incident.background and incident.sources == 1]
    first = {incident.subject: incident.id for incident in reversed(telling)}
    return [
        incident.id
        for incident in hit
        if not (incident.background and incident.subject) or first.get(incident.subject, incident.id) == incident.id
    ]


def _is_set_aside(incident: Incident) -> bool:
    return incident.background and incident.background_reviewed


def _not_merely_recalled(connection: Connection, incident_ids: list[str]) -> set[str]:
    """ "It follows last year's breach at Acme" is no news of Acme."""
    summaries = incidents.load(connection, incidents.numbers_of(connection, incident_ids))
    return {summary.incident.id for summary in summaries.values() if not summary.recalled}
