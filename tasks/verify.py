"""The fourth task: the structural, type and semantic checks.

A new `code` follows for each patch and fallback, and `finish` after the document's last step.
"""

from ..engine.agent_step import run_agent
from ..engine.context import Context
from ..engine.declaration import task


@task(late=True)
def verify(context: Context, step_id: str) -> str:
    return run_agent(context, step_id)
