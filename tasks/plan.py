"""The second task, once for a window: its mentions and their hypotheses.

A `code` follows for each batch of them.
"""

from ..engine.agent_step import run_agent
from ..engine.context import Context
from ..engine.declaration import task
from ..resolving.jobs import resolve_job


@task()
def plan(context: Context, message: str) -> str:
    return run_agent(context, message, "plan", resolve_job)
