"""What a post has to say on the page that it leads to. A cookie carries it, so reloading sends nothing again."""

from typing import Literal
from urllib.parse import quote, unquote

from fastapi import Request, Response
from pydantic import TypeAdapter, ValidationError
from starlette.responses import RedirectResponse

from ..rendering import clipped

Notice = tuple[Literal["good", "warn", "bad"], str]

_COOKIE = "eventwire_notices"
_MAX_BYTES = 3800
_SECONDS = 60
_NOTICES = TypeAdapter(list[Notice])


def redirect(address: str, notices: list[Notice]) -> Response:
    response = RedirectResponse(address, 303)
    packed = (_packed(notices, length) for length in range(400, 0, -20))
    value = next((value for value in packed if len(value) <= _MAX_BYTES), _packed(notices[:5], 40))
    response.set_cookie(_COOKIE, value, _SECONDS, httponly=True)
    return response


def received(request: Request) -> list[Notice]:
    try:
        return _NOTICES.validate_json(unquote(request.cookies.get(_COOKIE, "[]")))
    except ValidationError:
        return []


def forget(response: Response) -> Response:
    response.delete_cookie(_COOKIE)
    return response


def _packed(notices: list[Notice], length: int) -> str:
    return quote(_NOTICES.dump_json([(tone, clipped(text, length)) for tone, text in notices]), safe="")
