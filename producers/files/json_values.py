"""Texts and titles that an export writes as something other than a string."""

from typing import Any

from ...text.markup import html_to_text
from .fields import fields_of

_MARKUP_KEYS = ("rendered", "html", "content")
_PLAIN_KEYS = ("plain", "text", "value", "raw")
_BLOCKS = ("paragraph", "heading", "header", "title", "quote", "list", "item")


def nested_text(value: object) -> str | None:
    """The text of WordPress's `{"rendered": ...}`, of Telegram's runs of styled text, and of lists of blocks."""
    if isinstance(value, dict) and not _is_article(value):
        for key in (*_PLAIN_KEYS, *_MARKUP_KEYS):
            if isinstance(text := value.get(key), str):
                return html_to_text(text) if key in _MARKUP_KEYS else text
    if not isinstance(value, list) or not any(map(_is_run, value)):
        return None
    is_one_text = all(isinstance(part, str) or _is_run(part) or _is_block(part) for part in value)
    return "".join(map(_run_text, value)).strip() if is_one_text else None


def nested_label(value: dict[str, Any]) -> object:
    """The value of MongoDB's `{"$date": ...}`, WordPress's `{"rendered": ...}` or a headline's `{"main": ...}`."""
    if isinstance(value.get("rendered"), str):
        return html_to_text(value["rendered"])
    return next(iter(value.values())) if len(value) == 1 else value.get("main")


def _is_article(value: dict[str, Any]) -> bool:
    return bool(set(fields_of(tuple(value), None)) - {"text"})


def _is_block(part: object) -> bool:
    """A picture or an embedded thing, among the paragraphs."""
    return isinstance(part, dict) and isinstance(part.get("type"), str) and "text" not in fields_of(tuple(part), None)


def _is_run(part: object) -> bool:
    if not isinstance(part, dict) or not isinstance(part.get("type"), str) or not isinstance(part.get("text"), str):
        return False
    return not {"id", "title", "published"} & set(fields_of(tuple(part), None))


def _run_text(part: str | dict[str, Any]) -> str:
    if isinstance(part, str):
        return part
    if part["type"] == "strikethrough" or not _is_run(part):
        return " "
    return f"{part['text']}\n\n" if any(block in part["type"].lower() for block in _BLOCKS) else str(part["text"])
