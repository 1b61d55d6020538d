"""When a feed is polled next, and when an edited entry is taken again. Pure."""

from collections.abc import Iterable

from ...schemas.feed import Seen

DAY = 86_400.0
MAX_BACKOFF = 6 * 3600.0
FREE_REVISIONS = 10


def next_delay(interval: float, failures: int, hints: Iterable[float | None], jitter: float) -> float:
    """Seconds until the next poll.

    `hints` are the waits that the server asked for (`Retry-After`, `ttl`, `max-age`, `Expires`); the longest wins, up
    to a day. Each failure in a row after the first doubles the interval. `jitter`, from 0 to 1, adds up to a tenth of
    the interval, so that feeds added together drift apart.
    """
    asked = min(DAY, max((hint for hint in hints if hint), default=0.0))
    backoff = min(MAX_BACKOFF, interval * 2.0 ** min(failures - 1, 30))
    return max(interval, asked, backoff) + jitter * interval / 10


def may_revise(before: Seen, now: float) -> bool:
    """An entry that never stops changing is taken ever more rarely: after ten minutes, then twenty, up to a day."""
    excess = before.revisions - FREE_REVISIONS
    return excess < 0 or now - before.stored_at >= min(DAY, 600 * 2.0 ** min(excess, 10))
