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
    """Requests to a model."""
    prompt_tokens: int = 0
    """Tokens sent."""
    completion_tokens: int = 0
    """Tokens received, with any reasoning."""
    cost: float = Field(default=0.0, exclude_if=lambda value: not value)
    """At the prices that were given."""


class Record(Value):
    """A document and the events found in it."""

    id: str
    """The document's id, the same through its revisions."""
    source_id: str | None = None
    """The id that its input gave it."""
    title: str | None = None
    """Its headline."""
    url: str | None = None
    """Its link."""
    published: datetime | None = None
    """When it was published, in UTC."""
    text: str
    """The text that every span refers to."""
    status: Status
    """`partial`: some of the text could not be read. `duplicate`: it is a copy of another document."""
    error: str | None = None
    """Why it is `failed` or `partial`."""
    events: list[Event] = Field(default_factory=list)
    """In the order of the text."""
    usage: Usage = Usage()
    """What it cost."""
    source: str
    """A file's path, a feed's address or an API client's name."""
    revision: int = 1
    """1 for the document's first text."""
    profile: str | None = None
    """The profile that it was read under."""
    snapshot: str | None = None
    """The id of the schema, models, prompts and settings that made it; `eventwire profiles show` prints them."""
    metadata: dict[str, str] = Field(default_factory=dict, exclude_if=lambda value: not value)
    """The other columns of the row that it came from."""
    note: str | None = Field(default=None, exclude_if=lambda value: value is None)
    """What to know about the text, such as that it is only a summary."""
    duplicate_of: str | None = Field(default=None, exclude_if=lambda value: value is None)
    """The id of its original, which holds the events."""
