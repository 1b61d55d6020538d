"""Taking Apprise's requests and mail through the address guard.

Its plugins call `requests` and `smtplib` themselves and offer no hook, so both are wrapped. Outside a `diverted` block,
and in every other thread, the wrappers do nothing: a host program's own use of either is as it was.
"""

import io
import smtplib
import socket
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from types import SimpleNamespace
from typing import Any

import requests
from requests.adapters import BaseAdapter
from requests.structures import CaseInsensitiveDict

from ..net.addresses import AllowList
from ..net.client import Client, Limits
from ..net.connections import open_socket
from ..net.errors import BadStatus, FetchError

_OWN_HEADERS = ("accept-encoding", "connection", "content-length", "transfer-encoding")


@dataclass(slots=True)
class SendFailure:
    """Why a message was not taken, in words that hold no path, login or reply of the server."""

    cause: str
    status: int | None = None
    retry_after: float | None = None


@dataclass(slots=True)
class Diversion:
    allow_hosts: tuple[str, ...]
    seconds: float
    """For everything that is sent in the block."""
    headers: Mapping[str, str]
    failure: SendFailure | None = None
    """The last one. Apprise itself reports only that something failed."""
    started: float = field(default_factory=time.monotonic)

    @property
    def left(self) -> float:
        return max(0.01, self.started + self.seconds - time.monotonic())


_current: ContextVar[Diversion | None] = ContextVar("diversion", default=None)


@contextmanager
def diverted(diversion: Diversion) -> Iterator[None]:
    _install()
    token = _current.set(diversion)
    try:
        yield
    finally:
        _current.reset(token)


def is_diverted() -> bool:
    return _current.get() is not None


@cache
def _install() -> None:
    from apprise.plugins.email import smtp

    stock = requests.Session.get_adapter

    def get_adapter(session: requests.Session, url: str) -> BaseAdapter:
        diversion = _current.get()
        return _Adapter(diversion) if diversion else stock(session, url)

    setattr(requests.Session, "get_adapter", get_adapter)  # noqa: B010
    setattr(smtp, "smtplib", SimpleNamespace(SMTP=_Mail, SMTP_SSL=_SecureMail))  # noqa: B010


class _Adapter(BaseAdapter):
    def __init__(self, diversion: Diversion) -> None:
        self._diversion = diversion

    def send(self, request: requests.PreparedRequest, *_: Any, **__: Any) -> requests.Response:
        diversion, url = self._diversion, request.url or ""
        headers = {name: _text(value) for name, value in request.headers.items() if name.lower() not in _OWN_HEADERS}
        body = request.body.encode() if isinstance(request.body, str) else request.body
        if not isinstance(body, bytes | None):
            raise requests.ConnectionError("a message has no file to send")
        client = Client(diversion.allow_hosts, Limits(seconds=round(diversion.left, 1) or 0.1))
        try:
            answer = client.request(request.method or "POST", url, body, headers={**headers, **diversion.headers})
        except FetchError as error:
            diversion.failure = SendFailure(error.cause)
            raise requests.ConnectionError(error.cause) from None
        try:
            answer.raise_for_status()
        except BadStatus as error:
            diversion.failure = SendFailure(error.cause, error.status, error.retry_after)
            # Some plugins would sleep and try again by themselves, past the sender's lease.
            if error.status == 429:
                raise requests.ConnectionError(error.cause) from None
        response = requests.Response()
        response.status_code, response.url, response.request = answer.status, url, request
        # Without a location no redirect is followed: the message is meant for this address alone.
        response.headers = CaseInsensitiveDict(answer.headers)
        response.headers.pop("location", None)
        response.raw = io.BytesIO(answer.body)
        return response

    def close(self) -> None:
        pass


class _Mail(smtplib.SMTP):
    def _get_socket(self, host: str, port: int, timeout: float) -> socket.socket:
        diversion = _current.get()
        if diversion is None:
            return socket.create_connection((host, port), timeout, self.source_address)
        try:
            return open_socket(host, port, AllowList(diversion.allow_hosts), diversion.left)
        except FetchError as error:
            diversion.failure = SendFailure(error.cause)
            raise OSError(error.cause) from None

    def getreply(self) -> tuple[int, bytes]:
        diversion = _current.get()
        if diversion and self.sock:
            self.sock.settimeout(diversion.left)
        code, text = super().getreply()
        if diversion and code >= 400:
            diversion.failure = SendFailure(f"the mail server answered {code}")
        return code, text


class _SecureMail(smtplib.SMTP_SSL, _Mail):
    """`SMTP_SSL` wraps the socket that `_Mail` opens."""


def _text(value: str | bytes) -> str:
    return value.decode("latin-1") if isinstance(value, bytes) else value
