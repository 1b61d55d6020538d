"""What the rows share: the size of the run, scratch space, one PostgreSQL, and the lines of the table."""

import statistics
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from support.servers import Postgres

from .systems import export, postgresql


@dataclass
class Session:
    runs: int
    quick: bool
    against: str | None
    """A commit that is measured too."""
    exits: ExitStack

    def size(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    def folder(self) -> Path:
        return Path(self.exits.enter_context(tempfile.TemporaryDirectory(prefix="eventwire-bench-")))

    @cached_property
    def earlier_code(self) -> Path:
        return export(self.against, self.folder())

    @cached_property
    def postgres(self) -> Postgres:
        return self.exits.enter_context(postgresql())


@dataclass(frozen=True)
class Line:
    measure: str
    figure: str

    def __str__(self) -> str:
        return f"| {self.measure} | {self.figure} |"


def summary(measure: str, values: Iterable[float], form: str) -> Line:
    """The median of the runs, with their range."""
    ordered = sorted(values)
    low, high = format(ordered[0], form), format(ordered[-1], form)
    return Line(measure, format(statistics.median(ordered), form) + (f" ({low} to {high})" if low != high else ""))


def ratios(above: Iterable[float], below: Iterable[float]) -> list[float]:
    """Run by run, since the two sides of a run share a seed and the machine's mood."""
    return [first / second for first, second in zip(above, below, strict=True)]
