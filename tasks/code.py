"""The third task: the Python for a batch of hypotheses, or for one patch or fallback.

A `verify` follows.
"""

from ..engine.agent_step import run_agent
from ..engine.context import Context
from ..engine.declaration import task
from ..resolving.jobs import resolve_job


@task(late=True)
def code(context: Context, message: str) -> str:
    return run_agent(context, message, "code", resolve_job)
