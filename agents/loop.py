"""The two loops, as one pure function."""

from dataclasses import dataclass
from typing import Literal

from ..schemas.event import Event
from ..settings.method import MethodSettings
from .values import Attempt, Diagnostic

Action = Literal["accept", "patch", "fallback", "salvage", "give up"]


@dataclass(frozen=True, slots=True)
class Verdict:
    """The three checks' answer to one attempt."""

    code: str = ""
    """The code that failed."""
    diagnostics: tuple[Diagnostic, ...] = ()
    passed: tuple[Event, ...] = ()
    salvage: tuple[Event, ...] = ()
    """Events that failed on arguments alone, without those arguments."""
    declined: bool = False


@dataclass(frozen=True, slots=True)
class Move:
    action: Action
    events: tuple[Event, ...] = ()
    next: Attempt | None = None


def decide(attempt: Attempt, verdict: Verdict, method: MethodSettings) -> Move:
    """Accept, patch, try the next hypothesis, publish what is left, or give up."""
    if not verdict.diagnostics:
        return Move("accept", verdict.passed)
    paper = method.strategy == "paper"
    salvage = () if paper else _better(attempt, verdict)
    repeats = verdict.code == attempt.last_code and not paper
    may_patch = attempt.count < method.attempts and "verification" not in method.without
    if may_patch and not repeats and not verdict.declined:
        changes = {"count": attempt.count + 1, "last_code": verdict.code, "diagnostics": verdict.diagnostics}
        changes |= {"salvage": salvage, "answered": attempt.answered or bool(verdict.passed)}
        return Move("patch", verdict.passed, attempt.model_copy(update=changes))
    # Once one of a trigger's events is accepted, its hypothesis was right and the others are not tried.
    if attempt.rank + 1 < len(attempt.mention.hypotheses) and not (attempt.answered or verdict.passed):
        changes = {"rank": attempt.rank + 1, "count": 1, "last_code": None, "diagnostics": (), "salvage": salvage}
        return Move("fallback", (), attempt.model_copy(update=changes))
    return Move("salvage" if salvage else "give up", (*verdict.passed, *salvage))


def _better(attempt: Attempt, verdict: Verdict) -> tuple[Event, ...]:
    """The last resort to keep: that of the best hypothesis, and of its attempts the one with most arguments."""
    if not attempt.salvage or not verdict.salvage:
        return attempt.salvage or verdict.salvage

    def worth(events: tuple[Event, ...]) -> tuple[float, int]:
        return events[0].confidence, sum(len(values) for event in events for values in event.arguments.values())

    return max(attempt.salvage, verdict.salvage, key=worth)
