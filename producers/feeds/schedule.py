"""When a feed is polled next, and when an edited entry or a failed page is taken again. Pure."""

from collections.abc import Iterable

from ...schemas.feed import Seen

DAY = 86_400.0
MAX_BACKOFF = 6 * 3600.0
FREE_REVISIONS = 10
PAGE_RETRY_DELAYS = (0.0, 60.0, 300.0, 900.0, 3600.0)
LONGEST_POLITE_WAIT = 3600.0


def next_delay(interval: float, failures: int, hints: Iterable[float | None], jitter: float) -> float:
    """Seconds until the next poll.

    `hints` are the waits that the server asked for (`Retry-After`, `ttl`, `max-age`, `Expires`); the longest wins, up
    to a day. Each failure in a row after the first doubles the interval. `jitter`, from 0 to 1, adds up to a tenth of
    the interval, so that feeds added together drift apart.
    """
    asked = min(DAY, max((hint for hint in hints if hint), default=0.0))
    backoff = min(MAX_BACKOFF, interval * 2.0 ** min(failures - 1, 30))
    return max(interval, asked, backoff) + jitter * interval / 10


def cache_hints(hints: Iterable[float | None], interval_given: bool) -> list[float]:
    """Those of `ttl`, `max-age` and `Expires` that count. The user's own interval overrules one of over an hour,
    which on a news feed is a web server's default for files and not the publisher's wish."""
    return [hint for hint in hints if hint and (hint <= LONGEST_POLITE_WAIT or not interval_given)]


def next_page_try(before: Seen) -> float | None:
    """When an entry's page is to be asked for again. None if it did not fail, or has failed too often."""
    if not 0 < before.page_failures <= len(PAGE_RETRY_DELAYS):
        return None
    return before.stored_at + PAGE_RETRY_DELAYS[before.page_failures - 1]


def may_revise(before: Seen, now: float) -> bool:
    """An entry that never stops changing is taken ever more rarely: after ten minutes, then twenty, up to a day."""
    excess = before.revisions - FREE_REVISIONS
    return excess < 0 or now - before.stored_at >= min(DAY, 600 * 2.0 ** min(excess, 10))
