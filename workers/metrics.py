"""Prometheus metrics. Those read from the store describe the whole fleet; the others, this process."""

from collections.abc import Iterator
from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from ..agents.values import Check
from ..engine.context import Context, StepReport
from ..engine.upkeep import current_obstacles
from ..schemas.errors import StoreUnavailable
from ..schemas.record import FINISHED
from ..schemas.trace import Action
from ..schemas.work import LAST_STAGES, STAGES, Obstacle, ObstacleKind
from ..store.database import Connection, Store
from ..store.models import gates
from ..store.work import ledger, status, workers

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"

_BUCKETS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300)


class Metrics:
    """Give the `context` of a process that runs tasks. `render` blocks while it reads the store."""

    def __init__(self, store: Store, context: Context | None = None, *, scheduler: bool = False) -> None:
        self._registry = CollectorRegistry(auto_describe=False)
        self._registry.register(_Fleet(store))
        ProcessCollector(registry=self._registry)
        Gauge("eventwire_scheduler", "1 in a scheduler's process.", registry=self._registry).set(scheduler)
        if context:
            context.on_step.append(_Steps(self._registry).observe)

    def render(self) -> bytes:
        return generate_latest(self._registry)


class _Steps:
    def __init__(self, registry: CollectorRegistry) -> None:
        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"eventwire_{name}", meaning, labels, registry=registry)

        self._seconds = Histogram(
            "eventwire_stage_seconds", "Time to run a step.", ["stage"], buckets=_BUCKETS, registry=registry
        )
        self._steps = counter("steps", "Steps run: done, failed, postponed or lost.", "stage", "ending")
        self._documents = counter("documents", "Documents finished.", "status")
        self._events = counter("events", "Events in finished documents.")
        self._verdicts = counter("verdicts", "Verdicts, by what the loop did next.", "action")
        self._checks = counter("failed_checks", "Verdicts in which a check failed.", "check")
        # A series that starts at its first increment hides that increment from rate().
        for family, labels in (
            (self._seconds, (*STAGES, "resolve")),
            (self._documents, FINISHED),
            (self._verdicts, get_args(Action)),
            (self._checks, get_args(Check)),
        ):
            for label in labels:
                family.labels(label)

    def observe(self, report: StepReport) -> None:
        finished = report.stage in LAST_STAGES and report.ending in FINISHED
        self._steps.labels(report.stage, "done" if finished else report.ending).inc()
        if report.ending != "postponed":
            self._seconds.labels(report.stage).observe(report.seconds)
        if finished:
            self._documents.labels(report.ending).inc()
            self._events.inc(report.tally.get("events", 0))
        elif report.stage == "verify":
            for action in get_args(Action):
                self._verdicts.labels(action).inc(report.tally.get(action, 0))
            for check in get_args(Check):
                self._checks.labels(check).inc(report.tally.get(f"failed {check}", 0))


class _Fleet(Collector):
    def __init__(self, store: Store) -> None:
        self._store = store

    def collect(self) -> list[Metric]:
        try:
            with self._store.reading() as connection:
                found = [*_work(connection), *_spending(connection)]
            found.append(_blocked(current_obstacles(self._store)))
        except StoreUnavailable:
            found = []
        return [GaugeMetricFamily("eventwire_store_up", "Whether the store answers.", bool(found)), *found]


def _work(connection: Connection) -> Iterator[Metric]:
    for name, meaning, value in (
        ("backlog_documents", "Documents queued or running.", status.backlog(connection)),
        ("backlog_age_seconds", "Age of the oldest of them.", status.backlog_age(connection)),
        ("workers", "Workers with a current heartbeat.", len(workers.present(connection))),
        ("cost_today", "Spent since midnight UTC.", ledger.spent_today(connection)),
    ):
        yield GaugeMetricFamily(f"eventwire_{name}", meaning, value)
    queues = GaugeMetricFamily("eventwire_pending_steps", "Steps not yet ended.", labels=["stage"])
    for stage, count in status.pending_steps(connection).items():
        queues.add_metric([stage], count)
    paused = GaugeMetricFamily("eventwire_model_paused", "1 from a pause until the model answers.", labels=["model"])
    for pause in gates.pauses(connection):
        paused.add_metric([pause.model], 1)
    yield from (queues, paused)


def _blocked(obstacles: list[Obstacle]) -> Metric:
    blocked = GaugeMetricFamily(
        "eventwire_work_blocked", "1 while some work cannot move for this reason.", labels=["reason"]
    )
    for kind in get_args(ObstacleKind):
        blocked.add_metric([kind], any(obstacle.kind == kind for obstacle in obstacles))
    return blocked


def _spending(connection: Connection) -> list[Metric]:
    keys = ["agent", "model"]
    calls = CounterMetricFamily("eventwire_model_calls", "Answered calls.", labels=keys)
    errors = CounterMetricFamily("eventwire_model_errors", "Failed calls.", labels=[*keys, "error"])
    tokens = CounterMetricFamily("eventwire_tokens", "Tokens used.", labels=[*keys, "kind"])
    cost = CounterMetricFamily("eventwire_cost", "Cost at the configured prices.", labels=keys)
    for row in ledger.spending(connection):
        labels = [row[key] for key in keys]
        if row["error"]:
            errors.add_metric([*labels, row["error"]], row["calls"])
            continue
        calls.add_metric(labels, row["calls"])
        cost.add_metric(labels, row["cost"])
        for kind in ("prompt", "completion"):
            tokens.add_metric([*labels, kind], row[f"{kind}_tokens"])
    return [calls, errors, tokens, cost]
