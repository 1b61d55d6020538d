"""An article as it lies before a reviewer: its text, its events, and what has been decided about each."""

from dataclasses import dataclass

from ..incidents.corrections.replay import Judged as Judged
from ..incidents.corrections.replay import Review
from ..incidents.reports import Origin, Report, read_reports
from ..resolving.corrections import review_of
from ..schemas.decision import OnArticle
from ..schemas.errors import Conflict, InputError
from ..schemas.event import Event
from ..schemas.ontology import Schema
from ..schemas.record import Status
from ..schemas.work import DocumentInfo
from ..store.database import Connection, Store
from ..store.documents import records
from ..store.incidents import incidents
from ..store.profiles.snapshots import load_snapshot
from ..store.review import articles as stored_articles
from ..store.review import decisions, rulings
from ..store.review.rulings import Article, Filed
from ..text.windows import sentence_around

SHORTEST_ID = 6


@dataclass(frozen=True, slots=True)
class ReviewedArticle:
    document: DocumentInfo
    is_current: bool
    status: Status
    schema: Schema
    text: str
    extracted: list[Event]
    filed: list[Filed]
    review: Review
    published: dict[str, Event]
    """By their `origin`, the events that are in incidents, with those and with their entities."""

    @property
    def article(self) -> Article:
        return self.document.document_id, self.document.profile

    @property
    def is_read(self) -> bool:
        return self.status in ("done", "partial")

    @property
    def completed_by(self) -> int | None:
        """The decision that marked it fully reviewed."""
        numbers = [item.decision for item in self.filed if item.ruling.action == "complete" and not item.undone_by]
        return numbers[-1] if self.review.complete else None

    def home(self, item: Judged) -> str | None:
        return self.published[item.origin].incident_id if item.origin in self.published else None

    def successor_of(self, incident_id: str) -> str | None:
        """Where its events went, if decisions have moved them all out of this incident."""
        homes = {item.event.id: self.home(item) for item in self.review.standing}
        moves = (filed.ruling for filed in self.filed if filed.ruling.action == "moved")
        went_to = [homes.get(move.event_id) for move in moves if move.incident == incident_id]
        return None if incident_id in homes.values() else next(filter(None, went_to), None)

    def shown(self, item: Judged) -> Event:
        stored = self.published.get(item.origin)
        if stored and not item.removal and stored.review == item.event.review:
            return stored
        return item.event.model_copy(update={"incident_id": None if item.removal else self.home(item)})

    def reports(self) -> list[Report]:
        """Its happenings as they now stand. The ranker's are stored nowhere, so they are worked out again."""
        document, standing = self.document, self.review.standing
        origin = Origin(
            *self.article,
            self.text,
            document.title,
            document.published,
            document.published or incidents.EPOCH,
            {item.event.id: home for item in standing if (home := self.home(item))},
            {(item.event.id, role) for item in standing for role in item.corrected_roles},
        )
        return read_reports(origin, [item.event for item in standing], self.schema)

    def sentence_of(self, item: Judged) -> str:
        start, end = sentence_around(self.text, item.event.trigger.start, item.event.trigger.end)
        return " ".join(self.text[start:end].split())

    def find(self, reference: str) -> Judged:
        """By an event's id or the start of one."""
        found = [item for item in self.review.judged if starts_id(reference, item.event.id)]
        if len(found) > 1:
            raise InputError(reference, "several events' ids start so; give more of it")
        if not found:
            raise InputError(reference, "the article has no such event now; look at it again")
        return found[0]


class ArticleReader:
    """Reads reviewed articles on one connection."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._schemas: dict[str, Schema] = {}

    def of(self, extraction_id: str) -> ReviewedArticle | None:
        """None if it is gone, or has never finished."""
        found = stored_articles.extracted(self.connection, extraction_id)
        if found is None or found.events is None:
            return None
        document = found.document
        if document.snapshot_id not in self._schemas:
            self._schemas[document.snapshot_id] = load_snapshot(self.connection, document.snapshot_id).ontology
        schema = self._schemas[document.snapshot_id]
        filed = rulings.of_article(self.connection, (document.document_id, document.profile))
        applies = found.status not in ("failed", "duplicate")
        review = review_of(self.connection, document, schema, found.text, found.events, filed if applies else [])
        stored = self._following_joins(found.events if found.corrected is None else found.corrected)
        published = {
            item.origin: event
            for item in review.judged
            if (event := stored.get(item.event.id) or stored.get(item.origin))
        }
        return ReviewedArticle(
            document, found.is_current, found.status, schema, found.text, found.events, filed, review, published
        )

    def published(self, article: Article) -> ReviewedArticle | None:
        """The version that its incidents rest on, or would if it had events."""
        if extraction_id := stored_articles.published_extraction(self.connection, article):
            return self.of(extraction_id)
        reviewed = self.of(records.current_extraction(self.connection, *article) or "")
        return reviewed if reviewed and reviewed.is_read else None

    def current(self, reference: str, profile: str | None) -> ReviewedArticle:
        found = records.find_documents(self.connection, reference)
        if len(found) != 1:
            raise InputError(reference, "several documents have this id" if found else "no stored document has this id")
        current = records.current_extractions(self.connection, found[0][0])
        if not current or (profile and profile not in current):
            raise InputError(reference, f"it has no record under the profile {profile}" if profile else "it was pruned")
        if not profile and len(current) > 1:
            raise InputError(reference, f"name a profile: it has records under {' and '.join(sorted(current))}")
        reviewed = self.of(current[profile] if profile else next(iter(current.values())))
        if reviewed and reviewed.document.duplicate_of:
            raise InputError(reference, f"it repeats {reviewed.document.duplicate_of[:12]}, which holds the events")
        if reviewed is None or not reviewed.is_read:
            raise InputError(reference, "it has not been read yet; wait for it, or retry it if it failed")
        return reviewed

    def asked_for(self, request: OnArticle) -> ReviewedArticle:
        reviewed = self.current(request.document, request.profile)
        if request.version and request.version != reviewed.document.extraction_id:
            raise Conflict("This article has been revised or extracted again since you looked. Nothing was changed.")
        return reviewed

    def _following_joins(self, events: list[Event]) -> dict[str, Event]:
        leads = incidents.successors(self.connection, {event.incident_id for event in events if event.incident_id})
        return {
            event.id: event.model_copy(update={"incident_id": leads.get(event.incident_id, event.incident_id)})
            for event in events
            if event.incident_id
        }


def starts_id(reference: str, whole: str) -> bool:
    return len(reference) >= SHORTEST_ID and whole.startswith(reference.lower())


def last_decision(store: Store) -> int:
    """Read it before what a reviewer is shown, and send it back as `seen`."""
    with store.reading() as connection:
        return decisions.last_number(connection)


def reviewed_of(store: Store, extraction_id: str) -> ReviewedArticle | None:
    with store.reading() as connection:
        return ArticleReader(connection).of(extraction_id)


def current_reviewed(store: Store, reference: str, profile: str | None = None) -> ReviewedArticle:
    with store.reading() as connection:
        return ArticleReader(connection).current(reference, profile)
