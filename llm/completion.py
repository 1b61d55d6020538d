"""Reading a chat completion, whatever a server or a proxy has done to it."""

import re
from dataclasses import dataclass
from typing import Any

from ..schemas.document import storable

_CLOSING = re.compile(r"</(?:think|thinking|reasoning)>")
_OPENING = re.compile(r"\s*<(?:think|thinking|reasoning)>")


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    truncated: bool
    refusal: str | None
    prompt_tokens: int | None
    completion_tokens: int | None


def read_completion(body: Any) -> Completion | None:
    """None if the body is no completion."""
    choices = body.get("choices") if isinstance(body, dict) else None
    choice = choices[0] if isinstance(choices, list) and choices else None
    message = choice.get("message") if isinstance(choice, dict) else None
    if not isinstance(choice, dict) or not isinstance(message, dict):
        return None
    reason = choice.get("finish_reason")
    text = _answer(_text(message.get("content")))
    if not text and reason != "length":
        # Some servers file the whole answer under reasoning. Cut off, it holds only drafts.
        text = _answer(_text(message.get("reasoning_content") or message.get("reasoning")))
    refusal = None
    if reason == "content_filter":
        refusal = "a content filter stopped the reply"
    elif message.get("refusal") and not text:
        refusal = f"the model refused: {_text(message['refusal'])[:200]}"
    usage = body.get("usage") if isinstance(body.get("usage"), dict) else {}
    counts = (_count(usage.get(name)) for name in ("prompt_tokens", "completion_tokens"))
    return Completion(text, reason == "length", refusal, *counts)


def estimate_tokens(text: str) -> int:
    """Roughly, for limits and for servers that report no usage."""
    return len(text.encode(errors="replace")) // 4 + 1


def _text(content: Any) -> str:
    if isinstance(content, list):
        content = "".join(
            str(part.get("text", "")) for part in content if isinstance(part, dict) and part.get("type") == "text"
        )
    return storable(content) if isinstance(content, str) else ""


def _answer(text: str) -> str:
    """What follows the reasoning. The first closing tag ends it unless a block opens again."""
    while closing := _CLOSING.search(text):
        text = text[closing.end() :]
        if not _OPENING.match(text):
            break
    return "" if _OPENING.match(text) else text.strip()


def _count(value: Any) -> int | None:
    return value if type(value) is int and 0 < value < 2**31 else None
