"""Whether a sentence says that its event happened, from English grammar alone."""

import re

from ..schemas.event import Modality, Span

_BOUNDARY = re.compile(r"[.!?][\"'”’)]*\s+(?=[\"“‘(]?[A-Z])|[;\n。！？]|\b(?:but|however|although|though|whereas)\b")


def clause_before(text: str, position: int) -> str:
    """The words from the start of the sentence, or from its last "but", up to a position."""
    return _BOUNDARY.split(text[max(0, position - 300) : position + 1])[-1][:-1]


def judge_modality(text: str, trigger: Span) -> Modality:
    """The modality of the event that `trigger` states."""
    near = " ".join(clause_before(text, trigger.start).casefold().split()[-5:])
    if re.search(r"\b(?:not|no|never|denied|denies)\b|n['’]t\b", near):
        return "negated"
    return "hypothetical" if re.search(r"\b(?:could|would|will|might|may|can|if)\b", near) else "actual"
