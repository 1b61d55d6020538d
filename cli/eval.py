"""`eventwire eval`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TextIO

import typer

from ..schemas.errors import ConfigurationError
from ..settings.all import Settings
from ..settings.method import MethodSettings, TaskSettings
from ..settings.model import LimitSettings, ModelSettings
from ..settings.runtime import StoreSettings, WorkerSettings
from .options import AsJson, uses
from .output import opened, refuse_database

if TYPE_CHECKING:
    from ..evaluation.reading import Dataset
    from ..schemas.ontology import Schema
    from ..settings.snapshot import Snapshot

Labels = Annotated[
    Path, typer.Argument(metavar="FILE", help="TextEE's JSON Lines, corrected records, or labelled happenings.")
]
Types = Annotated[
    str | None,
    typer.Option(metavar="A,B|FILE.json", help="Only these types, or the types and roles in an ontology file."),
]
Sample = Annotated[int | None, typer.Option(min=1, metavar="N", help="Score only N texts, chosen at random.")]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="Seeds the sample and the intervals.")]
Compare = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        help="Also run: all, baselines, ablations, loops, or one such as direct, no-retrieval or k5. Repeatable.",
    ),
]
Predictions = Annotated[
    list[Path] | None, typer.Option(metavar="FILE", help="Score saved predictions and call no model. Repeatable.")
]
Key = Annotated[
    Path | None, typer.Option("--happenings", metavar="KEY", help="The articles' happenings, one to a line.")
]
Save = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Save each run's predictions here.")]
Report = Annotated[Path | None, typer.Option(metavar="FILE", help="Write an HTML report with the errors in context.")]


@uses(TaskSettings, ModelSettings, MethodSettings, StoreSettings, "output", LimitSettings, WorkerSettings)
def evaluate(
    file: Labels,
    settings: Settings,
    types: Types = None,
    sample: Sample = None,
    seed: Seed = 0,
    compare: Compare = None,
    predictions: Predictions = None,
    save: Save = None,
    report: Report = None,
    as_json: AsJson = False,
    key: Key = None,
) -> None:
    """Score the pipeline on labelled data.

    Running the same command again resumes it, and repeats no finished model call.
    """

    from ..evaluation import naming, reading, tables
    from ..evaluation.happening_labels import is_labelled_by_happening
    from ..evaluation.pairing import pair
    from ..evaluation.report import html_report
    from ..evaluation.scoring import score
    from ..service.profiles import under_profile
    from .drawing import console, print_lines, print_table
    from .report import report_input_error

    if predictions and (compare or save):
        raise ConfigurationError("--predictions runs nothing, so it cannot go with --compare or --save")
    settings, choices = under_profile(settings)
    schema = choices.event_schema()
    output = None if settings.output in (None, "-") else Path(settings.output or "").expanduser()
    if key or is_labelled_by_happening(file):
        from .eval_grouping import evaluate_grouping

        if types or compare or save or report:
            raise ConfigurationError("--types, --compare, --save and --report do not apply to labels of happenings")
        _check_outputs([output], [file, key or file, *(predictions or [])])
        (snapshot,) = _snapshots(settings, choices.prompts, schema, []).values()
        evaluate_grouping(file, settings, snapshot, sample, seed, predictions or [], as_json, key)
        return
    found = {name: reading.read_predictions(path) for name, path in _named(predictions or []).items()}
    labels = reading.read_labels(file, naming.role_lookup(schema, found.values()))
    if sample:
        reading.sample(labels, sample, seed)
    wanted = naming.read_types(types) if types is not None else None
    for dataset in (labels, *found.values()):
        if wanted:
            naming.keep_types(dataset, wanted)
        for error in dataset.errors:
            report_input_error(error)
    snapshots = {}
    if not found:
        schema = naming.restrict(schema, wanted) if wanted else schema
        naming.check_coverage(labels, schema)
        snapshots = _snapshots(settings, choices.prompts, schema, compare or [])
    saved = {name: save / f"{name}.jsonl" for name in snapshots if save}
    inputs = [file, *(predictions or []), Path(settings.schema), Path(types or "")]
    _check_outputs([report, output, *saved.values()], inputs)

    for name, snapshot in snapshots.items():
        found[name] = _predict(settings, snapshot, labels, name, saved.get(name))
    runs = [pair(labels, dataset, name, settings.min_confidence or 0) for name, dataset in found.items()]
    results = score(runs, seed)
    unreadable = sum(len(dataset.errors) for dataset in (labels, *found.values()))
    notes = [*_provenance(snapshots), *labels.notes, *tables.warnings(results)]
    notes += [f"Unreadable rows, left out: {unreadable}."] * bool(unreadable)

    if report:
        with _writing(report) as page:
            page.write(html_report(file.name, notes, runs, results))
    with opened(settings) as out:
        if as_json:
            print(json.dumps({"file": str(file), "notes": notes, "runs": list(map(asdict, results))}), file=out)
        else:
            shown = console(out)
            print_lines(shown, f"{file}. Texts: {len(labels.passages):,}.", *notes)
            for table in tables.overview(results):
                print_table(shown, table.title, table.header, table.rows, numeric=True)
    if unreadable or any(result.failed for result in results):
        raise typer.Exit(1)


def _snapshots(
    settings: Settings, prompts: dict[str, str], schema: "Schema", compare: list[str]
) -> dict[str, "Snapshot"]:
    """`prompts` are the user's own, which a profile holds in place of a folder."""
    from ..evaluation.comparisons import variants
    from ..profiles.snapshots import read_choices, resolve_choices

    return {
        name: resolve_choices(read_choices(variant, schema).model_copy(update={"prompts": prompts}))
        for name, variant in variants(settings, compare).items()
    }


def _predict(settings: Settings, snapshot: "Snapshot", labels: "Dataset", name: str, saved: Path | None) -> "Dataset":
    """They are saved in a form that scores the same later."""
    from ..evaluation.reading import Dataset
    from ..evaluation.rows import RecordRow, measured_row
    from .drawing import console
    from .eval_extraction import extract_all

    if (errors := console(stderr=True)).is_terminal:
        errors.print(f"Running {name}", style="bold")
    results = extract_all(settings, snapshot, [passage.document for passage in labels.passages])
    rows = [measured_row(result.record, result.tally) for result in results]
    if saved:
        with _writing(saved) as out:
            out.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return Dataset(name, [RecordRow.model_validate(row).passage(name, 0, predicted=True) for row in rows])


def _provenance(snapshots: dict[str, "Snapshot"]) -> list[str]:
    return [
        f"Schema: {snapshot.ontology.name}. Types: {len(snapshot.ontology.types)}. "
        f"Model: {', '.join(dict.fromkeys(snapshot.models.values()))}."
        for snapshot in list(snapshots.values())[:1]
    ]


def _named(paths: list[Path]) -> dict[str, Path]:
    """Runs go by their files' names, or by their whole paths where names repeat."""
    stems = {path.stem: path for path in paths}
    return stems if len(stems) == len(paths) else {str(path): path for path in paths}


def _check_outputs(outputs: list[Path | None], inputs: list[Path]) -> None:
    """A run can take hours, so a file that cannot be written is refused first."""
    taken = {path.resolve() for path in inputs}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise ConfigurationError(f"{path} is also an input or another output; choose another name")
        taken.add(path.resolve())
        refuse_database(path)
        existed = path.exists()
        _writing(path, "a").close()
        if not existed:
            path.unlink()


def _writing(path: Path, mode: Literal["w", "a"] = "w") -> TextIO:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open(mode, encoding="utf-8", errors="replace")
    except OSError as error:
        raise ConfigurationError(f"{path}: {error.strerror}") from None
