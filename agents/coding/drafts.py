"""Turning drafts into code, with no model call. The code then faces the same checks as a coder's."""

import keyword
from collections.abc import Sequence

from ..values import Attempt, Draft, Hypothesis
from ..verification.syntax import FIELDS

_RESERVED = frozenset((*FIELDS, "mention", "EventObject"))


def code_from_drafts(attempts: Sequence[Attempt]) -> str | None:
    """None unless each is the first attempt at a hypothesis that has a draft."""
    lines = []
    for attempt in attempts:
        if attempt.draft is None:
            return None
        lines.append(f"h{attempt.number} = {_call(attempt.hypothesis, attempt.draft)}")
    return "\n".join(lines)


def _call(hypothesis: Hypothesis, draft: Draft) -> str:
    name, trigger = hypothesis.event_type, hypothesis.trigger
    if not all(map(_is_plain_name, (name, *draft.arguments))):
        return f"EventObject(event_type={name!r}, trigger={trigger!r}, arguments={draft.arguments!r})"
    fields = "".join(f", {role}={values!r}" for role, values in draft.arguments.items())
    return f"{name}(mention={trigger!r}{fields})"


def _is_plain_name(name: str) -> bool:
    return name.isascii() and name.isidentifier() and not keyword.iskeyword(name) and name not in _RESERVED
