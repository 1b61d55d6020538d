"""The forms that make decisions. A button holds its part of a request as JSON, and the form's fields add the rest."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Form, HTTPException, Request, Response
from pydantic import TypeAdapter, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.responses import RedirectResponse

from ...review.deciding import decide
from ...schemas import decision as schema
from ..site import ThisSite
from .forms import own_page
from .reviewer import COOKIE, name_of, with_parameters

router = APIRouter()

_OBJECT = TypeAdapter(dict[str, Any])
_REQUEST: TypeAdapter[schema.Request] = TypeAdapter(schema.Request)
_ON_ARTICLE = ("correct", "add", "mark", "reviewed")
_YEAR = 365 * 86_400


@router.post("/review/decide")
async def make_decision(site: ThisSite, request: Request) -> Response:
    form = await request.form(max_files=0, max_fields=5000)
    if not (reviewer := name_of(request, site)):
        raise HTTPException(428, "Give your name under “Reviewing as” first: every decision carries one.")
    try:
        fields = _OBJECT.validate_json(str(form.get("decision", "")))
        back = own_page(str(fields.pop("back", None) or form.get("back", "/")))
        fields |= _typed(form, fields.get("kind")) | {"reviewer": reviewer, "seen": form.get("seen")}
        asked = _REQUEST.validate_python(fields)
    except ValidationError as failure:
        fault = failure.errors()[0]
        field = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), "decision")
        raise HTTPException(422, f"{field[:80]}: {fault['msg'].removeprefix('Value error, ')[:300]}") from None
    if isinstance(asked, schema.Split) and not (asked.documents or asked.events):
        raise HTTPException(422, "Tick what tells of another happening first, then press Split off.")
    made = await run_in_threadpool(decide, site.store, asked)
    return RedirectResponse(with_parameters(back, decided=made.number), 303)


@router.post("/review/name")
def give_name(name: Annotated[str, Form(max_length=80)] = "", back: Annotated[str, Form()] = "/") -> Response:
    response = RedirectResponse(own_page(back), 303)
    response.set_cookie(COOKIE, quote(name, safe=""), _YEAR, httponly=True)
    return response


def _typed(form: FormData, kind: object) -> dict[str, Any]:
    if kind in _ON_ARTICLE:
        article = {name: form.get(name) for name in ("document", "profile", "version")}
        return article | (_edited(form) if "event_type" in form else {})
    if kind == "split":
        return {name: form.getlist(name) for name in ("documents", "events") if name in form}
    if kind == "subject":
        return {"subject": form.get("subject"), "leads": "no_role" not in form}
    if kind == "alias":
        return {name: form[name] for name in ("name", "alias") if name in form}
    return {}


def _edited(form: FormData) -> dict[str, Any]:
    """Only what differs from the form's own copy, `was:FIELD`, so that it overwrites nobody else's change."""

    def values(name: str) -> list[str]:
        return [" ".join(str(value).split()) for value in form.getlist(name)]

    def differs(name: str) -> bool:
        return values(name) != values(f"was:{name}")

    edits: dict[str, Any] = {name: form[name] for name in ("event_type", "modality") if differs(name) and name in form}
    if differs("trigger"):
        edits["trigger"] = {"text": form.get("trigger")}
    edits["arguments"] = {}
    for role in (name.removeprefix("words:") for name in form if name.startswith("words:")):
        if differs(f"words:{role}") or differs(f"value:{role}"):
            rows = zip(*(values(f"{part}:{role}") for part in ("words", "start", "value", "was:words")), strict=False)
            edits["arguments"][role] = [
                {"text": words, "start": start if start and words == was else None, "value": value or None}
                for words, start, value, was in rows
                if words or (value and not was)
            ]
    return edits
