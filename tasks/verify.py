"""The fourth task: the structural, type and semantic checks.

A new `code` follows for each patch and fallback, and `resolve` after the document's last step.
"""

from ..engine.agent_step import run_agent
from ..engine.context import Context
from ..engine.declaration import task
from ..resolving.jobs import resolve_job


@task(late=True)
def verify(context: Context, message: str) -> str:
    return run_agent(context, message, "verify", resolve_job)
