"""The level of concurrency, against simulated servers on a simulated clock."""

import heapq
import itertools
import random
from collections import deque

import pytest

from eventwire.engine.limits.concurrency import START, Concurrency
from eventwire.schemas.model import Call

AGENTS = ("planning", "planning", "coding")


def even(rng, call, now):
    return 1.0


def by_length(rng, call, now):
    return 0.2 + call.prompt_tokens / 2000 + call.completion_tokens / 100


def noisy(rng, call, now):
    return by_length(rng, call, now) * rng.lognormvariate(0, 0.5)


def scattered(rng, call, now):
    return rng.lognormvariate(0, 0.3)


def long_tailed(rng, call, now):
    return 10.0 if rng.random() < 0.05 else rng.lognormvariate(0, 0.2)


def slowing(rng, call, now):
    return 0.2 if now < 5 else 2.0


def simulate(capacity, latency, ceiling, workers=1, seconds=120, seed=0, join_every=0.0):
    """The number of calls in flight, ten times a second, with endless work and a first-come, first-served server."""
    rng, order = random.Random(seed), itertools.count()
    levels = [Concurrency(ceiling) for _ in range(workers)]
    flights = [[] for _ in range(workers)]
    events = [(tick / 10, next(order), None) for tick in range(10 * seconds)]
    queue, working, samples = deque(), 0, []
    while len(samples) < 10 * seconds:
        now, _, ended = heapq.heappop(events)
        if ended:
            worker, departure, call = ended
            flights[worker][:] = [other for other in flights[worker] if other is not departure]
            overtaken = sum(other.at < departure.at - 0.05 for other in flights[worker])
            levels[worker].answered(departure, now, call, overtaken)
            working -= 1
        elif len(samples) % 5 == 0:
            loads = [level.load(len(own)) for level, own in zip(levels, flights, strict=True)]
            for worker, level in enumerate(levels):
                level.hear_from(loads[:worker] + loads[worker + 1 :])
        for worker, level in enumerate(levels):
            while now >= worker * join_every and len(flights[worker]) < level.slots(now):
                flights[worker].append(level.depart(now, len(flights[worker]) + 1))
                call = Call(rng.choice(AGENTS), "m", rng.randint(800, 3000), int(rng.lognormvariate(4.5, 0.8)))
                queue.append((worker, flights[worker][-1], call))
        while queue and working < capacity:
            working += 1
            heapq.heappush(events, (now + latency(rng, queue[0][2], now), next(order), queue.popleft()))
        if not ended:
            samples.append(sum(map(len, flights)))
    return samples


def mean(samples):
    return sum(samples) / len(samples)


@pytest.mark.parametrize("latency", [even, by_length, noisy, scattered, long_tailed])
@pytest.mark.parametrize(("workers", "ceiling"), [(1, 64), (4, 16)])
def test_a_large_server_is_filled_within_seconds_and_stays_full(latency, workers, ceiling):
    in_flight = simulate(1000, latency, ceiling, workers, seconds=15)
    assert in_flight[0] == START * workers
    assert max(in_flight) == 64, "the user's number is a ceiling"
    assert mean(in_flight[60:]) >= 0.98 * 64


@pytest.mark.parametrize("latency", [even, by_length, noisy, scattered])
@pytest.mark.parametrize("capacity", [1, 4])
def test_a_small_server_gets_a_short_queue_and_never_idles(latency, capacity):
    in_flight = simulate(capacity, latency, ceiling=64)[600:]
    assert min(in_flight) >= capacity
    assert mean(in_flight) <= 5 * capacity


@pytest.mark.parametrize("latency", [even, by_length])
def test_workers_that_join_a_busy_server_share_its_queue(latency):
    assert mean(simulate(1, latency, ceiling=16, workers=4, join_every=20)[800:]) <= 6


@pytest.mark.parametrize(("workers", "ceiling"), [(1, 64), (4, 16)])
def test_a_server_that_slows_down_by_itself_is_filled_again(workers, ceiling):
    assert mean(simulate(1000, slowing, ceiling, workers, seconds=30)[250:]) == 64


def test_a_busy_answer_sets_a_limit_that_lifts():
    level = Concurrency(16)
    level.refused(now=0, accepted=2)
    assert [level.slots(now) for now in (0, 2, 3, 60)] == [2, 2, 3, START]
