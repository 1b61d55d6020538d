"""How a strategy runs the two loops, and which checks it makes."""

from dataclasses import dataclass

from ..settings.method import MethodSettings

DOUBT = 0.6
"""A drafted trigger below this confidence is put to the verifier. docs/accuracy.md says how it was chosen."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    hypotheses: int
    """Tried for each mention, at most (the paper's k)."""
    attempts: int
    """Made at each hypothesis, at most (the paper's t)."""
    batch_size: int
    """Hypotheses in one coding step."""
    min_confidence: float
    verifies: bool
    """Without this, no check leads to another attempt. A value that has no span is still left out."""
    checks_structure: bool
    patches_invented_values: bool = True
    """Whether a value that is not in the text is a fault to patch, or is only left out."""
    one_event_per_type: bool = False
    salvages: bool = True
    """Whether an event whose arguments never pass is published without them."""
    stops_on_repeat: bool = True
    """Whether a patch that repeats the failed code ends the attempts at its hypothesis."""


def default_rules(method: MethodSettings) -> Rules:
    verifies = "verification" not in method.without
    return Rules(
        hypotheses=method.hypotheses if verifies else 1,
        attempts=method.attempts if verifies else 1,
        batch_size=method.batch_size,
        min_confidence=method.min_confidence or 0.0,
        verifies=verifies,
        checks_structure=verifies and "structural" not in method.without,
    )
