"""Articles' events become reports of incidents, in place of whatever those articles said before under their profiles.

All of it happens in the caller's transaction, which holds the profiles' lock, so what has been read stays true.
New articles are placed together and written together. One with a past, such as a revision or a copy, goes by itself.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from ..alerts.announcing import announce_changes, announce_events
from ..alerts.matching import ResolvedArticle, raise_alerts
from ..incidents.reports import Origin, Report, read_reports
from ..schemas.event import Event
from ..schemas.incident import Webhook
from ..schemas.ontology import Schema
from ..schemas.work import DocumentInfo
from ..store.alerts import outbox, past
from ..store.database import Connection
from ..store.incidents import incidents, reports, stories
from ..store.incidents.reports import Membership, Source, time_of
from ..store.review import rulings
from .changes import Changes
from .corrections import Overrides, review_of
from .placement import Placed, Placer, Telling


@dataclass(slots=True)
class Article:
    document: DocumentInfo
    schema: Schema
    text: str
    extracted: Sequence[Event]
    reported: float | None = None
    """Stands in for the publication time, or for now."""
    overrides: Overrides | None = None
    """With these it is part of a decision: it joins no incidents, and leaves alerts and withdrawals to the decision."""
    read: tuple[Origin, list[Report]] | None = None
    """Its reports, if they have been read already. They serve if the origin is still the same."""
    resolved: list[Event] = field(default_factory=list)
    """Once it is placed, its events as decisions leave them, with their entities and incidents."""
    is_reviewed: bool = False
    """Once it is placed, whether any decision has been made on it."""


def resolve(connection: Connection, articles: Sequence[Article]) -> None:
    resolution = Resolution(connection)
    resolution.place(articles)
    resolution.write()


def origin_of(
    document_id: str, profile: str, text: str, title: str | None, published: datetime | None, reported: float
) -> Origin:
    is_dated = published is not None and published.timestamp() == reported
    return Origin(document_id, profile, text, title, published if is_dated else None, reports.moment(reported))


class Resolution:
    """`place`, then `write`. The result is the same however articles are divided into batches."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._changes = Changes()
        self._placed: list[tuple[Article, Placed]] = []
        self._webhooks: list[Webhook] | None = None

    def place(self, articles: Sequence[Article]) -> None:
        """Of different documents or profiles."""
        with_past = reports.with_past(self._connection, [article.document.document_id for article in articles])
        new: list[Article] = []
        for article in articles:
            document = article.document
            key = document.document_id, document.profile
            is_new = not (key in with_past or document.duplicate_of or article.overrides)
            if new and not (is_new and document.is_news == new[0].document.is_news):
                self._place_new(new)
                new = []
            if is_new:
                new.append(article)
            elif original := self._place_again(article):
                with_past.add((original, document.profile))
        if new:
            self._place_new(new)

    def write(self) -> None:
        """This takes the store-wide lock until the commit, so the caller must wait for no other row afterwards."""
        placed, changes = self._placed, self._changes
        if not placed:
            return
        self._placed, self._changes = [], Changes()
        written = changes.write(self._connection)
        if told := [_resolved(article, outcome) for article, outcome in placed if not article.overrides]:
            raise_alerts(self._connection, written.values(), told)
        if self._webhooks is None and written:
            self._webhooks = outbox.all_webhooks(self._connection)
        if self._webhooks:
            placed[-1][1].homes.update({key: written[key] for key in placed[-1][1].homes})  # with their copies counted
            story_ids = stories.ids_of(self._connection, written.keys())
            for article, outcome in placed:
                self._announce(self._webhooks, article, outcome, story_ids)

    def _place_new(self, articles: Sequence[Article]) -> None:
        self.write()
        self._place(articles, [_telling(article, [], article.extracted) for article in articles])

    def _place_again(self, article: Article) -> str | None:
        """Returns its original, if it is a copy."""
        self.write()
        connection, document = self._connection, article.document
        key = document.document_id, document.profile
        before, filed = reports.memberships(connection, *key), rulings.of_article(connection, key)
        article.is_reviewed = bool(filed)
        if (filed or article.overrides) and not document.duplicate_of:
            telling = self._as_decided(article, before, filed)
        else:
            telling = _telling(article, before, article.extracted)
        # Under a new date, one entry of a feed may tell of another happening.
        if before and before[0].source.reported == telling.source.reported:
            past.keep(connection, [document.document_id])
        self._place([article], [telling])
        return self._changes.follow_copies(connection, telling.source)

    def _as_decided(self, article: Article, before: Sequence[Membership], filed: Sequence[rulings.Filed]) -> Telling:
        connection, overrides = self._connection, article.overrides or Overrides()
        review = review_of(connection, article.document, article.schema, article.text, article.extracted, filed)
        standing = review.standing
        pins = {item.event.id: pin for item in standing if (pin := item.pin or overrides.held.get(item.origin))}
        leads = incidents.successors(connection, set(pins.values()))
        pins = {event_id: leads.get(pin, pin) for event_id, pin in pins.items()}
        corrected = {(item.event.id, role) for item in standing for role in item.corrected_roles}
        telling = _telling(article, before, [item.event for item in standing], pins, corrected)
        formerly = {item.event.id: home for item in standing if (home := overrides.former.get(item.origin))}
        return replace(telling, pinned=set(pins.values()), formerly=formerly, may_join=not article.overrides)

    def _place(self, articles: Sequence[Article], tellings: Sequence[Telling]) -> None:
        for article, outcome in zip(articles, Placer(self._connection, self._changes).place(tellings), strict=True):
            article.resolved = outcome.events
            self._placed.append((article, outcome))

    def _announce(
        self, webhooks: Sequence[Webhook], article: Article, placed: Placed, story_ids: Mapping[str, str]
    ) -> None:
        document, telling = article.document, placed.telling
        events = [event for event in placed.events if event.incident_id]
        if article.overrides:
            events = [event for event in events if event.review == "added" and event.id not in telling.formerly]
        else:
            announce_changes(self._connection, webhooks, placed.joined, placed.withdrawn)
            # If it was read in part before, what was found then has been sent.
            sent = placed.earlier if document.read_before else ()
            events = [event for event in events if document.is_news and event.incident_id not in sent]
        homes = {key: home.model_copy(update={"story_id": story_ids[key]}) for key, home in placed.homes.items()}
        if told := [(event, homes[event.incident_id or ""]) for event in events]:
            announce_events(self._connection, webhooks, document, article.text, told, placed.opened)


def _resolved(article: Article, placed: Placed) -> ResolvedArticle:
    homes = {event.id: event.incident_id or "" for event in placed.events}
    own = {homes[report.events[0].id]: report.summary.incident for report in reversed(placed.telling.reports)}
    return ResolvedArticle(article.document, article.text, article.resolved, own)


def _telling(
    article: Article,
    before: Sequence[Membership],
    events: Sequence[Event],
    pins: Mapping[str, str] | None = None,
    corrected_roles: set[tuple[str, str]] | None = None,
) -> Telling:
    document, reported = article.document, article.reported
    if reported is None:
        first_read = article.read[0].reported.timestamp() if article.read else None
        reported = time_of(document.published, before[0].source.reported if before else first_read)
    key = document.document_id, document.profile
    source = Source(*key, document.extraction_id, document.source, reported, document.duplicate_of)
    origin = origin_of(*key, article.text, document.title, document.published, reported)
    if pins is not None and corrected_roles is not None:
        origin = replace(origin, pins=pins, corrected_roles=corrected_roles)
    elif article.read and article.read[0] == origin:
        return Telling(source, events, article.read[1], before)
    return Telling(source, events, read_reports(origin, events, article.schema), before)
