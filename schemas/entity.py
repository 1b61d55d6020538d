"""Entities: the people, organisations, places and things that arguments name."""

from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from pydantic import Field

from .value import Value, digest

EntityKind = Literal["person", "organization", "place", "product", "malware", "cve", "other"]

ENTITY_OPTIONS = (*get_args(EntityKind), "none")
"""What a schema may say of a role."""

Relation = Literal["name", "stated", "initials", "short", "declared", "denied"]
"""How a spelling stands to an entity's name. A `stated` alias always leads to the entity, `initials` do while they
stand for nothing else, and a `short` form such as a surname holds only within its article. A reviewer's
`declared` or `denied` outranks them all."""


@lru_cache(maxsize=8192)
def entity_id(key: str) -> str:
    """Each name has an id, and the ids of an entity's aliases all lead to the entity."""
    return digest("entity", key)


class Evidence(Value):
    """Where a document gives a name: `getattr(document, field)[start:end] == text`."""

    text: str
    """The name as written."""
    start: int
    """Where it starts, from 0."""
    end: int
    """Just past its last character."""
    field: Literal["text", "title"] = "text"
    """The part of the document that holds it."""


class EntityName(Value):
    id: str
    """The id of any alias leads to the entity too."""
    name: str
    """Its usual spelling."""
    kind: EntityKind
    """What it is; `other` where that would be a guess."""


class EntityLink(EntityName):
    """The entity that an argument names or describes."""

    evidence: Evidence
    """Where the document gives the name."""


class Participant(EntityName):
    """An entity in an incident."""

    role: str | None
    """None for a subject that fills no role, such as a campaign."""
    sources: int = 1
    """The documents that name it there."""


class Entity(EntityName):
    """An entity as the whole store knows it."""

    aliases: list[str] = Field(default_factory=list)
    """Its other names."""


class Spelling(NamedTuple):
    """One way in which a report writes an entity's name."""

    entity_id: str
    alias_id: str
    """The id that this spelling would have on its own."""
    text: str
    kind: EntityKind
    relation: Relation
