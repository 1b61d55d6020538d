"""What a model server's error means: wait, stop, shrink the prompt, or change the request."""

import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

from ..schemas.document import storable
from ..schemas.errors import (
    ContextOverflow,
    DocumentFailure,
    EventwireError,
    ModelDenied,
    ModelThrottled,
    ModelUnavailable,
)

LONGEST_WAIT = 3600.0

_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|maximum context|prompt is too long|input is too long|too many (input )?tokens"
    r"|maximum (model length|number of tokens)|max_model_len|reduce the length",
    re.IGNORECASE,
)
_FILTERED = re.compile(r"content[ _](filter|policy|management)|moderation|invalid_prompt", re.IGNORECASE)
_ADVICE = {
    401: "Check OPENAI_API_KEY.",
    402: "Check the account's credit.",
    403: "Check that the key may use this model.",
    404: "Check --model, and that --base-url ends where the API starts (often /v1).",
}


class Rejected(DocumentFailure):
    """The server refuses this request. A parameter, the text or the whole configuration may be the cause."""

    def __init__(self, message: str, status: int, detail: str) -> None:
        super().__init__(message)
        self.status = status
        self.detail = detail


def classify(status: int, body: Any, headers: Mapping[str, str], where: str, key: str) -> EventwireError:
    """The error to raise for an answer that is no completion. `key` is removed from whatever the server echoed."""
    error = body.get("error", body) if isinstance(body, dict) else body
    fields = error if isinstance(error, dict) else {"message": error}
    detail = scrubbed(
        " ".join(str(fields[name]) for name in ("message", "detail", "param", "type", "code") if fields.get(name)), key
    )
    message = f"{where} answered {status}: {detail[:300] or 'no reason given'}"
    if "insufficient_quota" in (fields.get("type"), fields.get("code")):
        return ModelDenied(f"{message}. The account's quota is used up.")
    if status == 429:
        return ModelThrottled(message, retry_after(headers))
    if status == 413 or (status not in (401, 404) and _OVERFLOW.search(detail)):
        return ContextOverflow(message)
    if status in (401, 402, 404, 405) or 300 <= status < 400:
        return ModelDenied(f"{message}. {advice(status)}")
    if status in (200, 408, 409, 425) or status >= 500:
        return ModelUnavailable(message, retry_after(headers))
    if _FILTERED.search(detail):
        return DocumentFailure(f"a content filter refused the text: {message}")
    return Rejected(message, status, detail.lower())


def advice(status: int) -> str:
    return _ADVICE.get(status, "Check --model and --base-url.")


def retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after", "")
    try:
        if "retry-after-ms" in headers:
            seconds = float(headers["retry-after-ms"]) / 1000
        elif value.replace(".", "", 1).isdecimal():
            seconds = float(value)
        else:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
    except ValueError:
        return None
    return min(seconds, LONGEST_WAIT) if seconds > 0 else None


def scrubbed(text: str, key: str) -> str:
    """One storable line, without the key."""
    return storable(" ".join((text.replace(key, "[key]") if len(key) > 3 else text)[:2000].split()))
