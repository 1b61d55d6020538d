"""What one poll came to."""

from collections import Counter
from dataclasses import dataclass, field

from ...schemas.feed import Feed


@dataclass
class PollResult:
    feed: Feed
    stored: Counter[str] = field(default_factory=Counter)
    """Documents that are `new`, `revised` or `duplicate`, and those left out as copies of a `deleted` one."""
    unchanged: bool = False
    """Whether the server answered 304."""
    postponed: bool = False
    """Whether it was left to the polls of slow feeds."""
    warning: str | None = None
    error: str | None = None

    def __str__(self) -> str:
        counts = ", ".join(f"{count:,} {kind}" for kind, count in self.stored.items())
        result = self.error or counts or ("not modified" if self.unchanged else "nothing new")
        return f"{result}; {self.warning}" if self.warning else result
