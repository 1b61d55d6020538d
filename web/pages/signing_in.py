"""Trading the token for a cookie."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from starlette.responses import RedirectResponse

from ..access import COOKIE, SESSION_SECONDS, is_token, new_session
from ..rendering import render
from ..site import ThisSite
from .forms import own_page

router = APIRouter()


@router.get("/sign-in")
def sign_in_page(site: ThisSite, request: Request, next: str = "/") -> Response:
    if not site.settings.token:
        return RedirectResponse("/", 303)
    return render(request, "sign_in", next=own_page(next), refused=False)


@router.post("/sign-in")
def sign_in(
    site: ThisSite, request: Request, token: Annotated[str, Form()] = "", next: Annotated[str, Form()] = "/"
) -> Response:
    if not site.settings.token or not is_token(token, site.settings.token):
        return render(request, "sign_in", 403, next=own_page(next), refused=True)
    response = RedirectResponse(own_page(next), 303)
    # Behind a proxy that ends TLS, only the browser's own Origin says that it was used.
    secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, new_session(site.settings.token), SESSION_SECONDS, secure=secure, httponly=True)
    return response


@router.post("/sign-out")
def sign_out() -> Response:
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(COOKIE)
    return response
