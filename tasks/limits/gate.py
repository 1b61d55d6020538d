"""Sharing models: each one's slots and denials in this process; its pauses and limits, and the budget, across all."""

import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import structlog

from ...schemas.errors import ModelDenied, ModelThrottled, ModelUnavailable, Postponed, StoreUnavailable
from ...schemas.model import Flight, ModelId
from ...store import gates
from ...store.database import Store
from ...store.ledger import spent_today
from .slots import Slots

log = structlog.get_logger()

LOOK_EVERY = 0.25
"""Seconds for which the shared pauses are taken as read."""
HORIZON = 1.0
"""A call books its turn at most this many seconds ahead, so that workers take turns."""
MARGIN = 1.02
"""Calls are spaced a little wider than the limit, since they do not arrive as evenly as they leave."""
FAILURES_FOR_OUTAGE = 3
DENIED_FOR = 30.0
BUDGET_CHECK = 60.0
PATIENCE_ALONE, PATIENCE_SHARED = 1.5, 0.25
"""Seconds that a step may hold a thread in a model's line: when no other model is in use, and when one is."""
IN_USE_FOR = 60.0


class BudgetSpent(Postponed):
    """The day's budget is used up."""


@dataclass(frozen=True, slots=True)
class ModelHealth:
    """What this process has seen of one model. Times are on the monotonic clock."""

    model: ModelId
    answered_at: float | None
    failing_since: float | None
    """The first failure since the model last sent anything."""
    failure: str | None
    denial: str | None
    """Why every call is refused, from the refusal until the model answers."""
    silent_for: float
    """Seconds for which the oldest call in flight has had no sign of life; 0 if there is no call."""
    in_flight: int
    slots: int


class _ModelState:
    def __init__(self, model: ModelId, slots: int) -> None:
        self.model = model
        self.slots = Slots(model.name, slots)
        self.level = float(slots)
        self.flights: list[Flight] = []
        self.asked_at = 0.0
        self.answered_at: float | None = None
        self.failures = 0
        self.failing_since: float | None = None
        self.failure: str | None = None
        self.denial: str | None = None
        self.denied_until = 0.0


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
        self._lock = threading.Lock()
        self._states: dict[ModelId, _ModelState] = {}
        self._looking = threading.Lock()
        self._looked_at = 0.0
        self._paused: dict[str, float] = {}

    def health(self) -> dict[ModelId, ModelHealth]:
        """Each model that this process has asked. It waits for neither the store nor a call."""
        with self._lock:
            return {model: _health(state) for model, state in self._states.items()}

    def has_answered(self, model: ModelId | None, since: float) -> bool:
        state = self._states.get(model) if model else None
        return state is not None and (state.answered_at or 0) > since

    @contextmanager
    def permit(self, model: ModelId, tokens: int, call: Hashable | None = None) -> Iterator[Flight]:
        state = self._state(model)
        try:
            self._enter(state, tokens, call)
            flight = Flight()
            with self._lock:
                state.flights.append(flight)
            try:
                yield flight
            except ModelUnavailable as error:
                self._failed(state, error)
                raise
            except ModelDenied as error:
                self.deny(model, str(error))
                raise
            else:
                self._succeeded(state)
            finally:
                with self._lock:
                    state.flights.remove(flight)
                state.slots.release()
        except Postponed as error:
            error.model = model
            raise

    def deny(self, model: ModelId, reason: str) -> None:
        """Kept to this process: another worker's key may be good."""
        state = self._state(model)
        state.denial, state.denied_until = reason, time.monotonic() + DENIED_FOR

    def settle(self, model: ModelId, tokens: int) -> None:
        if self._tokens_per_minute:
            with suppress(StoreUnavailable), self._store.statement() as connection:
                gates.correct_tokens(connection, model.key, 60 * MARGIN * tokens / self._tokens_per_minute)

    def _state(self, model: ModelId) -> _ModelState:
        with self._lock:
            if model not in self._states:
                self._states[model] = _ModelState(model, self._concurrency)
            return self._states[model]

    def _enter(self, state: _ModelState, tokens: int, call: Hashable | None) -> None:
        """Take a slot, once the model may be called."""
        now = state.asked_at = time.monotonic()
        others = [other for other in list(self._states.values()) if other is not state]
        shared = any(now - other.asked_at < IN_USE_FOR for other in others)
        self._pause_left(state)
        with state.slots.door(call, PATIENCE_SHARED if shared else PATIENCE_ALONE):
            self._wait_out_pause(state)
            if self._requests_per_minute or self._tokens_per_minute:
                self._wait_for_turn(state.model, tokens)
                self._wait_out_pause(state)
            self._check_budget()

    def _wait_out_pause(self, state: _ModelState) -> None:
        while (left := self._pause_left(state)) > 0:
            self._sleep(left)

    def _pause_left(self, state: _ModelState) -> float:
        """Seconds of a short pause. Whatever lasts longer postpones the step."""
        self._sleep(0)
        if state.denial and (left := state.denied_until - time.monotonic()) > 0:
            raise ModelDenied(state.denial, left)
        self._look()
        left = self._paused.get(state.model.key, 0) - time.monotonic()
        if left > HORIZON:
            raise Postponed(f"calls to {state.model.name} are paused", left)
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

    def _failed(self, state: _ModelState, error: ModelUnavailable) -> None:
        with self._lock:
            state.failures += 1
            state.failing_since = state.failing_since or time.monotonic()
            state.failure = str(error)
            if not (isinstance(error, ModelThrottled) or error.retry_after or state.failures >= FAILURES_FOR_OUTAGE):
                return
            state.level = max(1.0, state.level / 2)
            state.slots.set_limit(int(state.level))
        key = state.model.key
        was_open = self._paused.get(key, 0) <= time.monotonic()
        with suppress(StoreUnavailable), self._store.transaction() as connection:
            pause = gates.pause(connection, key, str(error), error.retry_after)
            self._paused[key] = time.monotonic() + pause.seconds
            if was_open:
                log.warning("model paused", model=pause.model, seconds=round(pause.seconds, 1), reason=str(error))

    def _succeeded(self, state: _ModelState) -> None:
        with self._lock:
            state.answered_at = time.monotonic()
            state.failures, state.failing_since, state.failure, state.denial = 0, None, None, None
            state.level = min(self._concurrency, state.level + 0.5)
            state.slots.set_limit(int(state.level))
        key = state.model.key
        if self._paused.get(key, float("inf")) <= time.monotonic():
            self._paused.pop(key, None)
            with suppress(StoreUnavailable), self._store.statement() as connection:
                gates.resume(connection, key)

    def _sleep(self, seconds: float) -> None:
        if self._stopping.wait(seconds):
            raise Postponed("the worker is stopping", 0)


def _health(state: _ModelState) -> ModelHealth:
    silent_for = time.monotonic() - state.flights[0].heard_at if state.flights else 0.0
    return ModelHealth(
        model=state.model,
        answered_at=state.answered_at,
        failing_since=state.failing_since,
        failure=state.failure,
        denial=state.denial,
        silent_for=silent_for,
        in_flight=len(state.flights),
        slots=state.slots.limit,
    )
