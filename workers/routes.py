"""Every task and every periodic job."""

from ..engine.declaration import PeriodicJob
from ..engine.indexing import index_articles
from ..engine.sweeping import sweep
from ..engine.upkeep import ObstacleLog, clamp_deadlines
from ..producers.feeds import jobs as feeds
from ..tasks.code import code
from ..tasks.deliver import deliver, send_due
from ..tasks.finish import finish
from ..tasks.plan import plan
from ..tasks.poll import poll
from ..tasks.resolve import resolve
from ..tasks.retrieve import retrieve
from ..tasks.verify import verify

TASKS = (retrieve, plan, code, verify, finish, resolve, deliver, poll)

INDEXING = PeriodicJob("search index", 2.0, index_articles)

PERIODIC_JOBS = (
    PeriodicJob("sweep", 1.0, sweep),
    PeriodicJob("webhooks", 1.0, send_due),
    PeriodicJob("feeds", 0.5, feeds.send_due_polls),
    PeriodicJob("copies", 10.0, feeds.expire_copies),
    INDEXING,
)
"""The scheduler's."""


def worker_jobs() -> list[PeriodicJob]:
    """What each worker of the shared lane does for itself, beside sweeping."""
    return [
        PeriodicJob("obstacles", 1.0, ObstacleLog().look),
        PeriodicJob("deadlines", 10.0, clamp_deadlines),
        PeriodicJob("refused entries", 2.0, feeds.move_refused_entries),
    ]
