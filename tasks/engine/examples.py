"""Getting a snapshot's examples: read from the store, or written once while other workers wait."""

import threading
from collections.abc import Mapping
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import copy_context
from functools import cached_property

from ...agents.retrieval.narrowing import TypeIndex
from ...agents.strategies.base import Agents, Strategy
from ...agents.values import Examples
from ...schemas.errors import Postponed, StoreUnavailable
from ...schemas.ontology import EventType
from ...store.database import Store
from ...store.examples import abandon_examples, claim_examples, save_examples, stored_examples

WRITERS = 16
"""Types whose examples one worker writes at a time."""


class ExampleBook:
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
        if not strategy.writes_examples:
            self._examples = {event_type.name: Examples() for event_type in self._schema.types}

    def examples(self) -> Mapping[str, Examples]:
        with self._lock:
            if self._examples is None:
                self._examples = self._gather()
            return self._examples

    def index(self) -> TypeIndex:
        return self._index

    @cached_property
    def _index(self) -> TypeIndex:
        return TypeIndex(self._schema, self.examples())

    def _gather(self) -> dict[str, Examples]:
        types = {self._strategy.examples_key(event_type): event_type for event_type in self._schema.types}
        while True:
            with self._store.reading() as connection:
                stored = stored_examples(connection, list(types))
            if len(stored) == len(types):
                return {event_type.name: Examples.model_validate_json(stored[key]) for key, event_type in types.items()}
            # A local model has the cores to itself, and each type that it finishes is safe from Ctrl-C.
            with ThreadPoolExecutor(1 if self._strategy.in_process else WRITERS) as pool:
                writing = [
                    pool.submit(copy_context().run, self._write, key, types[key]) for key in types if key not in stored
                ]
                wait(writing, return_when=FIRST_EXCEPTION)
                pool.shutdown(cancel_futures=True)
            if errors := [error for future in writing if not future.cancelled() and (error := future.exception())]:
                # A failed call pauses the others, and their pause would hide its cause.
                raise min(errors, key=lambda error: type(error) is Postponed)
            if not all(future.result() for future in writing) and self._stopping.wait(0.1):
                raise Postponed("the worker is stopping", 0)

    def _write(self, key: str, event_type: EventType) -> bool:
        if self._stopping.is_set() or not self._store.run(
            lambda connection: claim_examples(connection, key, self._worker)
        ):
            return False
        try:
            body = self._agents.write_examples(event_type).model_dump_json()
            self._store.run(lambda connection: save_examples(connection, key, body))
        except BaseException:
            with suppress(StoreUnavailable):
                self._store.run(lambda connection: abandon_examples(connection, key, self._worker))
            raise
        return True
