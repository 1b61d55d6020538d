"""The token, and the signed cookie that stands for it in a browser."""

import hmac
import ipaddress
import json
import time
from collections.abc import Iterable

from starlette.requests import Request

from ..schemas.errors import ConfigurationError

COOKIE = "eventwire_session"
SESSION_SECONDS = 14 * 86_400
MIN_TOKEN = 16
FEED = "/api/v1/feed"

_ADVICE = "set EVENTWIRE_TOKEN to a long random value, such as the output of `openssl rand -hex 24`"


def is_loopback(host: str) -> bool:
    """By its spelling alone: a name that resolves to loopback today may not tomorrow."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower().removesuffix(".") == "localhost"


def check_exposure(host: str, token: str | None) -> None:
    if token is None and not is_loopback(host):
        raise ConfigurationError(f"--host {host} can be reached from other machines, so it needs a token: {_ADVICE}")
    if token is not None and (len(token) < MIN_TOKEN or not all("!" <= character <= "~" for character in token)):
        raise ConfigurationError(f"the token needs {MIN_TOKEN} or more ASCII characters and no space: {_ADVICE}")


def is_token(given: str, token: str) -> bool:
    return hmac.compare_digest(given.strip().encode(errors="replace"), token.encode())


def new_session(token: str) -> str:
    """Browsers send a cookie to every port of a host, so it must not hold the token itself."""
    return _session(token, str(int(time.time()) + SESSION_SECONDS))


def feed_key(token: str, filters: Iterable[tuple[str, str]]) -> str:
    """A feed reader cannot sign in. This key opens the one feed with these filters, and nothing else."""
    return hmac.digest(token.encode(), f"feed {json.dumps(sorted(filters))}".encode(), "sha256").hex()[:32]


def is_admitted(request: Request, token: str) -> bool:
    if request.scope["path"] == FEED and (key := request.query_params.get("key")):
        return is_token(key, feed_key(token, (pair for pair in request.query_params.multi_items() if pair[0] != "key")))
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return is_token(given, token)
    session = request.cookies.get(COOKIE, "")
    expires = session.partition(".")[0]
    return is_token(session, _session(token, expires)) and int(expires) > time.time()


def _session(token: str, expires: str) -> str:
    return f"{expires}.{hmac.digest(token.encode(), f'session {expires}'.encode(), 'sha256').hex()}"
