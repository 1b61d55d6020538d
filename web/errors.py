"""Every failure in one form: JSON for the API, a page for a person."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

import structlog
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from ..schemas.document import storable
from ..schemas.errors import ConfigurationError, Conflict, InputError, NotFound, StoreUnavailable
from .rendering import render

log = structlog.get_logger()

HANDLED = (HTTPException, RequestValidationError, ConfigurationError, InputError, Conflict, StoreUnavailable, Exception)

_CODES = {
    400: "bad_request",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    414: "too_large",
    415: "unsupported_media_type",
    422: "invalid",
    503: "unavailable",
}
_PLAINLY = {
    "Not Found": "There is nothing at this address.",
    "Method Not Allowed": "This address does not take that method.",
    "There was an error parsing the body": "The body cannot be read: it is not UTF-8, or is nested too deeply, "
    "or holds a number that is too long.",
}


class Problem(BaseModel):
    code: str = Field(description="Stable, for programs.")
    message: str = Field(description="What happened and what to do, for people.")


class ErrorBody(BaseModel):
    """The body of every answer with a status of 400 or more."""

    error: Problem


def is_api(request: Request) -> bool:
    path = request.scope["path"]
    return path != "/api/v1/docs" and (path.startswith("/api/") or path in ("/healthz", "/metrics"))


def answer(request: Request, error: Exception) -> Response:
    status, message, headers = _explained(error)
    message = storable(message)
    if is_api(request):
        failure = ErrorBody(error=Problem(code=_CODES.get(status, "internal"), message=message))
        return JSONResponse(failure.model_dump(), status, headers)
    if status == 413 and (form_page := request.app.state.form_pages.get(request.scope["path"])):
        page: Response = form_page(request, status, message)
        return page
    response = render(request, "error", status, heading=HTTPStatus(status).phrase, message=message)
    response.headers.update(headers)
    return response


def _explained(error: Exception) -> tuple[int, str, Mapping[str, str]]:
    if isinstance(error, HTTPException):
        return error.status_code, _PLAINLY.get(error.detail, error.detail), error.headers or {}
    if isinstance(error, RequestValidationError):
        faults = error.errors()
        if faults[0]["type"] == "json_invalid":
            return 400, f"The body is not JSON: {faults[0]['ctx']['error']} at character {faults[0]['loc'][1]}.", {}
        return 422, "; ".join(map(_fault, faults[:5])), {}
    if isinstance(error, NotFound):
        return 404, str(error), {}
    if isinstance(error, ConfigurationError | InputError):
        return 422, str(error), {}
    if isinstance(error, Conflict):
        return 409, str(error), {}
    if isinstance(error, StoreUnavailable):
        log.warning("a request could not be served", error=str(error))
        return 503, "The store is unavailable just now. Try again shortly.", {"Retry-After": "5"}
    return 500, "Eventwire failed to answer. Its log has the cause.", {}


def _fault(fault: Mapping[str, Any]) -> str:
    """The value is left out: it may be megabytes long, or a secret."""
    kind, *path = fault["loc"]
    where = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:80]}" for part in path)[1:] or kind
    cause = "There is no such field" if fault["type"] == "extra_forbidden" else fault["msg"]
    if fault["type"] in ("too_long", "string_too_long"):
        unit = "characters" if isinstance(fault["input"], str) else "items"
        cause = f"It has {len(fault['input']):,} {unit}, and at most {fault['ctx']['max_length']:,} are allowed"
    return f"{where}: {cause.removeprefix('Value error, ')}"
