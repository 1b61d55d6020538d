"""Making a document final, for the `resolve` task."""

import json
from functools import partial

import structlog

from ..engine import claims
from ..engine.context import Context
from ..schemas.work import DocumentInfo, DocumentText, QueuedStep, Route, Step
from ..store.database import Connection
from ..store.documents.records import EVENTS
from ..store.work import extractions, readings, reruns, steps
from .jobs import Assembled
from .resolution import Resolution

log = structlog.get_logger()


def conclude(
    context: Context, step: Step, document_text: DocumentText, assembled: Assembled, resolution: Resolution | None
) -> tuple[str, dict[str, int]]:
    """Make the document final, in the transaction that commits its incidents and webhook messages."""
    route = Route(document_text.snapshot_id, step.server)
    window = context.window(route)
    # A long document's incidents are written by now, and its events take seconds to serialise.
    settled = None if resolution and not resolution.is_long else _columns(resolution, assembled)
    save = partial(extractions.finish, status=assembled.status, tally=json.dumps(assembled.tally))

    def commit(connection: Connection) -> tuple[bool, list[QueuedStep]] | None:
        locked = extractions.document_info(connection, step.extraction_id) if steps.close(connection, step) else None
        if locked is None:
            return None
        queued = extractions.admit(connection, context.lane, route, window, leaving=step.extraction_id)
        is_record = becomes_record(connection, *locked, assembled)
        if is_record and assembled.is_result:
            readings.save(connection, locked[0], assembled.status)
        published = resolution if is_record else None
        if published:
            published.commit(connection)
        events, corrected = settled or _columns(published, assembled)
        error = assembled.error
        if error and locked[0].read_before == "done" and locked[0].purpose != "trial" and not is_record:
            error = f"{error.rstrip('.')}; the earlier result stays"
        save(connection, step.extraction_id, error=error, events=events, corrected=corrected)
        return is_record, queued

    committed = context.store.run(commit, claims.COMMIT_PATIENCE)
    if committed is None:
        return "lost", {}
    is_record, queued = committed
    context.dispatch(queued)
    error = {"error": assembled.error} if assembled.error else {}
    log.info("document finished", status=assembled.status, events=len(assembled.events), **error)
    for listener in context.on_finished if is_record else ():
        listener(step.extraction_id)
    return assembled.status, {"events": len(assembled.events)}


def becomes_record(connection: Connection, document: DocumentInfo, is_record: bool, assembled: Assembled) -> bool:
    if assembled.status in ("partial", "failed") and readings.keep_whole(connection, [document.extraction_id]):
        return False
    return is_record or (document.purpose == "rerun" and assembled.is_result and reruns.take_over(connection, document))


def _columns(resolution: Resolution | None, assembled: Assembled) -> tuple[str, str | None]:
    """The events as extracted, and as corrected if anything has been decided about them."""
    shown = EVENTS.dump_json(resolution.events() if resolution else assembled.events).decode()
    if resolution and resolution.last_decision:
        return EVENTS.dump_json(assembled.events).decode(), shown
    return shown, None
