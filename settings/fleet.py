"""Settings for the fleet's own processes."""

from dataclasses import dataclass

from .option import option


@dataclass(frozen=True, kw_only=True)
class FleetSettings:
    """Fleet"""

    queues: tuple[str, ...] = option((), "Work on these only. Default: all.", short="-Q", metavar="NAME,...")
    metrics_host: str = option("127.0.0.1", "The address for /metrics and /health.")
    metrics_port: int | None = option(None, "Serve /metrics and /health on this port.", ge=1, le=65535)
    older_than: float | None = option(None, "Prune what finished more than this many days ago.", metavar="DAYS", ge=0)
