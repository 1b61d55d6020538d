"""The `eventwire` command."""

import gc
import os
import signal
import sys
from contextlib import suppress
from typing import Annotated

import typer

from ..schemas.errors import ConfigurationError, EventwireError
from . import (
    backup,
    cancel,
    delete,
    doctor,
    export,
    extract,
    feeds,
    flower,
    health,
    incidents,
    mcp,
    profiles,
    prune,
    rebuild,
    rerun,
    retry,
    review,
    scheduler,
    schema,
    serve,
    show,
    status,
    submit,
    train,
    watch,
    watchlists,
    webhooks,
    worker,
)
from .eval import evaluate

app = typer.Typer(
    help="Verified, structured events from a stream of news.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Rich's help takes a third of a second to import
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
app.command()(extract.extract)
app.command()(watch.watch)
app.add_typer(feeds.app, name="feeds")
app.add_typer(profiles.app, name="profiles")
app.command()(submit.submit)
app.command()(status.status)
app.command()(incidents.incidents)
app.command()(export.export)
app.command()(show.show)
app.command()(retry.retry)
app.command()(rerun.rerun)
app.command()(cancel.cancel)
app.add_typer(review.app, name="review")
app.add_typer(watchlists.app, name="watchlists")
app.add_typer(webhooks.app, name="webhooks")
app.add_typer(schema.app, name="schema")
app.command("eval")(evaluate)
app.command()(train.train)
app.command()(doctor.doctor)
app.command()(worker.worker)
app.command()(scheduler.scheduler)
app.command()(serve.serve)
app.command()(mcp.mcp)
app.command()(flower.flower)
app.command()(health.health)
app.command()(rebuild.rebuild)
app.command()(prune.prune)
app.command()(delete.delete)
app.command()(backup.backup)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("eventwire", version("eventwire"))
        raise typer.Exit


@app.callback()
def _root(
    context: typer.Context,
    _: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    if context.invoked_subcommand in ("extract", "worker"):
        # Steps take a few milliseconds. Left to finish, they use a fifteenth less CPU, and no page waits for them here.
        sys.setswitchinterval(0.03)


def main() -> None:
    """Exit codes: 0 all done, 1 some document or input failed, 2 wrong usage or configuration, 130 interrupted."""
    # At the default threshold, collections that find nothing take a tenth of start-up and of a busy worker's time.
    gc.set_threshold(20_000, 20, 20)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _fill_closed_streams()
    code: object = 0
    try:
        app(prog_name="eventwire")
    except SystemExit as request:
        code = request.code
    except KeyboardInterrupt:
        code = 130
    except EventwireError as error:
        from .terminal import complain

        complain(str(error))
        code = 2 if isinstance(error, ConfigurationError) else 1
    _leave(code if isinstance(code, int) else int(code is not None))


def _fill_closed_streams() -> None:
    """A closed stream's number would go to the next file opened, such as the store, and messages with it."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    if sys.stderr is None:  # input and output stay None, so that a command that needs them can say so
        sys.stderr = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115


def _leave(code: int) -> None:
    """Everything is committed by now. A normal exit would wait for threads that are still inside a model call."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError, ValueError):
            stream.flush()
    if "coverage" in sys.modules:
        sys.exit(code)
    os._exit(code)
