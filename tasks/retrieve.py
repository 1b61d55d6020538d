"""The first task, once for a document: its windows, with the examples and types for each.

A `plan` follows for each window.
"""

from ..engine.agent_step import run_agent
from ..engine.context import Context
from ..engine.declaration import task


@task()
def retrieve(context: Context, step_id: str) -> str:
    return run_agent(context, step_id)
