"""Incidents: the happenings that mentions are about, and the webhooks that hear of them."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from ..text.wording import Wording
from .entity import Participant, Spelling
from .event import Argument, Event, Modality
from .ontology import name_key
from .value import Value


class Fact(Argument):
    """One value of a role. Its span lies in the first document that gave it."""

    document_id: str
    """The document that its span refers to."""
    sources: int = 1
    """The documents that give this value. Duplicates of a story add nothing."""


class Incident(Value):
    """One happening, as all its sources tell it."""

    id: str
    """Stable through new sources and revisions."""
    story_id: str | None = None
    """The same for the incidents of one subject that are the news of one article. An old one leads to the new."""
    schema_name: str
    """The schema that defines its type."""
    profile: str = Field(default_factory=lambda fields: fields.get("schema_name", ""))
    """Each profile has incidents of its own. Those from before profiles belong to the one named after their schema."""
    event_type: str
    """A type of that schema."""
    modality: Modality
    """Whether it happened. A denial or a prospect of what did happen is one of its mentions."""
    about: str | None = None
    """Only in an incident from before 0.3.0: the id of the actual one that it denies, foresees or describes."""
    title: str
    """`Type: subject`, or the type alone."""
    subject: str | None = None
    """The name of whom or what it happened to."""
    background: bool = False
    """Whether every source only recalls it, so that it is no article's news."""
    background_reviewed: bool = Field(default=False, exclude_if=lambda value: not value)
    """Whether a reviewer has settled `background`, so that no later source changes it."""
    sentence: str
    """The first sentence that stated it."""
    confidence: float
    """The chance that its row is right."""
    occurred: str | None = None
    """The time that most sources give: `2026-03-13`, `2026-W11`, `2026-03` or `2026`."""
    disclosed: str | None = None
    """When it was made known, where the sources say so: "Acme said on Monday"."""
    first_reported: datetime
    """The earliest publication."""
    last_reported: datetime
    """The latest. Both are in UTC; for an undated document, when it was first stored."""
    sources: int = 1
    """Documents, duplicates from other feeds included. Zero means withdrawn: no document states it any more."""
    mentions: int = 1
    """Its events in all documents."""
    facts: dict[str, list[Fact]] = Field(default_factory=dict)
    """By role, the best supported first. Values that conflict stand side by side."""
    disputed: list[str] = Field(default_factory=list)
    """The roles for which sources give different figures or times."""
    entities: list[Participant] = Field(default_factory=list)
    """Who and what it involves, the best supported first."""
    merged_into: str | None = None
    """The id of the incident that this one has become part of. It then has no sources or facts of its own."""

    @property
    def is_news(self) -> bool:
        """Whether it is among the rows that are shown by default."""
        return self.modality == "actual" and self.subject is not None and not self.background


class Match(Value):
    """Why a report is in an incident, or how near it came."""

    chance: float | None = None
    """That they are of one happening. Null where no comparison decided."""
    reasons: list[str] = Field(default_factory=list)
    against: list[str] = Field(default_factory=list)
    """What speaks for it and against it, in a few words each, the weightiest first."""

    def reaches(self, least: float) -> bool:
        return self.chance is not None and self.chance >= least


class NearMiss(Value):
    """Another incident that may be the same happening."""

    incident: Incident
    match: Match


class Coverage(Value):
    """An article on an incident's happening that has no event of its type. It supports no fact."""

    document_id: str
    source: str
    title: str | None
    url: str | None
    reported: datetime
    match: Match


class Summary(Value):
    """An incident as one report tells it, or as all of them do, with what it takes to compare and add up reports."""

    incident: Incident
    wording: Wording = Field(default_factory=dict)
    """Summed over `reports`. Without any, it draws no other report."""
    reports: int = 1
    dated: bool = True
    """Whether some report has a publication date."""
    recalled: bool = False
    """Whether every report surely only looks back on it, so that it raises no alert."""
    subjects: dict[str, int] = Field(default_factory=dict)
    """The votes for each subject. News counts for more than background, and a reviewer for more than all."""
    times: dict[str, int] = Field(default_factory=dict)
    disclosures: dict[str, int] = Field(default_factory=dict)
    """How many reports give each time of happening, and of its being made known."""
    headline_words: list[str] = Field(default_factory=list)
    """Those of the articles whose news it is, for search."""
    spellings: list[Spelling] = Field(default_factory=list)
    """What one report adds to the store's entities."""
    least_confidence: float | None = None
    """Among one report's events that nobody has judged. It orders the review queue."""
    match: Match | None = None
    """Why one report is in its incident."""


Notice = Literal["join", "withdrawal"]


class Webhook(Value):
    """An address that receives the events that pass its filters."""

    id: str
    url: str
    secret_env: str
    """The name of the environment variable that holds the signing key."""
    types: tuple[str, ...] = ()
    """Empty means every type."""
    modalities: tuple[Modality, ...] = ("actual",)
    min_confidence: float = 0.0
    also: tuple[Notice, ...] = Field(default=(), exclude_if=lambda value: not value)
    """The kinds of message that it gets besides events."""

    def wants(self, subject: Event | Incident) -> bool:
        typed = not self.types or name_key(subject.event_type) in map(name_key, self.types)
        return typed and subject.modality in self.modalities and subject.confidence >= self.min_confidence
