"""Which records and incidents a user asks for. An empty field narrows nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from .watchlist import Watchlist

DatedBy = Literal["reported", "happened"]


@dataclass(frozen=True, slots=True)
class RecordFilter:
    statuses: Sequence[str] = ()
    source: str | None = None
    """A part of the source's path or address."""
    profiles: Sequence[str] = ()
    snapshots: Sequence[str] = ()
    since: datetime | None = None
    """Stored or revised at or after this time."""
    words: str = ""
    """A search of the headline and the latest text."""


@dataclass(frozen=True, slots=True)
class NameInQuery:
    """An entity that some of a search's words name, and the words that are left."""

    entities: Sequence[str]
    other_words: str


@dataclass(frozen=True, slots=True)
class Watched:
    """A watchlist, and the ids that lead to its names besides their own."""

    watchlist: Watchlist
    aliases: Sequence[str]


@dataclass(frozen=True, slots=True)
class IncidentFilter:
    words: str = ""
    types: Sequence[str] = ()
    modalities: Sequence[str] = ()
    min_confidence: float = 0.0
    since: date | None = None
    until: date | None = None
    """Days in UTC, both included."""
    source: str | None = None
    """A document's whole `source`, such as a feed's address."""
    profiles: Sequence[str] = ()
    entities: Sequence[str] = ()
    """Ids. An incident must involve one of them."""
    name: NameInQuery | None = None
    """Another way to satisfy `words`."""
    entity: str | None = None
    """An entity's id or any of its names. The service turns it into `entities`."""
    named: bool = False
    """Only incidents that name someone or something."""
    source_words: str = ""
    """A search that the full text of one of its sources must answer."""
    watchlist: str | None = None
    """Its name. The service turns it into `watched`."""
    watched: Watched | None = None
    all: bool = False
    """Background, denials, prospects and incidents with no subject too."""
    by: DatedBy = "reported"
    """Whether `since` and `until` bound the day of the first report, or the first on which it may have happened."""

    @property
    def is_only_news(self) -> bool:
        """The default rows. Naming a modality asks for every incident of it, and a watchlist for all its matches."""
        return not (self.all or self.modalities or self.watchlist or self.watched)


@dataclass(frozen=True, slots=True)
class WorkFilter:
    documents: Sequence[str] = ()
    profiles: Sequence[str] = ()
    source: str | None = None
    """A part of the source's path or address."""


@dataclass(frozen=True, slots=True)
class DecisionFilter:
    document: str | None = None
    incident: str | None = None
    reviewer: str | None = None
    kinds: Sequence[str] = ()
    numbers: Sequence[int] = ()
    standing: bool = False
    """Only those that can still be undone."""
