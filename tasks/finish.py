"""The chain's last task: the document's events, its incidents and its webhooks, in one transaction."""

import json
from collections import Counter

import structlog

from ..agents.assembly import assemble
from ..agents.chain import Outcome
from ..schemas.event import Event
from ..schemas.work import Route, Step, Subject, Ticket
from ..store import extractions, reruns, steps
from ..store.database import Connection
from ..store.records import EVENTS
from .engine import claims
from .engine.context import Context
from .engine.declaration import task
from .engine.journal import Journal
from .publication import publish

log = structlog.get_logger()


@task(late=True)
def finish(context: Context, step_id: str) -> str:
    return claims.run(context, step_id, _finish)


def _finish(context: Context, step: Step, subject: Subject, _: Journal) -> tuple[str, dict[str, int]]:
    schema = context.snapshot(subject.snapshot_id).ontology
    with context.store.reading() as connection:
        endings = extractions.endings(connection, step.extraction_id)
    outcomes = [Outcome.model_validate_json(outcome) for outcome, _ in endings if outcome]
    errors = [error for outcome, error in endings if error and not outcome]
    problems = list(dict.fromkeys([*errors, *(outcome.problem for outcome in outcomes if outcome.problem)]))
    tally: Counter[str] = sum((Counter(outcome.tally) for outcome in outcomes), Counter())
    accepted = [event for outcome in outcomes for event in outcome.events]

    route = Route(subject.snapshot_id, step.server)
    window = context.window(route)

    def commit(connection: Connection) -> tuple[str, bool, list[Event], list[Ticket]]:
        locked = extractions.finishing(connection, step.extraction_id) if steps.close(connection, step) else None
        if locked is None:
            return "lost", False, [], []
        document, is_record = locked
        events = (
            []
            if document.duplicate_of
            else assemble(accepted, schema, document.document_id, subject.text, document.published)
        )
        status = "duplicate" if document.duplicate_of else _status(problems, events, tally, len(errors))
        error = "; ".join(problems[:3]) if status in ("partial", "failed") else None
        tickets = extractions.admit(connection, context.lane, route, window, leaving=step.extraction_id)
        if document.purpose == "rerun" and status != "failed":
            is_record = is_record or reruns.take_over(connection, document)
        # A failed revision withdraws nothing. Publishing takes a store-wide lock, so no other lock may follow it.
        if is_record and status != "failed":
            events = publish(connection, document, schema, subject.text, events)
        found = EVENTS.dump_json(events).decode()
        extractions.finish(connection, step.extraction_id, status, error, found, json.dumps(tally))
        return status, is_record, events, tickets

    status, is_record, events, tickets = context.store.run(commit, claims.COMMIT_PATIENCE)
    context.dispatch(tickets)
    if status != "lost":
        log.info("document finished", status=status, events=len(events), **({"error": problems[0]} if problems else {}))
    if is_record:
        for listener in context.on_finished:
            listener(step.extraction_id)
    return status, {"events": len(events)}


def _status(problems: list[str], events: list[Event], tally: Counter[str], failed_steps: int) -> str:
    """`partial` when something was read and something was not."""
    if not problems:
        return "done"
    return "partial" if events or 0 < failed_steps < tally["windows"] else "failed"
