"""Reading a chat completion, whatever a server or a proxy has done to it."""

import re
from dataclasses import dataclass
from typing import Any

from ..schemas.document import storable

_CLOSING = re.compile(r"</(?:think|thinking|reasoning)>")
_OPENING = re.compile(r"\s*<(?:think|thinking|reasoning)>")
_FILTERED = re.compile(r"content_filter|safety|prohibited_content|recitation|blocklist|spii", re.IGNORECASE)
_CUT = ("length", "max_tokens", "model_length")
_LABEL = re.compile(r'\bh\d+|"happening": ?\d+')
_LOOP_PROBE = 150
_LOOP_TURNS = 4


@dataclass(frozen=True, slots=True)
class TokenCounts:
    """Tokens as the server counted them; None where it did not say."""

    prompt: int | None = None
    completion: int | None = None
    """With the reasoning, which is billed alike."""
    cached: int = 0
    """The part of the prompt that came from the server's cache."""
    reasoning: int = 0
    cache_written: int = 0
    """The part of the prompt that went into the cache."""


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    truncated: bool = False
    refusal: str | None = None
    usage: TokenCounts = TokenCounts()


def read_completion(body: Any) -> Completion | None:
    """None if the body is no completion, or one that ended in an error."""
    choice = first_choice(body)
    reason = _text(choice.get("finish_reason"))
    usage = read_usage(body)
    if _FILTERED.match(reason):
        return Completion("", refusal=f"a content filter stopped the reply ({reason[:100]})", usage=usage)
    truncated = reason.lower() in _CUT
    message = choice.get("message")
    if reason == "error" or choice.get("error"):
        return None
    if not isinstance(message, dict):
        return Completion("", truncated, usage=usage) if truncated else None
    text = without_reasoning(_text(message.get("content")))
    if not text and not truncated:
        # Some servers file the whole answer under reasoning. Cut off, it holds only first thoughts.
        text = without_reasoning(_text(message.get("reasoning_content") or message.get("reasoning")))
    if message.get("refusal") and not text:
        return Completion("", refusal=f"the model refused: {_text(message['refusal'])[:200]}", usage=usage)
    return Completion(text, truncated, usage=usage)


def first_choice(body: Any) -> dict[str, Any]:
    choices = body.get("choices") if isinstance(body, dict) else None
    return choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}


def read_usage(body: Any) -> TokenCounts:
    usage = _part(body, "usage")
    prompt, shown, total = (_count(usage, f"{name}_tokens") for name in ("prompt", "completion", "total"))
    # Gemini and xAI bill thinking, and count it only in the total.
    completion = max(shown, total - prompt) if prompt else shown
    details = _part(usage, "prompt_tokens_details")
    cached = min(prompt, _count(details, "cached_tokens") or _count(usage, "prompt_cache_hit_tokens"))
    written = min(prompt - cached, _count(details, "cache_write_tokens"))
    reasoning = max(_count(_part(usage, "completion_tokens_details"), "reasoning_tokens"), completion - shown)
    return TokenCounts(prompt or None, completion or None, cached, reasoning if shown else 0, written)


def estimate_tokens(text: str) -> int:
    """Roughly, for limits and for servers that report no usage."""
    return (len(text) if text.isascii() else len(text.encode(errors="replace"))) // 4 + 1


def is_looping(text: str) -> bool:
    """Whether a reply ends in the same words over and over. Labels may count up, and brackets close at the end."""
    text = _LABEL.sub("h", text)[:-20]
    previous = text.rfind(text[-_LOOP_PROBE:], 0, len(text) - 1)
    if previous < 0 or len(text) < _LOOP_TURNS * _LOOP_PROBE:
        return False
    period = len(text) - _LOOP_PROBE - previous
    return text.endswith(text[-period:] * max(_LOOP_TURNS, _LOOP_TURNS * _LOOP_PROBE // period))


def without_reasoning(text: str) -> str:
    """What follows the reasoning. The first closing tag ends it unless a block opens again."""
    start = 0
    while closing := _CLOSING.search(text, start):
        start = closing.end()
        if not _OPENING.match(text, start):
            break
    return "" if _OPENING.match(text, start) else text[start:].strip()


def text_of(content: Any) -> str:
    """A message's content is a string or a list of parts."""
    if isinstance(content, list):
        return "".join(
            str(part.get("text", "")) for part in content if isinstance(part, dict) and part.get("type") == "text"
        )
    return content if isinstance(content, str) else ""


def _text(content: Any) -> str:
    return storable(text_of(content))


def _part(holder: Any, name: str) -> dict[str, Any]:
    part = holder.get(name) if isinstance(holder, dict) else None
    return part if isinstance(part, dict) else {}


def _count(holder: dict[str, Any], name: str) -> int:
    value = holder.get(name)
    return value if type(value) is int and 0 < value < 2**31 else 0
