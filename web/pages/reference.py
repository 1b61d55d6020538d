"""The API's reference, drawn from its OpenAPI document."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response

from ..examples import example_request
from ..rendering import render
from ..site import ThisSite

router = APIRouter()


@router.get("/api/v1/docs")
def reference_page(site: ThisSite, request: Request) -> Response:
    api, origin = request.app.openapi(), str(request.base_url).rstrip("/")
    example = partial(example_request, api, origin, needs_token=bool(site.settings.token))
    return render(request, "reference", api=api, type_words=_type_words, example=example)


def _type_words(schema: dict[str, Any]) -> list[tuple[str, bool]]:
    """A JSON Schema type in words, each with whether it names a model."""
    if "$ref" in schema:
        return [(schema["$ref"].rpartition("/")[2], True)]
    if "anyOf" in schema:
        return [word for option in schema["anyOf"] for word in (("or", False), *_type_words(option))][1:]
    if "enum" in schema:
        return [(" | ".join(schema["enum"]), False)]
    for key, words in (("items", "list of"), ("additionalProperties", "map of")):
        if schema.get(key) not in (None, True, False, {}):
            return [(words, False), *_type_words(schema[key])]
    return [(schema.get("format") or schema.get("type", "any"), False)]
