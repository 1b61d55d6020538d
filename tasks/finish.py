"""The task that gathers a document's events where its last window did not: for a copy, a failure or a retry."""

from ..engine import claims
from ..engine.call_log import CallLog
from ..engine.context import Context
from ..engine.declaration import task
from ..resolving.jobs import resolve_job
from ..schemas.work import DocumentText, Step
from ..store.work import extractions, steps


@task(late=True)
def finish(context: Context, step_id: str) -> str:
    return claims.run(context, step_id, _finish)


def _finish(context: Context, step: Step, document_text: DocumentText, _: CallLog) -> tuple[str, dict[str, int]]:
    with context.store.reading() as connection:
        endings = extractions.endings(connection, step.extraction_id)
    job = resolve_job(context, document_text, list(endings.values()))
    queued = context.store.run(lambda connection: steps.hand_on(connection, step, job), claims.COMMIT_PATIENCE)
    context.dispatch(queued)
    return "assembled" if queued else "lost", {}
