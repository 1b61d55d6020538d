"""What a task needs of the process that it runs in."""

import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Protocol

from ..agents.chain import Chain
from ..agents.strategies.choice import strategy_for
from ..llm.endpoint import OPENAI, Endpoint, named_server
from ..llm.extra_body import read_extra_body
from ..llm.prices import Prices
from ..schemas.errors import EventwireError
from ..schemas.model import Call
from ..schemas.work import LIVE, SHARED, DocumentText, QueuedStep, Route
from ..settings.all import Settings
from ..settings.snapshot import Snapshot
from ..store.database import Store
from ..store.profiles.snapshots import load_snapshot
from ..store.work import extractions
from .dialects import StoredDialects
from .examples import ExampleBook
from .limits.gate import DENIED_FOR, Gate
from .models import Models

LOCAL_STEPS = 2
"""A local model uses every core for one call; more steps at once would only finish later."""
KEPT_CHARACTERS = 3_000_000
_OVERHEAD = 2000
"""Charged for each kept text, so that short ones are bounded in number too."""


class Sender(Protocol):
    def __call__(self, task: str, reference: str, label: str = "", priority: int = LIVE) -> bool:
        """Publish a message that holds only `reference`. A failure is logged, and SQL must make up for it."""


@dataclass(frozen=True, slots=True)
class StepReport:
    """One run of a step, for metrics."""

    stage: str
    seconds: float
    ending: str
    """`done`, `failed`, `postponed` or `lost`; for the finish stage, the document's status."""
    tally: Mapping[str, int]
    calls: Sequence[Call]


class Context:
    """One per worker, shared by its threads. The store is not its to close."""

    def __init__(self, settings: Settings, store: Store, send: Sender, lane: str = SHARED) -> None:
        self.settings = settings
        self.store = store
        self.send = send
        self.lane = lane
        self.worker = uuid.uuid4().hex[:16]
        self.capacities: list[int] = []
        """Of the lane's workers, as of the last sweep."""
        self.stopping = threading.Event()
        self.running: set[str] = set()
        """The steps whose leases the heartbeat renews."""
        self.draining: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        """By profile, held by the thread that gathers and resolves its next batch."""
        self.suspect = threading.Lock()
        self.cores = threading.Semaphore(LOCAL_STEPS)
        self.on_step: list[Callable[[StepReport], None]] = []
        self.on_finished: list[Callable[[str], None]] = []
        """Called with the id of an extraction that is its document's record, after its commit."""
        self.prices = Prices(settings)
        self.gate = Gate(
            store,
            self.stopping,
            concurrency=settings.concurrency,
            requests_per_minute=settings.requests_per_minute,
            tokens_per_minute=settings.tokens_per_minute,
            daily_budget=settings.daily_budget,
        )
        self.models = self._open_models(settings.base_url, with_key=True)
        self._elsewhere: dict[str, Models] = {}
        self._refusals: dict[Route, tuple[EventwireError, float]] = {}
        self._document_texts: dict[tuple[str, float], DocumentText] = {}
        self._kept = 0
        self._keeping = threading.Lock()
        self._building = threading.Lock()
        self._chain = lru_cache(maxsize=32)(self._build_chain)
        self.snapshot = lru_cache(maxsize=64)(self._load_snapshot)
        self.runs_in_process = lru_cache(maxsize=4096)(self._runs_in_process)

    def dispatch(self, queued: Iterable[QueuedStep]) -> None:
        """Send committed steps. What is not sent is found by the sweeper."""
        for queued_step in queued:
            if not self.send(queued_step.stage, queued_step.step_id, queued_step.label, queued_step.priority):
                return

    def document_text(self, extraction_id: str, updated_at: float = 0.0) -> DocumentText | None:
        """Every step of a document needs its text, so the latest are kept. None if it has been deleted."""
        key = extraction_id, updated_at
        if document_text := self._document_texts.get(key):
            return document_text
        with self.store.reading() as connection:
            document_text = extractions.document_text(connection, extraction_id)
        if document_text is None:
            return None
        with self._keeping:
            self._kept += 0 if key in self._document_texts else len(document_text.text) + _OVERHEAD
            self._document_texts[key] = document_text
            while self._kept > KEPT_CHARACTERS and len(self._document_texts) > 1:
                self._kept -= len(self._document_texts.pop(next(iter(self._document_texts))).text) + _OVERHEAD
        return document_text

    def chain(self, route: Route) -> Chain:
        models = self.models_at(route.server)
        with self._building:
            return self._chain(route.snapshot_id, models)

    def window(self, route: Route) -> int:
        """How many of a route's documents may be running. Each has its own places, so none holds up another."""
        if self.runs_in_process(route.snapshot_id):
            return LOCAL_STEPS * len(self.capacities)
        return sum(self.capacities)

    def models_at(self, server: str) -> Models:
        """Work that names a server goes there and nowhere else. The key goes only to this process's own."""
        with self._building:
            if server and server not in self._elsewhere:
                is_own = server == (named_server(self.settings.base_url) or OPENAI)
                self._elsewhere[server] = self.models if is_own else self._open_models(server, with_key=False)
            return self._elsewhere.get(server, self.models)

    def refuse(self, route: Route, error: EventwireError) -> None:
        """Note what stopped a step and only the user can mend."""
        self._refusals[route] = (error, time.monotonic())

    def refusals(self) -> dict[Route, EventwireError]:
        """Those noted lately. A route that is still refused is tried, and noted, again before its note lapses."""
        recent = time.monotonic() - 1.5 * DENIED_FOR
        return {route: error for route, (error, at) in list(self._refusals.items()) if at > recent}

    def close(self) -> None:
        for models in {self.models, *self._elsewhere.values()}:
            models.close()

    def _open_models(self, base_url: str | None, with_key: bool) -> Models:
        """The extra body may hold a key, so it goes only where the key goes."""
        extra_body = read_extra_body(self.settings.extra_body) if with_key else None
        connect = partial(
            Endpoint, base_url, self.settings.model_timeout, self.settings.concurrency, with_key, extra_body
        )
        return Models(connect, self.gate, StoredDialects(self.store), self.store)

    def _runs_in_process(self, snapshot_id: str) -> bool:
        return strategy_for(self.snapshot(snapshot_id)).in_process

    def _load_snapshot(self, snapshot_id: str) -> Snapshot:
        with self.store.reading() as connection:
            return load_snapshot(connection, snapshot_id)

    def _build_chain(self, snapshot_id: str, models: Models) -> Chain:
        snapshot = self.snapshot(snapshot_id)
        strategy = strategy_for(snapshot)
        agents = strategy.open(models)
        book = ExampleBook(strategy, agents, self.store, self.worker, self.stopping)
        return Chain(strategy, agents, book.examples, book.index, models.screen(snapshot, book.examples))
