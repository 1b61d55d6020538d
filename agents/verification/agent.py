"""The verification agent: the semantic, type and structural checks on a coding reply."""

from collections import Counter
from collections.abc import Callable, Sequence

from ...schemas.event import Event
from ...schemas.model import Reply
from ...schemas.ontology import Schema
from ...text.english.modality import judge_modality
from ...text.spans import fold
from ..loop import Verdict
from ..prompting.replies import shown
from ..rules import Rules
from ..values import Attempt, Claim, Diagnostic, Window
from .binding import Bound, bind
from .checks import Checked, check
from .grounding import Ground
from .syntax import parse_program

MAX_DIAGNOSTICS = 12
"""For one attempt."""

Judge = Callable[[Window, Sequence[Claim]], list[str | None]]


def verify(
    schema: Schema,
    rules: Rules,
    judge: Judge,
    window: Window,
    attempts: Sequence[Attempt],
    reply: Reply,
    tally: Counter[str],
) -> list[tuple[Attempt, Verdict]]:
    """Each attempt, with what it has learnt, and its verdict. At most one question goes to the model."""
    ground = Ground(window)
    program = parse_program(reply.text)
    bound = bind(attempts, program.constructions, ground)
    faults = program.faults if rules.checks_structure else []
    results = {
        attempt.number: _check(schema, rules, attempt, bound[attempt.number], faults, ground) for attempt in attempts
    }
    judged = {key: reason for attempt in attempts for key, reason in attempt.judged.items()}
    if rules.verifies:
        claims = {claim.key: claim for each in results.values() for claim in _claims(each) if claim.key not in judged}
        if claims:
            judged |= zip(claims, judge(window, list(claims.values())), strict=True)
    accepted: dict[str, list[str]] = {}
    verdicts = []
    for attempt in attempts:
        own = results[attempt.number]
        if attempt.count == 1:
            tally.update(proposed=sum(each.proposed for each in own), invented=sum(each.invented for each in own))
        learnt = {claim.key: judged[claim.key] for claim in _claims(own) if claim.key in judged}
        declined = any(each.construction.declined for each in bound[attempt.number]) and not own
        verdict = _verdict(own, learnt, declined, reply.truncated, faults, window)
        accepted.setdefault(fold(attempt.hypothesis.trigger), []).extend(
            each.source for each in own if not each.diagnostics
        )
        verdicts.append((attempt, verdict, learnt))
    return [
        (
            _informed(attempt, learnt, accepted[fold(attempt.hypothesis.trigger)]) if verdict.diagnostics else attempt,
            verdict,
        )
        for attempt, verdict, learnt in verdicts
    ]


def _check(
    schema: Schema, rules: Rules, attempt: Attempt, calls: list[Bound], faults: list[Diagnostic], ground: Ground
) -> list[Checked]:
    calls = [each for each in calls if not each.construction.declined]
    # Beside a call of the hypothesis's own type, one of an alternative's type is a second event on the trigger.
    mention = attempt.mention if len(calls) > 1 else None
    results = [check(each, attempt.hypothesis, mention, schema, ground) for each in calls]
    if any(each.event for each in results):
        results = [each for each in results if not any(fault.code == "event-type" for fault in each.diagnostics)]
    for each in results:
        if faults:
            each.event = None
            each.diagnostics[:0] = faults
        elif each.event and all(_overlooked(rules, diagnostic) for diagnostic in each.diagnostics):
            each.diagnostics.clear()
    return results


def _overlooked(rules: Rules, diagnostic: Diagnostic) -> bool:
    """Whether the method lacks the check. The value is still left out, since it has no span or no role."""
    if not rules.verifies or (diagnostic.check == "structural" and not rules.checks_structure):
        return True
    return diagnostic.code == "not-in-text" and not rules.patches_invented_values


def _claims(results: list[Checked]) -> list[Claim]:
    return [_claim(each.event) for each in results if each.event]


def _claim(event: Event) -> Claim:
    return Claim(trigger=event.trigger, event_type=event.event_type, confidence=event.confidence)


def _verdict(
    results: list[Checked],
    judged: dict[str, str | None],
    declined: bool,
    truncated: bool,
    faults: list[Diagnostic],
    window: Window,
) -> Verdict:
    if declined:
        message = "the coder found that the text does not state this event"
        return Verdict(diagnostics=(Diagnostic(check="semantic", code="declined", message=message),), declined=True)
    if not results:
        message = "expected a constructor call for this hypothesis, found none"
        message += "; the reply was cut off" if truncated else ""
        return Verdict(diagnostics=(*faults[:1], Diagnostic(check="structural", code="missing-call", message=message)))
    for each in results:
        if each.event and (reason := judged.get(_claim(each.event).key)):
            message = f"trigger {shown(each.event.trigger.text)} does not fit {each.event.event_type}: {reason}"
            each.fail("semantic", "wrong-trigger", message)
            each.event = None
        elif each.event and "modality" not in each.event.model_fields_set:
            each.event = each.event.model_copy(
                update={"modality": judge_modality(window.document, each.event.trigger.start, each.event.trigger.end)}
            )
    failed = [each for each in results if each.diagnostics]
    return Verdict(
        code="\n".join(each.source for each in failed)[:4000],
        diagnostics=tuple(dict.fromkeys(fault for each in failed for fault in each.diagnostics))[:MAX_DIAGNOSTICS],
        passed=tuple(each.event for each in results if each.event and not each.diagnostics),
        salvage=tuple(each.event for each in failed if each.event),
    )


def _informed(attempt: Attempt, judged: dict[str, str | None], accepted: list[str]) -> Attempt:
    return attempt.model_copy(update={"judged": attempt.judged | judged, "settled": (*attempt.settled, *accepted)})
