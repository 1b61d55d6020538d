"""Sockets that reach only permitted addresses and give up at a deadline."""

import socket
import ssl
import time
from collections.abc import Iterable
from functools import cache
from typing import Any
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

import httpcore2
import httpx2

from .addresses import AllowList, looks_private
from .errors import FetchError, Refused, Unreachable

CONNECT_SECONDS = 10.0


def port_of(url: httpx2.URL) -> int:
    return url.port or (443 if url.scheme == "https" else 80)


def open_pool(url: httpx2.URL, allowed: AllowList, deadline: float) -> httpcore2.ConnectionPool:
    """A pool for one request. It connects to the very addresses that were checked, so DNS cannot change its mind."""
    host, port = url.raw_host.decode(), port_of(url)
    proxy = None if allowed.names(host, port) else _proxy(url)
    try:
        found = _resolve(host, port)
    except (OSError, UnicodeError):
        if proxy is None:
            raise Unreachable(str(url), f"the host {host} was not found; check the address") from None
        # Behind a proxy, public names often resolve only there.
        found = []
    addresses = [address for address in found if allowed.permits(host, port, address)]
    if (found and not addresses) or (proxy and (addresses != found or looks_private(host))):
        raise _private(str(url), host)
    backend = _Backend(None if proxy else addresses, deadline)
    context = _tls() if url.scheme == "https" else None
    return httpcore2.ConnectionPool(ssl_context=context, proxy=proxy, network_backend=backend)


def open_socket(host: str, port: int, allowed: AllowList, seconds: float) -> socket.socket:
    """For mail. Like a pool, it connects to an address that was checked."""
    try:
        addresses = [address for address in _resolve(host, port) if allowed.permits(host, port, address)]
    except (OSError, UnicodeError):
        raise Unreachable(host, f"the host {host} was not found; check the address") from None
    failure: FetchError = _private(host, host)
    for address in addresses[:3]:
        try:
            return socket.create_connection((address, port), min(CONNECT_SECONDS, seconds / 3))
        except OSError as error:
            failure = Unreachable(host, f"the connection failed ({error})")
    raise failure


def _private(url: str, host: str) -> Refused:
    return Refused(url, f"{host} is a private or loopback address; to reach it, pass --allow-host {host}")


def _resolve(host: str, port: int) -> list[str]:
    return list(dict.fromkeys(str(info[4][0]) for info in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)))


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _proxy(url: httpx2.URL) -> httpcore2.Proxy | None:
    proxies = getproxies_environment()
    address = proxies.get(url.scheme) or proxies.get("all")
    if not address or proxy_bypass_environment(url.netloc.decode(), proxies):
        return None
    try:
        proxy = httpx2.Proxy(address if "://" in address else f"http://{address}")
    except (ValueError, httpx2.InvalidURL):
        proxy = None
    if proxy is None or proxy.url.scheme not in ("http", "https"):
        raise Refused(str(url), f"the proxy variable for {url.scheme} must hold an http:// or https:// address")
    return httpcore2.Proxy(str(proxy.url), auth=proxy.raw_auth)


def _left(deadline: float) -> float:
    left = deadline - time.monotonic()
    if left <= 0:
        raise httpcore2.ReadTimeout
    return left


class _Backend(httpcore2.NetworkBackend):
    def __init__(self, addresses: list[str] | None, deadline: float) -> None:
        self._addresses = addresses
        self._deadline = deadline

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore2.NetworkStream:
        *others, last = self._addresses or [host]
        for address in others:
            try:
                return self._connect(address, port, CONNECT_SECONDS / 3)
            except (httpcore2.ConnectError, httpcore2.ConnectTimeout):
                continue
        return self._connect(last, port, CONNECT_SECONDS)

    def _connect(self, address: str, port: int, seconds: float) -> httpcore2.NetworkStream:
        stream = httpcore2.SyncBackend().connect_tcp(address, port, min(seconds, _left(self._deadline)))
        return _Stream(stream, self._deadline)


class _Stream(httpcore2.NetworkStream):
    """httpx2's timeouts start again with every byte, so a server that drips its headers would never meet them."""

    def __init__(self, stream: httpcore2.NetworkStream, deadline: float) -> None:
        self._stream = stream
        self._deadline = deadline

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, _left(self._deadline))

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, _left(self._deadline))

    def close(self) -> None:
        self._stream.close()

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore2.NetworkStream:
        return _Stream(self._stream.start_tls(ssl_context, server_hostname, _left(self._deadline)), self._deadline)

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)
