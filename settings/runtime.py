"""Settings for where work is kept and how it moves."""

from dataclasses import dataclass
from typing import Literal

from .option import option


@dataclass(frozen=True, kw_only=True)
class StoreSettings:
    """Store and broker"""

    db: str | None = option(None, "A SQLAlchemy URL. Default: SQLite in your data folder.", metavar="URL")
    broker: str | None = option(None, "A Redis or RabbitMQ URL. Default: inside this process.", metavar="URL")
    log_level: Literal["debug", "info", "warning", "error"] | None = option(
        None, "Default: info for services, warning for other commands."
    )


@dataclass(frozen=True, kw_only=True)
class WorkerSettings:
    """Worker"""

    lease: float = option(30.0, "Seconds after which a silent worker's steps go to another.", ge=1)
    pool_size: int = option(8, "PostgreSQL connections that this process may hold.", ge=2, le=200)


@dataclass(frozen=True, kw_only=True)
class SubmitSettings:
    """Queue"""

    priority: Literal["live", "bulk"] | None = option(None, "Live documents go first. Default: live for up to 100.")


@dataclass(frozen=True, kw_only=True)
class ReviewSettings:
    """Review"""

    reviewer: str | None = option(None, "The name on your decisions. Default: your login name.", metavar="NAME")
