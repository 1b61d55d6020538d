"""The chain's last task: waiting articles get their entities and incidents, and webhooks their messages."""

from ..engine.context import Context
from ..engine.declaration import task
from ..resolving.draining import drain


@task(late=True, queue="finish")
def resolve(context: Context, step_id: str) -> str:
    return drain(context, step_id)
