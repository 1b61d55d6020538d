"""The planning agent: finds the mentions in a window and ranks hypotheses for each."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args

from ...schemas.errors import DocumentFailure
from ...schemas.event import Modality
from ...schemas.model import Model, Request
from ...schemas.source import class_source
from ...settings.snapshot import Snapshot
from ..prompting.quoting import fenced
from ..prompting.replies import read_items, shown
from ..prompting.templates import render_messages
from ..values import Examples, Plan, Window
from .mentions import read_mentions

MAX_OTHER_TYPES = 100
"""Types that retrieval did not pick are still offered by name, up to this many."""


def plan(snapshot: Snapshot, model: Model, window: Window, examples: Mapping[str, Examples]) -> Plan:
    schema = snapshot.ontology
    types = [each for each in schema.types if each.name in examples]
    sentences = {each.name: [*each.examples, *examples[each.name].sentences] for each in types}
    if snapshot.method.strategy == "paper":
        plans = [
            _ask(snapshot, model, window, [each.name], definition=class_source(each), examples=sentences[each.name])
            for each in types
        ]
        return Plan(
            mentions=tuple(mention for each in plans for mention in each.mentions),
            notes=tuple(note for each in plans for note in each.notes),
            truncated=any(each.truncated for each in plans),
        )
    others = [each.name for each in schema.types if each.name not in examples][:MAX_OTHER_TYPES]
    names = [*sentences, *others]
    return _ask(snapshot, model, window, names, schema=schema, types=types, examples=sentences, other_types=others)


def _ask(snapshot: Snapshot, model: Model, window: Window, names: Sequence[str], **values: Any) -> Plan:
    method = snapshot.method
    paper = method.strategy == "paper"
    rationales = "rationales" not in method.without
    values |= {"text": fenced(window.text), "hypotheses": method.hypotheses, "rationales": rationales}
    room = 600 if paper else min(8000, 1000 + len(window.text) // 2)
    form = _reply_schema(names, rationales, method.hypotheses, paper)
    fault = ""
    best: Plan | None = None
    for _ in range(method.attempts):
        system, user = render_messages(snapshot, "planning_paper" if paper else "planning", fault=fault, **values)
        reply = model.complete(Request("planning", system, user, room, form))
        found = read_items(reply.text, lambda item: isinstance(item, dict) and "trigger" in item)
        earlier = best
        if found:
            mentions, notes = read_mentions(found[0], window, snapshot)
            plan = Plan(mentions=mentions, notes=notes, truncated=reply.truncated or not found[1])
            best = plan if not best or len(mentions) >= len(best.mentions) or not (notes or plan.truncated) else best
        if reply.truncated:
            return best or Plan(truncated=True)
        if not (best and found and found[1]):
            fault = f"it is not the JSON that was asked for; it begins {shown(reply.text)}"
        elif best.notes and not earlier:
            fault = "; ".join(best.notes[:5])
        else:
            return (
                best.model_copy(update={"notes": tuple(dict.fromkeys((*earlier.notes, *best.notes)))})
                if earlier
                else best
            )
    if best:
        return best
    raise DocumentFailure(f"the planning reply could not be read in {method.attempts} attempts: {fault}")


def _reply_schema(names: Sequence[str], rationales: bool, hypotheses: int, paper: bool) -> dict[str, Any]:
    text, number = {"type": "string"}, {"type": "number"}
    core: dict[str, Any] = {"trigger": text, "event_type": {"type": "string", "enum": list(names)}}
    reasoned = core | ({"rationale": text} if rationales else {})
    if paper:
        mentions = {"type": "array", "items": _object(reasoned | {"confidence": number}), "maxItems": hypotheses}
        return _object({"mentions": mentions})
    rest = {
        "modality": {"type": "string", "enum": list(get_args(Modality))},
        "confidence": number,
        "alternatives": {"type": "array", "items": _object(core | {"confidence": number})},
    }
    return _object({"mentions": {"type": "array", "items": _object({"quote": text} | reasoned | rest)}})


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
