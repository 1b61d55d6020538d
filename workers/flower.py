"""Flower, in a thread, since no other process can reach the in-memory broker. It builds on Flower 2.2's classes."""

import asyncio
import logging
import threading
from concurrent.futures import Future
from functools import cache
from types import SimpleNamespace
from typing import Any

import structlog
from celery import Celery
from flower.app import Flower
from flower.events import EventsState
from flower.options import default_options
from flower.urls import settings as site_settings
from flower.views import BaseHandler
from tornado.ioloop import IOLoop
from tornado.web import HTTPError

from ..schemas.errors import ConfigurationError
from ..settings.monitoring import MonitoringSettings
from .flower_options import AUTH_VARIABLE, OPTIONS, TOKEN_USER, flower_logins, is_loopback

log = structlog.get_logger()


def start_flower(
    app: Celery, settings: MonitoringSettings, *, required: bool = False, token: str | None = None
) -> str | None:
    """Serve until the process ends, and return the address. Unless `required`, a busy port is only a warning.

    Tasks show articles' titles, so the web page's `token` closes a Flower that has no login of its own.
    """
    logins = flower_logins(settings)
    options = default_options.as_dict() | OPTIONS | {"address": settings.flower_host, "port": settings.flower_port}
    # Without a login Flower does not check where a request comes from, so any web page could stop the workers.
    options |= {"basic_auth": logins, "read_only": not logins, "enable_events": False}
    if token and not logins:
        options["basic_auth"] = [f"{TOKEN_USER}:{token}"]
    if not required:  # a task takes about 7 kB, and this process has other work
        options["max_tasks"] = 2000
    logging.getLogger("flower.inspector").setLevel(logging.ERROR)  # it warns four times when no worker is up yet
    listening: Future[int] = Future()
    arguments = (app, SimpleNamespace(**{name.replace("-", "_"): value for name, value in options.items()}), listening)
    threading.Thread(target=_serve, args=arguments, name="eventwire-flower", daemon=True).start()
    host = f"[{settings.flower_host}]" if ":" in settings.flower_host else settings.flower_host
    try:
        return f"http://{host}:{listening.result()}"
    except OSError as error:
        problem = f"Flower cannot listen on {host}:{settings.flower_port}: {error.strerror}. Change --flower-port."
        if required:
            raise ConfigurationError(problem) from None
        log.warning(problem)
        return None


def _serve(app: Celery, options: SimpleNamespace, listening: "Future[int]") -> None:
    try:
        asyncio.set_event_loop(asyncio.new_event_loop())
        flower = _Flower(options=options, capp=app, io_loop=IOLoop.current(), **site_settings)
        flower.events.state = _Tasks(max_workers_in_memory=options.max_workers, max_tasks_in_memory=options.max_tasks)
        listening.set_result(flower.start_http_server())
    except Exception as error:
        listening.set_exception(error)
    else:
        flower.start()


class _Tasks(EventsState):  # type: ignore[misc]
    """Celery's tasks refer to themselves, so forgotten ones would pile up until a full garbage collection."""

    def event(self, event: dict[str, Any]) -> None:
        oldest = next(iter(self.tasks.data.values()), None)
        super().event(event)
        if oldest is not None and oldest.uuid not in self.tasks:
            for reference in ("_serializer_handlers", "root", "parent"):
                vars(oldest).pop(reference, None)


class _MemoryBroker:
    """Flower counts the messages only of Redis and RabbitMQ."""

    def __init__(self, app: Celery) -> None:
        self._app = app

    async def queues(self, names: list[str]) -> list[dict[str, object]]:
        with self._app.connection() as connection:
            counts = {name: connection.default_channel.queue_declare(name).message_count for name in names}
        return [{"name": name, "messages": count, "messages_ready": count} for name, count in counts.items()]


class _Flower(Flower):  # type: ignore[misc]
    def find_handler(self, request: Any, **options: Any) -> Any:
        delegate = super().find_handler(request, **options)
        if issubclass(delegate.handler_class, BaseHandler):
            mixins = (_ReadsMemory,) if self.options.basic_auth else (_Local, _ReadsMemory)
            delegate.handler_class = _with_mixins(delegate.handler_class, mixins)
        return delegate


class _ReadsMemory(BaseHandler):  # type: ignore[misc]
    def get_broker(self) -> Any:
        return _MemoryBroker(self.capp) if self.application.transport == "memory" else super().get_broker()


class _Local(BaseHandler):  # type: ignore[misc]
    """Flower's own switch for an API without a login also lets every other site read it."""

    unauthenticated_api = True

    def set_default_headers(self) -> None:
        self.set_header("X-Content-Type-Options", "nosniff")

    def prepare(self) -> Any:
        if not is_loopback(self.request.host_name):  # a site may point its own name at loopback
            raise HTTPError(403, f"use localhost, or set {AUTH_VARIABLE}")
        return super().prepare()


@cache
def _with_mixins(handler: type, mixins: tuple[type, ...]) -> type:
    return type(handler.__name__, (*mixins, handler), {})
