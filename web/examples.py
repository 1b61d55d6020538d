"""A `curl` command for each operation of the OpenAPI document."""

import json
import re
import shlex
from typing import Any

Json = dict[str, Any]


def example_request(api: Json, origin: str, path: str, method: str, needs_token: bool) -> str:
    operation = api["paths"][path][method]
    parameters = operation.get("parameters", ())
    wanted = [parameter["name"] for parameter in parameters if parameter["required"] and parameter["in"] == "query"]
    query = "&".join(f"{name}={name.upper()}" for name in wanted)
    address = origin + re.sub(r"\{(\w+)\}", lambda name: name[1].upper(), path) + (f"?{query}" if query else "")
    parts = ["curl " + ("" if method == "get" else f"-X {method.upper()} ") + shlex.quote(address)]
    if needs_token:
        parts.append('-H "Authorization: Bearer $EVENTWIRE_TOKEN"')
    if content := operation.get("requestBody", {}).get("content", {}).get("application/json"):
        body = json.dumps(_smallest(api, content["schema"], "value"))
        parts += ["-H 'Content-Type: application/json'", f"-d {shlex.quote(body)}"]
    if "application/octet-stream" in operation.get("requestBody", {}).get("content", {}):
        parts.append("--data-binary @FILE")
    return " \\\n  ".join(parts)


def _smallest(api: Json, schema: Json, name: str) -> Any:
    """The schema's own example, or else its required parts, with names in capitals standing for texts."""
    if "$ref" in schema:
        return _smallest(api, api["components"]["schemas"][schema["$ref"].rpartition("/")[2]], name)
    if given := schema.get("examples") or schema.get("enum"):
        return given[0]
    if "const" in schema:
        return schema["const"]
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return _smallest(api, options[0], name)
    match schema.get("type"):
        case "object":
            return {key: _smallest(api, schema["properties"][key], key) for key in schema.get("required", ())}
        case "array":
            return [_smallest(api, schema.get("items", {}), name)]
        case "integer" | "number":
            return schema.get("minimum", 0)
        case "boolean":
            return True
    return name.upper()
