"""One self-contained HTML page: chart, tables and errors in context."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from . import tables
from .metrics import MEANINGS
from .mistakes import mistakes
from .pairing import Run
from .scoring import RunScores

MISTAKES_SHOWN = 100
"""Of each kind, for each run."""


def html_report(title: str, notes: Sequence[str], runs: Sequence[Run], results: Sequence[RunScores]) -> str:
    environment = Environment(
        loader=PackageLoader("eventwire.evaluation"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    several = len(results) > 1
    sections = [
        {
            "name": run.name,
            "tables": [tables.overall(result), *tables.details(result)] * several,
            "mistakes": mistakes(run),
        }
        for run, result in zip(runs, results, strict=True)
    ]
    return environment.get_template("report.html").render(
        title=title,
        notes=notes,
        results=results,
        meanings={name: MEANINGS[name] for name in results[0].scores},
        overview=tables.overview(results),
        sections=sections,
        shown=MISTAKES_SHOWN,
    )
