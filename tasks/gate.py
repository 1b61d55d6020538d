"""Sharing a model: slots in this process; pauses, limits per minute and the budget across all of them."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import structlog

from ..schemas.errors import ModelDenied, ModelThrottled, ModelUnavailable, Postponed, StoreUnavailable
from ..settings.model import LimitSettings
from ..store import gates
from ..store.database import Store
from ..store.ledger import spent_today

log = structlog.get_logger()

LOOK_EVERY = 0.25
"""Seconds for which the shared pauses and the day's spending are taken as read."""
HORIZON = 1.0
"""A call books its turn at most this many seconds ahead, so that workers take turns."""
MARGIN = 1.02
"""Calls are spaced a little wider than the limit, since they do not arrive as evenly as they leave."""
FAILURES_FOR_OUTAGE = 3
DENIED_FOR = 30.0
BUDGET_CHECK = 60.0


class BudgetSpent(Postponed):
    """The day's budget is used up."""


class Gate:
    """The `Limiter` for every remote call of this process."""

    def __init__(self, store: Store, settings: LimitSettings, stopping: threading.Event) -> None:
        self.last_success = 0.0
        self.failing_since: float | None = None
        self._store = store
        self._settings = settings
        self._stopping = stopping
        self._free = threading.Condition()
        self._in_flight = 0
        self._slots = float(settings.concurrency)
        self._failures = 0
        self._denial: tuple[float, str] = (0.0, "")
        self._looking = threading.Lock()
        self._booking = threading.Lock()
        self._looked_at = 0.0
        self._paused: dict[str, float] = {}
        self._spent = 0.0

    @contextmanager
    def permit(self, model: str, tokens: int) -> Iterator[None]:
        with self._slot():
            self._wait_out_pause(model)
            if self._settings.requests_per_minute or self._settings.tokens_per_minute:
                self._wait_for_turn(model, tokens)
                self._wait_out_pause(model)
            try:
                yield
            except ModelUnavailable as error:
                self._failed(model, error)
                raise
            except ModelDenied as error:
                # Kept to this process: another worker's key may be good.
                self._denial = (time.monotonic() + DENIED_FOR, str(error))
                raise
            self._succeeded(model)

    def settle(self, model: str, tokens: int) -> None:
        if limit := self._settings.tokens_per_minute:
            with suppress(StoreUnavailable), self._store.statement() as connection:
                gates.correct_tokens(connection, model, 60 * MARGIN * tokens / limit)

    @contextmanager
    def _slot(self) -> Iterator[None]:
        with self._free:
            self._free.wait_for(lambda: self._in_flight < int(self._slots))
            self._in_flight += 1
        try:
            yield
        finally:
            with self._free:
                self._in_flight -= 1
                self._free.notify(max(0, int(self._slots) - self._in_flight))

    def _wait_out_pause(self, model: str) -> None:
        while True:
            self._sleep(0)
            if (left := self._denial[0] - time.monotonic()) > 0:
                raise ModelDenied(self._denial[1], left)
            self._look()
            budget = self._settings.daily_budget
            if budget is not None and self._spent >= budget:
                message = f"today's budget of {budget:g} is spent ({self._spent:.4g}); work resumes at midnight UTC"
                raise BudgetSpent(message, BUDGET_CHECK)
            left = self._paused.get(model, 0) - time.monotonic()
            if left <= 0:
                return
            if left > HORIZON:
                raise Postponed(f"calls to {model} are paused", left)
            self._sleep(left)

    def _wait_for_turn(self, model: str, tokens: int) -> None:
        requests, per_minute = self._settings.requests_per_minute, self._settings.tokens_per_minute
        shares = (60 * MARGIN / requests if requests else 0, 60 * MARGIN * tokens / per_minute if per_minute else 0)
        with self._booking:
            while (
                wait := self._store.run(lambda connection: gates.reserve(connection, model, *shares, HORIZON))
            ) > HORIZON:
                self._sleep(min(wait - HORIZON / 2, HORIZON))
            self._sleep(wait)

    def _look(self) -> None:
        with self._looking:
            now = time.monotonic()
            if now - self._looked_at < LOOK_EVERY and self._settings.daily_budget is None:
                return
            with self._store.reading() as connection:
                self._paused = {each.model: now + each.seconds for each in gates.pauses(connection)}
                self._spent = spent_today(connection) if self._settings.daily_budget is not None else 0
            self._looked_at = now

    def _failed(self, model: str, error: ModelUnavailable) -> None:
        with self._free:
            self._failures += 1
            self.failing_since = self.failing_since or time.monotonic()
            if not (isinstance(error, ModelThrottled) or error.retry_after or self._failures >= FAILURES_FOR_OUTAGE):
                return
            self._slots = max(1.0, self._slots / 2)
        was_open = self._paused.get(model, 0) <= time.monotonic()
        with suppress(StoreUnavailable), self._store.transaction() as connection:
            pause = gates.pause(connection, model, str(error), error.retry_after)
            self._paused[model] = time.monotonic() + pause.seconds
            if was_open:
                log.warning("model paused", model=model, seconds=round(pause.seconds, 1), reason=str(error))

    def _succeeded(self, model: str) -> None:
        with self._free:
            self._failures, self.failing_since, self.last_success = 0, None, time.monotonic()
            self._slots = min(self._settings.concurrency, self._slots + 0.5)
        if self._paused.get(model, float("inf")) <= time.monotonic():
            self._paused.pop(model, None)
            with suppress(StoreUnavailable), self._store.statement() as connection:
                gates.resume(connection, model)

    def _sleep(self, seconds: float) -> None:
        if self._stopping.wait(seconds):
            raise Postponed("the worker is stopping", 0)
