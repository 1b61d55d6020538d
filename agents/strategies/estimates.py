"""Guessing what a call will cost before it is made."""

from ...llm.completion import estimate_tokens
from ...schemas.model import Agent, Call, Request
from ...settings.snapshot import Snapshot
from ..values import Attempt, Examples, Hypothesis, Mention, Window

CHARACTERS_PER_MENTION = 350
"""In articles that are all about their event types, as CASIE's are. General news holds far fewer mentions."""

TOKENS_PER_MENTION: dict[Agent, int] = {"planning": 60, "coding": 30, "verification": 1}
TOKENS_PER_DRAFT = 75
TOKENS_PER_DRAFT_IN_CODE = 35
TOKENS_PER_EXAMPLE = 30
_TOKENS_PER_REPLY = 5


def estimated(snapshot: Snapshot, request: Request, reply_tokens: int) -> Call:
    prompt_tokens = estimate_tokens(request.system) + estimate_tokens(request.user)
    return Call(request.agent, snapshot.models[request.agent], prompt_tokens, _TOKENS_PER_REPLY + reply_tokens)


def likely_mentions(window: Window) -> int:
    return max(1, round((window.end - window.start) / CHARACTERS_PER_MENTION))


def sample_examples(count: int) -> Examples:
    """Stands in for a type's examples, which may not be written yet."""
    return Examples(sentences=("word" * TOKENS_PER_EXAMPLE,) * count)


def sample_attempts(snapshot: Snapshot, window: Window, count: int) -> list[Attempt]:
    """Stand in for a plan, so that the coder's and the verifier's prompts can be measured."""
    types = snapshot.ontology.types[:2]
    place = (window.start, min(window.end, window.start + 8))
    hypotheses = [
        Hypothesis(trigger="trigger", event_type=types[index % len(types)].name, confidence=1, places=(place,))
        for index in range(count)
    ]
    return [
        Attempt(number=number, mention=Mention(hypotheses=(hypothesis,)))
        for number, hypothesis in enumerate(hypotheses, 1)
    ]
