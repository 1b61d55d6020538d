"""The chain's four agent tasks. Each claims its step, asks the agent, commits, and publishes what follows."""

import time

from ..agents.chain import Job
from ..schemas.work import Step, Subject, Ticket
from ..store import ledger, steps
from ..store.database import Connection
from . import claims
from .context import Context
from .journal import Journal

_FIRST_JOB = Job(stage="retrieve")


def advance(context: Context, step_id: str) -> str:
    """The body of `retrieve`, `plan`, `code` and `verify`."""
    return claims.run(context, step_id, _advance)


def _advance(context: Context, step: Step, subject: Subject, journal: Journal) -> tuple[str, dict[str, int]]:
    started = time.monotonic()
    job = Job.model_validate_json(step.job) if step.job else _FIRST_JOB
    outcome = context.chain(subject.snapshot_id).through(journal.wrap).run(subject.text, job)
    tally = outcome.tally | {"milliseconds": round(1000 * (time.monotonic() - started))}
    result = outcome.model_copy(update={"tally": tally}).model_dump_json(exclude_defaults=True)
    successors = [(each.stage, each.model_dump_json(exclude_defaults=True)) for each in outcome.successors]

    def commit(connection: Connection) -> list[Ticket] | None:
        tickets = steps.end(connection, step, journal.unsaved, outcome=result, successors=successors)
        if tickets is None:  # another worker took the step over; the calls were paid for all the same
            ledger.charge(connection, step.extraction_id, journal.unsaved)
        elif journal.has_kept:
            steps.forget_replies(connection, step.id)
        return tickets

    tickets = context.store.run(commit, claims.COMMIT_PATIENCE)
    context.publish(tickets or ())
    return ("lost", {}) if tickets is None else ("done", outcome.tally)
