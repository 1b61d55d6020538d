"""`eventwire health`."""

from ..schemas.errors import EventwireError
from ..settings.all import Settings
from ..settings.runtime import StoreSettings
from .options import store_of, uses
from .worker import PROBES


@uses(StoreSettings, *PROBES)
def health(settings: Settings) -> None:
    """Exit 0 if the worker or scheduler on --metrics-port is healthy; without a port, if a worker runs on this host."""
    from ..workers.health import ask

    if problem := ask(settings) if settings.metrics_port else _missing_worker(settings):
        raise EventwireError(f"unhealthy: {problem}")
    print("ok")


def _missing_worker(settings: Settings) -> str | None:
    from ..service.status import has_worker_here

    with store_of(settings) as store:
        return None if has_worker_here(store) else f"no worker on this host uses {store.name}"
