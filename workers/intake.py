"""Storing a stream of documents in batches, without making a slow stream wait for a batch to fill."""

import queue
import threading
import time
from collections.abc import Iterable, Iterator

from ..schemas.document import Document, size_error
from ..schemas.errors import InputError
from ..schemas.work import BULK, LIVE, SHARED, Submitted
from ..settings.all import Settings
from ..settings.snapshot import Snapshot
from ..store.database import Store
from ..store.documents import submit

BATCH_DOCUMENTS = 500
BATCH_CHARACTERS = 2_000_000
BATCH_SECONDS = 0.2
LIVE_UP_TO = 100

Input = Document | InputError


def take_in(
    inputs: Iterable[Input],
    store: Store,
    snapshot: Snapshot,
    settings: Settings,
    lane: str = SHARED,
    redo_pruned: bool = False,
) -> Iterator[list[Submitted | InputError]]:
    """Store the inputs in order, yielding each batch once it is committed."""
    count = 0
    for batch in _batches(inputs):
        documents = [item for item in batch if isinstance(item, Document)]
        count += len(documents)
        live = settings.priority == "live" or (settings.priority is None and count <= LIVE_UP_TO)
        stored = iter(_store(store, documents, snapshot, LIVE if live else BULK, lane, redo_pruned))
        yield [next(stored) if isinstance(item, Document) else item for item in batch]


def _store(
    store: Store, documents: list[Document], snapshot: Snapshot, priority: int, lane: str, redo_pruned: bool
) -> list[Submitted]:
    if not documents:
        return []
    return store.run(
        lambda connection: submit(
            connection, documents, snapshot, priority=priority, lane=lane, redo_pruned=redo_pruned
        )
    )


def _batches(inputs: Iterable[Input]) -> Iterator[list[Input]]:
    arrivals: queue.Queue[Input | BaseException | None] = queue.Queue(maxsize=8)
    abandoned = threading.Event()
    threading.Thread(target=_read, args=(inputs, arrivals, abandoned), name="eventwire-reader", daemon=True).start()
    batch: list[Input] = []
    size, deadline = 0, 0.0
    try:
        while True:
            try:
                item = arrivals.get(timeout=max(0.0, deadline - time.monotonic()) if batch else None)
            except queue.Empty:
                pass
            else:
                if item is None or (isinstance(item, BaseException) and not isinstance(item, InputError)):
                    if batch:
                        yield batch
                    if item is None:
                        return
                    raise item
                if not batch:
                    size, deadline = 0, time.monotonic() + BATCH_SECONDS
                batch.append(item)
                size += len(item.text) if isinstance(item, Document) else 0
            if len(batch) >= BATCH_DOCUMENTS or size >= BATCH_CHARACTERS or time.monotonic() >= deadline:
                yield batch
                batch = []
    finally:
        abandoned.set()
        while not arrivals.empty():
            arrivals.get()


def _read(
    inputs: Iterable[Input], arrivals: "queue.Queue[Input | BaseException | None]", abandoned: threading.Event
) -> None:
    try:
        for item in inputs:
            if abandoned.is_set():
                return
            refusal = size_error(item.source_id or item.source, item.text) if isinstance(item, Document) else None
            arrivals.put(refusal or item)
    except BaseException as error:
        arrivals.put(error)
    else:
        arrivals.put(None)
