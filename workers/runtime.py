"""One process that is the whole pipeline: a real Celery worker on `memory://`, in a thread."""

import threading
import time
import uuid
from contextlib import suppress
from dataclasses import replace
from typing import Self

from ..engine.declaration import PeriodicJob
from ..engine.sweeping import sweep
from ..schemas.errors import EventwireError, StoreUnavailable
from ..schemas.work import SHARED
from ..settings.all import Settings
from ..store.database import Store
from .broker import Broker, thread_count
from .heartbeat import Heartbeat
from .memory_transport import forget
from .routes import INDEXING, PERIODIC_JOBS, TASKS, worker_jobs
from .startup import CHECK_FORMAT_EVERY

SWEEP_EVERY = 0.25


class Runtime:
    """Use it in a `with` block. Leaving the block hands back unfinished steps and does not wait for model calls.

    A `service` works on everything that is submitted and runs every periodic job. Otherwise it has a lane of its own.
    `events` are what Flower reads.
    """

    def __init__(self, settings: Settings, store: Store, *, service: bool = False, events: bool = False) -> None:
        lane = SHARED if service else uuid.uuid4().hex[:16]
        self.broker = Broker(replace(settings, broker=None), store, lane, events)
        self.context = self.broker.context
        self._format_checked_at = time.monotonic()
        self._threads = thread_count(settings.concurrency)
        jobs = [PeriodicJob("sweep", SWEEP_EVERY, sweep)]
        if service:
            jobs += [*(job for job in PERIODIC_JOBS if job.name != "sweep"), *worker_jobs()]
        elif not store.is_temporary:
            jobs.append(INDEXING)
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

    def check_alive(self) -> None:
        """Whoever waits for results calls this now and then: the worker's thread cannot end the process itself."""
        if time.monotonic() - self._format_checked_at > CHECK_FORMAT_EVERY:
            self._format_checked_at = time.monotonic()
            with suppress(StoreUnavailable):
                self.context.store.check_format()
        if not self._thread.is_alive() and not self.context.stopping.is_set():
            raise EventwireError("the worker has died; the log has the cause. Nothing is lost: start again to resume.")

    def __exit__(self, *_: object) -> None:
        self.context.stopping.set()
        self.heartbeat.stop()
        # Celery takes up to two seconds to notice, which no caller should wait for.
        threading.Thread(target=self._dismantle, name="eventwire-stop", daemon=True).start()

    def _dismantle(self) -> None:
        self._worker.stop()
        self.context.close()
        for declared in TASKS:
            forget(self.broker.queue(declared.name))
