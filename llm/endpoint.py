"""One HTTP exchange with an OpenAI-compatible server, under a deadline."""

import json
import os
import time
from contextlib import closing
from typing import Any
from urllib.parse import urlsplit

from ..schemas.errors import ConfigurationError, ModelUnavailable
from ..schemas.model import Agent
from ..schemas.value import digest
from .completion import Completion, read_completion
from .failures import classify, scrubbed

MAX_BYTES = 8_000_000
OPENAI = "https://api.openai.com/v1"


def endpoint_address(base_url: str | None) -> str:
    """This process's own endpoint: the only one that gets its key."""
    address = (base_url or os.environ.get("OPENAI_BASE_URL") or "").strip()
    if not address and not os.environ.get("OPENAI_API_KEY"):
        raise ConfigurationError("--model needs a server: give --base-url (or OPENAI_BASE_URL), or set OPENAI_API_KEY")
    try:
        parts = urlsplit(address or OPENAI)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise ConfigurationError("--base-url must be an http or https address, such as http://localhost:11434/v1")
    return (address or OPENAI).rstrip("/").removesuffix("/chat/completions")


def named_server(base_url: str | None) -> str | None:
    """The server that the user named, if any, as it may be stored: without a login or a query."""
    if not (base_url or os.environ.get("OPENAI_BASE_URL") or "").strip():
        return None
    parts = urlsplit(endpoint_address(base_url))
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}{path}"


class Endpoint:
    """One client for the process. Retrying is the pipeline's job, so the SDK's own is off."""

    def __init__(self, base_url: str | None, timeout: float, connections: int, with_key: bool = True) -> None:
        import httpx2
        import openai

        address = endpoint_address(base_url)
        parts = urlsplit(address)
        self.name = f"the model server at {parts.netloc.rpartition('@')[2]}"
        self.server = digest(parts.hostname, parts.port, parts.path)[:16]
        self._key = os.environ.get("OPENAI_API_KEY", "").strip() if with_key else ""
        if not (self._key.isascii() and self._key.isprintable()):
            raise ConfigurationError("OPENAI_API_KEY holds a character that no key has; copy it again")
        self._timeout = timeout
        self._errors = (openai.APIConnectionError, httpx2.HTTPError)
        self._timeouts = (openai.APITimeoutError, httpx2.TimeoutException)
        self._response_type = httpx2.Response
        self._status_error = openai.APIStatusError
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=connections)
        self._client: Any = openai.OpenAI(
            base_url=address,
            api_key=self._key or "none",
            max_retries=0,
            timeout=httpx2.Timeout(timeout, connect=min(timeout, 10)),
            http_client=httpx2.Client(limits=limits, follow_redirects=False),
        )

    def exchange(self, agent: Agent, model: str, body: dict[str, Any]) -> Completion:
        deadline = time.monotonic() + self._timeout
        content = bytearray()
        try:
            # `chat.completions.create` spends as long checking and typing the body as the exchange itself takes.
            options = {"headers": {"X-Eventwire-Agent": agent}, "security": {"bearer_auth": True}}
            response = self._client.post(
                "/chat/completions",
                cast_to=self._response_type,
                body={"model": model, **body},
                options=options,
                stream=True,
            )
            with closing(response):
                # The SDK's timeout is per read, which a server that drips never trips.
                for chunk in response.iter_bytes():
                    content += chunk
                    if time.monotonic() > deadline:
                        raise self._timed_out()
                    if len(content) > MAX_BYTES:
                        raise ModelUnavailable(f"{self.name} sent a reply of more than {MAX_BYTES:,} bytes")
        except self._status_error as error:
            raise classify(error.status_code, error.body, error.response.headers, self.name, self._key) from None
        except self._timeouts:
            raise self._timed_out() from None
        except self._errors as error:
            raise ModelUnavailable(
                f"{self.name} cannot be reached: {scrubbed(str(error.__cause__ or error), self._key)}"
            ) from None
        try:
            answer = json.loads(content)
        except (ValueError, RecursionError):
            answer = f"a body that is not JSON ({content[:60].decode(errors='replace')!r})"
        if completion := read_completion(answer):
            return completion
        raise classify(200, answer, response.headers, self.name, self._key)

    def close(self) -> None:
        self._client.close()

    def _timed_out(self) -> ModelUnavailable:
        return ModelUnavailable(f"{self.name} timed out: no whole answer in {self._timeout:g} s (--model-timeout)")
