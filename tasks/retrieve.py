"""The first task, once for a document: its windows, with the examples and types for each.

A `plan` follows for each window.
"""

from ..engine.agent_step import run_agent
from ..engine.context import Context
from ..engine.declaration import task
from ..resolving.jobs import resolve_job


@task()
def retrieve(context: Context, message: str) -> str:
    return run_agent(context, message, "retrieve", resolve_job)
