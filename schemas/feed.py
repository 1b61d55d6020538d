"""A feed, its entries, and what is remembered of each between polls."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import Field

from .value import Value


@dataclass(frozen=True)
class Entry:
    """One item of a feed, as plain text."""

    text: str
    guid: str | None = None
    link: str | None = None
    title: str | None = None
    published: datetime | None = None
    updated: datetime | None = None
    teaser: bool = False
    """Whether the article's page is likely to say more."""


class Seen(Value):
    """What identifies an entry at the next poll. It holds digests and no text, so it outlives pruning."""

    key: str
    guid: str | None
    link: str | None
    title: str | None
    content: str
    published: datetime | None
    updated: datetime | None
    sketch: tuple[int, ...]
    names: tuple[int, ...]
    edition: str = ""
    """The feed's, when the entry was last stored."""
    revisions: int = 0
    stored_at: float = 0.0
    reader: int = 1
    """The version of the reader whose text the digests are of."""
    page_failures: int = 0
    """How often in a row its article's page has failed for a reason that may pass."""


class Secrets(Value):
    """What a feed's requests carry, as names of environment variables. The values are never stored."""

    headers: dict[str, str] = Field(default_factory=dict)
    parameters: dict[str, str] = Field(default_factory=dict)


@dataclass(frozen=True)
class Feed:
    """A feed and its health. Times are seconds since 1970 on the store's clock."""

    id: str
    source: str
    """The address as it was added, fit to show. Documents carry it, so it stays when the feed moves."""
    url: str
    title: str | None
    edition: str
    """It changes with the feed's subscriptions, so that the entries which it still lists are submitted to them."""
    interval: float
    interval_given: bool
    """If not, the interval of the process that polls goes first."""
    full_text: bool
    secrets: Secrets
    etag: str | None
    last_modified: str | None
    ttl: float | None
    epoch: int
    next_at: float | None
    """None while it is paused, and once the server has said that the feed is gone."""
    slow: bool
    """Whether its last poll was."""
    failures: int
    """In a row."""
    last_success: float | None
    last_error: str | None
    last_error_at: float | None

    @property
    def is_paused(self) -> bool:
        return self.next_at is None and not self.failures


@dataclass(frozen=True)
class FeedLease:
    """The right to poll a feed once."""

    feed: Feed
    lease: float
    at: float


@dataclass(frozen=True)
class TextVersion:
    """One version of one document's text, as the index of copies knows it."""

    document_id: str
    feed_id: str
    original: str
    """The document that holds the events: itself, unless it is a copy."""
    newest: bool
    exact: int
    link: int | None
    title: str | None
    text: str | None
    """None once pruned."""
    published: float | None
    stored_at: float
