"""Settings for reading files."""

from dataclasses import dataclass
from typing import Literal

from .option import option


@dataclass(frozen=True, kw_only=True)
class FileSettings:
    """Files"""

    text_field: str | None = option(None, "The column or key that holds the text.", metavar="NAME")
    date_order: Literal["dmy", "mdy"] | None = option(None, "Whether 01/02/2024 has the day or the month first.")
    encoding: str | None = option(None, "The encoding of files that are not Unicode. Default: detect.", metavar="NAME")
