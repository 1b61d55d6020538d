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
    against: str
    """The commit that the ceiling is compared with."""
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
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        verdict = {True: "met", False: "**missed**", None: ""}[self.met]
        return f"| {self.measure} | {self.figure} | {self.target} | {verdict} |"


def summary(
    measure: str, values: Iterable[float], form: str, *, least: float | None = None, most: float | None = None
) -> Line:
    """The median of the runs, with their range, against a target if there is one."""
    ordered = sorted(values)
    median = statistics.median(ordered)
    low, high = format(ordered[0], form), format(ordered[-1], form)
    figure = format(median, form) + (f" ({low} to {high})" if low != high else "")
    if least is not None:
        return Line(measure, figure, f"at least {least:{form}}", median >= least)
    if most is not None:
        return Line(measure, figure, f"at most {most:{form}}", median <= most)
    return Line(measure, figure)


def ratios(above: Iterable[float], below: Iterable[float]) -> list[float]:
    """Run by run, since the two sides of a run share a seed and the machine's mood."""
    return [first / second for first, second in zip(above, below, strict=True)]
