"""Watchlists: names to be told about, and how."""

from datetime import time
from typing import Annotated, Literal

from pydantic import Field

from .event import Modality
from .value import Value

MAX_NAMES = 50_000
"""Names and aliases in one watchlist."""
MAX_NAME_LENGTH = 200
WATCHLIST_NAME = r"^[\w(][\w .,:&+#%!?()'’–—-]{0,63}$"
VARIABLE = r"^[A-Za-z_][A-Za-z0-9_]{0,99}$"

Words = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH, pattern=r"^[^\x00]*$")]

Markup = Literal["none", "chat", "markdown", "card"]
"""What a service makes of plain text: nothing; links and mentions; also Markdown, which Apprise does not escape. A
`card`, as in Teams, is sent as Markdown, since Apprise's escaping would break its links."""


class WatchedName(Value):
    """Someone or something to watch."""

    name: Words = Field(description="As alerts give it.")
    aliases: tuple[Words, ...] = Field((), description="Its other names.")


class Watchlist(Value):
    """Which incidents about its names count, and where their alerts go. An empty limit lets all through."""

    name: str = Field(pattern=WATCHLIST_NAME, description="Up to 64 letters, digits, spaces and `_.,:&+#%!?()'-`.")
    types: tuple[Words, ...] = Field((), max_length=100, description="Only these event types.")
    roles: tuple[Words, ...] = Field((), max_length=100, description="Only where the name fills one of these roles.")
    modalities: tuple[Modality, ...] = Field(("actual",), max_length=4, description="Only these modalities.")
    profiles: tuple[Words, ...] = Field((), max_length=100, description="Only these profiles.")
    min_confidence: float = Field(0.0, ge=0, le=1, description="Only incidents with at least this confidence.")
    notify_env: str | None = Field(
        None, pattern=VARIABLE, description="The environment variable that holds the Apprise URLs. Null sends nothing."
    )
    digest_at: time | None = Field(None, description="One digest a day at this time in UTC, instead of single alerts.")

    def due_after(self, now: float) -> float:
        """When an alert that is raised now is to be sent."""
        if self.digest_at is None:
            return now
        offset = 3600 * self.digest_at.hour + 60 * self.digest_at.minute
        offset -= int(shift.total_seconds()) if (shift := self.digest_at.utcoffset()) else 0
        return now + (offset - now) % 86_400


class Receiver(Value):
    """One of the URLs in a watchlist's variable. The URL itself is never stored."""

    id: str
    watchlist: str
    label: str
    """Its service, with a number after the first: `Slack`, `Slack 2`."""
    fingerprint: str | None = None
    """Of the URL that it last had."""


class PendingAlert(Value):
    """What waits in the outbox for a receiver. It is worded when it is sent, so it holds no word of an article."""

    incidents: list[str]
    is_digest: bool = False


class ReceiverState(Value):
    """How the deliveries to one of a watchlist's URLs are going."""

    label: str = Field(description="Its service, with a number after the first: `Slack`, `Slack 2`.")
    pending: int = Field(description="Messages that wait for it.")
    error: str | None = Field(description="Of the last attempt.")
    disabled: bool = Field(description="It answered 410 Gone, so its alerts wait until the watchlist is saved again.")


class WatchlistState(Watchlist):
    """A watchlist, and how its alerts are going."""

    size: int = Field(description="Its names, without their aliases.")
    waiting: int = Field(description="Alerts that wait for the digest, or for a process that has its variable.")
    error: str | None = Field(description="Why its variable could not be read.")
    receivers: list[ReceiverState] = Field(description="Those that have been sent to.")
