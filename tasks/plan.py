"""The second task, once for a window: its mentions and their hypotheses.

A `code` follows for each batch of them.
"""

from ..engine.agent_step import run_agent
from ..engine.context import Context
from ..engine.declaration import task


@task()
def plan(context: Context, step_id: str) -> str:
    return run_agent(context, step_id)
