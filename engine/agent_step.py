"""What the four agent tasks share: claim the step, ask the agent, commit, and send what follows."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..agents.chain import Job
from ..agents.values import Window
from ..schemas.errors import Postponed
from ..schemas.work import DocumentText, QueuedStep, Route, Step
from ..store.database import Connection
from ..store.work import ledger, steps
from . import claims
from .call_log import CallLog
from .context import Context

_FIRST_JOB = Job(stage="retrieve")


def run_agent(context: Context, step_id: str) -> str:
    """The step's stored job says which agent."""
    return claims.run(context, step_id, _advance)


def _advance(
    context: Context, step: Step, document_text: DocumentText, call_log: CallLog
) -> tuple[str, dict[str, int]]:
    job = Job.model_validate_json(step.job) if step.job else _FIRST_JOB
    chain = context.chain(Route(document_text.snapshot_id, step.server))
    article = Window.whole(document_text.text, document_text.title, document_text.published)
    with _cores_for(context, document_text.snapshot_id):
        started = time.monotonic()
        outcome = chain.through(call_log.wrap).run(article, job)
    tally = outcome.tally | {"milliseconds": round(1000 * (time.monotonic() - started))}
    result = outcome.model_copy(update={"tally": tally}).model_dump_json(exclude_defaults=True)
    successors = [
        (successor.stage, successor.model_dump_json(exclude_defaults=True)) for successor in outcome.successors
    ]

    def commit(connection: Connection) -> list[QueuedStep] | None:
        queued = steps.end(connection, step, call_log.unsaved, outcome=result, successors=successors)
        if queued is None:  # another worker took the step over; the calls were paid for all the same
            ledger.charge(connection, step.extraction_id, call_log.unsaved)
        elif call_log.has_kept:
            steps.forget_replies(connection, step.id)
        return queued

    # A step that made no call costs nothing to repeat, so it need not wait for the disk.
    queued = context.store.run(commit, claims.COMMIT_PATIENCE, durable=bool(call_log.calls))
    context.dispatch(queued or ())
    return ("lost", {}) if queued is None else ("done", outcome.tally)


@contextmanager
def _cores_for(context: Context, snapshot_id: str) -> Iterator[None]:
    """A step of a local model waits for the cores, but not so long that remote work runs out of threads."""
    if not context.runs_in_process(snapshot_id):
        yield
        return
    if not context.cores.acquire(timeout=1):
        raise Postponed("waiting for the local model", 0.5)
    try:
        yield
    finally:
        context.cores.release()
