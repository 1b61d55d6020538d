"""Settings for Flower, metrics and health checks."""

from dataclasses import dataclass

from .option import option


@dataclass(frozen=True, kw_only=True)
class MonitoringSettings:
    """Monitoring"""

    flower_host: str = option("127.0.0.1", "Flower's address. Any but loopback needs FLOWER_BASIC_AUTH=user:password.")
    flower_port: int = option(5555, "Flower's port.", ge=0, le=65535)
