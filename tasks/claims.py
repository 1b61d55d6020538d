"""Running a step under a lease, and deciding what each kind of failure means for it."""

import random
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress

import structlog

from ..schemas.document import storable
from ..schemas.errors import (
    ConfigurationError,
    DocumentFailure,
    EventwireError,
    ModelThrottled,
    ModelUnavailable,
    Postponed,
    StoreUnavailable,
)
from ..schemas.work import Step, Subject, Ticket
from ..store import extractions, ledger, steps
from ..store.database import Connection
from .context import Context, StepReport
from .gate import DENIED_FOR, BudgetSpent
from .journal import Journal

log = structlog.get_logger()

MAX_CRASHES = 5
"""Workers that may die while running one step."""
SUSPECT_AFTER = 2
MAX_STRIKES = 5
"""Errors on one step while the model answers others."""
DOUBT_AFTER = 2
LONGEST_BACK_OFF = 30.0
COMMIT_PATIENCE = 300.0
"""Seconds that a paid-for result waits for the store to come back."""

Work = Callable[[Context, Step, Subject, Journal], tuple[str, dict[str, int]]]
"""Does a step and commits it. Returns how it ended, and its tally."""


def run(context: Context, step_id: str, work: Work) -> str:
    """Claim a step and run it. The answer is what Flower shows as the task's result."""
    if context.stopping.is_set():
        return "left for another worker"
    try:
        with context.store.statement() as connection:
            step = steps.claim(connection, step_id, context.worker, context.settings.lease)
        if step is None:
            return "already taken"
        context.running.add(step.id)
        try:
            return _run_claimed(context, step, work)
        finally:
            context.running.discard(step.id)
    except StoreUnavailable as error:
        log.warning("step left for the sweeper", step=step_id, reason=str(error))
        return "the store is unavailable"


def _run_claimed(context: Context, step: Step, work: Work) -> str:
    started = time.monotonic()
    subject = context.subject(step.extraction_id)
    journal = Journal(context.store, step, context.prices.cost)
    tally: dict[str, int] = {}
    with ExitStack() as stack:
        stack.enter_context(
            structlog.contextvars.bound_contextvars(document=subject.document_id, step=step.id, stage=step.stage)
        )
        stack.enter_context(journal.open())
        try:
            if step.crashes >= MAX_CRASHES:
                raise DocumentFailure(f"{step.crashes} workers died or froze while running its {step.stage} step")
            if step.crashes >= SUSPECT_AFTER:
                # One suspect at a time, so that a step which kills its worker takes no bystander down with it.
                if not context.suspect.acquire(blocking=False):
                    raise Postponed("waiting to run apart from another step that was running when a worker died", 0.5)
                stack.callback(context.suspect.release)
            ending, tally = work(context, step, subject, journal)
        except Exception as error:
            ending = _set_back(context, step, subject, journal, error, started)
        log.debug("step ended", ending=ending)
    report = StepReport(step.stage, time.monotonic() - started, ending, tally, journal.calls)
    for observer in context.on_step:
        observer(report)
    return ending


def _set_back(
    context: Context, step: Step, subject: Subject, journal: Journal, error: Exception, started: float
) -> str:
    reason = storable(str(error))
    setback, strike = True, False
    delay = min(0.2 * 1.7 ** min(step.setbacks, 20), LONGEST_BACK_OFF) * random.uniform(0.8, 1.2)
    if isinstance(error, DocumentFailure):
        return _fail(context, step, journal, reason)
    if isinstance(error, ConfigurationError | BudgetSpent):
        if str(context.obstacle) != reason:
            log.error("work is paused", reason=reason)
        context.obstacle = error
        setback, delay = False, getattr(error, "retry_after", None) or DENIED_FOR
    elif isinstance(error, ModelUnavailable):
        context.last_setback = reason
        delay = max(delay, error.retry_after or 0)
        doubted = step.setbacks >= DOUBT_AFTER and not isinstance(error, ModelThrottled)
        strike = doubted and (
            context.gate.has_answered(error.model, started) or _answers_probe(context, subject, journal)
        )
        log.info("step rescheduled", reason=reason, seconds=round(delay, 1))
    elif isinstance(error, Postponed | StoreUnavailable):
        setback, delay = False, getattr(error, "retry_after", None) or 0
    else:
        log.exception("step raised an unexpected error")
        reason, strike = (
            storable(f"an internal error in the {step.stage} step: {type(error).__name__}: {error}"[:500]),
            True,
        )
    if strike and step.strikes + 1 >= MAX_STRIKES:
        return _fail(context, step, journal, f"{reason} ({step.setbacks + 1} tries)")

    def postpone(connection: Connection) -> None:
        steps.postpone(connection, step, delay, reason, setback, strike)
        ledger.charge(connection, step.extraction_id, journal.unsaved)

    context.store.run(postpone)
    return "postponed"


def _answers_probe(context: Context, subject: Subject, journal: Journal) -> bool:
    """Whether the fault is this step's own. In an outage, no document is to blame."""
    with suppress(EventwireError):
        context.models.remote(context.snapshot(subject.snapshot_id)).probe(
            journal.calls[-1].agent if journal.calls else "planning"
        )
        return True
    return False


def _fail(context: Context, step: Step, journal: Journal, reason: str) -> str:
    def fail(connection: Connection) -> list[Ticket]:
        if step.stage == "finish":
            if steps.close(connection, step, error=reason):
                extractions.finish(connection, step.extraction_id, "failed", reason, "[]", "{}")
            return []
        tickets = steps.end(connection, step, journal.unsaved, error=reason)
        if journal.has_kept:  # `retry` must ask again, not read the same answers
            steps.forget_replies(connection, step.id)
        return tickets or []

    log.info("step failed", reason=reason)
    context.publish(context.store.run(fail, COMMIT_PATIENCE))
    return "failed"
