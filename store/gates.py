"""One gate per model, shared by all workers: its pauses, and its limits per minute.

A row's key is `ModelId.key`.
"""

from dataclasses import dataclass

from sqlalchemy import Connection, select, update

from .dialect import NOW, insert_new
from .tables.core import gates

FIRST_PAUSE, LONGEST_PAUSE = 0.5, 30.0
LONGEST_ASKED_PAUSE = 3600.0
LONGEST_TOKEN_DEBT = 120.0
"""A deadline further ahead than these was set before the clock was put back."""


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


def pauses(connection: Connection) -> list[Pause]:
    """The models that have been paused and have not answered since."""
    rows = select(gates.c.model, gates.c.paused_until - NOW, gates.c.pauses, gates.c.reason).where(gates.c.pauses > 0)
    return [
        Pause(key, min(left, LONGEST_ASKED_PAUSE), count, reason, left > LONGEST_ASKED_PAUSE)
        for key, left, count, reason in connection.execute(rows)
    ]


def clamp(connection: Connection) -> None:
    too_far = gates.c.paused_until > NOW + LONGEST_ASKED_PAUSE
    connection.execute(update(gates).where(too_far).values(paused_until=NOW + FIRST_PAUSE))


def pause(connection: Connection, key: str, reason: str, seconds: float | None) -> Pause:
    """Stop calls for `seconds`, or for twice as long as last time. Failures during one pause count once."""
    connection.execute(insert_new(connection, gates), {"model": key})
    this = gates.c.model == key
    left, count = connection.execute(
        select(gates.c.paused_until - NOW, gates.c.pauses).where(this).with_for_update()
    ).one()
    if left <= 0:
        left, count = seconds or min(FIRST_PAUSE * 2 ** min(count, 10), LONGEST_PAUSE), count + 1
    left = max(left, seconds or 0)
    connection.execute(update(gates).where(this).values(paused_until=NOW + left, pauses=max(count, 1), reason=reason))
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
    this = gates.c.model == key
    requests, tokens = connection.execute(
        select(*gates.c["requests_until", "tokens_until"]).where(this).with_for_update()
    ).one()
    now: float = connection.execute(select(NOW)).scalar_one()
    if requests > now + horizon + max(request_seconds, 62) or tokens > now + horizon + max(
        token_seconds, LONGEST_TOKEN_DEBT
    ):
        requests = tokens = now
    start = max(now, requests if request_seconds else 0, tokens if token_seconds else 0)
    if start - now <= horizon:
        booked = {
            "requests_until": max(requests, start + request_seconds),
            "tokens_until": max(tokens, start + token_seconds),
        }
        connection.execute(update(gates).where(this).values(booked))
    return float(start - now)


def correct_tokens(connection: Connection, key: str, seconds: float) -> None:
    """Book the difference between a call's estimated tokens and its real ones."""
    connection.execute(update(gates).where(gates.c.model == key).values(tokens_until=gates.c.tokens_until + seconds))
