"""How one model wants its requests written, learnt from what it rejects."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

from ..schemas.model import Request

_FORMATS = re.compile(r"response_format|json_schema|json_object|json mode|structured|grammar|schema")


@dataclass(frozen=True, slots=True)
class Dialect:
    limit_name: Literal["max_tokens", "max_completion_tokens"] | None = "max_tokens"
    temperature: bool = True
    response_format: Literal["json_schema", "json_object"] | None = "json_schema"
    system_role: bool = True
    thinking_room: int = 0
    """Tokens added to every limit, for a model that reasons before it answers."""

    def body(self, request: Request, max_tokens: int) -> dict[str, Any]:
        messages = [{"role": "system", "content": request.system}, {"role": "user", "content": request.user}]
        if not request.system or not self.system_role:
            messages = [{"role": "user", "content": f"{request.system}\n\n{request.user}".strip()}]
        body: dict[str, Any] = {"messages": messages}
        if self.limit_name:
            body[self.limit_name] = max_tokens + self.thinking_room
        if self.temperature:
            body["temperature"] = 0
        if request.json_schema and self.response_format == "json_schema":
            form = {"name": request.agent, "strict": True, "schema": request.json_schema}
            body["response_format"] = {"type": "json_schema", "json_schema": form}
        elif request.json_schema and self.response_format:
            body["response_format"] = {"type": "json_object"}
        return body

    def after(self, complaint: str, request: Request) -> "Dialect | None":
        """The next way to write a rejected request, or None if there is none left to try."""
        if self.limit_name and self.limit_name in complaint:
            renamable = self.limit_name == "max_tokens" and not re.search(r"too large|at most|less than", complaint)
            return replace(self, limit_name="max_completion_tokens" if renamable else None)
        if self.temperature and "temperature" in complaint:
            return replace(self, temperature=False)
        if (
            self.system_role
            and request.system
            and re.search(r"system|alternate|developer", complaint)
            and not _FORMATS.search(complaint)
        ):
            return replace(self, system_role=False)
        if request.json_schema and self.response_format:
            # Servers word this refusal in too many ways to match, and a trial that fails is not remembered.
            return replace(self, response_format="json_object" if self.response_format == "json_schema" else None)
        return None
