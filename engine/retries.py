"""What an error means for the step that it stopped: fail it, or try again after how long. Pure."""

from dataclasses import dataclass

from ..schemas.document import storable
from ..schemas.errors import (
    ConfigurationError,
    DocumentFailure,
    ModelThrottled,
    ModelUnavailable,
    Postponed,
    StoreUnavailable,
)
from ..schemas.work import Obstacle, Step
from .limits.gate import DENIED_FOR, BudgetSpent

MAX_FAULTS = 5
"""Errors on one step while its model answers others."""
DOUBT_AFTER = 2
LONGEST_BACK_OFF = 30.0


@dataclass(frozen=True, slots=True)
class StepFailure:
    reason: str


@dataclass(frozen=True, slots=True)
class Wait:
    seconds: float
    obstacle: Obstacle | None = None
    """None for an ordinary wait, such as for a turn."""
    is_retry: bool = False
    is_fault: bool = False


def is_expected(error: Exception) -> bool:
    return isinstance(error, DocumentFailure | ConfigurationError | Postponed | StoreUnavailable)


def is_in_doubt(error: Exception, step: Step) -> bool:
    """Whether to ask if the fault is the step's own. In an outage, no document is to blame."""
    return isinstance(error, ModelUnavailable) and not isinstance(error, ModelThrottled) and step.retries >= DOUBT_AFTER


def decide(error: Exception, step: Step, answers_others: bool, jitter: float) -> StepFailure | Wait:
    """`answers_others` matters for a step that is in doubt. `jitter` is a factor near 1."""
    reason = storable(str(error))
    asked_for = (error.retry_after if isinstance(error, Postponed) else None) or 0
    back_off = min(0.2 * 1.7 ** min(step.retries, 20), LONGEST_BACK_OFF) * jitter
    if isinstance(error, DocumentFailure):
        return StepFailure(reason)
    if isinstance(error, BudgetSpent):
        return Wait(asked_for or DENIED_FOR, Obstacle("budget", reason))
    if isinstance(error, ConfigurationError):
        return Wait(asked_for or DENIED_FOR, Obstacle("configuration", reason))
    if isinstance(error, ModelUnavailable):
        named = f"{error.model.name}: {reason}" if error.model else reason
        wait = Wait(max(back_off, asked_for), Obstacle("outage", named), is_retry=True, is_fault=answers_others)
    elif is_expected(error):
        return Wait(asked_for)
    else:
        reason = f"an internal error in the {step.stage} step: {type(error).__name__}: {reason}"[:500]
        wait = Wait(back_off, Obstacle("error", reason), is_retry=True, is_fault=True)
    if wait.is_fault and step.faults + 1 >= MAX_FAULTS:
        return StepFailure(f"{reason} ({step.retries + 1} tries)")
    return wait
