"""Serving the application from a thread, so that a command can do other work beside it."""

import errno
import os
import socket
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Self

import structlog
import uvicorn

from ..engine.context import Context
from ..schemas.errors import ConfigurationError
from ..service.database import Store
from ..service.visitors import Reception
from ..settings.all import Settings
from ..text.frequencies import load_tables
from ..workers.metrics import Metrics
from .access import check_exposure
from .app import create_app
from .site import Site

log = structlog.get_logger()

GRACE_SECONDS = 2


class WebServer:
    """Use it in a `with` block. If the port is busy it takes a free one, unless `strict_port`.

    Give the `context` of a process that runs tasks, and `/metrics` counts them too.
    """

    def __init__(
        self,
        settings: Settings,
        store: Store,
        reception: Reception,
        flower_url: str | None = None,
        context: Context | None = None,
        strict_port: bool = False,
    ) -> None:
        check_exposure(settings.host, settings.token)
        self._socket = _listen(settings.host.strip("[]"), settings.port, strict_port)
        host, port = self._socket.getsockname()[:2]
        settings = replace(settings, port=port)  # links lead to the port that was really taken
        reception.worker = context
        self._site = Site(settings, store, reception, Metrics(store, context), settings.flower_url or flower_url)
        config = uvicorn.Config(
            create_app(self._site),
            log_config=None,
            access_log=False,
            server_header=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(
            target=self._server.run, args=([self._socket],), name="eventwire-web", daemon=True
        )
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        if context:
            context.settings = replace(context.settings, port=port)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._site.stopping.set()
        self._server.should_exit = True
        self._thread.join(GRACE_SECONDS + 1)
        self._socket.close()

    def wait(self, check: Callable[[], None] | None = None) -> None:
        """Until the command is interrupted, or `check` raises."""
        load_tables()
        while self._thread.is_alive():
            if check:
                check()
            time.sleep(1)  # in Python 3.11 an interrupted join makes the next join return at once


def _listen(host: str, port: int, strict_port: bool) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        code = getattr(error, "errno", None) or 0
        if code == errno.EADDRINUSE and port and not strict_port:
            log.warning("the web page's port is busy, so it takes a free one", busy=port)
            return _listen(host, 0, strict_port)
        cause = os.strerror(code) if code > 0 else "no such host"
        raise ConfigurationError(f"cannot listen on {host} port {port}: {cause}. Check --host and --port.") from None
    # asyncio sets this only on sockets made with an explicit protocol; without it each answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
