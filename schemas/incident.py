"""Incidents: the happenings that mentions are about, and the webhooks that hear of them."""

from datetime import datetime
from typing import Literal, NamedTuple

from pydantic import ConfigDict, Field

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


class Name(NamedTuple):
    """The words that tell one thing from another."""

    words: tuple[str, ...]
    form: Literal["proper", "owner", "indefinite", "common"]
    """`Acme`; `Acme customers`; `a hospital`; `the hospital`."""

    @property
    def named(self) -> bool:
        return self.form in ("proper", "owner")

    @property
    def key(self) -> str:
        """The same for `SeaMicro` and `Sea Micro`."""
        return "".join(self.words)


class Features(Value):
    """What merging compares."""

    names: dict[str, list[tuple[Name, ...]]] = Field(default_factory=dict)
    """By identifying role, each different set of names that a mention gave."""
    details: dict[str, list[str]] = Field(default_factory=dict)
    """The other roles' values."""
    days: list[tuple[int, int]] = Field(default_factory=list)
    """When it happened, as ranges of day numbers."""
    support: dict[str, int] = Field(default_factory=dict)
    """By a name's key, how many reports have it in an identifying role."""
    aliases: dict[str, list[str]] = Field(default_factory=dict)
    """By a name's key, the entity ids of its other names."""
    terms: dict[str, int] = Field(default_factory=dict)
    """The weights of the most telling words around its mentions, summed over `reports`."""
    name_terms: list[str] = Field(default_factory=list)
    """The words of all names around its mentions."""
    headline_words: list[str] = Field(default_factory=list)
    """Those of the articles whose main story it is, for search."""
    times: dict[str, int] = Field(default_factory=dict)
    """How many reports give each time of happening."""
    subjects: dict[str, int] = Field(default_factory=dict)
    """The votes for each subject. News counts for more than background, and a reviewer for more than all."""
    disclosures: dict[str, int] = Field(default_factory=dict)
    reports: int = 1
    recalled: bool = False
    """Every report only recalls it in passing."""
    dated: bool = True
    """Some report has a publication date."""
    title_roles: list[str] = Field(default_factory=list)
    reviewed_words: dict[str, str] = Field(default_factory=dict)
    """By role, a reviewer's words that hold no name. The title shows them in place of any name."""


class Account(Value):
    """An incident with its features: as one document tells it, or as all of them do."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    incident: Incident
    features: Features = Field(alias="profile")  # its key in stored accounts
    spellings: list[Spelling] = Field(default_factory=list)
    """What one document's account adds to the store's entities."""
    least_confidence: float | None = None
    """Among one document's events that nobody has judged. It orders the review queue."""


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
