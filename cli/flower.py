"""`eventwire flower`."""

import sys
import time
from contextlib import suppress

from ..settings.all import Settings
from ..settings.monitoring import MonitoringSettings
from ..settings.runtime import StoreSettings
from .options import uses


@uses(StoreSettings, MonitoringSettings, service=True)
def flower(settings: Settings) -> None:
    """Show the fleet's workers and tasks in Flower."""
    from ..workers.broker import Broker
    from ..workers.flower import start_flower
    from ..workers.startup import require_broker

    require_broker(settings, "Flower")
    print(f"Flower: {start_flower(Broker(settings).app, settings, required=True)}", file=sys.stderr, flush=True)
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(3600)
