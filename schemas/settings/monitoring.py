"""Settings for Flower, metrics and health checks."""

from dataclasses import dataclass

from .option import option


@dataclass(frozen=True, kw_only=True)
class MonitoringSettings:
    """Monitoring"""

    flower_port: int = option(5555, "Flower's port.", ge=0, le=65535)
