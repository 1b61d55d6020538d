"""`eventwire train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..schemas.errors import ConfigurationError
from ..settings.all import Settings
from ..settings.runtime import StoreSettings
from .eval import Key, Types
from .options import uses
from .status import AsJson

if TYPE_CHECKING:
    from ..training.corpus import Corpus
    from ..training.course import TrainingResult

Files = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[FILE]...", help="Labels, in the forms that `eval` reads. Default: the store's articles."),
]
Folder = Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to write the student.")]
Encoder = Annotated[
    str | None, typer.Option(metavar="NAME|FOLDER", help="Another base model, such as FacebookAI/xlm-roberta-base.")
]
HoldOut = Annotated[float, typer.Option(min=0, max=0.5, metavar="SHARE", help="Of the articles, kept for the scores.")]
Sample = Annotated[int | None, typer.Option(min=1, metavar="N", help="Use only N articles, chosen at random.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32, metavar="N", help="Seeds the held-out articles and the weights.")]
Compare = Annotated[bool, typer.Option("--compare/--no-compare", help="Score the zero-shot local method too.")]
Credit = Annotated[
    str | None, typer.Option(metavar="TEXT", help="What the student says it learned from. Default: the files' names.")
]


@uses("schema", "profile", StoreSettings)
def train(
    settings: Settings,
    folder: Folder,
    files: Files = None,
    types: Types = None,
    encoder: Encoder = None,
    hold_out: HoldOut = 0.15,
    sample: Sample = None,
    seed: Seed = 0,
    compare: Compare = True,
    credit: Credit = None,
    as_json: AsJson = False,
    key: Key = None,
) -> None:
    """Train a student: a small, fast model for one schema.

    Without a file it learns from the store: reviewed articles first, then what a hosted model answered.
    """
    from ..evaluation import naming
    from ..evaluation.key import by_article, read_key
    from ..review.training_data import lessons
    from ..service.database import Store
    from ..service.profiles import named_profiles, under_profile
    from ..training import corpus as corpora
    from ..training.course import Course, check_installed, choose_encoder
    from ..training.folder import check_folder
    from ..training.progress import on_stderr
    from .report import report_input_error

    check_installed()
    folder = folder.expanduser()
    check_folder(folder)
    if types is not None and not files:
        raise ConfigurationError("--types picks labels from files; from the store, a student learns the whole schema")
    schema = under_profile(settings)[1].event_schema()
    wanted = naming.read_types(types) if types is not None else None
    schema = naming.restrict(schema, wanted) if wanted else schema
    if files:
        corpus = corpora.from_files(files, schema, wanted)
    else:
        with Store(settings.db) as store:
            profile = next(iter(named_profiles(settings)), None)
            corpus = corpora.from_lessons(lessons(store, schema, profile, corpora.MAX_CHARACTERS))
    corpus.key = by_article(read_key(key)) if key else {}
    for error in corpus.errors:
        report_input_error(error)
    corpora.limit(corpus, sample, seed)
    course = Course(
        schema=schema,
        folder=folder,
        encoder=choose_encoder(encoder),
        hold_out=hold_out,
        seed=seed,
        compares=compare,
        credit=credit,
        progress=on_stderr,
    )
    _print(course.run(corpus), corpus, folder, as_json)
    if corpus.errors:
        raise typer.Exit(1)


def _print(outcome: "TrainingResult", corpus: "Corpus", folder: Path, as_json: bool) -> None:
    import json
    import shlex
    from dataclasses import asdict

    from ..training import verdict
    from .tables import print_table
    from .terminal import console, counted, plain

    student = outcome.student
    notes = [*corpus.notes, *outcome.notes, *verdict.findings(outcome, corpus)]
    notes += [f"Unreadable rows, left out: {len(corpus.errors)}."] * bool(corpus.errors)
    if as_json:
        about = {"id": student.id, "folder": str(folder), "learned_from": student.card.learned_from}
        print(json.dumps(about | {"notes": notes, "runs": list(map(asdict, outcome.results))}))
        return
    out = console()
    summary = f"Learned from {student.card.learned_from}. Held out: {counted(len(outcome.held_out), 'text')}."
    out.print(plain(summary), soft_wrap=True)
    if outcome.results:
        table = verdict.table(outcome)
        print_table(out, table.title, table.header, table.rows, numeric=True)
    usage = f"Wrote the student {student.id[:12]}. Use it with --student {shlex.quote(str(folder))}"
    for line in ("", *notes, usage):
        out.print(plain(line), soft_wrap=True)
