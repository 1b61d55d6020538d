"""/health, /live and /metrics of a worker or a scheduler, and the check that asks for them."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from ..schemas.errors import ConfigurationError
from ..settings.fleet import FleetSettings

Problem = Callable[[], str | None]
"""What is wrong with the process, if anything."""


class Monitor:
    """It listens from the start, so that a process which waits for the store can say so."""

    def __init__(self, settings: FleetSettings, problem: Problem) -> None:
        self.problem = problem
        self.metrics: Callable[[], bytes] = lambda: b"# TYPE eventwire_store_up gauge\neventwire_store_up 0\n"
        if settings.metrics_port is None:
            return
        try:
            server = _Server(settings.metrics_host, settings.metrics_port, self)
        except OSError as error:
            raise ConfigurationError(
                f"cannot listen on {settings.metrics_host}:{settings.metrics_port}: {error.strerror}. "
                "Give each process on a host its own --metrics-port."
            ) from None
        threading.Thread(target=server.serve_forever, name="eventwire-monitor", daemon=True).start()


def ask(settings: FleetSettings) -> str | None:
    """The problem of the process that serves on the metrics port."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.metrics_host, settings.metrics_host)
    connection = HTTPConnection(host, settings.metrics_port, timeout=5)
    try:
        connection.request("GET", "/health")
        answer = connection.getresponse()
        return None if answer.status == 200 else answer.read(300).decode(errors="replace").strip() or "no reason given"
    except (OSError, HTTPException) as error:
        return f"nothing answers on {host}:{settings.metrics_port}: {error}"
    finally:
        connection.close()


class _Server(ThreadingHTTPServer):
    def __init__(self, host: str, port: int, monitor: Monitor) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self.monitor = monitor
        super().__init__((host, port), _Handler)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 10

    def do_GET(self) -> None:
        status, body = self._answer(self.path.partition("?")[0])
        with suppress(OSError):  # a probe that has given up
            self.send_response(status)
            self.send_header("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass

    def _answer(self, path: str) -> tuple[int, bytes]:
        if path == "/metrics":
            return 200, self.server.monitor.metrics()
        if path == "/health" and (problem := self.server.monitor.problem()):
            return 503, f"{problem}\n".encode()
        return (200, b"ok\n") if path in ("/health", "/live") else (404, b"try /health, /live or /metrics\n")
