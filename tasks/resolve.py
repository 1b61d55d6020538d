"""The chain's last task: a document's events get their entities and incidents, and its webhooks their messages."""

from ..engine import claims
from ..engine.call_log import CallLog
from ..engine.context import Context
from ..engine.declaration import task
from ..resolving.corrections import inherit_rulings
from ..resolving.finishing import becomes_record, conclude
from ..resolving.jobs import Assembled
from ..resolving.resolution import Batch, Resolution
from ..schemas.work import DocumentText, Step
from ..store.database import Connection
from ..store.work import extractions, steps


class _Superseded(Exception):
    """The step was taken over or cancelled, or its text revised, between two batches."""


@task(late=True, queue="finish")
def resolve(context: Context, step_id: str) -> str:
    return claims.run(context, step_id, _resolve, give_up=_keep_unresolved)


def _resolve(context: Context, step: Step, document_text: DocumentText, _: CallLog) -> tuple[str, dict[str, int]]:
    assembled = Assembled.model_validate_json(step.job or "")
    with context.store.reading() as connection:
        found = extractions.document_info(connection, step.extraction_id, lock=False)
    if found is None:
        return "lost", {}
    document, is_record = found
    if document.duplicate_of:
        assembled = Assembled(status="duplicate", error=None, events=[], tally=assembled.tally)
    if not assembled.is_result or not (is_record or document.purpose == "rerun"):  # a failed revision withdraws nothing
        return conclude(context, step, document_text, assembled, None)
    inherit_rulings(context.store, found[0])
    schema = context.snapshot(document_text.snapshot_id).ontology
    resolution = Resolution(context.store, found[0], schema, document_text.text, assembled.events)
    try:
        for batch in resolution.early_batches():
            with context.store.transaction() as connection:
                _commit_batch(connection, step, batch, assembled)
    except _Superseded:
        return conclude(context, step, document_text, assembled, None)
    return conclude(context, step, document_text, assembled, resolution)


def _commit_batch(connection: Connection, step: Step, batch: Batch, assembled: Assembled) -> None:
    locked = extractions.document_info(connection, step.extraction_id) if steps.is_held(connection, step) else None
    if locked is None or not becomes_record(connection, *locked, assembled):
        raise _Superseded
    batch(connection)


def _keep_unresolved(context: Context, step: Step, document_text: DocumentText, reason: str) -> str:
    """The events were paid for, so they are kept, and `retry` resolves them with no model call."""
    assembled = Assembled.model_validate_json(step.job or "")
    if assembled.status != "duplicate":
        error = f"its events were not grouped into incidents: {reason}"
        assembled = assembled.model_copy(update={"status": "partial", "error": error})
    return conclude(context, step, document_text, assembled, None)[0]
