"""One gate per model, shared by all workers: its pauses, and its limits per minute.

A row's key is `ModelId.key`. Each deadline is stored with how far ahead it was set. One that lies further ahead than
that was set before the clock was put back, and is clamped.
"""

from dataclasses import dataclass

from sqlalchemy import Connection, select, update

from ..dialect import NOW, insert_new
from ..tables.models import gates

FIRST_PAUSE, LONGEST_PAUSE = 0.5, 30.0
SLACK = 1.0


@dataclass(frozen=True, slots=True)
class Pause:
    key: str
    seconds: float
    """Left to wait; zero or less once it is over."""
    count: int
    reason: str | None
    clamped: bool = False
    """Whether the stored deadline lies further ahead, and needs `clamp`."""

    @property
    def model(self) -> str:
        return self.key.partition("\n")[0]


@dataclass(frozen=True, slots=True)
class _Bookings:
    now: float
    requests_until: float
    tokens_until: float


def pauses(connection: Connection) -> list[Pause]:
    """The models that have been paused and have not answered since."""
    columns = (gates.c.model, gates.c.paused_until - NOW, gates.c.paused_for, gates.c.pauses, gates.c.reason)
    return [
        Pause(key, min(left, length), count, reason, clamped=left > length + SLACK)
        for key, left, length, count, reason in connection.execute(select(*columns).where(gates.c.pauses > 0))
    ]


def clamp(connection: Connection) -> None:
    latest = NOW + gates.c.paused_for
    connection.execute(update(gates).where(gates.c.paused_until > latest).values(paused_until=latest))


def pause(connection: Connection, key: str, reason: str, seconds: float | None) -> Pause:
    """Stop calls for `seconds`, or for twice as long as last time. Failures during one pause count once."""
    connection.execute(insert_new(connection, gates), {"model": key})
    this = gates.c.model == key
    left, length, count = connection.execute(
        select(gates.c.paused_until - NOW, gates.c.paused_for, gates.c.pauses).where(this).with_for_update()
    ).one()
    left = min(left, length)
    if left <= 0:
        left, count = seconds or min(FIRST_PAUSE * 2 ** min(count, 10), LONGEST_PAUSE), count + 1
    left = max(left, seconds or 0)
    values = {"paused_until": NOW + left, "paused_for": left, "pauses": max(count, 1), "reason": reason}
    connection.execute(update(gates).where(this).values(values))
    return Pause(key, left, count, reason)


def resume(connection: Connection, key: str) -> None:
    connection.execute(
        update(gates).where(gates.c.model == key, gates.c.paused_until <= NOW).values(pauses=0, reason=None)
    )


def reserve(connection: Connection, key: str, request_seconds: float, token_seconds: float, horizon: float) -> float:
    """Seconds until a call may start. Its share of each limit is booked only if that is within `horizon`.

    Calls are spaced evenly, not allowed in bursts, so the limits hold over every minute wherever it starts.
    """
    connection.execute(insert_new(connection, gates), {"model": key})
    booked = _lock_bookings(connection, key)
    requests, tokens = booked.requests_until, booked.tokens_until
    start = max(booked.now, requests if request_seconds else 0, tokens if token_seconds else 0)
    if start - booked.now <= horizon:
        requests, tokens = max(requests, start + request_seconds), max(tokens, start + token_seconds)
    _book(connection, key, _Bookings(booked.now, requests, tokens))
    return float(start - booked.now)


def correct_tokens(connection: Connection, key: str, seconds: float) -> None:
    """Book the difference between a call's estimated tokens and its real ones."""
    booked = _lock_bookings(connection, key)
    _book(connection, key, _Bookings(booked.now, booked.requests_until, booked.tokens_until + seconds))


def _lock_bookings(connection: Connection, key: str) -> _Bookings:
    requests, tokens, ahead = connection.execute(
        select(*gates.c["requests_until", "tokens_until", "booked_for"]).where(gates.c.model == key).with_for_update()
    ).one()
    now: float = connection.execute(select(NOW)).scalar_one()  # after the wait for the lock
    return _Bookings(now, min(requests, now + ahead), min(tokens, now + ahead))


def _book(connection: Connection, key: str, booked: _Bookings) -> None:
    ahead = max(booked.requests_until, booked.tokens_until, booked.now) - booked.now
    values = {"requests_until": booked.requests_until, "tokens_until": booked.tokens_until, "booked_for": ahead}
    connection.execute(update(gates).where(gates.c.model == key).values(values))
