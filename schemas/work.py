"""Units of work, as they pass between the store and the tasks."""

from dataclasses import dataclass
from datetime import datetime

SHARED = "shared"
"""The lane that every service works on. A one-off command has a lane of its own, and so pays for nothing else."""

LIVE, BULK = 0, 1
"""Priorities."""

STAGES = ("retrieve", "plan", "code", "verify", "finish")


@dataclass(frozen=True, slots=True)
class Ticket:
    """A committed step whose message is still to be sent."""

    step_id: str
    stage: str
    priority: int
    label: str


@dataclass(frozen=True, slots=True)
class Step:
    """A claimed step."""

    id: str
    extraction_id: str
    stage: str
    epoch: int
    job: str | None
    crashes: int
    setbacks: int
    strikes: int


@dataclass(frozen=True, slots=True)
class Subject:
    """What an extraction's steps work on. It never changes."""

    document_id: str
    snapshot_id: str
    text: str


@dataclass(frozen=True, slots=True)
class Finishing:
    """An extraction whose steps have all ended."""

    extraction_id: str
    document_id: str
    source: str
    title: str | None
    url: str | None
    published: datetime | None
    revision: int
    duplicate_of: str | None
    wanted: bool
    """False once a newer text or snapshot has superseded it."""
    lane: str


@dataclass(frozen=True, slots=True)
class Submitted:
    """What became of one submitted document."""

    document_id: str
    extraction_id: str
    is_new: bool
    """False if this text was already stored with this snapshot."""
