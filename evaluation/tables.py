"""Results as tables of text, which the terminal and the HTML report both show."""

from collections.abc import Sequence
from dataclasses import dataclass

from .metrics import MEANINGS
from .scoring import Interval, RunScores, Score, ScoreDifference
from .values import Confusion

_UNKNOWN = "-"
_COLUMNS = ("P", "R", "F1 (95% interval)", "Right/found/labels")


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]


def overview(results: Sequence[RunScores]) -> list[Table]:
    """One run's scores, or several side by side; then what each cost."""
    if len(results) == 1:
        return [overall(results[0]), *details(results[0]), *_efforts(results)]
    metrics = list(results[0].scores)
    scores = [[result.name, *(f"{result.scores[name].f1:.1f}" for name in metrics)] for result in results]
    differences = [
        [result.name, *(_difference(result.difference[name]) for name in ("TC", "AC"))] for result in results[1:]
    ]
    return [
        Table("F1", ["Run", *metrics], scores),
        Table(f"F1 less that of {results[0].name} (95% interval)", ["Run", "TC", "AC"], differences),
        *_efforts(results),
    ]


def overall(result: RunScores) -> Table:
    rows = [[f"{name} {MEANINGS[name]}", *_cells(score)] for name, score in result.scores.items()]
    return Table("Precision (P), recall (R) and F1", ["Metric", *_COLUMNS], rows)


def details(result: RunScores) -> list[Table]:
    types = [
        [name, str(scores["TC"].labelled), *_rates(scores["TC"]), _f1(scores["TC"]), _f1(scores["AC"])]
        for name, scores in result.types.items()
    ]
    thresholds = [
        [
            f"{cut.min_confidence:g}",
            str(tc.predicted),
            *_rates(tc),
            *(f"{cut.scores[m].f1:.1f}" for m in ("TC", "AC")),
        ]
        for cut in result.thresholds
        for tc in [cut.scores["TC"]]
    ]
    tables = [
        Table("By type", ["Type", "Labels", "TC P", "TC R", "TC F1", "AC F1"], types),
        Table("Values by role", ["Role", *_COLUMNS], [[role, *_cells(score)] for role, score in result.values.items()]),
        *map(_confusion, result.confusions),
        Table("By confidence", ["--min-confidence", "Found", "TC P", "TC R", "TC F1", "AC F1"], thresholds),
    ]
    return [table for table in tables if table.rows]


def warnings(results: Sequence[RunScores]) -> list[str]:
    notes = []
    for result in results:
        if result.failed:
            notes.append(
                f"{result.name}: {result.failed} of {result.texts} texts did not finish; their events count as missed."
            )
        if result.missing:
            notes.append(
                f"{result.name}: {result.missing} of {result.texts} texts have no prediction and count as empty."
            )
    return notes


def _efforts(results: Sequence[RunScores]) -> list[Table]:
    if not any(result.effort.calls or result.effort.seconds or result.effort.published for result in results):
        return []
    priced = any(result.effort.cost for result in results)
    rows = [
        [
            result.name,
            _share(result.effort.invented, result.effort.proposed),
            _share(result.effort.invented_published, result.effort.published),
            f"{result.effort.calls:,}",
            f"{result.effort.prompt_tokens:,}",
            f"{result.effort.completion_tokens:,}",
            f"{result.effort.seconds / (result.texts - result.missing):.2f}" if result.effort.seconds else _UNKNOWN,
            *([f"{result.effort.cost:.4f}"] if priced else []),
        ]
        for result in results
    ]
    header = ["Run", "Before", "After", "Calls", "Tokens in", "Tokens out", "Seconds a text"]
    return [Table("Invented values before and after verification, and effort", header + ["Cost"] * priced, rows)]


def _confusion(confusion: Confusion) -> Table:
    predicted = sorted({*confusion.counts, *(value for row in confusion.counts.values() for value in row)})
    rows = [[labelled, *(str(row.get(value, 0)) for value in predicted)] for labelled, row in confusion.counts.items()]
    return Table(f"{confusion.name}: labels down, predictions across", ["Label", *predicted], rows)


def _cells(score: Score) -> list[str]:
    return [*_rates(score), _f1(score), f"{score.matched}/{score.predicted}/{score.labelled}"]


def _rates(score: Score) -> list[str]:
    return [
        f"{score.precision:.1f}" if score.predicted else _UNKNOWN,
        f"{score.recall:.1f}" if score.labelled else _UNKNOWN,
    ]


def _f1(score: Score) -> str:
    return f"{score.f1:.1f}{_interval(score.interval, '.1f', '–')}" if score.labelled or score.predicted else _UNKNOWN


def _difference(difference: ScoreDifference) -> str:
    return f"{difference.f1:+.1f}{_interval(difference.interval, '+.1f', ' to ')}"


def _interval(interval: Interval | None, form: str, between: str) -> str:
    return f" ({interval[0]:{form}}{between}{interval[1]:{form}})" if interval else ""


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else _UNKNOWN
