"""Celery beat, running the periodic jobs itself.

As tasks they would pile up in the broker while no worker runs, and the sweep that makes up for lost messages would
depend on a message. When things are due is in SQL, so there is no schedule file and any number may run.
"""

from datetime import timedelta
from typing import Any

import structlog
from celery import beat
from celery.schedules import schedule

from ..settings.all import Settings
from .broker import Broker
from .health import Monitor
from .heartbeat import perform
from .metrics import Metrics
from .routes import PERIODIC_JOBS
from .startup import open_store, require_broker

log = structlog.get_logger()


def keep_schedule(settings: Settings) -> None:
    """Run until a signal."""
    beat.Service(Broker(settings).app, max_interval=1, scheduler_cls=Scheduler).start()


class Scheduler(beat.Scheduler):  # type: ignore[misc]
    producer = None  # the stock one waits for the broker before the first tick

    def setup_schedule(self) -> None:
        broker: Broker = self.app.eventwire
        require_broker(broker.settings, "the scheduler")
        self._jobs = {job.name: job for job in PERIODIC_JOBS}
        self._failing: set[str] | None = None
        monitor = Monitor(broker.settings, self._problem)
        self._context = broker.attach(open_store(broker.settings))
        monitor.metrics = Metrics(self._context.store, scheduler=True).render
        self._failing = set()
        for job in PERIODIC_JOBS:
            due = self.app.now() - timedelta(seconds=job.every)
            self.add(name=job.name, task=job.name, schedule=schedule(job.every), last_run_at=due)
        log.info("scheduler ready", jobs=list(self._jobs))

    def apply_entry(self, entry: Any, producer: None = None) -> None:
        failing = self._failing or set()
        done = perform(self._jobs[entry.name], self._context, report=entry.name not in failing)
        self._failing = failing - {entry.name} if done else failing | {entry.name}

    def _problem(self) -> str | None:
        if self._failing is None:
            return "the store does not answer"
        return f"failing periodic jobs: {', '.join(sorted(self._failing))}" if self._failing else None
