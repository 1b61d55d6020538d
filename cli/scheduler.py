"""`eventwire scheduler`."""

from ..settings.all import Settings
from ..settings.feeds import FeedSettings
from ..settings.runtime import StoreSettings
from .options import uses
from .worker import PROBES


@uses(StoreSettings, *PROBES, FeedSettings, service=True)
def scheduler(settings: Settings) -> None:
    """Send due polls, webhooks and overdue steps to the workers until stopped. Two at once do no harm."""
    from ..workers.scheduler import keep_schedule

    keep_schedule(settings)
