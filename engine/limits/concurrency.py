"""How many calls a model should have in flight, found from how long they take. No I/O, and no clock of its own.

A server's capacity is the number of calls that it works on at once. Two things prove capacity: the seconds of work
that the server finished during each second of a call, and the earlier calls that a call overtook. The first serves
when latency is even, the second when it is not. The level is a small multiple of what has been proved.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from ...schemas.model import Call

START = 6
GAIN, FIRST_GAIN = 2.5, 4
"""The level as a multiple of the capacity; and for as long as calls show no sign of queueing."""
JITTER = 0.05
"""Seconds of delay that are not taken for queueing."""
SHORTEST_ROUND = 6

Timing = tuple[str, int, float]
"""An agent, a call's size, and the seconds that it took without queueing."""


@dataclass(frozen=True, slots=True)
class Load:
    """One worker's use of a model, or the sum of several."""

    in_flight: int = 0
    capacity: float = 0.0
    """The part of the server's capacity that it gets."""
    queueing: bool = False
    timings: tuple[Timing, ...] = ()
    generation: int = 0
    """Rises when timings are found to be out of date."""


@dataclass(frozen=True, slots=True)
class Departure:
    """How things stood when a call started."""

    at: float
    work_done: float
    in_flight: int
    """Of the whole fleet, this call included."""
    at_level: bool


@dataclass(slots=True)
class _Round:
    """Sums over about as many answers as there are calls in flight."""

    answers: int = 0
    in_flight: int = 0
    work_share: float = 0.0
    """Of each call's time, the share that it would have taken with no queue."""
    work_rate: float = 0.0
    most_overtaken: int = 0

    @property
    def capacity(self) -> float:
        return max(self.work_rate / self.answers, _proved_by(self.most_overtaken))

    @property
    def load(self) -> float:
        return self.in_flight / self.answers

    @property
    def slowdown(self) -> float:
        return self.answers / self.work_share


@dataclass(slots=True)
class _Refusal:
    """The server said that it was busy. The limit that this sets rises, slowly at first."""

    at: float
    accepted: int
    answers: int = 0

    def limit(self, now: float) -> float:
        return self.accepted + max(((now - self.at) / 3) ** 3, (self.answers / 10) ** 2)


class Concurrency:
    """For one model in one process; not thread-safe.

    Each worker proves only its own share of the capacity, so a fleet's levels add up to one multiple of the whole.
    """

    def __init__(self, ceiling: int) -> None:
        self._ceiling = ceiling
        self._level = min(START, ceiling)
        self._capacity = 0.0
        self._queueing = False
        self._work_done = 0.0
        self._round = _Round()
        self._busiest: _Round | None = None
        self._refusal: _Refusal | None = None
        self._timings: dict[tuple[str, int], Timing] = {}
        self._generation = 0
        self._others = Load()

    def slots(self, now: float) -> int:
        if self._refusal and (limit := self._refusal.limit(now)) < self._ceiling:
            return min(self._level, int(limit))
        self._refusal = None
        return self._level

    def load(self, in_flight: int) -> Load:
        timings = tuple(self._timings.values())
        return Load(in_flight, round(self._capacity, 2), self._queueing, timings, self._generation)

    def hear_from(self, others: Iterable[Load]) -> None:
        loads = list(others)
        if (generation := max((load.generation for load in loads), default=0)) > self._generation:
            self._forget_timings(generation)
        current = [load for load in loads if load.generation == self._generation]
        self._others = Load(
            in_flight=sum(load.in_flight for load in loads),
            capacity=sum(load.capacity for load in current),
            queueing=any(load.queueing for load in current),
        )
        for load in current:
            for timing in load.timings:
                self._keep(timing)
        if self._others.queueing and not self._work_done:
            self._level, self._queueing = 1, True

    def depart(self, now: float, in_flight: int) -> Departure:
        """`in_flight` counts this worker's calls, the new one included."""
        at_level = in_flight >= 0.75 * self.slots(now)
        return Departure(now, self._work_done, in_flight + self._others.in_flight, at_level)

    def answered(self, departure: Departure, now: float, call: Call, overtaken: int) -> None:
        """`overtaken` counts the calls that started clearly earlier and are still in flight."""
        seconds, size = max(now - departure.at, 1e-6), _size(call)
        unloaded = min(seconds, self._unloaded_seconds(call.agent, size) + JITTER)
        had_room = departure.in_flight <= max(1, self._capacity + self._others.capacity)
        if had_room or unloaded == seconds:
            self._keep((call.agent, size, round(seconds, 3)))
        self._work_done += unloaded
        work_rate = min((self._work_done - departure.work_done) / seconds, self._level)
        if not self._queueing:
            self._capacity = max(self._capacity, work_rate, _proved_by(overtaken))
            gain = FIRST_GAIN if unloaded >= 0.8 * seconds else GAIN
            self._set_level(max(self._level, gain * max(work_rate, _proved_by(overtaken))))
        if self._refusal:
            self._refusal.answers += 1
        if not departure.at_level:  # a call from a quiet moment says nothing of what more the server could do
            return
        current = self._round
        current.answers += 1
        current.in_flight += departure.in_flight
        current.work_share += unloaded / seconds
        current.work_rate += work_rate
        current.most_overtaken = max(current.most_overtaken, overtaken)
        if current.answers >= max(self._level, SHORTEST_ROUND):
            self._end_round(current)

    def refused(self, now: float, accepted: int) -> None:
        """The server is overloaded, and can take no more than `accepted` of this worker's calls."""
        self._refusal = _Refusal(now, max(1, min(accepted, self.slots(now))))

    def restart(self) -> None:
        """After an outage, the server that comes back may be another."""
        self._forget_timings(self._generation + 1)
        self._level = 1

    def _end_round(self, ended: _Round) -> None:
        self._round = _Round()
        if self._is_slower_by_itself(ended):
            self._forget_timings(self._generation + 1)
            return
        self._capacity = ended.capacity
        self._queueing = self._capacity < 0.6 * self._level
        self._set_level(max(GAIN * self._capacity, self._level / 2))

    def _is_slower_by_itself(self, ended: _Round) -> bool:
        """Whether the server has become slower than it was timed, and no queue of ours is the cause."""
        if ended.slowdown > 2 * ended.load:
            return True
        busiest = self._busiest or ended
        far_fewer_calls = ended.load <= 0.5 * busiest.load
        if far_fewer_calls or ended.load >= busiest.load:
            self._busiest = ended
        return far_fewer_calls and ended.slowdown >= 0.9 * busiest.slowdown > 2

    def _set_level(self, level: float) -> None:
        self._level = max(1, min(round(level), self._ceiling))

    def _forget_timings(self, generation: int) -> None:
        self._generation, self._timings = generation, {}
        self._capacity, self._queueing = 0.0, False
        self._round, self._busiest = _Round(), None

    def _keep(self, timing: Timing) -> None:
        """The fastest for each agent and rough size."""
        agent, size, seconds = timing
        kept = self._timings.get((agent, size.bit_length()))
        if kept is None or seconds < kept[2]:
            self._timings[agent, size.bit_length()] = timing

    def _unloaded_seconds(self, agent: str, size: int) -> float:
        """At most this long, if time grows no faster than size. Infinite with nothing to go by."""
        timings = list(self._timings.values())
        alike = [timing for timing in timings if timing[0] == agent] or timings
        return min((seconds * max(1, size / timed_size) for _, timed_size, seconds in alike), default=math.inf)


def _size(call: Call) -> int:
    """In reply tokens. The prompt is read far faster, and even the shortest call has a cost of its own."""
    return 20 + call.prompt_tokens // 20 + call.completion_tokens


def _proved_by(overtaken: int) -> int:
    return overtaken + 1 if overtaken else 0
