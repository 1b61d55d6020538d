"""What is near an incident and not in it. Both are worked out when asked for, so that no article pays for them."""

from datetime import UTC

from ..incidents.grouping import score
from ..incidents.grouping.candidates import PER_KEY, searches, shortlist
from ..incidents.grouping.score import compare
from ..incidents.grouping.traits import Traits, of_whole_article
from ..schemas.incident import Coverage, Incident, NearMiss
from ..store.database import Connection
from ..store.incidents import coverage, incidents, listing
from ..store.incidents.details import IncidentDetailReader
from ..store.review import rulings
from ..text.frequencies import zipf
from ..text.terms import terms
from ..text.words import plain

MAX_NEAR_MISSES = 5


def near_misses(connection: Connection, incident: Incident) -> list[NearMiss]:
    """Other incidents that may be the same happening, the likeliest first."""
    if (own := _traits(connection, incident)) is None:
        return []
    number, traits = own
    found = incidents.candidates(connection, searches(traits), PER_KEY).values()
    others = incidents.load(connection, shortlist([other for _, other in hits if other != number] for hits in found))
    shown = listing.read(connection, list(others))
    misses = [
        NearMiss(incident=shown[key], match=compare(traits, Traits(other, traits.event_type)))
        for key, other in others.items()
        if other.incident.sources
    ]
    settled = rulings.pinned(connection, [incident.id, *(miss.incident.id for miss in misses)])
    parted = settled if incident.id in settled else set()  # a reviewer has chosen the sources of both
    near = [miss for miss in misses if miss.match.reaches(score.NEAR) and miss.incident.id not in parted]
    return sorted(near, key=lambda miss: -(miss.match.chance or 0))[:MAX_NEAR_MISSES]


def related_coverage(connection: Connection, incident: Incident) -> list[Coverage]:
    """Articles that name its subject and read like its reports, but have no event of its type. The earliest first."""
    words = [word for word in (incident.subject or "").split() if terms(word)]
    if not words or (own := _traits(connection, incident)) is None:
        return []
    related = []
    kind = incident.model_dump(include={"id", "schema_name", "profile", "event_type", "modality"})
    for article in coverage.nearby_articles(connection, incident, min(words, key=lambda word: zipf(plain(word)))):
        published = article.published and article.published.astimezone(UTC)
        reported = published or article.stored
        whole = of_whole_article(kind, article.title, article.opening, reported, is_dated=bool(published))
        match = compare(own[1], Traits(whole, own[1].event_type))
        if match.reaches(score.SAME):
            named = {name: getattr(article, name) for name in ("document_id", "source", "title", "url")}
            related.append(Coverage(**named, reported=reported, match=match))
    return sorted(related, key=lambda article: article.reported)


def _traits(connection: Connection, incident: Incident) -> tuple[int, Traits] | None:
    """With its number. None for one that is withdrawn."""
    for number, summary in incidents.load(connection, ids=[incident.id]).items():
        if event_type := IncidentDetailReader(0).event_type(connection, incident):
            return number, Traits(summary, event_type)
    return None
