"""The planning agent: finds the mentions in a window and ranks hypotheses for each, and may draft their arguments."""

from dataclasses import replace

from ...schemas.errors import ContextOverflow, DocumentFailure
from ...schemas.model import Model, Reply
from ...settings.snapshot import Snapshot
from ..prompting.replies import read_items, shown
from ..values import Plan
from .drafts import read_links
from .mentions import MAX_MENTIONS, read_mentions
from .questions import PlanningQuestion


def plan(snapshot: Snapshot, model: Model, question: PlanningQuestion) -> Plan:
    try:
        return _ask(snapshot, model, question)
    except ContextOverflow:
        if not question.earlier:
            raise
        return _ask(snapshot, model, replace(question, earlier=""))


def _ask(snapshot: Snapshot, model: Model, question: PlanningQuestion) -> Plan:
    """Ask until a reply can be read, and once more if items of the first such reply had to be set aside."""
    best: Plan | None = None
    fault = ""
    for _ in range(snapshot.method.attempts):
        reply = model.complete(question.request(snapshot, fault))
        latest = _read(reply, question, snapshot)
        earlier, best = best, _better(best, latest)
        if reply.truncated or (best and best.overfull):
            return best or Plan(truncated=True)
        if best is None or latest is None or latest.truncated:
            fault = f"it is not the JSON that was asked for; it begins {shown(reply.text)}"
        elif earlier:
            return best.model_copy(update={"notes": tuple(dict.fromkeys((*earlier.notes, *best.notes)))})
        elif best.notes:
            fault = "; ".join(best.notes[:5])
        else:
            return best
    if best is None:
        raise DocumentFailure(f"the planning reply could not be read in {snapshot.method.attempts} attempts: {fault}")
    return best


def _read(reply: Reply, question: PlanningQuestion, snapshot: Snapshot) -> Plan | None:
    found = read_items(reply.text, lambda item: isinstance(item, dict) and "trigger" in item)
    if found is None:
        return None
    items, whole = found
    links = read_links(reply.text) if question.drafted_types else {}
    mentions, notes = read_mentions(items[:MAX_MENTIONS], question, snapshot, links)
    overfull = len(items) > MAX_MENTIONS
    return Plan(mentions=mentions, notes=notes, truncated=reply.truncated or overfull or not whole, overfull=overfull)


def _better(earlier: Plan | None, latest: Plan | None) -> Plan | None:
    """The latest plan, unless it has faults of its own and fewer mentions."""
    if earlier is None or latest is None:
        return earlier or latest
    has_faults = bool(latest.notes) or latest.truncated
    return earlier if has_faults and len(latest.mentions) < len(earlier.mentions) else latest
