"""What the four agent tasks share: ask the agent, then hand its result on in a message, or commit it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import structlog

from ..agents.chain import Job, Outcome, Stage
from ..agents.handing_on import GIVERS, hand_on, take_over
from ..agents.values import Window
from ..schemas.errors import Postponed
from ..schemas.work import DocumentText, QueuedStep, Route, Step
from ..store.database import Connection
from ..store.work import extractions, ledger, steps
from . import claims
from .call_log import CallLog
from .context import Context
from .leases import take_lease

log = structlog.get_logger()

Assemble = Callable[[Context, DocumentText, list[tuple[Outcome | str | None, str | None]]], str]
"""Makes the job of `resolve` from the outcome or error of each of a document's steps."""

_FIRST_JOB = Job(stage="retrieve")


def run_agent(context: Context, message: str, stage: Stage, assemble: Assemble) -> str:
    """A message is a step's id, followed by a job if the stage before handed one on."""
    step_id, _, handed = message.partition(" ")

    def is_mine(step: Step) -> bool:
        return step.stage == GIVERS[stage] and step.is_fresh if handed else step.stage == stage

    return claims.run(context, step_id, partial(_advance, handed, assemble), is_mine=is_mine)


def _advance(
    handed: str, assemble: Assemble, context: Context, step: Step, document_text: DocumentText, call_log: CallLog
) -> tuple[str, dict[str, int]]:
    job = Job.model_validate_json(step.job) if step.job else _FIRST_JOB
    if handed:
        job = take_over(job, Job.model_validate_json(handed), document_text.text)
        step.stage, step.job = job.stage, job.model_dump_json(exclude_defaults=True)
        structlog.contextvars.bind_contextvars(stage=step.stage)
    chain = context.chain(Route(document_text.snapshot_id, step.server))
    article = Window.whole(document_text.text, document_text.title, document_text.published)
    runs_network = job.stage in chain.strategy.network_stages
    if runs_network or job.stage == "plan":
        take_lease(context, step)
    with _cores(context, runs_network):
        started = time.monotonic()
        outcome = chain.through(call_log.wrap).run(article, job)
    is_free = not (step.is_leased or call_log.calls) and job.stage in GIVERS.values()
    if is_free and (following := hand_on(outcome, document_text.text)):
        message = f"{step.id} {following.model_dump_json(exclude_defaults=True)}"
        context.send(following.stage, message, step.label, step.priority)
        return "done", outcome.tally
    tally = outcome.tally | {"milliseconds": round(1000 * (time.monotonic() - started))}
    outcome = outcome.model_copy(update={"tally": tally})
    return _commit(context, step, document_text, call_log, outcome, assemble), outcome.tally


def _commit(
    context: Context, step: Step, document_text: DocumentText, call_log: CallLog, outcome: Outcome, assemble: Assemble
) -> str:
    result = outcome.model_dump_json(exclude_defaults=True)
    successors = [(job.stage, job.model_dump_json(exclude_defaults=True)) for job in outcome.successors]
    is_last = step.is_alone and not successors
    assembled = _assembled(context, step, document_text, outcome, assemble) if is_last else None

    def commit(connection: Connection) -> list[QueuedStep] | None:
        charges = call_log.unsaved
        queued = steps.end(connection, step, charges, outcome=result, successors=successors, assembled=assembled)
        if queued is None:  # another worker took the step over; the calls were paid for all the same
            ledger.charge(connection, step.extraction_id, charges)
        elif call_log.has_kept:
            steps.forget_replies(connection, step.id)
        return queued

    # A step that made no call costs nothing to repeat, so it need not wait for the disk.
    queued = context.store.run(commit, claims.COMMIT_PATIENCE, durable=bool(call_log.calls))
    context.dispatch(queued or ())
    return "lost" if queued is None else "done"


def _assembled(
    context: Context, step: Step, document_text: DocumentText, outcome: Outcome, assemble: Assemble
) -> str | None:
    """None leaves it to a `finish` step, so that no fault here costs the step its result."""
    try:
        if step.id == steps.first_step_id(step.extraction_id):
            return assemble(context, document_text, [(outcome, None)])
        with context.store.reading() as connection:
            endings = extractions.endings(connection, step.extraction_id)
        return assemble(context, document_text, list({**endings, step.id: (outcome, None)}.values()))
    except Exception as error:
        log.info("assembly left to a step of its own", reason=type(error).__name__)
        return None


@contextmanager
def _cores(context: Context, needed: bool) -> Iterator[None]:
    """A local network waits for the cores, but not so long that remote work runs out of threads."""
    if not needed:
        yield
        return
    if not context.cores.acquire(timeout=1):
        raise Postponed("waiting for the local model", 0.5)
    try:
        yield
    finally:
        context.cores.release()
