"""`eventwire train`."""

import json
import shlex
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..schemas.errors import ConfigurationError
from ..settings.all import Settings
from ..settings.files import FileSettings
from ..settings.model import LimitSettings
from ..settings.runtime import StoreSettings, WorkerSettings
from .eval import Key, Types
from .options import AsJson, store_of, uses
from .terminal import counted, plain

if TYPE_CHECKING:
    from ..training.corpus import Corpus
    from ..training.course import TrainingResult

Files = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[FILE]...",
        help="Labels as `eval` reads them or, with --teacher, texts as `extract` does. Default: the store's articles.",
    ),
]
TeacherName = Annotated[
    str | None, typer.Option("--teacher", metavar="MODEL", help="A model on a server, to label the files' texts.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print what the teacher would cost; call nothing.")]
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


_FOR_THE_TEACHER = (
    "base_url",
    "prompts",
    "separate_calls",
    "reasoning_effort",
    FileSettings,
    "allow_host",
    "full_text",
    LimitSettings,
    WorkerSettings,
)


@uses("schema", "profile", StoreSettings, *_FOR_THE_TEACHER)
def train(
    settings: Settings,
    folder: Folder,
    files: Files = None,
    teacher_name: TeacherName = None,
    dry_run: DryRun = False,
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
    With --teacher, running the same command again resumes it, and repeats no finished model call.
    """
    from ..evaluation import naming
    from ..evaluation.key import by_article, read_key
    from ..producers.inputs import read_inputs
    from ..review.training_data import lessons
    from ..service.profiles import named_profiles, under_profile
    from ..service.teacher import Teacher
    from ..training import corpus as corpora
    from ..training.course import Course, check_installed, choose_encoder
    from ..training.folder import check_folder
    from ..training.progress import on_stderr
    from ..training.teaching import check_enough
    from .report import report_input_error
    from .train_teacher import cost, teach

    check_installed()
    folder = folder.expanduser()
    check_folder(folder)
    if teacher_name and not files:
        raise ConfigurationError("--teacher needs texts to label; name files, folders or URLs, or - for standard input")
    if not teacher_name and (dry_run or "base_url" in settings.flags):
        raise ConfigurationError("--dry-run and --base-url are for a teacher; name one with --teacher MODEL")
    if types is not None and not files:
        raise ConfigurationError("--types picks labels from files; from the store, a student learns the whole schema")
    schema = under_profile(settings)[1].event_schema()
    wanted = naming.read_types(types) if types is not None else None
    schema = naming.restrict(schema, wanted) if wanted else schema
    if files and teacher_name:
        corpus = corpora.from_inputs(read_inputs(files, settings), teacher_name)
    elif files:
        corpus = corpora.from_files([Path(file) for file in files], schema, wanted)
    else:
        with store_of(settings) as store:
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
    if teacher_name:
        check_enough(corpus)
        with Teacher(settings, teacher_name, schema) as teacher:
            if dry_run:
                print(*map(plain, cost(teacher, corpus, as_json)), sep="\n")
                raise typer.Exit(1 if corpus.errors else 0)
            teach(teacher, corpus, course)
    _print(course.run(corpus), corpus, folder, as_json)
    if corpus.errors or corpus.failures:
        raise typer.Exit(1)


def _print(outcome: "TrainingResult", corpus: "Corpus", folder: Path, as_json: bool) -> None:

    from ..training import verdict
    from .drawing import console, print_lines, print_table

    student = outcome.student
    notes = [*corpus.notes, *outcome.notes, *verdict.findings(outcome, corpus)]
    notes += [f"Unreadable rows, left out: {len(corpus.errors)}."] * bool(corpus.errors)
    if as_json:
        about = {"id": student.id, "folder": str(folder), "learned_from": student.card.learned_from}
        print(json.dumps(about | {"notes": notes, "runs": list(map(asdict, outcome.results))}))
        return
    out = console()
    summary = f"Learned from {student.card.learned_from}. Held out: {counted(len(outcome.held_out), 'text')}."
    print_lines(out, summary)
    if outcome.results:
        table = verdict.table(outcome, corpus.teacher)
        print_table(out, table.title, table.header, table.rows, numeric=True)
    usage = f"Wrote the student {student.id[:12]}. Use it with --student {shlex.quote(str(folder))}"
    print_lines(out, "", *notes, usage)
