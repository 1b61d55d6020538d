"""The task that gathers a document's events from its steps. One that has nothing to resolve ends here."""

from collections import Counter

from ..agents.assembly import assemble
from ..agents.chain import Outcome
from ..engine import claims
from ..engine.call_log import CallLog
from ..engine.context import Context
from ..engine.declaration import task
from ..resolving.finishing import Assembled, conclude
from ..schemas.event import Event
from ..schemas.record import Status
from ..schemas.work import DocumentInfo, DocumentText, Step
from ..store.incidents import reports
from ..store.review import rulings
from ..store.work import extractions, steps


@task(late=True)
def finish(context: Context, step_id: str) -> str:
    return claims.run(context, step_id, _finish)


def _finish(context: Context, step: Step, document_text: DocumentText, _: CallLog) -> tuple[str, dict[str, int]]:
    with context.store.reading() as connection:
        endings = extractions.endings(connection, step.extraction_id)
        found = extractions.document_info(connection, step.extraction_id, lock=False)
        if found is None:
            return "lost", {}
        document, is_record = found
        article = document.document_id, document.profile
        has_history = reports.has_published(connection, *article) or rulings.last_touched(connection, article)
    assembled = _assemble(context, document, document_text, endings)
    says_something = assembled.events or document.duplicate_of or has_history
    # A failed revision withdraws nothing.
    if not says_something or not assembled.is_result or not (is_record or document.purpose == "rerun"):
        return conclude(context, step, document_text, assembled, None)
    job = assembled.model_dump_json()
    queued = context.store.run(lambda connection: steps.hand_on(connection, step, job), claims.COMMIT_PATIENCE)
    context.dispatch(queued)
    return "assembled" if queued else "lost", {}


def _assemble(
    context: Context, document: DocumentInfo, document_text: DocumentText, endings: list[tuple[str | None, str | None]]
) -> Assembled:
    outcomes = [Outcome.model_validate_json(outcome) for outcome, _ in endings if outcome]
    errors = [error for outcome, error in endings if error and not outcome]
    problems = list(dict.fromkeys([*errors, *(outcome.problem for outcome in outcomes if outcome.problem)]))
    tally: Counter[str] = Counter()
    for outcome in outcomes:
        tally.update(outcome.tally)
    if document.duplicate_of:
        return Assembled(status="duplicate", error=None, events=[], tally=+tally)
    schema = context.snapshot(document_text.snapshot_id).ontology
    accepted = [event for outcome in outcomes for event in outcome.events]
    events = assemble(accepted, schema, document.document_id, document_text.text, document.published)
    status = _status(problems, events, tally, len(errors))
    return Assembled(status=status, error="; ".join(problems[:3]) or None, events=events, tally=+tally)


def _status(problems: list[str], events: list[Event], tally: Counter[str], failed_steps: int) -> Status:
    """`partial` when something was read and something was not."""
    if not problems:
        return "done"
    return "partial" if events or 0 < failed_steps < tally["windows"] else "failed"
