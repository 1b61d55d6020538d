"""Units of work, as they pass between the store and the tasks."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

SHARED = "shared"
"""The lane that every service works on. A one-off command has a lane of its own, and so pays for nothing else."""

LIVE, BULK = 0, 1
"""Priorities."""

STAGES = ("retrieve", "plan", "code", "verify", "finish")
"""Each has a queue. The `resolve` step, which follows `finish`, shares its queue."""
LAST_STAGES = ("finish", "resolve")

Purpose = Literal["record", "rerun", "trial"]
"""What an extraction is for. A rerun becomes its document's record only once it succeeds, and a trial never does."""


class Route(NamedTuple):
    """Work that stands or falls together. Each route has an admission window of its own."""

    snapshot_id: str
    server: str
    """Empty for the worker's own."""


@dataclass(frozen=True, slots=True)
class QueuedStep:
    """A committed step whose message is still to be sent."""

    step_id: str
    stage: str
    priority: int
    label: str


@dataclass(slots=True)
class Step:
    """A step that a task is running. Its stage and job move on when a free stage hands on to the next."""

    id: str
    extraction_id: str
    stage: str
    epoch: int
    job: str | None
    crashes: int
    """Workers that died or froze while they ran it."""
    retries: int
    """Errors so far, whoever's fault."""
    faults: int
    """Those of them that came while the model answered other steps."""
    server: str
    priority: int = LIVE
    label: str = ""
    updated_at: float = 0.0
    """Of its document, whose title and date may be corrected."""
    is_fresh: bool = False
    """Whether it has been sent only once, and never leased."""
    is_alone: bool = False
    """Whether its document's other steps have all ended."""
    is_leased: bool = False


@dataclass(frozen=True, slots=True)
class DocumentText:
    """What an extraction's steps work on."""

    document_id: str
    snapshot_id: str
    text: str
    title: str | None
    published: datetime | None
    profile: str | None = None
    """None for a trial."""


@dataclass(frozen=True, slots=True)
class DocumentInfo:
    """An extraction whose steps have all ended."""

    extraction_id: str
    document_id: str
    source: str
    title: str | None
    url: str | None
    published: datetime | None
    revision: int
    duplicate_of: str | None
    profile: str
    snapshot_id: str
    purpose: Purpose = "record"
    restorations: int = 0
    """Times that the document has gone back to this text."""
    read_before: Literal["done", "partial"] | None = None
    """How well this text has already been read under this profile."""

    @property
    def is_news(self) -> bool:
        return self.read_before != "done"


@dataclass(frozen=True, slots=True)
class Submitted:
    """What became of one submitted document."""

    document_id: str
    extraction_id: str
    is_new: bool
    """False if this text was already stored with these choices."""


ObstacleKind = Literal["configuration", "budget", "outage", "silence", "error", "no_worker", "abandoned", "store"]


@dataclass(frozen=True, slots=True)
class Obstacle:
    """Why some work cannot move."""

    kind: ObstacleKind
    reason: str
