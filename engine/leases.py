"""A step takes a lease only when repeating it would cost something. Until then any number of workers may run it."""

from ..schemas.work import Step
from ..store.work import steps
from .context import Context


class Overtaken(Exception):
    """Another worker has leased or ended the step, or it was cancelled."""


def take_lease(context: Context, step: Step) -> None:
    """Does nothing if the step has one."""
    if step.is_leased:
        return
    with context.store.statement() as connection:
        if not steps.claim(connection, step, context.worker, context.settings.lease):
            raise Overtaken
    context.running.add(step.id)
