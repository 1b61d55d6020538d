"""Sharing models: each one's slots and denials in this process; its pauses and limits, and the budget, across all."""

import threading
import time
import uuid
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress

import structlog
from pydantic import ValidationError

from ...schemas.errors import ModelDenied, ModelUnavailable, Postponed, StoreUnavailable
from ...schemas.model import ModelId, Permit
from ...store.database import Store
from ...store.models import gates
from ...store.models import traffic as model_reports
from ...store.work.ledger import spent_today
from .traffic import ModelHealth as ModelHealth
from .traffic import Traffic, TrafficReport

log = structlog.get_logger()

LOOK_EVERY = 0.25
"""Seconds for which the shared pauses are taken as read."""
REPORT_EVERY = 0.5
HORIZON = 1.0
"""A call books its turn at most this many seconds ahead, so that workers take turns."""
MARGIN = 1.02
"""Calls are spaced a little wider than the limit, since they do not arrive as evenly as they leave."""
DENIED_FOR = 30.0
BUDGET_CHECK = 60.0
PATIENCE_ALONE, PATIENCE_SHARED = 1.5, 0.25
"""Seconds that a step may hold a thread in a model's line: when no other model is in use, and when one is."""
IN_USE_FOR = 60.0


class BudgetSpent(Postponed):
    """The day's budget is used up."""


class Gate:
    """The `Limiter` for every remote call of this process. A `Postponed` that it raises or passes names its model."""

    def __init__(
        self,
        store: Store,
        stopping: threading.Event,
        *,
        concurrency: int,
        requests_per_minute: int | None = None,
        tokens_per_minute: int | None = None,
        daily_budget: float | None = None,
    ) -> None:
        self._store = store
        self._stopping = stopping
        self._concurrency = concurrency
        self._requests_per_minute = requests_per_minute
        self._tokens_per_minute = tokens_per_minute
        self._daily_budget = daily_budget
        self._reporter = uuid.uuid4().hex[:16]
        self._lock = threading.Lock()
        self._traffic: dict[ModelId, Traffic] = {}
        self._looking = threading.Lock()
        self._looked_at = 0.0
        self._paused: dict[str, float] = {}
        self._reporting = threading.Lock()
        self._reported_at: dict[ModelId, float] = {}

    def health(self) -> dict[ModelId, ModelHealth]:
        """Each model that this process has asked. It waits for neither the store nor a call."""
        return {model: traffic.health() for model, traffic in self._traffic.copy().items()}

    def has_answered(self, model: ModelId | None, since: float) -> bool:
        traffic = self._traffic.get(model) if model else None
        return traffic is not None and (traffic.answered_at or 0) > since

    @contextmanager
    def permit(self, model: ModelId, tokens: int, call: Hashable | None = None) -> Iterator[Permit]:
        traffic = self._traffic_of(model)
        try:
            self._enter(traffic, tokens, call)
            flight = traffic.depart(lambda: self._exchange_reports(traffic, REPORT_EVERY))
            try:
                yield flight
            except ModelUnavailable as error:
                if traffic.failed(error):
                    self._pause(model, error)
                raise
            except ModelDenied as error:
                self.deny(model, str(error))
                raise
            else:
                traffic.succeeded(flight)
            finally:
                traffic.land(flight)
        except Postponed as error:
            error.model = model
            raise
        self._resume(model)
        if not traffic.slots.taken and time.monotonic() - flight.departure.at > REPORT_EVERY:
            self._exchange_reports(traffic, every=0)  # other workers' calls may be queued behind this last one

    def deny(self, model: ModelId, reason: str) -> None:
        """Kept to this process: another worker's key may be good."""
        traffic = self._traffic_of(model)
        traffic.denial, traffic.denied_until = reason, time.monotonic() + DENIED_FOR

    def settle(self, model: ModelId, tokens: int) -> None:
        if self._tokens_per_minute:
            with suppress(StoreUnavailable), self._store.transaction() as connection:
                gates.correct_tokens(connection, model.key, 60 * MARGIN * tokens / self._tokens_per_minute)

    def _traffic_of(self, model: ModelId) -> Traffic:
        with self._lock:
            if model not in self._traffic:
                self._traffic[model] = Traffic(model, self._concurrency)
            return self._traffic[model]

    def _enter(self, traffic: Traffic, tokens: int, call: Hashable | None) -> None:
        """Take a slot, once the model may be called."""
        now = traffic.asked_at = time.monotonic()
        others = [other for other in self._traffic.copy().values() if other is not traffic]
        shared = any(now - other.asked_at < IN_USE_FOR for other in others)
        self._pause_left(traffic)
        with traffic.slots.door(call, PATIENCE_SHARED if shared else PATIENCE_ALONE):
            if traffic.model not in self._reported_at:
                self._exchange_reports(traffic, every=0)  # a newcomer to a busy server starts with one call
            self._wait_out_pause(traffic)
            if self._requests_per_minute or self._tokens_per_minute:
                self._wait_for_turn(traffic.model, tokens)
                self._wait_out_pause(traffic)
            self._check_budget()

    def _wait_out_pause(self, traffic: Traffic) -> None:
        while (left := self._pause_left(traffic)) > 0:
            self._sleep(left)

    def _pause_left(self, traffic: Traffic) -> float:
        """Seconds of a short pause. Whatever lasts longer postpones the step."""
        self._sleep(0)
        if traffic.denial and (left := traffic.denied_until - time.monotonic()) > 0:
            raise ModelDenied(traffic.denial, left)
        self._look()
        left = self._paused.get(traffic.model.key, 0) - time.monotonic()
        if left > HORIZON:
            raise Postponed(f"calls to {traffic.model.name} are paused", left)
        return left

    def _check_budget(self) -> None:
        if self._daily_budget is None:
            return
        with self._store.reading() as connection:
            spent = spent_today(connection)
        if spent >= self._daily_budget:
            message = f"today's budget of {self._daily_budget:g} is spent ({spent:.4g}); work resumes at midnight UTC"
            raise BudgetSpent(message, BUDGET_CHECK)

    def _wait_for_turn(self, model: ModelId, tokens: int) -> None:
        request_seconds = 60 * MARGIN / self._requests_per_minute if self._requests_per_minute else 0
        token_seconds = 60 * MARGIN * tokens / self._tokens_per_minute if self._tokens_per_minute else 0
        while True:
            wait = self._store.run(
                lambda connection: gates.reserve(connection, model.key, request_seconds, token_seconds, HORIZON)
            )
            if wait <= HORIZON:
                return self._sleep(wait)
            self._sleep(min(wait - HORIZON / 2, HORIZON))

    def _look(self) -> None:
        with self._looking:
            now = time.monotonic()
            if now - self._looked_at < LOOK_EVERY:
                return
            with self._store.reading() as connection:
                pauses = gates.pauses(connection)
            if any(pause.clamped for pause in pauses):
                self._store.run(gates.clamp)
            self._paused = {pause.key: now + pause.seconds for pause in pauses}
            self._looked_at = now

    def _exchange_reports(self, traffic: Traffic, every: float) -> None:
        """Done by whichever thread is waiting for a reply, so it needs none of its own."""
        model, now = traffic.model, time.monotonic()
        last = self._reported_at.get(model)
        if (last is not None and now - last < every) or not self._reporting.acquire(blocking=False):
            return
        try:
            self._reported_at[model] = now
            with self._store.statement() as connection:
                if last is None:
                    model_reports.forget_old(connection)
                model_reports.post(connection, model.key, self._reporter, traffic.report().model_dump_json())
                posted = model_reports.of_others(connection, model.key, self._reporter)
            traffic.hear_from({worker: (TrafficReport.model_validate_json(body), age) for worker, body, age in posted})
        except (StoreUnavailable, ValidationError):
            pass  # a reply on its way matters more
        finally:
            self._reporting.release()

    def _pause(self, model: ModelId, error: ModelUnavailable) -> None:
        was_open = self._paused.get(model.key, 0) <= time.monotonic()
        with suppress(StoreUnavailable), self._store.transaction() as connection:
            pause = gates.pause(connection, model.key, str(error), error.retry_after)
            self._paused[model.key] = time.monotonic() + pause.seconds
            if was_open:
                log.warning("model paused", model=model.name, seconds=round(pause.seconds, 1), reason=str(error))

    def _resume(self, model: ModelId) -> None:
        if self._paused.get(model.key, float("inf")) <= time.monotonic():
            self._paused.pop(model.key, None)
            with suppress(StoreUnavailable), self._store.statement() as connection:
                gates.resume(connection, model.key)

    def _sleep(self, seconds: float) -> None:
        if self._stopping.wait(seconds) if seconds else self._stopping.is_set():
            raise Postponed("the worker is stopping", 0)
