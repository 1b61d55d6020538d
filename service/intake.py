"""Storing a stream of documents in batches, without making a slow stream wait for a batch to fill."""

import queue
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from ..schemas.document import Document, size_error
from ..schemas.errors import InputError
from ..schemas.work import BULK, LIVE, SHARED, Purpose, Submitted
from ..settings.snapshot import Target
from ..store.database import Connection, Store
from ..store.documents.documents import submit

BATCH_DOCUMENTS = 500
BATCH_CHARACTERS = 2_000_000
BATCH_SECONDS = 0.2
LIVE_UP_TO = 100

Input = Document | InputError


def take_in(
    inputs: Iterable[Input],
    store: Store,
    targets: Sequence[Target],
    priority: str | None,
    lane: str = SHARED,
    redo_pruned: bool = False,
    purpose: Purpose = "record",
) -> Iterator[list[Submitted | InputError]]:
    """Store the inputs in order, each for every target, yielding each batch once it is committed."""

    def store_all(connection: Connection, documents: list[Document], urgency: int) -> list[list[Submitted]]:
        return [
            submit(connection, documents, target, priority=urgency, lane=lane, redo_pruned=redo_pruned, purpose=purpose)
            for target in targets
        ]

    count = 0
    for batch in batches(inputs):
        documents = [item for item in batch if isinstance(item, Document)]
        count += len(documents)
        live = priority == "live" or (priority is None and count <= LIVE_UP_TO)
        by_target = (
            store.run(partial(store_all, documents=documents, urgency=LIVE if live else BULK)) if documents else []
        )
        by_document = zip(*by_target, strict=True)
        yield [result for item in batch for result in (next(by_document) if isinstance(item, Document) else [item])]


def batches(inputs: Iterable[Input]) -> Iterator[list[Input]]:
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
