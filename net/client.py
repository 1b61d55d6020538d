"""The one way out to addresses that users, feeds and pages supply."""

import base64
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import httpcore2
import httpx2

from . import robots
from .addresses import AllowList
from .connections import open_pool, port_of
from .errors import FetchError, Refused, TimedOut, Unreachable
from .hosts import HostLimiter
from .response import Response
from .urls import MAX_LENGTH, redact, split_login

_REDIRECTS = (301, 302, 303, 307, 308)
_HEADERS = {"User-Agent": f"{robots.AGENT} (news reader)", "Accept": "*/*", "Accept-Encoding": "gzip, deflate"}
_POST_REPLY_BYTES = 64 * 1024


@dataclass(frozen=True)
class Limits:
    body_bytes: int = 16 * 1024 * 1024
    """After decompression."""
    redirects: int = 5
    seconds: float = 30.0
    """For the whole fetch, with its redirects. Waiting for a turn at a busy host does not count."""


@dataclass
class _Budget:
    seconds: float
    body_bytes: int
    cut: bool = False
    """Whether a longer body is cut short instead of refused."""


class Client:
    """Safe to share between threads. Any status is returned; every failure is a `FetchError`."""

    def __init__(self, allow_hosts: Iterable[str] = (), limits: Limits | None = None) -> None:
        self._allowed = AllowList(allow_hosts)
        self._limits = limits or Limits()
        self._hosts = HostLimiter()
        self._robots = robots.Robots(
            lambda url: self._follow(url, _Budget(self._limits.seconds, robots.MAX_BYTES, cut=True), {}, {})
        )

    def get(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        secrets: Mapping[str, str] | None = None,
        seconds: float | None = None,
    ) -> Response:
        """`secrets` are headers for this site alone: a redirect to another host or port goes without them.

        `seconds` gives up sooner than the client's own limit.
        """
        budget = _Budget(seconds or self._limits.seconds, self._limits.body_bytes)
        return self._follow(url, budget, headers or {}, secrets or {})

    def get_page(self, url: str, *, secrets: Mapping[str, str] | None = None) -> Response:
        """An article page, if robots.txt allows every step of the way. Raises `BadStatus` for an error page."""
        budget = _Budget(self._limits.seconds, self._limits.body_bytes)
        accept = {"Accept": "text/html, application/xhtml+xml, */*;q=0.5"}
        return self._follow(url, budget, accept, secrets or {}, polite=True).raise_for_status()

    def post(self, url: str, body: bytes, *, headers: Mapping[str, str] | None = None) -> Response:
        return self.request("POST", url, body, headers=headers)

    def request(
        self, method: str, url: str, body: bytes | None, *, headers: Mapping[str, str] | None = None
    ) -> Response:
        """A redirect is returned, never followed: the body is meant for this address alone."""
        target, login = _target(url)
        request = _request(method, target, {**login, **(headers or {})}, body)
        return self._send(request, _Budget(self._limits.seconds, _POST_REPLY_BYTES, cut=True), httpx2.Cookies())

    def _follow(
        self, url: str, budget: _Budget, headers: Mapping[str, str], secrets: Mapping[str, str], polite: bool = False
    ) -> Response:
        target, login = _target(url)
        first, cookies = str(target), httpx2.Cookies()
        moved_to, permanent = None, True
        for _ in range(self._limits.redirects + 1):
            if polite:
                self._robots.check(f"{target.scheme}://{target.netloc.decode()}", str(target))
            private = {**login, **secrets} if same_site(first, str(target)) else {}
            response = self._send(_request("GET", target, {**headers, **private}), budget, cookies)
            if response.status not in _REDIRECTS or "location" not in response.headers:
                return Response(response.url, response.status, response.headers, response.body, moved_to)
            try:
                target, _login = _target(str(target.join(response.headers["location"])))
            except (httpx2.InvalidURL, ValueError, Refused):
                raise Refused(url, "it redirects to something that is not an http or https address") from None
            permanent = permanent and response.status in (301, 308)
            moved_to = str(target) if permanent else moved_to
        raise FetchError(url, f"it redirects more than {self._limits.redirects} times")

    def _send(self, request: httpx2.Request, budget: _Budget, cookies: httpx2.Cookies) -> Response:
        url = request.url
        cookies.set_cookie_header(request)
        with self._hosts.turn(url.netloc.decode()), self._explained(str(url)):
            deadline = time.monotonic() + budget.seconds
            address = httpcore2.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
            with (
                open_pool(url, self._allowed, deadline) as pool,
                pool.stream(request.method, address, headers=request.headers.raw, content=request.content) as raw,
            ):
                reply = httpx2.Response(raw.status, headers=raw.headers, content=raw.iter_stream(), request=request)
                body = b"" if raw.status in (*_REDIRECTS, 304) else _read(reply, budget)
            budget.seconds = deadline - time.monotonic()
        cookies.extract_cookies(reply)
        return Response(str(url), reply.status_code, dict(reply.headers), body)

    @contextmanager
    def _explained(self, url: str) -> Iterator[None]:
        try:
            yield
        except httpcore2.ConnectTimeout:
            raise TimedOut(url, "the host did not accept a connection in time") from None
        except httpcore2.TimeoutException:
            raise TimedOut(url, f"no whole answer came within {self._limits.seconds:g} seconds") from None
        except (httpcore2.NetworkError, httpcore2.ProxyError, OSError) as error:
            raise Unreachable(url, f"the connection failed ({error})") from None
        except httpcore2.ProtocolError:
            # The library's message may quote a header, and so a secret.
            raise FetchError(url, "the answer was cut short or is not HTTP") from None
        except httpx2.DecodingError:
            raise FetchError(url, "the answer's compression is damaged") from None


@cache
def shared_client(allow_hosts: tuple[str, ...]) -> Client:
    """The process's client, so that limits per host and robots.txt hold across its callers."""
    return Client(allow_hosts)


def check_url(url: str) -> None:
    """Raise `Refused` unless this is a well-formed http or https address. Makes no request."""
    _target(url)


def same_site(trusted: str, other: str) -> bool:
    """Whether secrets meant for `trusted` may go to `other`: the same origin, or its upgrade to https."""
    old, new = ((url.scheme, url.host, port_of(url)) for url in (_target(trusted)[0], _target(other)[0]))
    return old == new or (old == ("http", new[1], 80) and new == ("https", old[1], 443))


def basic_login(login: str) -> str:
    """The `Authorization` value for `user:password`."""
    return "Basic " + base64.b64encode(login.encode()).decode()


def _target(url: str) -> tuple[httpx2.URL, dict[str, str]]:
    if len(url) > MAX_LENGTH:
        raise Refused(redact(url)[:80], f"the address is longer than {MAX_LENGTH:,} characters")
    bare, login = split_login(url.strip())
    try:
        target = httpx2.URL(bare)
        if target.scheme not in ("http", "https"):
            raise Refused(url, "only http:// and https:// addresses are fetched")
        if target.host and 0 < port_of(target) < 65536:
            return target, {"Authorization": basic_login(login)} if login else {}
    except (httpx2.InvalidURL, ValueError):
        pass
    # A password with a bare slash or hash in it ends up here, where `redact` cannot tell it from a path.
    raise Refused(re.sub(r"//.*@", "//", url), "this is not a valid address")


def _request(method: str, url: httpx2.URL, headers: Mapping[str, str], body: bytes | None = None) -> httpx2.Request:
    merged = httpx2.Headers(_HEADERS, encoding="utf-8")
    for name, value in headers.items():
        if not re.fullmatch(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+", name) or not value.strip().isprintable():
            raise Refused(str(url), f"the header {name!r} has a line break or another character that HTTP forbids")
        merged[name] = value.strip()
    return httpx2.Request(method, url, headers=merged, content=body)


def _read(reply: httpx2.Response, budget: _Budget) -> bytes:
    # An error page is not worth its download, and its status must not be hidden by its size.
    cut = budget.cut or reply.is_error
    limit = min(budget.body_bytes, _POST_REPLY_BYTES) if reply.is_error else budget.body_bytes
    body = bytearray()
    for chunk in reply.iter_bytes():
        body += chunk
        if len(body) > limit:
            if cut:
                return bytes(body[:limit])
            raise FetchError(str(reply.url), f"the answer is larger than the limit of {limit / 2**20:g} MiB")
    return bytes(body)
