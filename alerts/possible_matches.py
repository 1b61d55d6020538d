"""The safety net under extraction: articles that name a watched name, and which of them alert as possible matches."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from ..incidents.entities.names import name_words
from ..schemas.event import Event
from ..schemas.incident import Incident
from ..schemas.incident_detail import IncidentDetail
from ..schemas.watchlist import Sighting, Watchlist
from ..schemas.work import DocumentInfo
from ..store.alerts import sightings, watchlists
from ..store.alerts.sightings import Article, Seen, Told
from ..store.database import Connection
from ..store.dialect import clock
from ..store.incidents.incidents import load
from ..store.incidents.reports import time_of
from ..text.windows import sentence_around
from .concern import Concern
from .informants import is_only_cited
from .mentions import Mention, find_mentions
from .watched_names import NameIndex

OPENING = 500
"""Characters, for each time that the article has the name: a story may begin with a scene, and then stay on it."""
SAME_NEWS = 14 * 86_400
"""Within so long of an alert on a name, an article that gave no incident is taken for more of the same."""
HELD_ARTICLES = 2000
"""So many of the latest are searched when a watchlist's names are saved."""


@dataclass(frozen=True, slots=True)
class ResolvedArticle:
    """An article whose incidents have just been written. It may have no events."""

    document: DocumentInfo
    text: str
    events: Sequence[Event]
    """As decisions leave them, with their entities and `incident_id`."""
    reports: Mapping[str, Incident] = field(default_factory=dict)
    """By an incident's id, what this article alone says of it."""


def note_articles(
    connection: Connection,
    watchlist: Watchlist,
    index: NameIndex,
    articles: Sequence[ResolvedArticle],
    incidents: Mapping[str, Incident],
    watched: Mapping[str, Sequence[str]],
) -> None:
    """After their incidents have alerted. `watched` gives the list's names for each of those incidents' entities."""
    in_any_role = watchlist.model_copy(update={"roles": ()})
    matching = watchlists.still_matching(connection, in_any_role, list(incidents), watched) if watched else set()
    seen: list[Seen] = []
    for article in articles:
        document = article.document
        if document.duplicate_of or document.profile not in (watchlist.profiles or [document.profile]):
            continue
        own = [incidents[key] for key in {event.incident_id or "" for event in article.events} if key in incidents]
        types = _watched_types(watchlist, article.events) if watchlist.possible_matches and document.is_news else []
        for name, mentions in find_mentions(index, document.title, article.text).items():
            is_possible = types and _is_possible(article, mentions, own, matching, watched)
            if is_possible or any(mention.form != "faint" for mention in mentions):
                reported = time_of(document.published)
                seen.append(Seen(document.document_id, name, document.profile, reported, types if is_possible else []))
    revised = [article.document.document_id for article in articles if article.document.revision > 1]
    sightings.remove_unraised(connection, revised, watchlist.name)
    raised = _news_among(connection, watchlist, [one for one in seen if one.types])
    due_at = watchlist.due_after(clock(connection)) if raised and watchlist.notify_env else None
    sightings.add(connection, watchlist, [one if one in raised else one._replace(types=[]) for one in seen], due_at)


def held_articles(
    connection: Connection, watchlist: Watchlist, index: NameIndex, searched: dict[Article, list[str]]
) -> list[Seen]:
    """The latest that have been read and have a name. `searched` keeps each one's names for a second call."""
    latest = list(sightings.latest_articles(connection, watchlist.profiles, index.rarest_words, HELD_ARTICLES))
    for row in set(latest) - searched.keys():
        found = find_mentions(index, row.title, row.text)
        searched[row] = [name for name in found if any(mention.form != "faint" for mention in found[name])]
    return [
        Seen(row.document_id, name, row.profile, time_of(row.published, row.finished_at), [])
        for row in latest
        for name in searched[row]
    ]


def read_sightings(
    connection: Connection, watchlist: Watchlist, index: NameIndex, numbers: Sequence[int]
) -> list[Sighting]:
    """From the articles as they now stand. One that is gone, or has the name no more, is left out."""
    rows = sightings.read(connection, numbers)
    possible = [row.seen for row in rows if row.raised_at]
    told = _alerts_near(connection, watchlist, possible)
    found = []
    mentions_in: dict[str, dict[str, list[Mention]]] = {}
    for row in rows:
        seen = row.seen
        if seen.document_id not in mentions_in:
            mentions_in[seen.document_id] = find_mentions(index, row.title, row.text)
        if not (mentions := mentions_in[seen.document_id].get(seen.name)):
            continue
        first = min(mentions, key=lambda mention: mention.in_title)
        words = (row.title or "") if first.in_title else row.text
        since = [alert.incident_id for alert in told if alert.is_news and _is_same_news(seen, alert)]
        found.append(
            Sighting(
                name=seen.name,
                written=words[first.start : first.end],
                sentence=" ".join(words[slice(*sentence_around(words, first.start, first.end))].split()),
                document_id=seen.document_id,
                profile=seen.profile,
                source=row.source,
                title=row.title,
                url=row.url,
                reported=datetime.fromtimestamp(seen.reported, UTC),
                types=seen.types,
                raised=datetime.fromtimestamp(row.raised_at, UTC) if row.raised_at else None,
                incident_id=next(iter(since), None),
            )
        )
    return found


def foretold_among(connection: Connection, watchlist: str, details: Sequence[IncidentDetail]) -> set[str]:
    """The ids of those incidents whose news has been a possible match."""
    told = [
        Told(detail.incident.id, name, detail.incident.first_reported.timestamp(), [detail.incident.event_type], True)
        for detail in details
        for name in detail.watched_names
    ]
    raised = sightings.raised_near(connection, watchlist, told, SAME_NEWS) if told else []
    return {alert.incident_id for alert in told if any(_is_same_news(seen, alert) for seen in raised)}


def _watched_types(watchlist: Watchlist, events: Sequence[Event]) -> list[str]:
    """A reader that misses a happening often takes its mentions for general remarks, so those count as stated."""
    modalities = {*watchlist.modalities, *(("generic", "hypothetical") if "actual" in watchlist.modalities else ())}
    return sorted(
        {
            event.event_type
            for event in events
            if event.event_type in (watchlist.types or [event.event_type])
            and event.modality in (modalities or [event.modality])
            and event.confidence >= watchlist.min_confidence
        }
    )


def _is_possible(
    article: ResolvedArticle,
    mentions: Sequence[Mention],
    own: Sequence[Incident],
    matching: Collection[str],
    watched: Mapping[str, Sequence[str]],
) -> bool:
    """Whether the article opens with the name, and neither a `matching` incident nor its words give it a part."""
    name, in_title = mentions[0].name, mentions[0].in_title
    naming = (incident for incident in own if any(name in watched.get(one.id, ()) for one in incident.entities))
    holding = [incident for incident in naming if incident.id in matching]
    subjects = {name_words(incident.subject) for incident in own if incident.subject}
    is_subject = any(mention.words in subjects for mention in mentions)
    # What was taken for a look back is the news after all if the headline has it.
    if holding and not (in_title and is_subject and all(incident.background for incident in holding)):
        return False
    written = [mention for mention in mentions if mention.form != "faint"]
    opens = any(mention.in_title or mention.start < OPENING * len(mentions) for mention in written)
    return is_subject or (opens and not is_only_cited(written, article.document.title or "", article.text))


def _news_among(connection: Connection, watchlist: Watchlist, possible: Sequence[Seen]) -> list[Seen]:
    """Not those that a reviewer has ruled on, nor those whose name has alerted for the same news."""
    if not possible:
        return []
    settled = sightings.settled(connection, watchlist.name, possible)
    earlier: list[Seen | Told] = [
        *_alerts_near(connection, watchlist, possible),
        *sightings.raised_near(connection, watchlist.name, possible, SAME_NEWS),
    ]
    news = []
    for seen in possible:
        if (seen.document_id, seen.name) not in settled and not any(_is_same_news(seen, other) for other in earlier):
            news.append(seen)
            earlier.append(seen)
    return news


def _alerts_near(connection: Connection, watchlist: Watchlist, seen: Sequence[Seen]) -> list[Told]:
    """Without those in which the name has a part that does not alert, such as a finder's."""
    near = sightings.alerts_near(connection, watchlist, seen, SAME_NEWS)
    entity_ids, concern = {entity_id for entity_id, _ in near}, Concern(connection)
    about = {
        summary.incident.id: concern.entities(watchlist, summary.incident, entity_ids)
        for summary in load(connection, ids={told.incident_id for _, told in near}).values()
    }
    return [told for entity_id, told in near if entity_id in about.get(told.incident_id, ())]


def _is_same_news(seen: Seen, other: Seen | Told) -> bool:
    is_near = abs(seen.reported - other.reported) <= SAME_NEWS
    return seen.name == other.name and is_near and not set(seen.types).isdisjoint(other.types)
