"""What an article's windows came to, in the form in which it waits for `resolve`."""

from collections import Counter
from collections.abc import Sequence

from ..agents.assembly import assemble
from ..agents.chain import Outcome
from ..engine.context import Context
from ..schemas.event import Event
from ..schemas.record import Status
from ..schemas.value import Value
from ..schemas.work import DocumentText


class Assembled(Value):
    """What a document's steps came to. It is the `resolve` step's job."""

    status: Status
    error: str | None
    events: list[Event]
    tally: dict[str, int]

    @property
    def is_result(self) -> bool:
        """A reading that broke and found nothing replaces nothing."""
        return self.status in ("done", "duplicate") or bool(self.events)


def resolve_job(context: Context, document: DocumentText, endings: Sequence[tuple[str | None, str | None]]) -> str:
    """The job of an article's `resolve` step, from each of its steps' outcome or error. It reads no row."""
    outcomes = [Outcome.model_validate_json(outcome) for outcome, _ in endings if outcome]
    errors = [error for outcome, error in endings if error and not outcome]
    problems = list(dict.fromkeys([*errors, *(outcome.problem for outcome in outcomes if outcome.problem)]))
    tally: Counter[str] = Counter()
    for outcome in outcomes:
        tally.update(outcome.tally)
    schema = context.snapshot(document.snapshot_id).ontology
    accepted = [event for outcome in outcomes for event in outcome.events]
    events = assemble(accepted, schema, document.document_id, document.text, document.published)
    status = _status(problems, events, tally, len(errors))
    assembled = Assembled(status=status, error="; ".join(problems[:3]) or None, events=events, tally=+tally)
    return assembled.model_dump_json()


def _status(problems: list[str], events: list[Event], tally: Counter[str], failed_steps: int) -> Status:
    """`partial` when something was read and something was not."""
    if not problems:
        return "done"
    return "partial" if events or 0 < failed_steps < tally["windows"] else "failed"
