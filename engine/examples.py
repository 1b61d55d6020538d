"""Getting a snapshot's examples: read from the store, or written once while other workers wait."""

import math
import threading
import time
from collections.abc import Mapping
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import copy_context
from functools import cached_property

import structlog

from ..agents.retrieval.narrowing import TypeIndex
from ..agents.strategies.base import Agents, Strategy
from ..agents.values import Examples
from ..schemas.errors import DocumentFailure, Postponed, StoreUnavailable
from ..schemas.ontology import EventType
from ..store.database import Store
from ..store.work.examples import abandon_examples, claim_examples, save_examples, stored_examples

log = structlog.get_logger()

WRITERS = 16
"""Types whose examples one worker writes at a time."""
LONGEST_WAIT = 2.0
"""Seconds that a step holds its thread while another step writes the examples."""
HEAD_START = 0.05
"""Seconds that the step which wrote them gets, to commit its calls. Results are printed in order, and it is first."""
ASK_AGAIN_AFTER = 600.0
"""Seconds for which a type goes without examples after the model failed to write them."""

_NONE = Examples()


class ExampleBook:
    """Examples only help: a type whose examples cannot be written stops no document, and nothing is stored for it."""

    def __init__(
        self, strategy: Strategy, agents: Agents, store: Store, worker: str, stopping: threading.Event
    ) -> None:
        self._strategy = strategy
        self._schema = strategy.snapshot.ontology
        self._agents = agents
        self._store = store
        self._worker = worker
        self._stopping = stopping
        self._lock = threading.Lock()
        self._examples: dict[str, Examples] | None = None
        self._good_until = math.inf
        if not strategy.writes_examples:
            self._examples = {event_type.name: _NONE for event_type in self._schema.types}

    def examples(self) -> Mapping[str, Examples]:
        if self._examples is not None and (time.monotonic() < self._good_until or self._lock.locked()):
            return self._examples
        if not self._lock.acquire(timeout=LONGEST_WAIT):
            raise Postponed("waiting for the event types' examples to be written", 0.5)
        try:
            if self._examples is None or time.monotonic() >= self._good_until:
                self._examples = self._gather()
                return self._examples
        finally:
            self._lock.release()
        time.sleep(HEAD_START)
        return self._examples

    def index(self) -> TypeIndex:
        return self._index

    @cached_property
    def _index(self) -> TypeIndex:
        return TypeIndex(self._schema, self.examples())

    def _gather(self) -> dict[str, Examples]:
        types = {self._strategy.examples_key(event_type): event_type for event_type in self._schema.types}
        failed: set[str] = set()
        while True:
            stored = self._stored(list(types))
            missing = [key for key in types if key not in stored and key not in failed]
            if not missing:
                self._good_until = time.monotonic() + ASK_AGAIN_AFTER if failed else math.inf
                return {event_type.name: stored.get(key, _NONE) for key, event_type in types.items()}
            with ThreadPoolExecutor(WRITERS) as pool:
                writing = [pool.submit(copy_context().run, self._write, key, types[key], failed) for key in missing]
                wait(writing, return_when=FIRST_EXCEPTION)
                pool.shutdown(cancel_futures=True)
            if errors := [error for future in writing if not future.cancelled() and (error := future.exception())]:
                # A failed call pauses the others, and their pause would hide its cause.
                raise min(errors, key=lambda error: type(error) is Postponed)
            if not all(future.result() for future in writing) and self._stopping.wait(0.1):
                raise Postponed("the worker is stopping", 0)

    def _stored(self, keys: list[str]) -> dict[str, Examples]:
        with self._store.reading() as connection:
            bodies = stored_examples(connection, keys)
        return {key: Examples.model_validate_json(body) for key, body in bodies.items()}

    def _write(self, key: str, event_type: EventType, failed: set[str]) -> bool:
        """Whether it was this worker's turn."""
        if self._stopping.is_set() or not self._store.run(
            lambda connection: claim_examples(connection, key, self._worker)
        ):
            return False
        try:
            body = self._agents.write_examples(event_type).model_dump_json()
            self._store.run(lambda connection: save_examples(connection, key, body))
        except BaseException as error:
            with suppress(StoreUnavailable):
                self._store.run(lambda connection: abandon_examples(connection, key, self._worker))
            if not isinstance(error, DocumentFailure):
                raise
            log.info("going on without a type's examples", event_type=event_type.name, reason=str(error))
            failed.add(key)
        return True
