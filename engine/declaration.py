"""How a Celery task and a periodic job are declared. Each process registers them with its own Celery app."""

from collections.abc import Callable
from dataclasses import dataclass

from .context import Context

Body = Callable[[Context, str], object]
"""Takes the id that the message holds. What it returns shows in Flower."""


@dataclass(frozen=True)
class Task:
    name: str
    queue: str
    """Both names are public."""
    body: Body
    late: bool
    threads: int | None


@dataclass(frozen=True)
class PeriodicJob:
    """Run by the scheduler, or inside a one-process service. It must be quick, and harmless if two run at once."""

    name: str
    every: float
    body: Callable[[Context], object]


def task(*, late: bool = False, threads: int | None = None, queue: str | None = None) -> Callable[[Body], Task]:
    """Declare a task under the function's name, which unless given is also its queue's.

    A `late` stage goes before an early one, so that started documents finish first. A task with `threads` of its own
    neither waits for extraction nor holds it up.
    """
    return lambda body: Task(body.__name__, queue or body.__name__, body, late, threads)
