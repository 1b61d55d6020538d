"""Running documents through the pipeline and waiting for them: in this process, or on a fleet."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Self

import structlog

from ..agents.strategies.choice import strategy_for
from ..alerts.sending import flush
from ..engine.context import StepReport
from ..engine.sweeping import sweep
from ..engine.upkeep import ObstacleLog, current_obstacles
from ..llm.endpoint import OPENAI, endpoint_address, named_server
from ..schemas.errors import ConfigurationError, InputError, ModelUnavailable, StoreUnavailable
from ..schemas.queries import WorkFilter
from ..schemas.record import Record
from ..schemas.work import LAST_STAGES, SHARED, Submitted
from ..settings.all import Settings
from ..settings.snapshot import Snapshot, Target
from ..store.database import Connection, Store
from ..store.documents import records
from ..store.profiles import snapshots
from ..store.work import extractions, steps
from ..store.work.queueing import SUPERSEDED
from ..text.frequencies import load_tables
from ..workers.broker import broker_kind
from ..workers.runtime import Runtime
from .intake import LIVE_UP_TO, Input, take_in
from .profiles import address_for
from .work import retry

log = structlog.get_logger()

LOOK_AHEAD = 200
POLL_SECONDS = 0.1
RESCUE_SECONDS = 3.0
LOOK_FOR_OBSTACLES = 1.0
HEAD_START = 1.5

Intake = Callable[[str], Iterable[list[Submitted | InputError]]]
"""Given a lane, stores work in it and yields each batch once it is committed."""


@dataclass(frozen=True, slots=True)
class Result:
    record: Record
    tally: dict[str, int]
    """Counts from its steps: `proposed` and `invented` values, `patch`, `fallback`, `milliseconds` and so on."""


class Extraction:
    """Use it in a `with` block. Whenever it stops, the same documents and choices resume from there."""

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
        self._obstacles = ObstacleLog()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def run(self, inputs: Iterable[Input], targets: Sequence[Target]) -> Iterator[Result | InputError]:
        """One result for each input and target, in order. Raises what only the user can mend, such as a wrong key."""
        priority = self._settings.priority
        return self.follow(targets, lambda lane: take_in(inputs, self.store, targets, priority, lane, redo_pruned=True))

    def follow(self, targets: Sequence[Target], intake: Intake) -> Iterator[Result | InputError]:
        self.start(targets)
        self._intake_ended = False
        threading.Thread(target=self._take_in, args=(intake,), name="eventwire-intake", daemon=True).start()
        return self._results()

    def replay(self, wanted: WorkFilter) -> Iterator[Result | InputError]:
        """Run the failed steps of failed and partial documents again."""
        with self.store.reading() as connection:
            routes = extractions.routes_of(connection, extractions.broken(connection, wanted))
            work = [(snapshots.load_snapshot(connection, route.snapshot_id), route.server) for route in routes]
        for snapshot, stored_server in work:
            self.require_chosen_server(snapshot, stored_server)
        self._start(self._settings)
        server = named_server(self._settings.base_url) if "base_url" in self._settings.flags else None
        replayed = retry(self.store, wanted, self._lane, server or "")
        self._waiting.extend(replayed)
        self.submitted += len(replayed)
        self._intake_ended = True
        return self._results()

    def require_chosen_server(self, snapshot: Snapshot, server: str) -> None:
        """For stored articles. A private service may have read them, so a key in this shell does not choose OpenAI."""
        if self._on_fleet or server or named_server(self._settings.base_url) or strategy_for(snapshot).in_process:
            return
        raise ConfigurationError(
            f"no server is stored for the model {snapshot.models['planning']}, so say where these articles may go: "
            f"give --base-url ({OPENAI} for OpenAI), or --broker to leave it to a fleet's workers"
        )

    def start(self, targets: Sequence[Target]) -> None:
        """Check the models' configuration and download what is missing, so that those faults come first."""
        if self._on_fleet:
            return
        settings = with_server_of(targets, self._settings)
        check_servers(targets, settings.base_url)
        if runtime := self._start(settings):
            for target in targets:
                runtime.context.models.prepare(target.snapshot)

    @property
    def _lane(self) -> str:
        return self.runtime.context.lane if self.runtime else SHARED

    def _start(self, settings: Settings) -> Runtime | None:
        if self.runtime is None and not self._on_fleet:
            self.runtime = self._exits.enter_context(Runtime(settings, self.store))
            self.runtime.context.on_step.append(self._count)
        return self.runtime

    def _count(self, report: StepReport) -> None:
        self.calls += len(report.calls)
        if report.stage in LAST_STAGES and report.ending != "assembled":
            self._progress.set()

    def _take_in(self, intake: Intake) -> None:
        try:
            for batch in intake(self._lane):
                if known := [item.extraction_id for item in batch if isinstance(item, Submitted) and not item.is_new]:
                    self._adopt(known)
                self.submitted += len(batch)
                self._waiting.extend(item if isinstance(item, InputError) else item.extraction_id for item in batch)
                self._progress.set()
                if self.runtime and self.submitted == len(batch):  # the first need not wait for the next sweep
                    with suppress(StoreUnavailable):
                        sweep(self.runtime.context)
                    self._let_the_first_call_out(self.runtime)
                if self.runtime and self.runtime.context.stopping.is_set():
                    break
        except BaseException as error:
            self._intake_ended = error
        else:
            self._intake_ended = True
        self._progress.set()

    def _let_the_first_call_out(self, runtime: Runtime) -> None:
        """Until then the worker is importing, and storing a long input beside it would halve its speed."""
        deadline, gate = time.monotonic() + HEAD_START, runtime.context.gate
        while self.submitted > LIVE_UP_TO and not (self.finished or gate.health()) and time.monotonic() < deadline:
            time.sleep(0.02)

    def _results(self) -> Iterator[Result | InputError]:
        moved_at = looked_at = time.monotonic()
        while True:
            ended = self._intake_ended
            self._progress.clear()
            head = [self._waiting[index] for index in range(min(LOOK_AHEAD, len(self._waiting)))]
            if not head and isinstance(ended, BaseException):
                raise ended
            if not head and ended:
                if self.runtime:  # no service may be there to send this run's webhook messages
                    flush(self.store, self._settings)
                return
            ready = self._ready(head)
            for item in ready:
                self._waiting.popleft()
                self.finished += 1
                if item is not None:
                    yield item
            if self.store.full:
                raise StoreUnavailable(self.store.full)
            if head and time.monotonic() - looked_at > LOOK_FOR_OBSTACLES:
                looked_at = time.monotonic()
                with suppress(StoreUnavailable):
                    self._obstacles.update(current_obstacles(self.store, self._lane))
            if ready:
                moved_at = time.monotonic()
            elif head:
                self._check_for_obstacle()
                if time.monotonic() - moved_at > RESCUE_SECONDS:
                    moved_at = time.monotonic()
                    self._rescue([item for item in head if isinstance(item, str)])
            if len(ready) < LOOK_AHEAD and (self._waiting or not self._intake_ended):
                self._progress.wait(POLL_SECONDS * 5 if self.runtime else POLL_SECONDS)
                if len(self._waiting) > 1:
                    time.sleep(0.02)  # results that finish together are read together

    def _ready(self, head: list[str | InputError]) -> list[Result | InputError | None]:
        """The finished start of the line. None stands for an extraction that a newer text has replaced."""
        ids = [item for item in head if isinstance(item, str)]
        try:
            with self.store.reading() as connection:
                unfinished = records.unfinished(connection, ids[:1]) or records.unfinished(connection, ids)
                line = list(takewhile(lambda item: item not in unfinished, head))
                finished = [item for item in line if isinstance(item, str)]
                if (count := records.readable_at_once(connection, finished)) < len(finished):
                    line = line[: line.index(finished[count - 1]) + 1]
                found = records.records_of(connection, finished[:count])
        except StoreUnavailable as error:
            log.warning("waiting for the store", reason=str(error))
            time.sleep(1)
            return []
        return [item if isinstance(item, InputError) else _result(item, found) for item in line]

    def _check_for_obstacle(self) -> None:
        if self.runtime is None:
            return
        self.runtime.check_alive()
        context = self.runtime.context
        if any(health.in_flight for health in context.gate.health().values()):
            load_tables()  # while the first reply is awaited
        if (refusals := context.refusals()) and not context.running:
            raise next(iter(refusals.values()))
        for health in context.gate.health().values():
            if health.failing_since and time.monotonic() - health.failing_since > self._settings.patience:
                raise ModelUnavailable(f"no answer for {self._settings.patience:g} s (--patience): {health.failure}")

    def _rescue(self, ids: list[str]) -> None:
        """The work may belong to another command that has since stopped."""
        with suppress(StoreUnavailable):
            self._adopt(ids)

    def _adopt(self, ids: list[str]) -> None:
        def adopt(connection: Connection) -> None:
            if extractions.adopt(connection, ids, self._lane):
                steps.resend_soon(connection, self._lane, waiting_too=True)

        self.store.run(adopt)


def with_server_of(targets: Sequence[Target], settings: Settings) -> Settings:
    """A user who runs a profile means its server to have their key, so it becomes the process's own."""
    remote = {target.server for target in targets if not strategy_for(target.snapshot).in_process}
    return replace(settings, base_url=address_for(settings, remote.pop())) if len(remote) == 1 else settings


def check_servers(targets: Sequence[Target], base_url: str | None) -> None:
    if any(not target.server and not strategy_for(target.snapshot).in_process for target in targets):
        endpoint_address(base_url)


def _result(extraction_id: str, found: dict[str, tuple[Record, dict[str, int]]]) -> Result | InputError | None:
    if extraction_id not in found:
        return InputError(f"extraction {extraction_id[:12]}", "`prune` or `delete` removed it before it was printed")
    result = Result(*found[extraction_id])
    return None if result.record.error == SUPERSEDED else result
