"""Rates in the middle of a long run: how workers scale, and the ceiling."""

import os
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from . import corpus
from .processes import Model, Process, Unmeasurable, cpu_seconds, simulated
from .session import Line, Session, ratios, summary
from .systems import extract, fleet

LATENCY = 4.0
WORKERS = 8
WORKER_SLOTS = 16
SUPPLY = 8000
WARM_UP, MEASURED = 20.0, 40.0
"""Seconds from the first planning call to the start of the measurement, and from there to its end."""


@dataclass(frozen=True)
class Rate:
    calls: float
    finished: float
    cores: dict[str, float]


def scaling(session: Session, latency: float = LATENCY) -> Iterator[Line]:
    runs = [[_fleet(session, workers, latency) for workers in (WORKERS, 1)] for _ in range(session.runs)]
    many, one = zip(*runs, strict=True)
    gain = ratios((rate.finished for rate in many), (rate.finished for rate in one))
    yield summary(f"Finished articles a second: {WORKERS} workers of {WORKER_SLOTS} slots against one", gain, ".2f")
    for workers, rates in ((WORKERS, many), (1, one)):
        yield summary(f"… articles a second with {workers}", (rate.finished for rate in rates), ".1f")
        filled = (rate.calls * latency / (workers * WORKER_SLOTS) for rate in rates)
        yield summary("… share of the slots filled", filled, ".1%")
        yield _cores(rates)


def slow_scaling(session: Session) -> Iterator[Line]:
    """With calls of twice the length, eight workers fit into two cores."""
    return scaling(session, 2 * LATENCY)


def ceiling(session: Session) -> Iterator[Line]:
    workers = min(os.cpu_count() or 1, 4)
    systems = {
        "one process": lambda: _one_process(session),
        f"{workers} workers": lambda: _fleet(session, workers, 0),
    }
    if session.against:
        earlier = session.earlier_code
        systems[f"one process at {session.against}"] = lambda: _one_process(session, earlier)
    runs = [[measure() for measure in systems.values()] for _ in range(session.runs)]
    for name, rates in zip(systems, zip(*runs, strict=True), strict=True):
        speeds = (rate.finished for rate in rates)
        yield summary(f"{corpus.NAME} articles a second with a model that answers at once, {name}", speeds, ".1f")
        yield _cores(rates)


def _cores(rates: tuple[Rate, ...]) -> Line:
    used = (f"{name} {statistics.median(rate.cores[name] for rate in rates):.2f}" for name in rates[0].cores)
    return Line("… cores in use", ", ".join(used))


def _one_process(session: Session, code: Path | None = None) -> Rate:
    folder, articles = session.folder(), corpus.repeated(SUPPLY)
    with (
        simulated(folder, articles, WORKER_SLOTS, 0) as model,
        extract(folder, articles, model, code=code) as command,
    ):
        rate = _watch(session, model, command, {"Eventwire": [command.pid]}, lambda: _lines_in(command.output))
        if " failed" in (log := command.log.read_text()):
            raise Unmeasurable(f"a document failed: {log[-1500:]}")
        return rate


def _lines_in(path: Path) -> int:
    return path.read_bytes().count(b"\n")


def _fleet(session: Session, workers: int, latency: float) -> Rate:
    folder, articles = session.folder(), corpus.repeated(SUPPLY)
    with (
        simulated(folder, articles, workers * WORKER_SLOTS, latency) as model,
        fleet(folder, session.postgres, model, workers) as running,
    ):
        running.submit(articles)
        done = partial(running.ask, "SELECT count(*) FROM extractions WHERE status = 'done'")
        rate = _watch(session, model, running.members[-1], running.pids(), done, max(1, latency / LATENCY))
        running.check()
        return rate


def _watch(
    session: Session,
    model: Model,
    process: Process,
    pids: dict[str, list[int]],
    finished: Callable[[], int],
    stretch: float = 1,
) -> Rate:
    process.until(lambda: any(call.agent == "planning" for call in model.calls()), every=0.2)
    time.sleep(stretch * WARM_UP / session.size(1, 4))
    pids = pids | {"simulated model": [model.pid]}
    before = {name: cpu_seconds(*group) for name, group in pids.items()}
    start, finished_before = time.monotonic(), finished()
    time.sleep(stretch * MEASURED / session.size(1, 4))
    end, count = time.monotonic(), finished() - finished_before
    cores = {name: (cpu_seconds(*group) - before[name]) / (end - start) for name, group in pids.items()}
    calls = model.calls()
    if sum(call.agent == "planning" for call in calls) >= SUPPLY:
        raise Unmeasurable(f"all {SUPPLY:,} articles were read before the measurement ended; raise the supply")
    # A call counts by the part of it that lies inside, since calls of one latency come in waves.
    inside = (
        max(0.0, min(end, call.start + call.seconds) - max(start, call.start)) / call.seconds
        for call in calls
        if call.seconds
    )
    return Rate(sum(inside) / (end - start), count / (end - start), cores)
