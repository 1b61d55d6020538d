"""The planning agent: finds the mentions in a window and ranks hypotheses for each, and may draft their arguments."""

from collections.abc import Callable
from dataclasses import replace

from ...llm.completion import is_looping
from ...schemas.errors import ContextOverflow, DocumentFailure
from ...schemas.model import FormMemory, Model, Reply
from ...settings.snapshot import Snapshot
from ..prompting.replies import read_items, shown
from ..values import Plan
from .code_form import CodeReply, read_code
from .drafts import read_links
from .mentions import MAX_MENTIONS, read_mentions
from .questions import PlanningQuestion


class _NoCode(Exception):
    """The first reply to a question in code could not be read."""


def plan(snapshot: Snapshot, model: Model, question: PlanningQuestion) -> Plan:
    try:
        return _ask(snapshot, model, question)
    except ContextOverflow:
        if not question.earlier:
            raise
        return _ask(snapshot, model, replace(question, earlier=""))


def plan_in_code(
    snapshot: Snapshot,
    model: Model,
    memory: FormMemory,
    in_code: PlanningQuestion,
    in_json: Callable[[], PlanningQuestion],
) -> Plan:
    """A model that cannot write code is asked for JSON, which a server can enforce."""
    try:
        found = plan(snapshot, model, in_code)
    except _NoCode:
        found = plan(snapshot, model, in_json())
        # Only now is it clear that the form was at fault, and not the document.
        memory.record_code(readable=False)
        return found.model_copy(update={"notes": ("asked for JSON, as the code could not be read", *found.notes)})
    memory.record_code(readable=True)
    return found


def _ask(snapshot: Snapshot, model: Model, question: PlanningQuestion) -> Plan:
    """Ask until a reply can be read, and once more if that reply loops or items of it had to be set aside."""
    best: Plan | None = None
    fault, has_looped = "", False
    for _ in range(snapshot.method.attempts):
        reply = model.complete(question.request(snapshot, fault))
        latest = _read(reply, question, snapshot)
        earlier, best = best, _better(best, latest)
        is_cut = reply.truncated or bool(latest and latest.overfull)
        if has_looped:
            break
        if is_cut and is_looping(reply.text):
            fault, has_looped = "it repeats itself without end; give each mention once", True
        elif is_cut:
            return best or Plan(truncated=True)
        elif best is None and question.form is None:
            raise _NoCode
        elif best is None or latest is None or latest.truncated:
            fault = f"it is not the {'JSON' if question.form else 'code'} that was asked for"
            fault += f"; it begins {shown(reply.text)}"
        elif earlier:
            return best.model_copy(update={"notes": tuple(dict.fromkeys((*earlier.notes, *best.notes)))})
        elif best.notes:
            fault = "; ".join(best.notes[:5])
        else:
            return best
    if has_looped:
        best = best or Plan(truncated=True)
        return best.model_copy(update={"looped": best.truncated})
    if best is None:
        raise DocumentFailure(f"the planning reply could not be read in {snapshot.method.attempts} attempts: {fault}")
    return best


def _read(reply: Reply, question: PlanningQuestion, snapshot: Snapshot) -> Plan | None:
    """Either form is understood, whichever was asked for."""
    code = read_code(reply.text, snapshot.ontology, reply.truncated) if question.drafted_types else None
    found = None if code and code.items else read_items(reply.text, _is_mention)
    if code is not None and not (found and found[0]):
        items, whole, links = code.items, True, {}
    elif found is not None:
        code = CodeReply()
        items, whole = found
        links = read_links(reply.text) if question.drafted_types else {}
    else:
        return None
    mentions, notes = read_mentions(items[:MAX_MENTIONS], question, snapshot, links, code.happenings)
    notes = (*code.notes, *notes)
    is_garbled = len(code.notes) > len(mentions) or (code.items and not any("trigger" in item for item in code.items))
    if is_garbled and not reply.truncated:
        return None
    overfull = len(items) > MAX_MENTIONS
    return Plan(mentions=mentions, notes=notes, truncated=reply.truncated or overfull or not whole, overfull=overfull)


def _is_mention(item: object) -> bool:
    return isinstance(item, dict) and "trigger" in item


def _better(earlier: Plan | None, latest: Plan | None) -> Plan | None:
    """The latest plan, unless it has faults of its own and fewer mentions."""
    if earlier is None or latest is None:
        return earlier or latest
    has_faults = bool(latest.notes) or latest.truncated
    return earlier if has_faults and len(latest.mentions) < len(earlier.mentions) else latest
