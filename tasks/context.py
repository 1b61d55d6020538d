"""What a task needs of the process that it runs in."""

import threading
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

from ..agents.chain import Chain
from ..agents.strategies.choice import strategy_for
from ..llm.prices import Prices
from ..schemas.errors import EventwireError
from ..schemas.model import Call
from ..schemas.work import LIVE, SHARED, Subject, Ticket
from ..settings.all import Settings
from ..settings.snapshot import Snapshot
from ..store import extractions
from ..store.database import Store
from ..store.snapshots import load_snapshot
from .examples import ExampleBook
from .gate import Gate
from .models import Models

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
        self.capacity = 0
        """The lane's admission window, as of the last heartbeat."""
        self.stopping = threading.Event()
        self.running: set[str] = set()
        """The steps whose leases the heartbeat renews."""
        self.suspect = threading.Lock()
        self.obstacle: EventwireError | None = None
        """The last thing that stopped a step and that only the user can mend."""
        self.last_setback: str | None = None
        self.on_step: list[Callable[[StepReport], None]] = []
        self.on_finished: list[Callable[[str], None]] = []
        """Called with an extraction's id, after its commit."""
        self.prices = Prices(settings)
        self.gate = Gate(
            store,
            self.stopping,
            concurrency=settings.concurrency,
            requests_per_minute=settings.requests_per_minute,
            tokens_per_minute=settings.tokens_per_minute,
            daily_budget=settings.daily_budget,
        )
        self.models = Models(settings, self.gate)
        self._subjects: dict[str, Subject] = {}
        self._kept = 0
        self._keeping = threading.Lock()
        self._building = threading.Lock()
        self._chain = lru_cache(maxsize=32)(self._build_chain)
        self.snapshot = lru_cache(maxsize=64)(self._load_snapshot)

    def publish(self, tickets: Iterable[Ticket]) -> None:
        """Send committed steps. What is not sent is found by the sweeper."""
        for ticket in tickets:
            if not self.send(ticket.stage, ticket.step_id, ticket.label, ticket.priority):
                return

    def subject(self, extraction_id: str) -> Subject:
        """Every step of a document needs its text, so the latest are kept."""
        if subject := self._subjects.get(extraction_id):
            return subject
        with self.store.reading() as connection:
            subject = extractions.subject(connection, extraction_id)
        with self._keeping:
            self._kept += 0 if extraction_id in self._subjects else len(subject.text) + _OVERHEAD
            self._subjects[extraction_id] = subject
            while self._kept > KEPT_CHARACTERS and len(self._subjects) > 1:
                self._kept -= len(self._subjects.pop(next(iter(self._subjects))).text) + _OVERHEAD
        return subject

    def chain(self, snapshot_id: str) -> Chain:
        with self._building:
            return self._chain(snapshot_id)

    def _load_snapshot(self, snapshot_id: str) -> Snapshot:
        with self.store.reading() as connection:
            return load_snapshot(connection, snapshot_id)

    def _build_chain(self, snapshot_id: str) -> Chain:
        snapshot = self.snapshot(snapshot_id)
        strategy = strategy_for(snapshot)
        agents = strategy.open(self.models)
        book = ExampleBook(strategy, agents, self.store, self.worker, self.stopping)
        return Chain(strategy, agents, book.examples, book.index, self.models.screen(snapshot, book.examples))
