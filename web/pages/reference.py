"""The API's reference, drawn from its OpenAPI document."""

from typing import Any

from fastapi import APIRouter, Request, Response

from ..rendering import render

router = APIRouter()


@router.get("/api/v1/docs")
def reference_page(request: Request) -> Response:
    return render(request, "reference", api=request.app.openapi(), type_words=_type_words)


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
