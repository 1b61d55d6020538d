"""What every long-running process needs: patience with a store that is not up yet, and a broker that is shared."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

import structlog

from ..schemas.errors import ConfigurationError, StoreUnavailable
from ..settings.all import Settings
from ..store.database import Store
from .broker import broker_kind

log = structlog.get_logger()

CHECK_FORMAT_EVERY = 1.0


def open_store(settings: Settings, between_tries: Callable[[], object] = lambda: None) -> Store:
    """Wait for as long as it takes. A fault that waiting cannot mend is raised.

    The process ends if a newer release migrates the store.
    """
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
            threading.Thread(target=_halt_once_migrated, args=(store,), name="eventwire-format", daemon=True).start()
            return store


def halt(error: ConfigurationError) -> NoReturn:
    """End the process from any thread, with the exit code of a wrong setting. Like a kill, it loses nothing."""
    log.error("stopping", reason=str(error))
    os._exit(2)


def _halt_once_migrated(store: Store) -> None:
    """At once and without draining: whatever it wrote now would be in the old format."""
    while not store.closed.wait(CHECK_FORMAT_EVERY):
        try:
            with suppress(StoreUnavailable):
                store.check_format()
        except ConfigurationError as error:
            halt(error)


def require_broker(settings: Settings, what: str) -> None:
    if broker_kind(settings) == "memory":
        raise ConfigurationError(
            f"{what} needs the fleet's broker: give --broker (or EVENTWIRE_BROKER), such as redis://localhost:6379/0. "
            "For everything in one process, run `eventwire watch`."
        )
