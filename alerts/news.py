"""Which of the watched names in changed incidents are news to a watchlist."""

from collections.abc import Collection, Container, Mapping, Sequence

from ..schemas.incident import Incident
from ..schemas.watchlist import Watchlist
from ..store.alerts import alerts, past, watchlists
from ..store.alerts.alerts import Alert
from ..store.database import Connection
from ..store.dialect import clock
from ..store.incidents import incidents
from .concern import Concern
from .possible_matches import ResolvedArticle
from .watching import Names, watched_as


def note_incidents(
    connection: Connection,
    watchlist: Watchlist,
    changed: Collection[Incident],
    watched: Mapping[str, Names],
    articles: Sequence[ResolvedArticle],
    is_news: bool,
) -> None:
    """An incident is no news if only second readings changed it, or its article has alerted for it before."""
    concern = Concern(connection)
    about = {incident.id: concern.entities(watchlist, incident, watched) for incident in changed}
    hit = {incident.id: incident for incident in changed if about[incident.id]}
    if not hit:
        return
    matching = watchlists.still_matching(connection, watchlist, list(hit), watched)
    reported = _not_merely_recalled(connection, [key for key in matching if not _is_set_aside(hit[key])])
    earlier = past.of_documents(connection, [article.document.document_id for article in articles])
    stories = alerts.stories_of(connection, watchlist.name, sorted(reported))
    noted = [Alert(key, entity) for key in sorted(matching) for entity in sorted(about[key])]
    others = {alert.entity for story in stories.values() for alert in story.alerts} | {one.entity for one in earlier}
    if others := others - watched.keys():
        watched = {**watched_as(connection, others).get(watchlist.name, {}), **watched}
    repeated = {
        alert
        for alert in noted
        if alert.incident_id in stories and _is_known_otherwise(alert, stories[alert.incident_id], watched)
    }
    news, spoken, passed_over = set[Alert](), set[Alert](), set[Alert]()
    claimed: set[str] = set()
    for article in articles:
        homes = dict.fromkeys(event.incident_id for event in article.events)
        own = [hit[key] for key in homes if key in hit]
        ours = (article.document.document_id, watchlist.name)
        repeated.update(_repeated(own, watched, [alert for alert in earlier if alert[:2] == ours]))
        claimed.update(incident.id for incident in own)
        if article.document.is_news:
            passing = {key for key, report in article.reports.items() if report.background}
            speaking = _speaking([incident for incident in own if incident.id in reported], passing, about, watched)
            named = {Alert(key, entity.id) for key, report in article.reports.items() for entity in report.entities}
            news |= speaking
            spoken |= speaking & named
            passed_over |= named - speaking
    news -= passed_over - spoken  # as it would be if the article that brings a name had come by itself
    if is_news and all(article.document.is_news for article in articles):
        news |= _speaking([hit[key] for key in hit if key in reported - claimed], (), about, watched)
    noted = [alert for alert in noted if alert in repeated or alert.incident_id in reported]
    raised = news - repeated
    due_at = watchlist.due_after(clock(connection)) if raised and watchlist.notify_env else None
    noted.sort(key=lambda alert: (alert not in repeated, alert not in raised))  # since only a name's first speaks
    alerts.record(connection, watchlist.name, noted, raised, due_at)


def _is_known_otherwise(alert: Alert, story: alerts.Story, watched: Mapping[str, Names]) -> bool:
    """Whether the story has had its names under other aliases, or has alerted under an earlier release."""
    others = {entity for _, entity in story.alerts} - {alert.entity}
    return "" in others or {name for entity in others for name in watched.get(entity, ())} >= {*watched[alert.entity]}


def _repeated(hit: Sequence[Incident], watched: Mapping[str, Names], earlier: Sequence[past.PastAlert]) -> list[Alert]:
    """The names that the article has alerted for, in these incidents or in one of their kind that it has left."""
    standing = {incident.id for incident in hit}
    left = {
        (watched.get(alert.entity), alert.profile, alert.event_type, alert.modality)
        for alert in earlier
        if alert.incident_id not in standing
    }
    returned = {(watched.get(alert.entity), alert.incident_id) for alert in earlier}
    return [
        Alert(incident.id, entity.id)
        for incident in hit
        for entity in incident.entities
        if (name := watched.get(entity.id))
        and (
            (name, incident.id) in returned or (name, incident.profile, incident.event_type, incident.modality) in left
        )
    ]


def _speaking(
    hit: Sequence[Incident], passing: Container[str], about: Mapping[str, set[str]], watched: Mapping[str, Names]
) -> set[Alert]:
    """What may be background alerts in case it is news, but not where its article alerts for that name anyway.

    `passing` are the incidents that this article has as background, whatever other articles make of them.
    """
    sure = [incident for incident in hit if incident.id not in passing and not incident.background]
    telling = sure + [incident for incident in hit if not incident.background or incident.sources == 1]
    first = {watched[entity]: incident.id for incident in reversed(telling) for entity in about[incident.id]}
    return {
        Alert(incident.id, entity)
        for incident in hit
        for entity in about[incident.id]
        if incident in sure or first.get(watched[entity], incident.id) == incident.id
    }


def _is_set_aside(incident: Incident) -> bool:
    return incident.background and incident.background_reviewed


def _not_merely_recalled(connection: Connection, incident_ids: list[str]) -> set[str]:
    """ "It follows last year's breach at Acme" is no news of Acme."""
    summaries = incidents.load(connection, incidents.numbers_of(connection, incident_ids))
    return {summary.incident.id for summary in summaries.values() if not summary.recalled}
