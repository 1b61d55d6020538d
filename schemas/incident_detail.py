"""An incident with what an alert or an export says beside it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby

from .incident import Fact, Incident
from .ontology import EventType


@dataclass(frozen=True, slots=True)
class Quote:
    """A document that reports an incident."""

    document_id: str
    source: str
    title: str | None
    url: str | None
    reported: datetime
    sentence: str | None
    """None for a duplicate of another document."""
    entity_ids: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class IncidentDetail:
    incident: Incident
    event_type: EventType | None
    """As its schema defines it, if that is still stored."""
    quotes: Sequence[Quote]
    """The earliest of its sources."""
    changed: datetime
    """When a source or a decision last changed it."""
    sentences: Mapping[Fact, str] = field(default_factory=dict)
    """The sentence that gives each fact."""
    watched: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """If it was found through a watchlist: by entity id, its names on that list."""
    watched_columns: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By watched name, what else that list says of it."""

    @property
    def watched_names(self) -> list[str]:
        entities = self.incident.entities
        return list(dict.fromkeys(name for entity in entities for name in self.watched.get(entity.id, ())))


def by_story(details: Iterable[IncidentDetail]) -> Iterator[list[IncidentDetail]]:
    """For incidents that come story by story."""
    return (list(story) for _, story in groupby(details, lambda detail: detail.incident.story_id))
