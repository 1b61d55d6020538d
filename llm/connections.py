"""The HTTP client for a model server. Its reads give up when the caller says so, and not at a fixed timeout.

A fixed timeout closes the connection, and with it a call that is only waiting in the server's queue.
"""

import os
import ssl
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any
from urllib.request import getproxies

import httpcore2
import httpx2

from ..schemas.errors import ConfigurationError

CONNECT_SECONDS = 10.0
ASK_EVERY = 1.0

_current = threading.local()


@contextmanager
def reading_while(seconds_left: Callable[[], float]) -> Iterator[None]:
    """In the block, this thread's reads go on for as long as `seconds_left` is above zero."""
    _current.seconds_left = seconds_left
    try:
        yield
    finally:
        del _current.seconds_left


def open_client(timeout: float, connections: int) -> httpx2.Client:
    try:
        certificates = _certificates(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))
    except OSError as error:
        name = "SSL_CERT_FILE" if os.environ.get("SSL_CERT_FILE") else "SSL_CERT_DIR"
        raise ConfigurationError(
            f"{name}={os.environ.get(name, '')}: no certificates can be read from it ({error.strerror or error}). "
            "Correct the variable, or unset it."
        ) from None
    try:
        client = httpx2.Client(
            verify=certificates,
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=connections),
            timeout=httpx2.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
            follow_redirects=False,
        )
    except (ImportError, ValueError, httpx2.InvalidURL):  # their messages may quote the proxy's password
        raise ConfigurationError(_proxy_fault()) from None
    # httpx2 2.18 takes no network backend, and a transport of our own would have to read the proxy variables anew.
    transports: list[Any] = [client._transport, *client._mounts.values()]
    for transport in filter(None, transports):
        transport._pool._network_backend = _WatchedBackend()
    return client


@cache
def _certificates(*_variables: str | None) -> ssl.SSLContext:
    """Reading them took a third of a short `extract()` call."""
    return httpx2.create_ssl_context()


def _proxy_fault() -> str:
    proxies = {f"{name.upper()}_PROXY": value for name, value in getproxies().items()}
    names = [name for name in ("ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY") if proxies.get(name)]
    for name in names:
        if proxies[name].lower().startswith("socks"):
            return f"{name} names a SOCKS proxy, which needs socks5:// and `pip install socksio`; or unset the variable"
    return f"{' or '.join(names or ['NO_PROXY'])} cannot be used: a proxy is written http://HOST:PORT"


class _WatchedBackend(httpcore2.SyncBackend):
    def connect_tcp(self, *arguments: Any, **options: Any) -> httpcore2.NetworkStream:
        return _WatchedStream(super().connect_tcp(*arguments, **options))


class _WatchedStream(httpcore2.NetworkStream):
    def __init__(self, stream: httpcore2.NetworkStream) -> None:
        self._stream = stream

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        while (left := _current.seconds_left()) > 0:
            try:
                return self._stream.read(max_bytes, min(left, ASK_EVERY))
            except httpcore2.ReadTimeout:
                continue
        raise httpcore2.ReadTimeout

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, timeout)

    def close(self) -> None:
        self._stream.close()

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore2.NetworkStream:
        return _WatchedStream(self._stream.start_tls(ssl_context, server_hostname, timeout))

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)
