"""`eventwire worker`."""

import typer

from ..settings.all import Settings
from ..settings.feeds import FeedSettings
from ..settings.method import TaskSettings
from ..settings.model import LimitSettings, ModelSettings
from ..settings.runtime import StoreSettings, WorkerSettings
from .options import uses

PROBES = ("metrics_host", "metrics_port")


@uses(
    StoreSettings,
    "queues",
    *PROBES,
    WorkerSettings,
    ModelSettings,
    LimitSettings,
    FeedSettings,
    TaskSettings,
    service=True,
)
def worker(settings: Settings) -> None:
    """Work on submitted documents, polls and webhooks until stopped.

    The schema, prompts and model name come with each document; the key is this worker's own, and goes only to
    its own server.
    SIGTERM or Ctrl-C lets calls in flight end first.
    """
    from ..service.profiles import under_profile
    from ..workers.worker import work

    raise typer.Exit(work(under_profile(settings)[0] if settings.profile else settings))
