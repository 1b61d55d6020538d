"""Running a step, and storing what became of it."""

import random
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress

import structlog

from ..schemas.errors import DocumentFailure, EventwireError, Postponed, StoreUnavailable
from ..schemas.work import DocumentText, Obstacle, QueuedStep, Route, Step
from ..store.database import Connection
from ..store.work import extractions, ledger, steps
from . import retries
from .call_log import CallLog
from .context import Context, StepReport
from .leases import Overtaken, take_lease

log = structlog.get_logger()

MAX_CRASHES = 5
"""Workers that may die while running one step."""
SUSPECT_AFTER = 2
COMMIT_PATIENCE = 300.0
"""Seconds that a paid-for result waits for the store to come back."""

Work = Callable[[Context, Step, DocumentText, CallLog], tuple[str, dict[str, int]]]
"""Does a step and commits it. Returns how it ended, and its tally."""


def run(
    context: Context,
    step_id: str,
    work: Work,
    is_mine: Callable[[Step], bool] | None = None,
) -> str:
    """Run a step if it is ready. The answer is what Flower shows as the task's result.

    With `is_mine`, the work takes its own lease if it needs one.
    """
    if context.stopping.is_set():
        return "left for another worker"
    step = None
    try:
        with context.store.reading() as connection:
            step = steps.ready(connection, step_id)
        if step is None or (is_mine and not is_mine(step)):
            return "already taken"
        if not (is_mine and step.is_fresh):  # only a lease tells whether it is this step that kills its workers
            take_lease(context, step)
        return _run_ready(context, step, work)
    except Overtaken:
        return "already taken"
    except StoreUnavailable as error:
        log.warning("step left for the sweeper", step=step_id, reason=str(error))
        return "the store is unavailable"
    finally:
        if step and step.is_leased:
            context.running.discard(step.id)


def _run_ready(context: Context, step: Step, work: Work) -> str:
    started = time.monotonic()
    document_text = context.document_text(step.extraction_id, step.updated_at)
    if document_text is None:
        return "deleted"
    call_log = CallLog(context, step)
    tally: dict[str, int] = {}
    with ExitStack() as stack:
        stack.enter_context(
            structlog.contextvars.bound_contextvars(document=document_text.document_id, step=step.id, stage=step.stage)
        )
        stack.enter_context(call_log.open())
        try:
            if step.crashes >= MAX_CRASHES:
                raise DocumentFailure(f"{step.crashes} workers died or froze while running its {step.stage} step")
            if step.crashes >= SUSPECT_AFTER:
                # One suspect at a time, so that a step which kills its worker takes no bystander down with it.
                if not context.suspect.acquire(blocking=False):
                    raise Postponed("waiting to run apart from another step that was running when a worker died", 0.5)
                stack.callback(context.suspect.release)
            ending, tally = work(context, step, document_text, call_log)
        except Overtaken:
            raise
        except Exception as error:
            ending = _recover(context, step, document_text, call_log, error, started)
        log.debug("step ended", ending=ending)
    report = StepReport(step.stage, time.monotonic() - started, ending, tally, call_log.calls)
    for observer in context.on_step:
        observer(report)
    return ending


def _recover(
    context: Context,
    step: Step,
    document_text: DocumentText,
    call_log: CallLog,
    error: Exception,
    started: float,
) -> str:
    route = Route(document_text.snapshot_id, step.server)
    if not retries.is_expected(error):
        log.exception("step raised an unexpected error")
    answers_others = retries.is_in_doubt(error, step) and _answers_others(context, route, call_log, error, started)
    plan = retries.decide(error, step, answers_others, random.uniform(0.8, 1.2))
    if isinstance(plan, retries.StepFailure):
        return _fail(context, step, call_log, plan.reason)
    obstacle = plan.obstacle
    if obstacle and obstacle.kind in ("configuration", "budget") and isinstance(error, EventwireError):
        context.refuse(route, error)
    if obstacle and obstacle.kind == "configuration" and context.models_at(step.server) is not context.models:
        advice = (
            f"A key goes only to a worker's own server; if one is needed, start a worker with --base-url {step.server}"
        )
        obstacle = Obstacle(obstacle.kind, f"{obstacle.reason.rstrip('.')}. {advice}")
    if obstacle and plan.is_retry:
        log.info("step rescheduled", reason=obstacle.reason, seconds=round(plan.seconds, 1))

    def postpone(connection: Connection) -> None:
        steps.postpone(connection, step, context.worker, plan.seconds, obstacle, plan.is_retry, plan.is_fault)
        ledger.charge(connection, step.extraction_id, call_log.unsaved)

    context.store.run(postpone)
    return "postponed"


def _answers_others(context: Context, route: Route, call_log: CallLog, error: Exception, since: float) -> bool:
    """Whether the model that failed this step has answered another meanwhile, or answers a test prompt now."""
    if isinstance(error, Postponed) and context.gate.has_answered(error.model, since):
        return True
    with suppress(EventwireError):
        model = context.models_at(route.server).remote(context.snapshot(route.snapshot_id))
        model.probe(call_log.calls[-1].agent if call_log.calls else "planning")
        return True
    return False


def _fail(context: Context, step: Step, call_log: CallLog, reason: str) -> str:
    def fail(connection: Connection) -> list[QueuedStep]:
        if step.stage == "finish":
            if steps.close(connection, step, error=reason):
                extractions.finish(connection, [extractions.Ending(step.extraction_id, "failed", reason)])
            return []
        queued = steps.end(connection, step, call_log.unsaved, error=reason)
        if call_log.has_kept:  # `retry` must ask again, not read the same answers
            steps.forget_replies(connection, step.id)
        return queued or []

    log.info("step failed", reason=reason)
    context.dispatch(context.store.run(fail, COMMIT_PATIENCE))
    return "failed"
