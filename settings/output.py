"""Settings for what a command prints."""

from dataclasses import dataclass
from typing import Literal

from .option import option

Format = Literal["pretty", "jsonl", "csv", "stix"]
IncidentFormat = Literal["pretty", "jsonl", "csv", "xlsx", "markdown", "html", "stix", "misp"]


@dataclass(frozen=True, kw_only=True)
class OutputSettings:
    """Output"""

    format: Format | None = option(None, "Default: pretty on a terminal, else jsonl.")
    output: str | None = option(None, "Write here instead of to standard output.", short="-o", metavar="FILE")
