"""The Celery app: its settings, its tasks, and publishing."""

import random
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import structlog
from celery import Celery
from kombu.entity import Exchange, Queue

from ..engine.context import Context
from ..engine.declaration import Task
from ..schemas.errors import ConfigurationError
from ..schemas.work import LIVE, SHARED
from ..settings.all import Settings
from ..store.database import Store
from .broker_url import Kind, read_broker_url
from .routes import TASKS

log = structlog.get_logger()

PREFIX = "eventwire."

_REDIS_OPTIONS = {
    "visibility_timeout": 300,
    "unacked_restore_interval": 5,
    "unacked_restore_throttle": 1,
    "unacked_mutex_expire": 10,
    "socket_timeout": 10,
    "socket_connect_timeout": 5,
    "socket_keepalive": True,
}
_AMQP_QUEUE = {"x-queue-type": "classic", "x-max-priority": 9}
"""Whatever the server's default type: a quorum queue refuses priorities, and the store makes up for a lost message."""


def broker_kind(settings: Settings) -> Kind:
    return read_broker_url(settings.broker).kind


def refuse_redis_cluster(connection: Any) -> None:
    """Celery reads several queues with one command, which a cluster refuses."""
    if connection.transport.driver_type != "redis":
        return
    from redis import ResponseError

    with suppress(ResponseError):  # a user may be denied INFO
        if connection.default_channel.client.info("cluster").get("cluster_enabled"):
            raise ConfigurationError(
                f"{connection.as_uri()} is Redis in cluster mode, which Celery cannot use. "
                "Give --broker a Redis without it, which Sentinel can make highly available, or RabbitMQ."
            )


def thread_count(slots: int) -> int:
    """A few more threads than model slots, so that steps without a call never leave a slot empty."""
    return slots + max(2, slots // 4)


class _App(Celery):  # type: ignore[misc]
    """Deaf to `CELERY_*` variables, which outrank an app's own settings and may be meant for a host program."""

    def __init__(self, configuration: dict[str, Any]) -> None:
        super().__init__("eventwire", loader="app", set_as_current=False, fixups=[], config_source=configuration)
        self.backend_cls = "disabled"
        self._address = configuration["broker_url"]

    def connection_for_read(self, url: str | None = None, **options: Any) -> Any:
        return super().connection_for_read(url or self._address, **options)

    def connection_for_write(self, url: str | None = None, **options: Any) -> Any:
        return super().connection_for_write(url or self._address, **options)

    def connection(self, hostname: str | None = None, *arguments: Any, **options: Any) -> Any:
        return super().connection(hostname or self._address, *arguments, **options)


class Broker:
    """A Celery app and the context that its tasks run in. The context exists once a store is given or attached."""

    def __init__(self, settings: Settings, store: Store | None = None, lane: str = SHARED, events: bool = True) -> None:
        self._url = read_broker_url(settings.broker)
        self.kind = self._url.kind
        self.settings = settings
        self._lane = lane
        self._complained_at = 0.0
        # `memory://` is one broker for the whole process, and two runtimes in it must not take each other's messages.
        self._queue_prefix = f"{PREFIX}{uuid.uuid4().hex[:8]}." if self.kind == "memory" else PREFIX
        self._declared = {declared.name: declared for declared in TASKS}
        self.app = _App(self._configuration(events))
        self.app.eventwire = self  # for bootsteps and the scheduler, which are handed only the app
        self._tasks = {declared.name: self._register(declared) for declared in TASKS}
        if store:
            self.attach(store)
        if self.kind == "redis":
            from .redis_restart import survive_redis_restarts

            survive_redis_restarts()

    def attach(self, store: Store) -> Context:
        self.context = Context(self.settings, store, self.send, self._lane)
        return self.context

    def queue(self, task: str) -> str:
        return self._queue_prefix + self._declared[task].queue

    def send(self, task: str, reference: str, label: str = "", priority: int = LIVE) -> bool:
        urgency = 6 * priority + (0 if self._declared[task].late else 3)
        try:
            self._tasks[task].apply_async(
                (reference,),
                task_id=str(uuid.UUID(int=random.getrandbits(128), version=4)),  # uuid4 would let go of the GIL
                argsrepr=label or reference,
                kwargsrepr="{}",
                priority=9 - urgency if self.kind == "amqp" else urgency,  # RabbitMQ counts the other way
                headers={"urgency": urgency},
            )
        except Exception as error:  # each transport has its own errors, and the remedy is the same for all
            if time.monotonic() - self._complained_at > 10:
                self._complained_at = time.monotonic()
                log.warning("a message was not sent; it will be sent again", task=task, reason=type(error).__name__)
            return False
        return True

    def _register(self, declared: Task) -> Any:
        def body(reference: str) -> object:
            return declared.body(self.context, reference)

        options = {"name": PREFIX + declared.name, "shared": False, "lazy": False}
        # A task with its own threads is acknowledged as it starts, which frees its place in the prefetch.
        acks_late = self.kind != "memory" and declared.threads is None
        decorate: Callable[[Callable[[str], object]], Any] = self.app.task(
            **options, acks_late=acks_late, own_threads=declared.threads
        )
        return decorate(body)

    def _configuration(self, events: bool) -> dict[str, Any]:
        memory = self.kind == "memory"
        arguments = _AMQP_QUEUE if self.kind == "amqp" else None
        names = list(dict.fromkeys(self.queue(declared.name) for declared in TASKS))
        queues = [Queue(name, Exchange(name), name, queue_arguments=arguments) for name in names]  # type: ignore[no-untyped-call]
        options: dict[str, Any] = _REDIS_OPTIONS if self.kind == "redis" else {}
        return {
            "broker_url": self._url.url,
            "broker_transport": "eventwire.workers.memory_transport:Transport" if memory else None,
            "broker_use_ssl": self._url.tls,
            "broker_transport_options": options | self._url.transport_options | {"max_retries": 0},
            "broker_connection_retry_on_startup": True,
            "broker_connection_max_retries": None,
            "broker_pool_limit": 16,
            "accept_content": ["json"],
            "task_serializer": "json",
            "result_accept_content": ["json"],
            "task_queues": queues,
            "task_routes": {PREFIX + declared.name: {"queue": self.queue(declared.name)} for declared in TASKS},
            "beat_scheduler": "eventwire.workers.scheduler:Scheduler",
            "task_default_queue": names[0],
            "task_ignore_result": True,
            "task_publish_retry": False,
            "task_reject_on_worker_lost": True,
            "worker_pool": "eventwire.workers.pool:TaskPool",
            "worker_concurrency": thread_count(self.settings.concurrency),
            # In one process the pool's own queue orders the work, so it takes every message at once.
            "worker_prefetch_multiplier": 0 if memory else 1,
            "worker_enable_prefetch_count_reduction": False,
            "worker_cancel_long_running_tasks_on_connection_loss": False,
            "worker_send_task_events": events,
            "worker_enable_remote_control": events,
            "worker_hijack_root_logger": False,
            "worker_redirect_stdouts": False,
        }
