"""Running documents through the pipeline and waiting for them: in this process, or on a fleet."""

import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Self

import structlog

from ..llm.endpoint import endpoint_address
from ..schemas.errors import InputError, ModelUnavailable, StoreUnavailable
from ..schemas.record import Record
from ..schemas.work import SHARED
from ..settings.all import Settings
from ..settings.snapshot import Snapshot
from ..store import extractions, records, steps, workers
from ..store.database import Connection, Store
from ..tasks.context import StepReport
from ..tasks.delivery import flush
from .broker import broker_kind
from .intake import Input, take_in
from .runtime import Runtime

log = structlog.get_logger()

LOOK_AHEAD = 200
POLL_SECONDS = 0.1
RESCUE_SECONDS = 3.0


@dataclass(frozen=True, slots=True)
class Result:
    record: Record
    tally: dict[str, int]
    """Counts from its steps: `proposed` and `invented` values, `patch`, `fallback`, `milliseconds` and so on."""


class Extraction:
    """Use it in a `with` block. Whenever it stops, the same documents and snapshot resume from there."""

    def __init__(self, settings: Settings, store: Store | None = None) -> None:
        self.submitted = 0
        self.finished = 0
        self.calls = 0
        """Made by this process in this run."""
        self._settings = settings
        self._exits = ExitStack()
        self._on_fleet = broker_kind(settings) != "memory"
        self.store = store or self._exits.enter_context(Store(settings.db, settings.pool_size))
        self.runtime: Runtime | None = None
        self._waiting: deque[str | InputError] = deque()
        self._progress = threading.Event()
        self._intake_ended: BaseException | bool = False
        self._warned = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def run(self, inputs: Iterable[Input], snapshot: Snapshot) -> Iterator[Result | InputError]:
        """One result for each input, in order. Raises what only the user can mend, such as a wrong key."""
        self.start(snapshot)
        self._intake_ended = False
        threading.Thread(target=self._take_in, args=(inputs, snapshot), name="eventwire-intake", daemon=True).start()
        return self._results()

    def replay(self, document_ids: Sequence[str] | None) -> Iterator[Result | InputError]:
        """Run the failed steps of failed and partial documents again."""
        self._start(local=False)
        replayed = self.store.run(lambda connection: extractions.replay(connection, document_ids, self._lane))
        self._waiting.extend(replayed)
        self.submitted += len(replayed)
        self._intake_ended = True
        return self._results()

    def start(self, snapshot: Snapshot) -> None:
        """Check the model's configuration and download what is missing, so that those faults come first."""
        if not self._on_fleet and not snapshot.local:
            endpoint_address(self._settings.base_url)
        self._start(snapshot.local)
        if self.runtime:
            self.runtime.context.models.prepare(snapshot)

    @property
    def _lane(self) -> str:
        return self.runtime.context.lane if self.runtime else SHARED

    def _start(self, local: bool) -> None:
        if self.runtime is None and not self._on_fleet:
            self.runtime = self._exits.enter_context(Runtime(self._settings, self.store, local=local))
            self.runtime.context.on_step.append(self._count)

    def _count(self, report: StepReport) -> None:
        self.calls += len(report.calls)
        if report.stage == "finish":
            self._progress.set()

    def _take_in(self, inputs: Iterable[Input], snapshot: Snapshot) -> None:
        try:
            for batch in take_in(inputs, self.store, snapshot, self._settings, self._lane, redo_pruned=True):
                if known := [
                    item.extraction_id for item in batch if not isinstance(item, InputError) and not item.is_new
                ]:
                    self._adopt(known)
                self.submitted += len(batch)
                self._waiting.extend(item if isinstance(item, InputError) else item.extraction_id for item in batch)
                self._progress.set()
                if self.runtime and self.runtime.context.stopping.is_set():
                    break
        except BaseException as error:
            self._intake_ended = error
        else:
            self._intake_ended = True
        self._progress.set()

    def _results(self) -> Iterator[Result | InputError]:
        moved_at = time.monotonic()
        while True:
            ended = self._intake_ended
            self._progress.clear()
            head = [self._waiting[index] for index in range(min(LOOK_AHEAD, len(self._waiting)))]
            if not head and isinstance(ended, BaseException):
                raise ended
            if not head and ended:
                if self.runtime:  # no service may be there to send this run's webhook messages
                    flush(self.store, self._settings.allow_host)
                return
            ready = self._ready(head)
            for item in ready:
                self._waiting.popleft()
                self.finished += 1
                if item is not None:
                    yield item
            if ready:
                moved_at = time.monotonic()
            elif head:
                self._check_for_obstacle()
                if time.monotonic() - moved_at > RESCUE_SECONDS:
                    moved_at = time.monotonic()
                    self._rescue([item for item in head if isinstance(item, str)])
            if len(ready) < LOOK_AHEAD and (self._waiting or not self._intake_ended):
                self._progress.wait(POLL_SECONDS * 5 if self.runtime else POLL_SECONDS)
                time.sleep(0.02)  # results that finish together are read together

    def _ready(self, head: list[str | InputError]) -> list[Result | InputError | None]:
        """The finished start of the line. None stands for an extraction that a newer text has replaced."""
        ids = [item for item in head if isinstance(item, str)]
        try:
            with self.store.reading() as connection:
                unfinished = records.unfinished(connection, ids[:1]) or records.unfinished(connection, ids)
                line = list(takewhile(lambda item: item not in unfinished, head))
                found = records.records_of(connection, [item for item in line if isinstance(item, str)])
        except StoreUnavailable as error:
            log.warning("waiting for the store", reason=str(error))
            time.sleep(1)
            return []
        return [
            item if isinstance(item, InputError) else Result(*found[item]) if item in found else None for item in line
        ]

    def _check_for_obstacle(self) -> None:
        if self.runtime is None:
            return
        context = self.runtime.context
        if context.obstacle and not context.running:
            raise context.obstacle
        for health in context.gate.health().values():
            if health.failing_since and time.monotonic() - health.failing_since > self._settings.patience:
                raise ModelUnavailable(f"no answer for {self._settings.patience:g} s (--patience): {health.failure}")

    def _rescue(self, ids: list[str]) -> None:
        """The work may belong to another command that has since stopped, or to a fleet with no worker."""
        with suppress(StoreUnavailable):
            self._adopt(ids)
            if self._on_fleet and not self._warned:
                with self.store.reading() as connection:
                    self._warned = not workers.lane_capacity(connection, SHARED)
                if self._warned:
                    log.warning("no worker is running on this store; waiting for `eventwire worker` with the same --db")

    def _adopt(self, ids: list[str]) -> None:
        def adopt(connection: Connection) -> None:
            if extractions.adopt(connection, ids, self._lane):
                steps.resend_soon(connection, self._lane, waiting_too=True)

        self.store.run(adopt)
