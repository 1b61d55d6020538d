"""One model's calls as this process sees them: those in flight, their signs of life, and their failures. No I/O."""

import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from pydantic import ConfigDict

from ...schemas.errors import ModelThrottled, ModelTimedOut, ModelUnavailable
from ...schemas.model import Call, ModelId
from ...schemas.value import Value
from .concurrency import JITTER, Concurrency, Departure, Load
from .slots import Slots

FAILURES_FOR_OUTAGE = 3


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


class TrafficReport(Value):
    """What a worker tells the others, who may be of another release."""

    model_config = ConfigDict(extra="ignore")

    load: Load = Load()
    answers: int = 0
    silent_for: float | None = None
    """Seconds since the model sent this worker anything."""


class Flight:
    """The `Permit` of a call in flight."""

    def __init__(self, traffic: "Traffic", departure: Departure, keep_up: Callable[[], None]) -> None:
        self.departure = departure
        self.heard_at = departure.at
        self.call: Call | None = None
        # Twice the calls ahead of it, since not every server takes them in order.
        self.queued_until = traffic.fleet_answers + 2 * departure.in_flight + 4
        """The fleet's count of answers past which this call is lost, and not waiting its turn."""
        self._traffic = traffic
        self._keep_up = keep_up

    def heard(self) -> None:
        self.heard_at = time.monotonic()
        self._traffic.heard(self.heard_at)

    def silent_for(self) -> float:
        self._keep_up()
        return self._traffic.silence_of(self)

    def answered(self, call: Call) -> None:
        self.call = call


class Traffic:
    def __init__(self, model: ModelId, ceiling: int) -> None:
        self.model = model
        self.asked_at = 0.0
        self.answered_at: float | None = None
        self.fleet_answers = 0
        self.denial: str | None = None
        self.denied_until = 0.0
        self._lock = threading.Lock()
        self._concurrency = Concurrency(ceiling)
        self.slots = Slots(model.name, self._concurrency.slots(time.monotonic()))
        self._flights: list[Flight] = []
        self._answers = 0
        self._others_answers: dict[str, int] = {}
        self._heard_at: float | None = None
        self._fleet_heard_at = 0.0
        self._failures = 0
        self._failing_since: float | None = None
        self._failure: str | None = None

    def depart(self, keep_up: Callable[[], None]) -> Flight:
        with self._lock:
            flight = Flight(self, self._concurrency.depart(time.monotonic(), len(self._flights) + 1), keep_up)
            self._flights.append(flight)
        return flight

    def heard(self, now: float) -> None:
        self._heard_at = self._fleet_heard_at = now
        self._failing_since = None

    def silence_of(self, flight: Flight) -> float:
        """While the server works through the calls ahead of this one, their progress counts as its own."""
        may_be_queued = self.fleet_answers <= flight.queued_until
        heard_at = max(flight.heard_at, self._fleet_heard_at) if may_be_queued else flight.heard_at
        return time.monotonic() - heard_at

    def succeeded(self, flight: Flight) -> None:
        with self._lock:
            now = self.answered_at = time.monotonic()
            self.heard(now)
            self._answers += 1
            self.fleet_answers += 1
            self._failures, self._failure, self.denial = 0, None, None
            if flight.call:
                earlier = self._flights[: self._flights.index(flight)]
                overtaken = sum(other.departure.at < flight.departure.at - JITTER for other in earlier)
                self._concurrency.answered(flight.departure, now, flight.call, overtaken)

    def failed(self, error: ModelUnavailable) -> bool:
        """Whether the model should be paused."""
        with self._lock:
            now = time.monotonic()
            self._failures += 1
            self._failing_since = self._failing_since or now
            self._failure = str(error)
            is_busy = isinstance(error, ModelThrottled) or bool(error.retry_after)
            is_down = self._failures >= FAILURES_FOR_OUTAGE
            others = len(self._flights) - 1
            if isinstance(error, ModelTimedOut):
                self._concurrency.refused(now, max(others // 2, 1))
            elif is_busy or (is_down and others):
                self._concurrency.refused(now, others)
            elif is_down:
                self._concurrency.restart()
            return is_busy or is_down

    def land(self, flight: Flight) -> None:
        """However the call ended."""
        with self._lock:
            self._flights.remove(flight)
            self.slots.release(self._concurrency.slots(time.monotonic()))

    def report(self) -> TrafficReport:
        with self._lock:
            silent_for = None if self._heard_at is None else time.monotonic() - self._heard_at
            return TrafficReport(
                load=self._concurrency.load(len(self._flights)), answers=self._answers, silent_for=silent_for
            )

    def hear_from(self, reports: Mapping[str, tuple[TrafficReport, float]]) -> None:
        """Each other worker's report, and its age in seconds."""
        with self._lock:
            now = time.monotonic()
            for worker, (report, age) in reports.items():
                self.fleet_answers += report.answers - self._others_answers.get(worker, report.answers)
                if report.silent_for is not None:
                    self._fleet_heard_at = max(self._fleet_heard_at, now - age - report.silent_for)
            self._others_answers = {worker: report.answers for worker, (report, _) in reports.items()}
            self._concurrency.hear_from(report.load for report, _ in reports.values())
            self.slots.set_limit(self._concurrency.slots(now))

    def health(self) -> ModelHealth:
        with self._lock:
            return ModelHealth(
                model=self.model,
                answered_at=self.answered_at,
                failing_since=self._failing_since,
                failure=self._failure,
                denial=self.denial,
                silent_for=self.silence_of(self._flights[0]) if self._flights else 0.0,
                in_flight=len(self._flights),
                slots=self.slots.limit,
            )
