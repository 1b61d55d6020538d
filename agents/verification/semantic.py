"""The one check that needs a model: does a trigger fit its event type?"""

import re
from collections.abc import Sequence
from typing import Any

from ...schemas.document import storable
from ...schemas.errors import ContextOverflow, DocumentFailure
from ...schemas.model import Model, Request
from ...settings.snapshot import Snapshot
from ...text.windows import sentence_around
from ..prompting.quoting import quoted
from ..prompting.replies import read_items, shown
from ..prompting.templates import render_messages
from ..values import Claim, Window
from .passages import marked_passages

_FORM = {
    "type": "object",
    "properties": {"errors": {"type": "array", "items": {"type": "string"}}},
    "required": ["errors"],
    "additionalProperties": False,
}
_NUMBERED = re.compile(
    r"^\W*+(?:(?:hypothesis|item|h)\s*+#?\s*+(\d{1,4})\b|(\d{1,4})\s*+[:.)\]–-](?!\d))[\s:.)\]–-]*", re.I
)
_NUMBER_KEYS = ("hypothesis", "number", "index", "id")
_MESSAGE_KEYS = ("error", "message", "reason")


def judge(snapshot: Snapshot, model: Model, window: Window, claims: Sequence[Claim]) -> list[str | None]:
    try:
        errors = _ask(snapshot, model, window, claims)
    except ContextOverflow:
        if len(claims) == 1:
            raise
        middle = len(claims) // 2
        return [*judge(snapshot, model, window, claims[:middle]), *judge(snapshot, model, window, claims[middle:])]
    if len(claims) == 1:
        return [errors[0][1] if errors else None]
    if any(number is None or not 1 <= number <= len(claims) for number, _ in errors):
        return [judge(snapshot, model, window, [claim])[0] for claim in claims]
    by_number = dict(errors)
    return [by_number.get(number) for number in range(1, len(claims) + 1)]


def request(snapshot: Snapshot, window: Window, claims: Sequence[Claim], fault: str = "") -> Request:
    needed = {claim.event_type for claim in claims}
    types = [event_type for event_type in snapshot.ontology.types if event_type.name in needed]
    hypotheses = [_describe(claim, window.document) for claim in claims]
    system, user = render_messages(
        snapshot,
        "verification",
        types=types,
        hypotheses=hypotheses,
        passages=marked_passages(window.document, claims),
        fault=fault,
    )
    return Request("verification", system, user, 200 + 50 * len(claims), _FORM)


def _ask(snapshot: Snapshot, model: Model, window: Window, claims: Sequence[Claim]) -> list[tuple[int | None, str]]:
    fault = ""
    for _ in range(snapshot.method.attempts):
        reply = model.complete(request(snapshot, window, claims, fault))
        found = read_items(reply.text, _is_error)
        if found and found[1]:
            return [_read_error(item) for item in found[0] if _is_error(item)]
        fault = f"it is not a whole JSON list of errors; it begins {shown(reply.text)}"
    raise DocumentFailure(f"the verification reply could not be read in {snapshot.method.attempts} attempts: {fault}")


def _describe(claim: Claim, document: str) -> dict[str, str]:
    start, end = sentence_around(document, claim.trigger.start, claim.trigger.end)
    sentence = " ".join(document[start:end].split())
    return {"event_type": claim.event_type, "trigger": quoted(claim.trigger.text), "sentence": f"«{sentence}»"}


def _is_error(item: Any) -> bool:
    return isinstance(item, str) or (isinstance(item, dict) and any(item.get(key) for key in _MESSAGE_KEYS))


def _read_error(item: Any) -> tuple[int | None, str]:
    if isinstance(item, dict):
        message = next(str(item[key]) for key in _MESSAGE_KEYS if item.get(key))
        item = next((f"hypothesis {item[key]}: {message}" for key in _NUMBER_KEYS if key in item), message)
    match = _NUMBERED.match(item)
    reason = storable(" ".join(item[match.end() if match else 0 :].split())[:300]) or "no reason was given"
    return (int(match.group(1) or match.group(2)) if match else None), reason
