"""Settings for reading files."""

from dataclasses import dataclass

from .option import option


@dataclass(frozen=True, kw_only=True)
class FileSettings:
    """Files"""

    text_field: str | None = option(None, "The column or key that holds the text.", metavar="NAME")
