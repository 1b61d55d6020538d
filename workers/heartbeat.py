"""A worker's background threads: its heartbeat, and the periodic jobs that it runs beside its tasks."""

import os
import socket
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import psutil
import structlog

from ..engine.context import Context
from ..engine.declaration import PeriodicJob
from ..engine.limits.gate import ModelHealth
from ..schemas.errors import StoreUnavailable
from ..store.database import Connection, end_stalled_sessions
from ..store.work import steps, workers

log = structlog.get_logger()

WINDOW = 1.25
"""Documents admitted for each thread: enough that none idles, few enough that the first results come early."""
SILENT_AFTER = 10.0


class Heartbeat:
    def __init__(self, context: Context, threads: int, jobs: Sequence[PeriodicJob], queues: Sequence[str] = ()) -> None:
        """`queues` are the tasks that the worker takes, if not all."""
        self.idle = False
        """While set, the worker adds nothing to the admission window."""
        self._last_beat = 0.0
        self._every = min(context.settings.lease / 5, 5.0)
        self._context = context
        self._jobs = [PeriodicJob("heartbeat", self._every, self._beat), *jobs]
        self._stopped = threading.Event()
        self._threads: list[threading.Thread] = []
        started_at = psutil.Process().create_time()
        self._presence = workers.Presence(
            context.worker,
            context.lane,
            _host(),
            os.getpid(),
            started_at,
            round(threads * WINDOW),
            ",".join(queues) or None,
        )

    def start(self) -> None:
        self._context.store.run(self._arrive)
        self._last_beat = time.monotonic()
        for job in self._jobs:
            self._threads.append(
                threading.Thread(target=self._repeat, args=(job,), name=f"eventwire-{job.name}", daemon=True)
            )
            self._threads[-1].start()

    def is_late(self) -> bool:
        return time.monotonic() - self._last_beat > 3 * self._every

    def stop(self) -> None:
        """Leave, and hand back whatever is still running."""
        self._stopped.set()
        for thread in self._threads:
            thread.join(2)
        with suppress(StoreUnavailable):
            self._context.store.run(self._depart, patience=3)

    def _depart(self, connection: Connection) -> None:
        workers.leave(connection, self._context.worker)
        steps.resend_soon(connection, self._context.lane)  # the messages that it had taken and not started

    def _arrive(self, connection: Connection) -> None:
        """Workers that died on this host need not be waited for until their leases end."""
        for other in workers.present(connection):
            if other.host == self._presence.host and not _is_alive(other):
                workers.leave(connection, other.id, crashed=True)
        workers.announce(connection, self._presence, self._context.settings.lease)
        # This worker may have the key or the budget that the waiting steps lacked.
        steps.resend_soon(connection, self._context.lane, waiting_too=True)

    def _beat(self, context: Context) -> None:
        presence = replace(self._presence, capacity=0) if self.idle or context.stopping.is_set() else self._presence
        presence = replace(presence, silence=_silence(context.gate.health().values()))
        with context.store.urgently() as connection:
            workers.announce(connection, presence, context.settings.lease)
            steps.renew(connection, list(context.running), context.worker, context.settings.lease)
            end_stalled_sessions(connection)
        self._last_beat = time.monotonic()

    def _repeat(self, job: PeriodicJob) -> None:
        healthy = True
        while not self._stopped.is_set():
            healthy = perform(job, self._context, report=healthy)
            self._stopped.wait(job.every if healthy else min(job.every, 1.0))


def perform(job: PeriodicJob, context: Context, report: bool = True) -> bool:
    """Run a periodic job once. Whatever goes wrong, the next turn comes."""
    try:
        job.body(context)
    except StoreUnavailable as error:
        if report:
            log.warning("periodic job skipped", job=job.name, reason=str(error))
    except Exception:
        if report:
            log.exception("periodic job failed", job=job.name)
    else:
        return True
    return False


def _silence(models: Iterable[ModelHealth]) -> str | None:
    """A frozen server raises no error until its calls time out, so their silence is the only sign."""
    lately = time.monotonic() - SILENT_AFTER
    silent = [health for health in models if health.silent_for > SILENT_AFTER and (health.answered_at or 0) < lately]
    if not silent:
        return None
    names = ", ".join(sorted({health.model.name for health in silent}))
    return f"{names} has sent nothing for over {SILENT_AFTER:g} s; its server may be frozen, or only slow"


def runs_here(presence: workers.Presence) -> bool:
    return presence.host == _host() and _is_alive(presence)


def _host() -> str:
    """Names a space of process ids: containers can share a host name and still not see each other's processes."""
    try:
        return f"{socket.gethostname()}/{os.stat('/proc/self/ns/pid').st_ino}"
    except OSError:
        return socket.gethostname()


def _is_alive(presence: workers.Presence) -> bool:
    try:
        process = psutil.Process(presence.pid)
        return abs(process.create_time() - presence.started_at) < 5 and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
    except psutil.Error:
        return True
