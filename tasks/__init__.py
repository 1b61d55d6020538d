"""The Celery tasks: claim a step, call an agent, commit, publish."""
