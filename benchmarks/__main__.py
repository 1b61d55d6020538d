"""Every measurement: rows of the pipeline's table, or one script with its own arguments. See docs/performance.md."""

import argparse
import os
import platform
import runpy
import signal
import sys
import time
from contextlib import ExitStack, suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import psutil

from support.servers import NotInstalled

from . import commands, corpus, races, screening, steady, volume
from .processes import Unmeasurable
from .session import Line, Session

ROWS = {
    "casie": races.casie,
    "mix": races.mix,
    "scaling": steady.scaling,
    "backlog": volume.backlog,
    "ceiling": steady.ceiling,
    "load": volume.load,
    "screen": screening.screen,
    "slow-scaling": steady.slow_scaling,
    "large": volume.large,
    "stored": commands.stored,
    "feeds": commands.feeds,
    "local": commands.local,
    "calls": commands.calls,
}
ON_REQUEST = ("screen", "slow-scaling", "large", "stored", "feeds", "local", "calls")
SCRIPTS = sorted(
    path.stem
    for path in Path(__file__).parent.glob("[a-z]*.py")
    if '__name__ == "__main__"' in path.read_text(encoding="utf-8") and path.stem not in ("peer", "server")
)
"""The modules that run by themselves, but for the two that the rows start."""


def main() -> int:
    if sys.argv[1:] and sys.argv[1] in SCRIPTS:
        runpy.run_module(f"{__package__}.{sys.argv.pop(1)}", run_name="__main__", alter_sys=True)
        return 0
    usual = [name for name in ROWS if name not in ON_REQUEST]
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks", description=__doc__, epilog=f"Scripts, each with its --help: {', '.join(SCRIPTS)}."
    )
    parser.add_argument(
        "rows", nargs="*", metavar="ROW", help=f"all, or any of {', '.join(ROWS)}; default: {' '.join(usual)}"
    )
    parser.add_argument("--runs", type=int, help="runs to take the median of; default: 3")
    parser.add_argument("--against", metavar="COMMIT", help="for `casie` and `ceiling`: measure this commit too")
    parser.add_argument("--quick", action="store_true", help="one tiny run, to see that the benchmark works")
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in (*ROWS, "all")]:
        parser.error(f"there is no row {unknown[0]!r}; choose from all, {', '.join([*ROWS, *SCRIPTS])}")
    if options.runs is not None and options.runs < 1:
        parser.error("--runs must be 1 or more")
    runs, failed = options.runs or (1 if options.quick else 3), False
    print(_conditions(runs, options.quick), "| Measure | Result |", "|---|---|", sep="\n", flush=True)
    for name in ROWS if "all" in options.rows else options.rows or usual:
        started = time.monotonic()
        try:
            with ExitStack() as exits:
                for line in ROWS[name](Session(runs, options.quick, options.against, exits)):
                    print(line, flush=True)
        except (Unmeasurable, NotInstalled) as error:
            print(Line(name, "not measured"), flush=True)
            print(f"{name}: {error}", file=sys.stderr)
            failed = True
        print(f"{name} took {time.monotonic() - started:.0f} s", file=sys.stderr)
    return int(failed)


def _conditions(runs: int, quick: bool) -> str:
    parts = [
        f"{os.cpu_count()} cores",
        f"{psutil.virtual_memory().total / 2**30:.0f} GB",
        f"Python {platform.python_version()}",
    ]
    with suppress(PackageNotFoundError):
        parts.append(f"LangExtract {version('langextract')}")
    parts += [f"{corpus.NAME} articles", f"medians of {runs}", f"load {psutil.getloadavg()[0]:.1f} at the start"]
    return f"Simulated model; {', '.join(parts)}.{' A quick run: its figures mean nothing.' * quick}\n"


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
