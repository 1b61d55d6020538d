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
from ..rules import DOUBT, Rules
from ..values import Attempt, Claim, Diagnostic, Hypothesis, Window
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
        doubtful = [
            claim
            for attempt in attempts
            for claim in _claims(results[attempt.number])
            if not _is_vouched_for(claim, attempt.hypothesis)
        ]
        claims = {claim.key: claim for claim in doubtful if claim.key not in judged}
        if claims:
            judged |= zip(claims, judge(window, list(claims.values())), strict=True)
    accepted: dict[str, list[str]] = {}
    verdicts = []
    for attempt in attempts:
        own = results[attempt.number]
        if attempt.count == 1:
            tally.update(
                proposed=sum(result.proposed for result in own), invented=sum(result.invented for result in own)
            )
        learnt = {claim.key: judged[claim.key] for claim in _claims(own) if claim.key in judged}
        declined = any(call.construction.declined for call in bound[attempt.number]) and not own
        verdict = _verdict(own, learnt, declined, reply.truncated, faults, window, schema)
        accepted.setdefault(fold(attempt.hypothesis.trigger), []).extend(
            result.source for result in own if not result.diagnostics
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
    calls = [call for call in calls if not call.construction.declined]
    # Beside a call of the hypothesis's own type, one of an alternative's type is a second event on the trigger.
    mention = attempt.mention if len(calls) > 1 else None
    results = [check(call, attempt.hypothesis, mention, schema, ground) for call in calls]
    if any(result.event for result in results):
        results = [result for result in results if not any(fault.code == "event-type" for fault in result.diagnostics)]
    for result in results:
        if faults:
            result.event = None
            result.diagnostics[:0] = faults
        elif result.event and all(_overlooked(rules, diagnostic) for diagnostic in result.diagnostics):
            result.diagnostics.clear()
    return results


def _overlooked(rules: Rules, diagnostic: Diagnostic) -> bool:
    """Whether the method lacks the check. The value is still left out, since it has no span or no role."""
    if not rules.verifies or (diagnostic.check == "structural" and not rules.checks_structure):
        return True
    return diagnostic.code == "not-in-text" and not rules.patches_invented_values


def _is_vouched_for(claim: Claim, hypothesis: Hypothesis) -> bool:
    """Whether the planner drafted this very event and was sure of it. Asked again, a model agrees with itself."""
    place = (claim.trigger.start, claim.trigger.end)
    is_same = claim.event_type == hypothesis.event_type and place in hypothesis.places
    return is_same and hypothesis.draft is not None and (hypothesis.is_final or hypothesis.confidence >= DOUBT)


def _claims(results: list[Checked]) -> list[Claim]:
    return [_claim(result.event) for result in results if result.event]


def _claim(event: Event) -> Claim:
    return Claim(trigger=event.trigger, event_type=event.event_type, confidence=event.confidence)


def _verdict(
    results: list[Checked],
    judged: dict[str, str | None],
    declined: bool,
    truncated: bool,
    faults: list[Diagnostic],
    window: Window,
    schema: Schema,
) -> Verdict:
    if declined:
        message = "the coder found that the text does not state this event"
        return Verdict(diagnostics=(Diagnostic(check="semantic", code="declined", message=message),), declined=True)
    if not results:
        message = "expected a constructor call for this hypothesis, found none"
        message += "; the reply was cut off" if truncated else ""
        return Verdict(diagnostics=(*faults[:1], Diagnostic(check="structural", code="missing-call", message=message)))
    for result in results:
        if result.event and (reason := judged.get(_claim(result.event).key)):
            message = f"trigger {shown(result.event.trigger.text)} does not fit {result.event.event_type}: {reason}"
            result.fail("semantic", "wrong-trigger", message)
            result.event = None
        elif result.event and "modality" not in result.event.model_fields_set:
            result.event = _with_modality(result.event, window.document, schema)
    failed = [result for result in results if result.diagnostics]
    return Verdict(
        code="\n".join(result.source for result in failed)[:4000],
        diagnostics=tuple(dict.fromkeys(fault for result in failed for fault in result.diagnostics))[:MAX_DIAGNOSTICS],
        passed=tuple(result.event for result in results if result.event and not result.diagnostics),
        salvage=tuple(result.event for result in failed if result.event),
    )


def _with_modality(event: Event, text: str, schema: Schema) -> Event:
    event_type = schema.event_type(event.event_type)
    definition = event_type.description if event_type else ""
    modality = judge_modality(text, event.trigger.start, event.trigger.end, definition)
    return event.model_copy(update={"modality": modality})


def _informed(attempt: Attempt, judged: dict[str, str | None], accepted: list[str]) -> Attempt:
    return attempt.model_copy(update={"judged": attempt.judged | judged, "settled": (*attempt.settled, *accepted)})
