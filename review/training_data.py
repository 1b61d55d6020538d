"""What the store holds that a student can learn from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..schemas.errors import ConfigurationError
from ..schemas.event import Event
from ..schemas.ontology import Schema
from ..schemas.queries import RecordFilter
from ..schemas.record import Record
from ..schemas.student import schema_changes
from ..settings.snapshot import Snapshot
from ..store.database import Store
from ..store.documents import records
from ..store.profiles import snapshots, students
from .labels import reviewed_articles

WORTH_TRYING = 25
"""Fully reviewed articles. docs/accuracy.md has the learning curve."""


@dataclass(frozen=True, slots=True)
class Readiness:
    profile: str
    complete: int
    """Articles that are fully reviewed."""
    partial: int

    @property
    def missing(self) -> int:
        return max(0, WORTH_TRYING - self.complete)


@dataclass(frozen=True, slots=True)
class Lesson:
    record: Record
    """Its events are the best labels that there are for it."""
    rejected: Sequence[Event] = ()
    is_complete: bool = True
    """Whether its other words are known to be no events."""
    is_reviewed: bool = False


def readiness(store: Store, profile: str | None) -> list[Readiness]:
    """For each profile that has a reviewed article."""
    with store.reading() as connection:
        counts = students.reviewed_counts(connection, profile)
    return [Readiness(name, complete, reviewed - complete) for name, (reviewed, complete) in counts.items()]


def lessons(store: Store, schema: Schema, profile: str | None, characters: int) -> list[Lesson]:
    """Every reviewed article, and then those that a hosted model answered until there are this many characters."""
    with store.reading() as connection:
        used = {key for keys in snapshots.record_counts(connection).values() for key in keys}
        loaded = [snapshots.load_snapshot(connection, key) for key in sorted(used)]
    teachers = [snapshot.id for snapshot in loaded if _teaches(snapshot, schema)]
    found = {lesson.record.id: lesson for lesson in _reviewed(store, schema, profile, teachers)}
    room = characters - sum(len(lesson.record.text) for lesson in found.values())
    wanted = RecordFilter(statuses=["done"], snapshots=teachers, profiles=[profile] if profile else [])
    for record in records.all_records(store.reading, wanted) if teachers else ():
        if room < 0:
            break
        if record.id not in found:
            found[record.id] = Lesson(record)
            room -= len(record.text)
    if not found:
        raise ConfigurationError(
            f"the store has no article of the schema {schema.name} that was reviewed or that a hosted model answered; "
            "check --schema and --db, review some articles, extract some with --model, or name a file of labels"
        )
    return list(found.values())


def _reviewed(store: Store, schema: Schema, profile: str | None, teachers: Sequence[str]) -> Iterator[Lesson]:
    for article in reviewed_articles(store, profile):
        if schema_changes(article.schema, schema):
            continue
        record = article.record
        is_trusted = article.complete or record.snapshot in teachers
        events = [event for event in record.events if is_trusted or event.review]
        yield Lesson(record.model_copy(update={"events": events}), article.rejected, article.complete, is_reviewed=True)


def _teaches(snapshot: Snapshot, schema: Schema) -> bool:
    """Whether its events are a hosted model's. From a local model or a student, only their errors would be learned."""
    is_hosted = not snapshot.local and (snapshot.student is None or snapshot.method.screen)
    return is_hosted and not schema_changes(snapshot.ontology, schema)
