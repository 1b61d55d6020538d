"""One process that is the whole pipeline: a real Celery worker on `memory://`, in a thread."""

import threading
import uuid
from dataclasses import replace
from typing import Self

from kombu.transport.memory import Channel

from ..schemas.work import SHARED
from ..settings.all import Settings
from ..store.database import Store
from ..tasks.sweeping import sweep
from .broker import Broker, thread_count
from .heartbeat import Heartbeat
from .routes import PERIODIC_JOBS, ROUTES, PeriodicJob

SWEEP_EVERY = 0.25
LOCAL_THREADS = 2
"""A local model uses every core for one call; more documents at once would only finish later."""


class Runtime:
    """Use it in a `with` block. Leaving the block hands back unfinished steps and does not wait for model calls.

    A `service` works on everything that is submitted and runs every periodic job. Otherwise it has a lane of its own.
    `events` are what Flower reads; `local` says that the work is for the local model.
    """

    def __init__(
        self, settings: Settings, store: Store, *, service: bool = False, events: bool = False, local: bool = False
    ) -> None:
        lane = SHARED if service else uuid.uuid4().hex[:16]
        self.broker = Broker(replace(settings, broker=None), store, lane, events)
        self.context = self.broker.context
        self._threads = LOCAL_THREADS if local else thread_count(settings.concurrency)
        jobs = [
            PeriodicJob("sweep", SWEEP_EVERY, sweep),
            *(job for job in PERIODIC_JOBS if service and job.name != "sweep"),
        ]
        self.heartbeat = Heartbeat(self.context, self._threads, jobs)
        self._worker = self.broker.app.WorkController(
            hostname=f"eventwire@{self.context.worker[:8]}",
            concurrency=self._threads,
            without_mingle=True,
            without_gossip=True,
            without_heartbeat=not events,
        )
        self._thread = threading.Thread(target=self._worker.start, name="eventwire-worker", daemon=True)

    def __enter__(self) -> Self:
        self.heartbeat.start()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.context.stopping.set()
        self.heartbeat.stop()
        # Celery takes up to two seconds to notice, which no caller should wait for.
        threading.Thread(target=self._dismantle, name="eventwire-stop", daemon=True).start()

    def _dismantle(self) -> None:
        self._worker.stop()
        self.context.models.close()
        for route in ROUTES:
            Channel.queues.pop(self.broker.queue(route.name), None)
