"""Bringing incidents, entities and records into line with a decision, in the decision's own transaction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..alerts.announcing import announce_changes
from ..incidents.grouping.candidates import filed_under
from ..incidents.summary.sums import amended, retired
from ..resolving.corrections import Overrides
from ..resolving.resolution import Article, resolve
from ..schemas.incident import Incident, Summary
from ..store.alerts import outbox
from ..store.database import Connection
from ..store.documents.records import stored_events
from ..store.incidents import incidents, reports
from ..store.incidents.incidents import Revision
from ..store.review import articles as stored_articles
from ..store.review.rulings import Filed
from ..store.work import extractions
from .articles import ArticleReader, ReviewedArticle
from .proposal import Proposal, ruling_on


@dataclass(slots=True)
class DecisionEffects:
    moved: list[Filed] = field(default_factory=list)
    """Where each event was that is now elsewhere."""
    retired: dict[str, list[str]] = field(default_factory=dict)
    homes: dict[str, str] = field(default_factory=dict)
    """By event id."""
    moved_to: list[str] = field(default_factory=list)


def republish(
    reader: ArticleReader, before: Sequence[ReviewedArticle], proposal: Proposal, revived: Mapping[str, list[str]]
) -> DecisionEffects:
    """`before` are the articles as they were. `revived` are retired incidents, with the ids that led to each."""
    connection, outcome = reader.connection, DecisionEffects()
    # Where each incident's events went, or None for nowhere. One that stays empty leads on as it did.
    successors = incidents.successors(connection, revived)
    destinations: dict[str, set[str | None]] = {key: {successor} for key, successor in successors.items()}
    for incident_id in successors:
        number, summary = _loaded(connection, incident_id)
        _save(connection, number, summary, amended(summary, merged_into=None))
        stored_articles.lead_back(connection, revived[incident_id], incident_id)
    for old in before:
        _publish(connection, old, proposal)
        new = reader.of(old.document.extraction_id) or old
        homes = {item.origin: new.home(item) for item in new.review.standing}
        outcome.homes |= {item.event.id: home for item in new.review.standing if (home := new.home(item))}
        for item in old.review.judged:
            if (was := old.home(item)) and was != homes.get(item.origin):
                outcome.moved.append(ruling_on(old, item, "moved", incident=was))
                destinations.setdefault(was, set()).add(homes.get(item.origin))
                if (now := homes.get(item.origin)) and now not in outcome.moved_to:
                    outcome.moved_to.append(now)
    outcome.retired = _end_emptied(connection, destinations)
    return outcome


def _publish(connection: Connection, reviewed: ReviewedArticle, proposal: Proposal) -> None:
    left = {
        filed.ruling.event_id: filed.ruling.incident
        for filed in reviewed.filed
        if filed.ruling.action == "moved" and not filed.undone_by
    }
    held, former = {}, {}
    for item in reviewed.review.judged:
        home = reviewed.home(item)
        if place := proposal.returned.get((reviewed.article, item.event.id)) or (
            home not in proposal.loosened and home
        ):
            held[item.origin] = place
        if place := home or left.get(item.event.id):
            former[item.origin] = place
    members = reports.memberships(connection, *reviewed.article)
    undated = (
        None if reviewed.document.published else stored_articles.first_read(connection, reviewed.document.document_id)
    )
    reported = members[0].source.reported if members else undated
    article = Article(
        reviewed.document, reviewed.schema, reviewed.text, reviewed.extracted, reported, Overrides(held, former)
    )
    resolve(connection, [article])
    extractions.save_corrected(connection, reviewed.document.extraction_id, stored_events(article.resolved))


def _end_emptied(connection: Connection, destinations: Mapping[str, set[str | None]]) -> dict[str, list[str]]:
    """An incident whose events all went to one other now leads there. Any other that is empty is withdrawn."""
    followers: dict[str, list[str]] = {}
    joined: list[Incident] = []
    withdrawn: list[Incident] = []
    for incident_id, places in destinations.items():
        number, summary = _loaded(connection, incident_id)
        if summary.incident.sources:
            continue
        successor = next(iter(places)) if len(places) == 1 else None
        if successor is None:
            # With no wording it draws no later report, which is news and gets an incident of its own.
            _save(connection, number, summary, Summary(incident=summary.incident))
            withdrawn.append(summary.incident)
            continue
        successor = incidents.successors(connection, [successor]).get(successor, successor)
        followers[incident_id] = stored_articles.leading_to(connection, incident_id)
        left = retired(summary, successor)
        _save(connection, number, summary, left)
        incidents.retire(connection, number, incident_id, successor)
        joined.append(left.incident)
    announce_changes(connection, outbox.all_webhooks(connection), joined, withdrawn)
    return followers


def _loaded(connection: Connection, incident_id: str) -> tuple[int, Summary]:
    ((number, summary),) = incidents.load(connection, ids=[incident_id]).items()
    return number, summary


def _save(connection: Connection, number: int, old: Summary, new: Summary) -> None:
    incidents.save(connection, [Revision(number, new, (), filed_under(old))], incidents.reserve(connection, 1))
