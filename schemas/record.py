"""What comes out: one record for each document and profile."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from .event import Event
from .value import Value

Status = Literal["queued", "running", "done", "partial", "failed", "duplicate", "cancelled"]
FINISHED: tuple[Status, ...] = ("done", "partial", "failed", "duplicate", "cancelled")


class Usage(Value):
    """What a document cost, failed attempts included."""

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float = Field(default=0.0, exclude_if=lambda value: not value)


class Record(Value):
    """A document and the events found in it."""

    id: str
    source_id: str | None = None
    title: str | None = None
    url: str | None = None
    published: datetime | None = None
    text: str
    status: Status
    error: str | None = None
    events: list[Event] = Field(default_factory=list)
    usage: Usage = Usage()
    source: str
    revision: int = 1
    profile: str | None = None
    snapshot: str | None = None
    """The id of the schema, models, prompts and settings that made it; `eventwire profiles show` prints them."""
    metadata: dict[str, str] = Field(default_factory=dict, exclude_if=lambda value: not value)
    """The other columns of the row that it came from."""
    note: str | None = Field(default=None, exclude_if=lambda value: value is None)
    duplicate_of: str | None = Field(default=None, exclude_if=lambda value: value is None)
    """The id of the document that carries this story's events."""
