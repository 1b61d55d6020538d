"""Matching incidents and articles with watchlists, in the transaction that changes them."""

from collections.abc import Collection, Iterable, Sequence, Set

from ..incidents.entities.directory import Directory
from ..incidents.entities.names import name_words
from ..schemas.entity import EntityKind
from ..schemas.incident import Incident
from ..schemas.queries import Watched
from ..schemas.watchlist import SURE, WatchedName, Watchlist
from ..store.alerts import alerts, sightings, watchlists
from ..store.alerts.sightings import Article, Seen
from ..store.alerts.watchlists import Key, StoredWatchlist
from ..store.database import Connection
from ..store.dialect import chunks
from ..store.incidents import entities, incidents
from .concern import Concern
from .news import note_incidents
from .possible_matches import ResolvedArticle as ResolvedArticle
from .possible_matches import held_articles, note_articles
from .standing import follow_names
from .watched_names import NameIndex, keys_of, longer_forms
from .watching import watched_as

_INDEXES_KEPT = 256
_indexes: dict[str, NameIndex] = {}
"""By stamp, so that an article costs no more with many names than with few."""


def raise_alerts(
    connection: Connection,
    changed: Iterable[Incident],
    articles: Sequence[ResolvedArticle] = (),
    is_news: bool = True,
) -> None:
    """Alert for each watched name that is new to the story of one of these, as just written. Needs the incidents' lock.

    `articles` are those that changed them, and may alert as possible matches. What is not news is only noted, so that
    it does not alert later either.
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
            note_incidents(connection, watchlist, named.values(), watched, articles, is_news)
        note_articles(connection, watchlist, indexes[watchlist], articles, named, watched)
        if not found.stamp:
            upgraded[watchlist].note_articles(connection)


def raise_alerts_for(connection: Connection, incident_ids: Set[str], former: Set[str], is_news: bool) -> None:
    """After a decision, whose articles were in the `former` incidents."""
    if stored := watchlists.stored(connection):
        for found in stored if former != incident_ids else ():
            follow_names(connection, found.watchlist, former, incident_ids)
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
        sightings.remove_unlisted(connection, self.watchlist.name, self._respelt)

    def note_articles(self, connection: Connection) -> None:
        """They are listed, and never alert."""
        sightings.add(connection, self.watchlist, self._articles(connection), None, is_held=True)

    def _respelt(self, former: str) -> str | None:
        return next((name for name, form in self.index.forms(name_words(former)) if form in SURE), None)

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
    """Note as no news the entities that would alert now, and in any role those just `added` to the watchlist.

    One that is only listed can still alert, once an article or a reviewer gives it another part.
    """
    concern = Concern(connection)
    for chunk in chunks(alerts.unknown(connection, resolved(connection, watchlist))):
        doubtful = incidents.load(connection, ids={key for key, entity in chunk if entity not in added})
        found = {summary.incident.id: summary.incident for summary in doubtful.values()}
        held = [
            alert
            for alert in chunk
            if alert.entity in added or concern.entities(watchlist, found[alert.incident_id], [alert.entity])
        ]
        alerts.record(connection, watchlist.name, held)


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


def _upgrade(connection: Connection, found: StoredWatchlist) -> NameSaver:
    """Give an earlier release's watchlist today's forms of its names. What that release stored does not alert."""
    names = {watched.name: watched for watched in watchlists.names(connection, found.watchlist.name)}
    saver = NameSaver(found.watchlist, list(names.values()))
    saver.save(connection)
    alerts.record_all(connection, resolved(connection, found.watchlist), found.held_until)
    return saver
