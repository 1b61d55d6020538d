"""Decisions on incidents: dismissing, joining and splitting them. Each is a ruling on every event concerned."""

from collections.abc import Sequence

from ..schemas.decision import Dismiss, Join, Split
from ..schemas.errors import Conflict, InputError
from ..schemas.incident import Incident
from ..schemas.queries import DecisionFilter
from ..schemas.value import digest
from ..store.database import Connection
from ..store.documents import records
from ..store.incidents import incidents, listing, reports
from ..store.review import articles as stored_articles
from ..store.review import decisions
from ..store.review.rulings import Article, Filed
from .articles import SHORTEST_ID, ArticleReader, Judged, ReviewedArticle, starts_id
from .proposal import Proposal, check_size, quoted, ruling_on

Mention = tuple[ReviewedArticle, Judged]

ANCHORS = 100
"""A join pins so many sources of the incident that keeps its id. Its later ones stay by matching, as new ones do."""


def dismiss(reader: ArticleReader, request: Dismiss) -> Proposal:
    incident = standing_incident(reader.connection, request.incident)
    check_size("dismiss", len(stored_articles.reporting(reader.connection, incident.id)))
    mentions = mentions_of(reader, incident)
    title = title_by(reader.connection, mentions[0])
    rulings = [
        ruling_on(reviewed, item, "dismiss", None if index else title)
        for index, (reviewed, item) in enumerate(mentions)
    ]
    return Proposal(rulings, articles_of(mentions), incident=incident.id)


def join(reader: ArticleReader, request: Join) -> Proposal:
    """The one with the most sources keeps its id, as in an automatic join; of equals, the first reported."""
    found = {
        incident.id: incident
        for incident in (standing_incident(reader.connection, given) for given in request.incidents)
    }
    if len(found) < 2:
        raise InputError(" and ".join(request.incidents), "these are one incident already")
    keeper, *joiners = sorted(found.values(), key=lambda incident: (-incident.sources, incident.first_reported))
    for joiner in joiners:
        _check_alike(keeper, joiner)
        check_size("join", len(stored_articles.reporting(reader.connection, joiner.id)))
    rulings: list[Filed] = []
    moving: list[Mention] = []
    for incident in (keeper, *joiners):
        mentions = mentions_of(reader, incident, ANCHORS if incident is keeper else None)
        rulings += pins(mentions, keeper.id, title_by(reader.connection, mentions[0]))
        moving += mentions if incident is not keeper else []
    return Proposal(rulings, articles_of(moving), incident=keeper.id)


def split(reader: ArticleReader, request: Split, after: int) -> Proposal:
    """The id stays with the earliest report. `after` is the last decision's number."""
    incident = standing_incident(reader.connection, request.incident)
    mentions = mentions_of(reader, incident)
    chosen: set[int] = set()
    for reference in request.documents:
        meant = {document_id for document_id, _ in records.find_documents(reader.connection, reference)}
        chosen |= _some(reference, [reviewed.document.document_id in meant for reviewed, _ in mentions], "sources")
    for reference in request.events:
        chosen |= _some(reference, [starts_id(reference, item.event.id) for _, item in mentions], "events")
    if not chosen:
        raise InputError(quoted(incident.title), "choose the sources or mentions that tell of another happening")
    if len(chosen) == len(mentions):
        raise InputError(quoted(incident.title), "that is the whole incident, and some of it must stay")
    staying = [mention for index, mention in enumerate(mentions) if (index in chosen) == (0 in chosen)]
    leaving = [mention for index, mention in enumerate(mentions) if (index in chosen) != (0 in chosen)]
    new_id = digest("split", incident.id, after, incidents.last_change(reader.connection))
    rulings = pins(staying, incident.id, title_by(reader.connection, staying[0])) + pins(leaving, new_id, None)
    return Proposal(rulings, articles_of(leaving), incident=incident.id if 0 in chosen else new_id)


def standing_incident(connection: Connection, reference: str) -> Incident:
    """By its id or the start of one."""
    could_be_id = len(reference) >= SHORTEST_ID and reference.isalnum()
    found = stored_articles.incidents_starting(connection, reference.lower()) if could_be_id else []
    incident = listing.get_incident(connection, found[0]) if len(found) == 1 else None
    if incident is None:
        raise InputError(reference, "several incidents' ids start so" if found else "no incident has this id")
    if incident.sources:
        return incident
    last = decisions.entries(connection, DecisionFilter(incident=incident.id, standing=True), 1)
    why = f"by {last[0].reviewer}, in decision {last[0].number}" if last else "by a revision of its sources"
    raise Conflict(f"The incident {incident.id[:12]} has been withdrawn {why}. Nothing was changed.")


def _check_alike(one: Incident, other: Incident) -> None:
    both = f"{one.id[:12]} and {other.id[:12]}"
    if one.profile != other.profile:
        raise InputError(both, f"they belong to different profiles, {one.profile} and {other.profile}")
    for part, ours, theirs in (("type", one.event_type, other.event_type), ("modality", one.modality, other.modality)):
        if ours != theirs:
            raise InputError(both, f"one is {ours} and the other {theirs}; correct the {part} of one's events first")


def mentions_of(reader: ArticleReader, incident: Incident, sources: int | None = None) -> list[Mention]:
    """Earliest first, in all of its sources or so many."""
    found = filter(None, map(reader.published, stored_articles.reporting(reader.connection, incident.id, sources)))
    if mentions := [(own, item) for own in found for item in own.review.judged if own.home(item) == incident.id]:
        return mentions
    raise Conflict(f"The sources of {quoted(incident.title)} are being read just now. Try again shortly.")


def _some(reference: str, matches: Sequence[bool], what: str) -> set[int]:
    if not any(matches):
        raise InputError(reference, f"it is not among the incident's {what}; a copy follows its original")
    return {index for index, matched in enumerate(matches) if matched}


def pins(mentions: Sequence[Mention], incident_id: str, note: str | None) -> list[Filed]:
    found: list[Filed] = []
    for reviewed, item in mentions:
        kind = item.event.event_type, item.event.modality
        found.append(ruling_on(reviewed, item, "pin", None if found else note, incident=incident_id, kind=kind))
    return found


def title_by(connection: Connection, mention: Mention) -> str:
    """The incident's title by this one article, so that deleting the article takes the words out of the log."""
    reviewed, item = mention
    numbers = incidents.numbers_of(connection, [reviewed.home(item) or ""])
    summaries = [
        member.summary for member in reports.memberships(connection, *reviewed.article, numbers) if member.summary
    ]
    return quoted(summaries[0].incident.title if summaries else item.event.event_type)


def articles_of(mentions: Sequence[Mention]) -> list[Article]:
    return list(dict.fromkeys(reviewed.article for reviewed, _ in mentions))
