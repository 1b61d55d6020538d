"""What a model server's error means: wait, stop, shrink the prompt, or change the request."""

import re
import time
from collections.abc import Mapping, Sequence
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
from .completion import Completion, first_choice, text_of, without_reasoning

LONGEST_WAIT = 3600.0

_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|maximum context|prompt is too long|input is too long|too many (input )?tokens"
    r"|maximum (model length|number of tokens)|max_model_len|reduce the length",
    re.IGNORECASE,
)
_TOO_LARGE = re.compile(r"request (is )?too large", re.IGNORECASE)
_SIZES = re.compile(r"limit:? ([\d,]{1,12}\d),? requested:? ~?([\d,]{1,12}\d)", re.IGNORECASE)
_FILTERED = re.compile(r"content[ _](filter|policy|management)|moderation|invalid_prompt", re.IGNORECASE)
_OUT_OF_ROOM = re.compile(r"output limit was reached|max completion tokens reached", re.IGNORECASE)
_SHARED_CONTEXT = "Context size has been exceeded"
"""llama.cpp's words when its parallel calls together have filled the context."""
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


class TooLarge(ContextOverflow):
    """The prompt and the room for the reply together pass a limit of the account's."""

    def __init__(self, message: str, detail: str) -> None:
        super().__init__(message)
        sizes = _SIZES.search(detail)
        self.allowed, self.requested = (int(size.replace(",", "")) for size in sizes.groups()) if sizes else (0, 0)


def cut_reply(body: Any) -> Completion | None:
    """Groq and OpenAI report some replies that ran out of room as errors."""
    fields = _error_fields(body)
    written = storable(text_of(fields.get("failed_generation")))
    if _OUT_OF_ROOM.search(f"{fields.get('message')} {written[:100]}"):
        return Completion("", truncated=True)
    if fields.get("code") == "json_validate_failed":
        return Completion(without_reasoning(written), truncated=True)
    return None


def classify(status: int, body: Any, headers: Mapping[str, str], where: str, secrets: Sequence[str]) -> EventwireError:
    """The error to raise for an answer that is no completion. `secrets` are removed from what the server echoed."""
    fields = _error_fields(body)
    code = fields.get("code")
    if status == 200 and type(code) is int and 400 <= code < 600:
        status = code  # a gateway that had sent its status before its provider failed
    metadata = fields.get("metadata")
    words = [fields.get("message"), fields.get("detail"), metadata.get("raw") if isinstance(metadata, dict) else None]
    words += [fields.get("param"), fields.get("type"), code]
    detail = scrubbed(" ".join(str(word) for word in words if word), secrets)
    message = f"{where} answered {status}: {detail[:300] or 'no reason given'}"
    if "insufficient_quota" in (fields.get("type"), code):
        return ModelDenied(f"{message}. The account's quota is used up.")
    if status == 413 or (status in (400, 429) and _TOO_LARGE.search(detail)):
        return TooLarge(message, detail)
    if status == 429 or (status == 500 and _SHARED_CONTEXT in detail):
        return ModelThrottled(message, retry_after(headers))
    if status not in (401, 404) and _OVERFLOW.search(detail):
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


def scrubbed(text: str, secrets: Sequence[str]) -> str:
    """One storable line, without the secrets."""
    for secret in secrets:
        text = text.replace(secret, "[key]")
    return storable(" ".join(text[:2000].split()))


def _error_fields(body: Any) -> dict[str, Any]:
    if isinstance(body, list) and len(body) == 1:  # Gemini
        body = body[0]
    choice = first_choice(body)
    error = (choice.get("error") or body.get("error", body)) if isinstance(body, dict) else body
    if error is body and choice.get("finish_reason") == "error":
        error = "the reply ended in an error"
    return error if isinstance(error, dict) else {"message": error}
