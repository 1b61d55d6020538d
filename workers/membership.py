"""The bootsteps that make a Celery worker a member of the fleet, however it was started."""

from contextlib import suppress
from typing import Any

import structlog
from celery import bootsteps
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown

from ..engine.context import Context
from ..engine.declaration import PeriodicJob
from ..schemas.errors import ConfigurationError, StoreUnavailable
from ..schemas.work import STAGES
from ..store.work import extractions, steps, workers
from .broker import Broker, refuse_redis_cluster
from .health import Monitor
from .heartbeat import Heartbeat
from .metrics import Metrics
from .routes import PERIODIC_JOBS, TASKS, worker_jobs
from .startup import halt, open_store

log = structlog.get_logger()

SEND_EVENTS_EVERY = 0.5


def enlist(broker: Broker) -> None:
    """Make the app's workers announce themselves, keep their leases, sweep, and report their health."""
    broker.app.steps["worker"].add(FleetMembership)
    broker.app.steps["consumer"].add(_Connected)
    broker.app.conf.worker_consumer = _Consumer


class FleetMembership(bootsteps.StartStopStep):  # type: ignore[misc]
    def __init__(self, worker: Any, **options: Any) -> None:
        super().__init__(worker, **options)
        if worker.pool_cls.__module__ == "celery.concurrency.prefork":
            raise ConfigurationError("a forked child's leases would not be renewed; leave out --pool, and add workers")
        worker.member = self
        self.consumer: Any = None
        """Celery's, while the broker answers."""
        self._broker: Broker = worker.app.eventwire
        self._heartbeat: Heartbeat | None = None
        self._stage_queues = [
            queue
            for name, queue in worker.app.amqp.queues.consume_from.items()
            if name in map(self._broker.queue, STAGES)
        ]
        monitor = Monitor(self._broker.settings, self.problem)
        self._context = self._broker.attach(open_store(self._broker.settings, maybe_shutdown))
        monitor.metrics = Metrics(self._context.store, self._context).render

    def start(self, worker: Any) -> None:
        # Every worker sweeps, so that a dead scheduler stalls no extraction. Without a broker there is no scheduler.
        jobs = [job for job in PERIODIC_JOBS if job.name == "sweep" or self._broker.kind == "memory"]
        jobs += [*worker_jobs(), PeriodicJob("standing aside", 0.5, self._stand_aside_if_unable)]
        taken = [task.name for task in TASKS if self._broker.queue(task.name) in worker.app.amqp.queues.consume_from]
        heartbeat = Heartbeat(self._context, worker.concurrency if self._stage_queues else 0, jobs, taken)
        while self._heartbeat is None:
            maybe_shutdown()
            with suppress(StoreUnavailable):
                heartbeat.start()
                self._heartbeat = heartbeat

    def close(self, worker: Any) -> None:
        self._context.stopping.set()

    def stop(self, worker: Any) -> None:
        worker.pool.on_stop()  # leases must be kept until the calls in flight have ended
        self.leave()

    def terminate(self, worker: Any) -> None:
        self.leave()

    def leave(self) -> None:
        if self._heartbeat:
            self._heartbeat.stop()

    def connected(self, consumer: Any) -> None:
        """A broker that was away may have lost its messages, and none could be sent meanwhile."""
        self.consumer = consumer
        with suppress(StoreUnavailable), self._context.store.statement() as connection:
            steps.resend_soon(connection, self._context.lane)
        log.info("worker ready", name=consumer.hostname, queues=sorted(consumer.app.amqp.queues.consume_from))

    def problem(self) -> str | None:
        if self._heartbeat is None or self._heartbeat.is_late():
            return "the store does not answer"
        if full := self._context.store.full:
            return str(full)
        if self._context.stopping.is_set():
            return "stopping"
        return None if self.consumer else "the broker does not answer"

    def _stand_aside_if_unable(self, context: Context) -> None:
        """A worker with no key, or a wrong one, fails faster than others succeed, and so would take all their work.

        It stands aside only while there is nothing else that it could do.
        """
        if self._heartbeat is None:
            return
        refusals = {
            route: error for route, error in context.refusals().items() if isinstance(error, ConfigurationError)
        }
        was_idle = self._heartbeat.idle
        if not (refusals or was_idle):
            return
        with context.store.reading() as connection:
            routes = {
                route
                for state in ("queued", "running")
                for route in extractions.routes(connection, context.lane, state)
            }
            others = [other for other in workers.present(connection) if other.id != context.worker]
        has_relief = any(other.capacity and other.lane == context.lane for other in others)
        is_unable = bool(refusals) and routes <= refusals.keys()
        self._heartbeat.idle = is_unable and has_relief
        if self._heartbeat.idle:
            context.store.run(lambda connection: steps.hand_back(connection, context.worker))
            if not was_idle:
                log.warning("leaving extraction to the other workers", reason=str(next(iter(refusals.values()))))
        if self._heartbeat.idle or was_idle:
            self._soon(self._follow_idleness)

    def _soon(self, action: Any) -> None:
        """Celery's consumer belongs to the main thread."""
        if consumer := self.consumer:
            consumer.call_soon(action)

    def _follow_idleness(self) -> None:
        if not (self.consumer and self._heartbeat) or self._context.stopping.is_set():
            return
        tasks = self.consumer.task_consumer
        for queue in self._stage_queues:
            if self._heartbeat.idle:
                tasks.cancel_by_queue(queue.name)
            elif not tasks.consuming_from(queue):
                tasks.add_queue(queue)
                tasks.consume()


class _Consumer(Consumer):  # type: ignore[misc]
    def on_send_event_buffered(self) -> None:
        """Celery would publish nearly every event for Flower by itself. While connected, a timer sends them."""
        if not self.controller.member.consumer:
            super().on_send_event_buffered()

    def ensure_connected(self, connection: Any) -> Any:
        connection = super().ensure_connected(connection)
        try:
            refuse_redis_cluster(connection)
        except ConfigurationError as error:
            self.controller.member.leave()
            halt(error)
        return connection


class _Connected(bootsteps.StartStopStep):  # type: ignore[misc]
    requires = ("celery.worker.consumer.tasks:Tasks",)
    _sending: Any = None

    def start(self, consumer: Any) -> None:
        self._sending = consumer.timer.call_repeatedly(SEND_EVENTS_EVERY, consumer._flush_events)
        consumer.controller.member.connected(consumer)

    def stop(self, consumer: Any) -> None:
        consumer.controller.member.consumer = None
        if self._sending:
            self._sending.cancel()

    def info(self, consumer: Any) -> dict[str, Any]:
        """Replaces Celery's account of the broker, which would show Flower the passwords of further addresses."""
        details = consumer.connection.info() if consumer.connection else {}
        return {"broker": {name: details.get(name) for name in ("transport", "hostname", "port", "virtual_host")}}
