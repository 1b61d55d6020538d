"""Settings for feeds and for fetching from the network."""

from dataclasses import dataclass

from .option import option


@dataclass(frozen=True, kw_only=True)
class FeedSettings:
    """Feeds and network"""

    allow_host: tuple[str, ...] = option((), "A loopback or private host to allow. Repeatable.", metavar="HOST")
    full_text: bool = option(True, "Fetch the article page when a feed gives only a teaser.")
