"""A fleet worker, as `eventwire worker` runs it."""

import os
import signal
import socket
import threading

import structlog
from celery.app.trace import setup_worker_optimizations
from celery.worker import state

from ..llm.endpoint import endpoint_address
from ..llm.prices import Prices
from ..schemas.errors import ConfigurationError
from ..settings.all import Settings
from .broker import PREFIX, Broker, broker_kind
from .membership import enlist
from .routes import TASKS
from .startup import require_broker

log = structlog.get_logger()


def work(settings: Settings) -> int:
    """Run until a signal, and return the exit code. The first signal drains; a second hands running steps back."""
    queues = _chosen_queues(settings)
    _check_model(settings)
    shared = broker_kind(settings) != "memory"
    broker = Broker(settings, events=shared)
    enlist(broker)
    name = f"worker-{os.getpid()}@{socket.gethostname()}"
    setup_worker_optimizations(broker.app, name)
    worker = broker.app.WorkController(
        hostname=name,
        queues=[broker.queue(name) for name in queues],
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=not shared,
    )

    def abandon() -> None:
        worker.member.leave()
        os._exit(130)

    def on_signal(*_: object) -> None:
        if state.should_stop is None:
            state.should_stop = 0
            broker.context.stopping.set()
            log.info("draining; signal again to stop at once", running=len(broker.context.running))
        else:  # in a thread, because the main one may have been interrupted inside a transaction
            threading.Thread(target=abandon).start()

    signal.signal(signal.SIGTERM, on_signal)
    signal.signal(signal.SIGINT, on_signal)
    worker.start()
    log.info("worker stopped")
    return int(worker.exitcode or 0)


def _chosen_queues(settings: Settings) -> list[str]:
    known = [declared.name for declared in TASKS]
    chosen = [name.strip().removeprefix(PREFIX) for entry in settings.queues for name in entry.split(",")]
    if unknown := [name for name in chosen if name not in known]:
        raise ConfigurationError(f"--queues: there is no queue {unknown[0]!r}; choose from {', '.join(known)}")
    if chosen:
        require_broker(settings, "--queues")
    return chosen


def _check_model(settings: Settings) -> None:
    """Faults that need no store come before the wait for it."""
    Prices(settings)
    if settings.model or settings.base_url or os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_KEY"):
        endpoint_address(settings.base_url)
    else:
        log.info("no --base-url or OPENAI_API_KEY: this worker can run only work for the local model or a named server")
