"""The checks that every request passes before it reaches a route, and the headers that every response carries."""

import re
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .access import is_admitted, is_loopback
from .errors import answer, is_api
from .json_size import check_complexity, may_be_too_complex

MAX_API_BYTES = 32_000_000
MAX_FORM_BYTES = 1_000_000
MAX_ADDRESS_BYTES = 8_000

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Back must ask again: a stored page would outlive signing out, and a poll's empty answer would replace it.
    "Cache-Control": "no-store",
}
_STATIC_HEADERS = HEADERS | {"Cache-Control": "private, no-cache"}

_HOST = re.compile(r"(\[[0-9a-fA-F:.]+\]|[\w.-]+)(?::\d{1,5})?", re.ASCII)
_PUBLIC = re.compile(r"/healthz|/sign-in|/static/[\w.-]+")


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in (_STATIC_HEADERS if scope["path"].startswith("/static/") else HEADERS).items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope, receive)
        try:
            _check_address(request)
            self._check_host(request)
            _check_origin(request)
            if self._token and not _PUBLIC.fullmatch(scope["path"]) and not is_admitted(request, self._token):
                return await _sign_in(request)(scope, receive, send_with_headers)
            waiting = [await _read_body(request)]
        except HTTPException as refusal:
            return await answer(request, refusal)(scope, receive, send_with_headers)
        except ClientDisconnect:
            return None

        async def receive_again() -> Message:
            return {"type": "http.request", "body": waiting.pop()} if waiting else await receive()

        return await self._app(scope, receive_again, send_with_headers)

    def _check_host(self, request: Request) -> None:
        """Against DNS rebinding. With a token any name will do, since a rebound name has neither it nor the cookie."""
        host = _HOST.fullmatch(request.headers.get("host", ""))
        if not host:
            raise HTTPException(400, "The Host header is missing or malformed.")
        if not self._token and not is_loopback(host[1]):
            raise HTTPException(403, "This server answers to localhost only. Set EVENTWIRE_TOKEN to use another name.")


def _check_address(request: Request) -> None:
    path, query = request.scope["path"], request.scope["query_string"]
    if len(path) + len(query) > MAX_ADDRESS_BYTES:
        raise HTTPException(414, f"The address is longer than the limit of {MAX_ADDRESS_BYTES:,} bytes.")
    if "\x00" in path or b"%00" in query:
        raise HTTPException(400, "The address holds a NUL character; remove it.")


def _check_origin(request: Request) -> None:
    """Another site may link to a page, and do nothing else. Programs send none of these headers."""
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        foreign = site not in ("same-origin", "none")
    else:
        foreign = "origin" in headers and headers["origin"].partition("://")[2].lower() != headers["host"].lower()
    if foreign and not (request.method == "GET" and headers.get("sec-fetch-dest") == "document"):
        raise HTTPException(403, "Requests from other sites are refused.")


def _sign_in(request: Request) -> RedirectResponse:
    if is_api(request):
        message = "Send the server's token in the header `Authorization: Bearer TOKEN`."
        raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
    query = request.scope["query_string"].decode("latin-1")
    wanted = request.scope["path"] + (f"?{query}" if query else "") if request.method == "GET" else "/"
    return RedirectResponse(f"/sign-in?next={quote(wanted, safe='/')}", 303)


async def _read_body(request: Request) -> bytes:
    """Counted as it comes, since a chunked body states no length."""
    takes_documents = is_api(request) or request.scope["path"] == "/files"
    limit = MAX_API_BYTES if takes_documents and request.method == "POST" else MAX_FORM_BYTES
    too_large = HTTPException(413, f"The request is larger than the limit of {limit:,} bytes; send less at a time.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    whole = bytes(body)
    if is_api(request) and may_be_too_complex(whole):
        await run_in_threadpool(check_complexity, whole)
    return whole
