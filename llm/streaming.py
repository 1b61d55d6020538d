"""Putting a streamed completion together, in the form of one that came whole."""

import json
from typing import Any

from .completion import first_choice, text_of

_PARTS = ("content", "reasoning_content", "reasoning", "refusal")


class StreamedCompletion:
    def __init__(self) -> None:
        self.characters = 0
        self._parts: dict[str, list[str]] = {name: [] for name in _PARTS}
        self._finish_reason: Any = None
        self._usage: Any = None
        self._error: Any = None

    def add(self, data: str) -> None:
        """Take the data of one server-sent event."""
        if data.strip() == "[DONE]":
            self._finish_reason = self._finish_reason or "stop"
            return
        try:
            chunk = json.loads(data)
        except (ValueError, RecursionError):
            chunk = {"error": f"a piece of the reply is not JSON ({data[:60]!r})"} if data.strip() else None
        if not isinstance(chunk, dict):
            return
        choice = first_choice(chunk)
        self._error = self._error or chunk.get("error") or choice.get("error")
        self._finish_reason = choice.get("finish_reason") or self._finish_reason
        self._usage = chunk.get("usage") or self._usage
        delta = choice.get("delta") or choice.get("message")
        if isinstance(delta, dict):
            for name, pieces in self._parts.items():
                if piece := text_of(delta.get(name)):
                    pieces.append(piece)
                    self.characters += len(piece)

    def body(self) -> dict[str, Any]:
        if self._error or not self._finish_reason:
            return {"error": self._error or "the reply broke off before its end", "usage": self._usage}
        message = {name: "".join(pieces) for name, pieces in self._parts.items()}
        return {"choices": [{"message": message, "finish_reason": self._finish_reason}], "usage": self._usage}
