"""How a stage that cost nothing gives its result to the next in a message, which holds offsets and no words."""

from ..schemas.trace import Trace
from .chain import Job, Outcome
from .coding.quotations import as_offsets, with_words

GIVERS = {"plan": "retrieve", "verify": "code"}
"""The stage that may hand on to each."""


def hand_on(outcome: Outcome, text: str) -> Job | None:
    """None if the outcome must be stored: it ends its window, forks, or has words that offsets cannot stand for."""
    if len(outcome.successors) != 1:
        return None
    [following] = outcome.successors
    if outcome.trace.windows:
        return following.model_copy(update={"earlier": outcome.trace})
    code = outcome.trace.code and as_offsets(outcome.trace.code, text)
    return Job(stage="verify", code=code) if code else None


def take_over(stored: Job, handed: Job, text: str) -> Job:
    """The whole job of the next stage, from that of the stage which handed on."""
    if handed.stage == "plan":
        return handed
    code = with_words(handed.code, text)
    return stored.model_copy(update={"stage": "verify", "code": code, "earlier": Trace(code=code)})
