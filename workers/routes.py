"""Every task and every periodic job. A task's name is also its queue's."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ..producers.feeds import tasks as feeds
from ..tasks import delivery
from ..tasks.context import Context
from ..tasks.finish import finish
from ..tasks.stages import advance
from ..tasks.sweeping import sweep
from .feeds import with_model


@dataclass(frozen=True)
class Route:
    name: str
    body: Callable[[Context, str], object]
    """Takes the id that the message holds. What it returns shows in Flower."""
    late: bool = False
    """A late stage goes before an early one, so that started documents finish first."""
    threads: int | None = None
    """Threads of its own, for a task that must neither wait for extraction nor hold it up."""


@dataclass(frozen=True)
class PeriodicJob:
    """Run by the scheduler, or inside a one-process service. It must be quick, and harmless if two run at once."""

    name: str
    every: float
    body: Callable[[Context], object]


ROUTES = (
    Route("retrieve", advance),
    Route("plan", advance),
    Route("code", advance, late=True),
    Route("verify", advance, late=True),
    Route("finish", finish, late=True),
    Route("deliver", delivery.deliver, threads=delivery.THREADS),
    Route("poll", partial(feeds.poll, with_model), threads=feeds.THREADS),
)

PERIODIC_JOBS = (
    PeriodicJob("sweep", 1.0, sweep),
    PeriodicJob("webhooks", 1.0, delivery.send_due),
    PeriodicJob("feeds", 0.5, feeds.send_due_polls),
    PeriodicJob("stories", 60.0, feeds.expire_stories),
)
