"""How one model wants its requests written, and what a rejection says about that. No I/O."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import ConfigDict, Field

from ..schemas.model import Request
from ..schemas.value import Value, digest

THINKING_ROOM = 8000
MAX_FORMATS = 200

Format = Literal["json_schema", "json_object", "text"]
Changes = dict[str, Any]
"""New values for some of a dialect's fields."""

_ABOUT_FORMAT = re.compile(r"response_format|json_schema|json_object|json mode|structured|grammar|schema")
_ABOUT_ROLES = re.compile(r"system|alternate|developer")
_ABOUT_STREAM = re.compile(r"(?<![a-z])stream")
_ABOUT_EFFORT = re.compile(r"reasoning[_. ]?effort|think")
_LOOPS_WHEN_COLD = re.compile(r"gemini-(?![12]\b)", re.IGNORECASE)
_ENUM = re.compile(r'"enum": \[([^\]]*)\]')


@dataclass(frozen=True, slots=True)
class Sampling:
    """What the user asked of the model; None where they did not say."""

    temperature: float | None = None
    reasoning_effort: str | None = None

    def for_model(self, name: str) -> "Sampling":
        """Temperature 0 where the user chose none, but for the models whose makers warn that they loop at it."""
        return replace(self, temperature=0) if self.temperature is None and not _LOOPS_WHEN_COLD.search(name) else self

    def fields(self) -> dict[str, Any]:
        # `or 0` keeps 0.0 from being another key of `Dialect.refused` than 0.
        temperature = {} if self.temperature is None else {"temperature": self.temperature or 0}
        return temperature | ({"reasoning_effort": self.reasoning_effort} if self.reasoning_effort else {})


class Dialect(Value):
    """Stored for the fleet, whose workers may be of different releases."""

    model_config = ConfigDict(extra="ignore")

    limit_name: Literal["max_tokens", "max_completion_tokens"] | None = "max_tokens"
    system_role: bool = True
    streams: bool = True
    refused: dict[str, bool] = Field(default_factory=dict)
    """Keys such as `temperature=0`: another value may still be taken."""
    formats: dict[str, Format] = Field(default_factory=dict)
    """What to ask for in place of a JSON schema that was rejected, by `schema_shape`."""
    thinking_room: int = 0
    """Tokens added to every limit, for a model that reasons before it answers."""
    request_tokens: int | None = None
    """The most that the account may ask for in one request, prompt and reply together."""
    unreadable_code: int = 0
    """Planning replies in a row that were asked for in code and could not be read."""

    def changed(self, changes: Changes) -> "Dialect":
        if not changes:
            return self
        tables = {
            name: dict(list((getattr(self, name) | changes[name]).items())[-MAX_FORMATS:])
            for name in ("refused", "formats")
            if name in changes
        }
        return self.model_copy(update=changes | tables)

    def format_for(self, request: Request) -> Format:
        if not request.json_schema:
            return "text"
        return self.formats.get(schema_shape(request.json_schema), "json_schema") if self.formats else "json_schema"

    def accepted(self, sampling: Sampling) -> dict[str, Any]:
        return {name: value for name, value in sampling.fields().items() if f"{name}={value}" not in self.refused}

    def body(self, request: Request, sampling: Sampling, limit: int | None, stream: bool) -> dict[str, Any]:
        messages = [{"role": "system", "content": request.system}, {"role": "user", "content": request.user}]
        if not request.system or not self.system_role:
            messages = [{"role": "user", "content": f"{request.system}\n\n{request.user}".strip()}]
        body: dict[str, Any] = {"messages": messages, **self.accepted(sampling)}
        if self.limit_name and limit:
            body[self.limit_name] = limit
        if stream and self.streams:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        reply_format = self.format_for(request)
        if reply_format == "json_schema":
            form = {"name": request.agent, "strict": True, "schema": request.json_schema}
            body["response_format"] = {"type": "json_schema", "json_schema": form}
        elif reply_format == "json_object":
            body["response_format"] = {"type": "json_object"}
        return body

    def named_change(self, complaint: str, request: Request, body: Mapping[str, Any]) -> Changes:
        """The change that a complaint about `body` asks for in so many words, if any."""
        if "max_tokens" in body and "max_tokens" in complaint:
            # The models that insist on the newer name are those that reason.
            reasons = "max_completion_tokens" in complaint
            return {"limit_name": "max_completion_tokens"} | ({"thinking_room": THINKING_ROOM} if reasons else {})
        if "max_completion_tokens" in body and "max_completion_tokens" in complaint:
            return {"limit_name": None}
        if "temperature" in body and "temperature" in complaint:
            return {"refused": self.refused | {f"temperature={body['temperature']}": True}}
        if "reasoning_effort" in body and _ABOUT_EFFORT.search(complaint):
            return {"refused": self.refused | {f"reasoning_effort={body['reasoning_effort']}": True}}
        if "stream" in body and _ABOUT_STREAM.search(complaint):
            return {"streams": False}
        if _ABOUT_FORMAT.search(complaint):
            return self.plainer_format(request)
        if len(body["messages"]) > 1 and _ABOUT_ROLES.search(complaint):
            return {"system_role": False}
        return {}

    def plainer_format(self, request: Request) -> Changes:
        """One step down, for this request's schema alone."""
        current = self.format_for(request)
        if not request.json_schema or current == "text":
            return {}
        return {"formats": {schema_shape(request.json_schema): "json_object" if current == "json_schema" else "text"}}


def schema_shape(schema: Mapping[str, Any]) -> str:
    """The same for schemas that differ only in their enums' values, as those of a document's windows do."""
    outline = _ENUM.sub(lambda enum: str(enum[1].count(",")), json.dumps(schema))
    return digest(outline)[:16]
