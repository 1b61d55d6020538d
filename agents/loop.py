"""The two loops, as one pure function."""

from dataclasses import dataclass

from ..schemas.event import Event
from ..schemas.trace import Action
from .rules import Rules
from .values import HAPPENING_FIELD, Attempt, Diagnostic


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
    """What follows from a verdict: events to keep, and perhaps another attempt."""

    action: Action
    events: tuple[Event, ...] = ()
    next: Attempt | None = None


def decide(attempt: Attempt, verdict: Verdict, rules: Rules) -> Move:
    """Accept, patch, try the next hypothesis, publish what is left, or give up."""
    if not verdict.diagnostics:
        return Move("accept", verdict.passed)
    salvage = _better(attempt, verdict) if rules.salvages else ()
    is_sound_event = bool(salvage) and all(fault.role == HAPPENING_FIELD for fault in verdict.diagnostics)
    answered = attempt.answered or bool(verdict.passed) or is_sound_event
    repeats = rules.stops_on_repeat and verdict.code == attempt.last_code
    # The planner saw all that the coder would see, so a drafted trigger that does not fit has no patch.
    refused = attempt.draft is not None and any(fault.code == "wrong-trigger" for fault in verdict.diagnostics)
    if attempt.count < rules.attempts and not (repeats or refused or verdict.declined):
        changes = {"count": attempt.count + 1, "last_code": verdict.code, "diagnostics": verdict.diagnostics}
        changes |= {"salvage": salvage, "answered": answered}
        return Move("patch", verdict.passed, attempt.model_copy(update=changes))
    # Once one of a trigger's events is accepted, its hypothesis was right and the others are not tried.
    if attempt.rank + 1 < len(attempt.mention.hypotheses) and not answered:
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
