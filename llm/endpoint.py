"""One HTTP exchange with an OpenAI-compatible server."""

import json
import os
import time
from collections.abc import Mapping
from contextlib import closing
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, unquote, urlsplit

from ..schemas.errors import ConfigurationError, EventwireError, ModelTimedOut, ModelUnavailable
from ..schemas.model import Agent, Permit
from ..schemas.value import digest
from .completion import Completion, read_completion
from .extra_body import SHORTEST_SECRET, possible_secrets
from .failures import classify, cut_reply, scrubbed
from .streaming import StreamedCompletion

if TYPE_CHECKING:
    import httpx2

MAX_BYTES = 8_000_000
TIMEOUTS_IN_ALL = 10
"""A call that shows signs of life may take this many times the timeout."""
RESENDS = 2
AT_ONCE = 1.0
"""Seconds. A connection that is closed later than this had its request read, which may have been paid for."""
OPENAI = "https://api.openai.com/v1"


def endpoint_address(base_url: str | None) -> str:
    """The address where the API starts, with its query if it has one."""
    address = (base_url or os.environ.get("OPENAI_BASE_URL") or "").strip()
    if not address and not os.environ.get("OPENAI_API_KEY"):
        raise ConfigurationError("a model needs a server: give --base-url (or OPENAI_BASE_URL), or set OPENAI_API_KEY")
    try:
        parts = urlsplit(address or OPENAI)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise ConfigurationError("--base-url must be an http or https address, such as http://localhost:11434/v1")
    return parts._replace(path=parts.path.rstrip("/").removesuffix("/chat/completions"), fragment="").geturl()


def named_server(base_url: str | None) -> str | None:
    """The server that the user named, if any, as it may be stored: without a login or a query."""
    if not (base_url or os.environ.get("OPENAI_BASE_URL") or "").strip():
        return None
    parts = urlsplit(endpoint_address(base_url))
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}{path}"


class Endpoint:
    """One client for a server. Retrying is the pipeline's job, so the SDK's own is off."""

    def __init__(
        self,
        base_url: str | None,
        timeout: float,
        connections: int,
        with_key: bool = True,
        extra_body: Mapping[str, Any] | None = None,
    ) -> None:
        import openai

        from .connections import open_client

        parts = urlsplit(endpoint_address(base_url))
        key = os.environ.get("OPENAI_API_KEY", "").strip() if with_key else ""
        if not (key.isascii() and key.isprintable()):
            raise ConfigurationError("OPENAI_API_KEY holds a character that no key has; copy it again")
        self.name = f"the model server at {parts.netloc.rpartition('@')[2]}"
        self.server = digest(parts.hostname, parts.port, parts.path)[:16]
        self.timeout = timeout
        self.extra_body = dict(extra_body or {})
        query = dict(parse_qsl(parts.query, keep_blank_values=True))
        secrets = {key, unquote(parts.password or ""), *possible_secrets(self.extra_body)}
        secrets |= {value for name, value in query.items() if name != "api-version" and len(value) >= SHORTEST_SECRET}
        self._secrets = sorted((secret for secret in secrets if len(secret) > 3), key=len, reverse=True)
        self._url = parts._replace(path=f"{parts.path}/chat/completions").geturl()
        http_client = open_client(timeout, connections)
        self._client: Any = openai.OpenAI(
            base_url=parts._replace(query="").geturl(),
            api_key=key or "none",
            default_headers={"api-key": key} if key and "api-version" in query else None,  # Azure's name for it
            max_retries=0,
            timeout=http_client.timeout,
            http_client=http_client,
        )

    def exchange(self, agent: Agent, model: str, body: dict[str, Any], permit: Permit) -> Completion:
        """It times out when `permit` has had no sign of life for the timeout."""
        import httpx2
        import openai

        from .connections import reading_while

        deadline = time.monotonic() + TIMEOUTS_IN_ALL * self.timeout
        fields = {
            name: value for name, value in {"model": model, **body, **self.extra_body}.items() if value is not None
        }
        # `chat.completions.create` spends as long checking and typing the body as the exchange itself takes.
        content = json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
        options = {"headers": {"X-Eventwire-Agent": agent}, "security": {"bearer_auth": True}}

        def seconds_left() -> float:
            return min(self.timeout - permit.silent_for(), deadline - time.monotonic())

        try:
            with reading_while(seconds_left):
                response = self._post(content, options)
                with closing(response):
                    streamed = response.headers.get("content-type", "").startswith("text/event-stream")
                    answer = self._read_stream(response, permit) if streamed else self._read_whole(response, permit)
            completion = read_completion(answer)
        except openai.APIStatusError as error:
            response, answer, completion = error.response, error.body, None
        except (openai.APITimeoutError, httpx2.TimeoutException):
            raise self._timed_out(time.monotonic() >= deadline) from None
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            cause = scrubbed(str(error.__cause__ or error), self._secrets).rstrip(".")
            raise ModelUnavailable(f"{self.name} cannot be reached: {cause}") from None
        if completion := completion or cut_reply(answer):
            return completion
        raise classify(response.status_code, answer, response.headers, self.name, self._secrets)

    def close(self) -> None:
        self._client.close()

    def _post(self, content: bytes, options: Mapping[str, Any]) -> "httpx2.Response":
        """A server may close a connection just as it is reused: llama.cpp does after a stream. That is no outage."""
        import httpx2
        import openai

        resends = RESENDS
        while True:
            sent = time.monotonic()
            try:
                response: httpx2.Response = self._client.post(
                    self._url, cast_to=httpx2.Response, content=content, options=options, stream=True
                )
                return response
            except openai.APIConnectionError as error:
                closed = isinstance(error.__cause__, httpx2.RemoteProtocolError | httpx2.ReadError | httpx2.WriteError)
                if not (closed and resends and time.monotonic() - sent < AT_ONCE):
                    raise
                resends -= 1

    def _read_whole(self, response: "httpx2.Response", permit: Permit) -> Any:
        content = bytearray()
        for piece in response.iter_bytes():
            content += piece if content else piece.lstrip()
            if len(content) > MAX_BYTES:
                raise self._too_long()
            # Gateways send white space while their provider is silent.
            if content.startswith(b"{") and not piece.isspace():
                permit.heard()
        try:
            return json.loads(content)
        except (ValueError, RecursionError):
            start = scrubbed(content.decode(errors="replace"), self._secrets)[:60]
            return f"a body that is not JSON ({start!r})"

    def _read_stream(self, response: "httpx2.Response", permit: Permit) -> Any:
        import httpx2

        completion = StreamedCompletion()
        for event in httpx2.EventSource(response, max_event_size=MAX_BYTES):
            known = completion.characters
            completion.add(event.data)
            if completion.characters > MAX_BYTES:
                raise self._too_long()
            if completion.characters > known:
                permit.heard()
        return completion.body()

    def _too_long(self) -> EventwireError:
        return ModelUnavailable(f"{self.name} sent a reply of more than {MAX_BYTES:,} bytes")

    def _timed_out(self, in_all: bool) -> EventwireError:
        if in_all:
            cause = f"no whole answer in {TIMEOUTS_IN_ALL * self.timeout:g} s ({TIMEOUTS_IN_ALL} times --model-timeout)"
        else:
            cause = f"no answer for {self.timeout:g} s (--model-timeout)"
        return ModelTimedOut(f"{self.name} timed out: {cause}")
