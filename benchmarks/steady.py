"""Rates in the middle of a long run: how full the slots are, how workers scale, and the ceiling."""

import os
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from . import corpus
from .processes import Model, Process, Unmeasurable, cpu_seconds, simulated
from .session import Line, Session, ratios, summary
from .systems import extract, fleet

LATENCY = 1.0
WORKER_SLOTS = 16
WARM_UP = 8.0
"""Seconds from the first planning call to the start of the measurement."""


@dataclass(frozen=True)
class Rate:
    calls: float
    documents: float
    cores: dict[str, float]


def slots(session: Session) -> Iterator[Line]:
    limit = 4 * WORKER_SLOTS
    runs = [
        (
            _one_process(session, limit, LATENCY),
            _fleet(session, 4, LATENCY),
            _fleet(session, 1, LATENCY),
        )
        for _ in range(session.runs)
    ]
    alone, four, one = zip(*runs, strict=True)
    for name, rates in (("one process", alone), ("fleet of four workers", four)):
        measure = f"Calls per second at {limit} slots and 1 s, {name}, as a share of the limit"
        yield summary(measure, (rate.calls * LATENCY / limit for rate in rates), ".1%")
        yield _cores(rates)
    gain = ratios((rate.calls for rate in four), (rate.calls for rate in one))
    yield summary(f"Four workers against one, {WORKER_SLOTS} slots each", gain, ".2f")


def ceiling(session: Session) -> Iterator[Line]:
    workers = min(os.cpu_count() or 1, 4)
    systems = {
        "one process": lambda: _one_process(session, WORKER_SLOTS, 0),
        f"{workers} workers": lambda: _fleet(session, workers, 0),
    }
    if session.against:
        earlier = session.earlier_code
        systems[f"one process at {session.against}"] = lambda: _one_process(session, WORKER_SLOTS, 0, earlier)
    runs = [[measure() for measure in systems.values()] for _ in range(session.runs)]
    for name, rates in zip(systems, zip(*runs, strict=True), strict=True):
        speeds = (rate.documents for rate in rates)
        yield summary(f"{corpus.NAME} articles a second with a model that answers at once, {name}", speeds, ".1f")
        yield _cores(rates)


def _cores(rates: tuple[Rate, ...]) -> Line:
    used = (f"{name} {statistics.median(rate.cores[name] for rate in rates):.2f}" for name in rates[0].cores)
    return Line("… cores in use", ", ".join(used))


def _supply(session: Session, latency: float) -> list[corpus.Article]:
    return corpus.repeated(session.size(1800, 800) if latency else session.size(3000, 1500))


def _one_process(session: Session, slots: int, latency: float, code: Path | None = None) -> Rate:
    folder, articles = session.folder(), _supply(session, latency)
    with simulated(folder, articles, slots, latency) as model, extract(folder, articles, model, code=code) as command:
        rate = _watch(session, model, command, {"Eventwire": [command.pid]}, len(articles))
        if " failed" in (log := command.log.read_text()):
            raise Unmeasurable(f"a document failed: {log[-1500:]}")
        return rate


def _fleet(session: Session, workers: int, latency: float) -> Rate:
    folder, articles = session.folder(), _supply(session, latency)
    with (
        simulated(folder, articles, workers * WORKER_SLOTS, latency) as model,
        fleet(folder, session.postgres, model, workers) as running,
    ):
        running.submit(articles)
        rate = _watch(session, model, running.members[-1], running.pids(), len(articles))
        running.check()
        return rate


def _watch(session: Session, model: Model, process: Process, pids: dict[str, list[int]], supply: int) -> Rate:
    process.until(lambda: any(call.agent == "planning" for call in model.calls()), every=0.2)
    time.sleep(WARM_UP / session.size(1, 4))
    pids = pids | {"simulated model": [model.pid]}
    before = {name: cpu_seconds(*group) for name, group in pids.items()}
    start = time.monotonic()
    time.sleep(session.size(8, 2))
    end = time.monotonic()
    cores = {name: (cpu_seconds(*group) - before[name]) / (end - start) for name, group in pids.items()}
    calls = model.calls()
    planned = [call.start for call in calls if call.agent == "planning"]
    if len(planned) >= supply:
        raise Unmeasurable(f"all {supply:,} articles were read before the measurement ended; raise the supply")
    # A call counts by the part of it that lies inside, since calls of one latency come in waves.
    inside = (
        max(0.0, min(end, call.start + call.seconds) - max(start, call.start)) / call.seconds
        for call in calls
        if call.seconds
    )
    return Rate(sum(inside) / (end - start), sum(start <= moment < end for moment in planned) / (end - start), cores)
