"""What every long-running process needs: patience with a store that is not up yet, and a broker that is shared."""

import time
from collections.abc import Callable

import structlog

from ..schemas.errors import ConfigurationError, StoreUnavailable
from ..settings.all import Settings
from ..store.database import Store
from .broker import broker_kind

log = structlog.get_logger()


def open_store(settings: Settings, between_tries: Callable[[], object] = lambda: None) -> Store:
    """Wait for as long as it takes. A fault that waiting cannot mend is raised."""
    reported, failed_at = None, None
    while True:
        try:
            store = Store(settings.db, settings.pool_size)
        except StoreUnavailable as error:
            if str(error) != reported:
                log.warning("waiting for the store", reason=str(error))
            reported, failed_at = str(error), time.monotonic()
            time.sleep(0.5)
            between_tries()
        else:
            store.lost_at = failed_at
            return store


def require_broker(settings: Settings, what: str) -> None:
    if broker_kind(settings) == "memory":
        raise ConfigurationError(
            f"{what} needs the fleet's broker: give --broker (or EVENTWIRE_BROKER), such as redis://localhost:6379/0. "
            "For everything in one process, run `eventwire watch`."
        )
