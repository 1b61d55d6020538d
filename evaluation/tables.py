"""Results as tables of text, which the terminal and the HTML report both show."""

from collections.abc import Sequence
from dataclasses import dataclass

from .metrics import MEANINGS
from .scoring import Difference, Interval, Result, Score
from .values import Confusion

_UNKNOWN = "-"
_COLUMNS = ("P", "R", "F1 (95% interval)", "Right/found/labels")


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]


def overview(results: Sequence[Result]) -> list[Table]:
    """One run's scores, or several side by side; then what each cost."""
    if len(results) == 1:
        return [overall(results[0]), *details(results[0]), *_efforts(results)]
    metrics = list(results[0].scores)
    scores = [[each.name, *(f"{each.scores[name].f1:.1f}" for name in metrics)] for each in results]
    differences = [[each.name, *(_difference(each.difference[name]) for name in ("TC", "AC"))] for each in results[1:]]
    return [
        Table("F1", ["Run", *metrics], scores),
        Table(f"F1 less that of {results[0].name} (95% interval)", ["Run", "TC", "AC"], differences),
        *_efforts(results),
    ]


def overall(result: Result) -> Table:
    rows = [[f"{name} {MEANINGS[name]}", *_cells(score)] for name, score in result.scores.items()]
    return Table("Precision (P), recall (R) and F1", ["Metric", *_COLUMNS], rows)


def details(result: Result) -> list[Table]:
    types = [
        [name, str(each["TC"].labelled), *_rates(each["TC"]), _f1(each["TC"]), _f1(each["AC"])]
        for name, each in result.types.items()
    ]
    thresholds = [
        [
            f"{each.min_confidence:g}",
            str(tc.predicted),
            *_rates(tc),
            *(f"{each.scores[m].f1:.1f}" for m in ("TC", "AC")),
        ]
        for each in result.thresholds
        for tc in [each.scores["TC"]]
    ]
    tables = [
        Table("By type", ["Type", "Labels", "TC P", "TC R", "TC F1", "AC F1"], types),
        Table("Values by role", ["Role", *_COLUMNS], [[role, *_cells(score)] for role, score in result.values.items()]),
        *map(_confusion, result.confusions),
        Table("By confidence", ["--min-confidence", "Found", "TC P", "TC R", "TC F1", "AC F1"], thresholds),
    ]
    return [table for table in tables if table.rows]


def warnings(results: Sequence[Result]) -> list[str]:
    notes = []
    for each in results:
        if each.failed:
            notes.append(
                f"{each.name}: {each.failed} of {each.texts} texts did not finish; their events count as missed."
            )
        if each.missing:
            notes.append(f"{each.name}: {each.missing} of {each.texts} texts have no prediction and count as empty.")
    return notes


def _efforts(results: Sequence[Result]) -> list[Table]:
    if not any(each.effort.calls or each.effort.seconds or each.effort.published for each in results):
        return []
    priced = any(each.effort.cost for each in results)
    rows = [
        [
            each.name,
            _share(each.effort.invented, each.effort.proposed),
            _share(each.effort.invented_published, each.effort.published),
            f"{each.effort.calls:,}",
            f"{each.effort.prompt_tokens:,}",
            f"{each.effort.completion_tokens:,}",
            f"{each.effort.seconds / (each.texts - each.missing):.2f}" if each.effort.seconds else _UNKNOWN,
            *([f"{each.effort.cost:.4f}"] if priced else []),
        ]
        for each in results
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


def _difference(difference: Difference) -> str:
    return f"{difference.f1:+.1f}{_interval(difference.interval, '+.1f', ' to ')}"


def _interval(interval: Interval | None, form: str, between: str) -> str:
    return f" ({interval[0]:{form}}{between}{interval[1]:{form}})" if interval else ""


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else _UNKNOWN
