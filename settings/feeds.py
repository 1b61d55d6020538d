"""Settings for feeds and for fetching from the network."""

from dataclasses import dataclass

from .option import option


@dataclass(frozen=True, kw_only=True)
class FeedSettings:
    """Feeds and network"""

    allow_host: tuple[str, ...] = option((), "A loopback or private host to allow. Repeatable.", metavar="HOST")
    full_text: bool = option(True, "Fetch the article page when a feed gives only a teaser.")
    interval: float = option(300.0, "Seconds between polls of a feed.", metavar="SECONDS", ge=0.1, le=86_400 * 30)
    max_backlog: int = option(1000, "Poll ten times less often while more documents than this are waiting.", ge=0)
