"""Starting the processes under test, and what they cost."""

import http.client
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from . import ROOT
from .server import Call

PATIENCE = 180
"""Seconds to wait for something that should take a few."""


class Unmeasurable(Exception):
    """A run went wrong, so that its figure would mean nothing."""


class Process:
    """A Python process that sees none of the user's settings or keys. Leaving its `with` block kills it."""

    def __init__(self, stem: Path, *arguments: object, cwd: Path | None = None, code: Path | None = None) -> None:
        """`code` is a folder whose packages are imported before the installed ones."""
        self.output, self.log = stem.with_suffix(".out"), stem.with_suffix(".log")
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("EVENTWIRE_", "OPENAI_"))
        }
        if code:
            environment["PYTHONPATH"] = str(code)
        self.started = time.monotonic()
        with self.output.open("wb") as output, self.log.open("wb") as log:
            self._child = subprocess.Popen(
                [sys.executable, *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=log,
                cwd=cwd or stem.parent,
                env=environment | {"NO_PROXY": "127.0.0.1"},
            )
        self.pid = self._child.pid

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        self._child.kill()
        self._child.wait()

    def check(self) -> None:
        if self._child.poll() is not None:
            raise self._failure()

    def until(self, happened: Callable[[], object], every: float = 0.02) -> None:
        deadline = time.monotonic() + PATIENCE
        while not happened():
            self.check()
            if time.monotonic() > deadline:
                raise Unmeasurable(f"{self.log.stem} made no progress in {PATIENCE} s: {self.log.read_text()[-1500:]}")
            time.sleep(every)

    def finish(self) -> "Cost":
        """Wait for the end. Memory is sampled, because the kernel's own peak starts at the parent's size."""
        watched, peak = psutil.Process(self.pid), 0
        while not (ended := os.wait4(self.pid, os.WNOHANG))[0]:
            with suppress(psutil.Error):
                peak = max(peak, watched.memory_info().rss)
            time.sleep(0.05)
        self._child.returncode = os.waitstatus_to_exitcode(ended[1])
        if self._child.returncode:
            raise self._failure()
        return Cost(time.monotonic() - self.started, ended[2].ru_utime + ended[2].ru_stime, peak / 1e6)

    def _failure(self) -> Unmeasurable:
        return Unmeasurable(f"{self.log.stem} ended with code {self._child.returncode}: {self.log.read_text()[-1500:]}")


@dataclass(frozen=True)
class Cost:
    """Of a whole process, start-up included."""

    seconds: float
    cpu: float
    megabytes: float


def cpu_seconds(*pids: int) -> float:
    """Used so far by running processes and their descendants."""
    total = 0.0
    for pid in pids:
        for process in (parent := psutil.Process(pid), *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
    return total


def eventwire(stem: Path, *arguments: object, code: Path | None = None) -> Process:
    return Process(stem, "-m", "eventwire", *arguments, code=code)


@dataclass(frozen=True)
class Model:
    port: int
    pid: int
    slots: int

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/v1"

    def calls(self) -> list[Call]:
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", "/calls")
            return [Call(*fields) for fields in json.load(connection.getresponse())]


@contextmanager
def simulated(folder: Path, articles: list[dict], slots: int, latency: object, seed: int = 0) -> Iterator[Model]:
    labels = folder / "labels.jsonl"
    labelled = {row["text"]: row for row in articles}.values()
    labels.write_text("".join(json.dumps(row) + "\n" for row in labelled))
    with Process(folder / "model", "-m", "benchmarks.server", labels, slots, latency, seed, cwd=ROOT) as server:
        server.until(lambda: server.output.read_text().endswith("\n"))
        yield Model(int(server.output.read_text()), server.pid, slots)
