"""Taking a profile's waiting articles in batches. One transaction makes a batch final, with its incidents and alerts.

Whoever has taken a batch looks at the queue again afterwards. So a message that finds another at work can be dropped.
"""

import json
import time
from collections.abc import Sequence
from functools import partial

import structlog
from pydantic import ValidationError

from ..engine.claims import COMMIT_PATIENCE, MAX_CRASHES, SUSPECT_AFTER
from ..engine.context import Context, StepReport
from ..schemas.document import storable
from ..schemas.errors import ConfigurationError, StoreUnavailable
from ..schemas.ontology import Schema
from ..schemas.work import Obstacle, QueuedStep
from ..store.database import Connection, allow_silence
from ..store.documents.records import stored_events
from ..store.incidents import incidents
from ..store.work import extractions, readings, reruns, waiting
from ..store.work.steps import RESEND_AFTER
from ..store.work.waiting import Queue, Waiting
from .corrections import inherit_rulings
from .jobs import Assembled
from .resolution import Article, Resolution

log = structlog.get_logger()

BATCH = 100
"""Articles in one transaction."""
BUSY = 8
"""With fewer documents under way, none waits for others."""
LONGEST_PAUSE = 0.5
TURN = 5.0
"""Seconds after which a task hands its queue on in a new message."""
LONG_TEXT = 100_000
"""Characters of an article that may take seconds to place."""

Finished = tuple[Waiting, Assembled]


def drain(context: Context, step_id: str) -> str:
    """Empty the queue that a step is in. The answer is what Flower shows as the task's result."""
    count, profile, deadline = 0, None, time.monotonic() + TURN
    try:
        while True:
            with context.store.reading() as connection:
                queue = waiting.queue(connection, context.lane, step_id, profile)
            if queue is None or not queue.is_free:
                break
            profile = queue.profile
            if context.stopping.is_set():
                return "left for another worker"
            if time.monotonic() > deadline:
                context.send("resolve", queue.step_id)
                break
            may_gather = profile in context.draining  # somebody is waiting to see a first result
            if not context.draining[profile].acquire(blocking=False):
                break
            context.running.add(queue.step_id)
            try:
                count += _take_turn(context, queue, may_gather)
            finally:
                context.running.discard(queue.step_id)
                context.draining[profile].release()
    except StoreUnavailable as error:
        log.warning("step left for the sweeper", step=step_id, reason=str(error))
        return "the store is unavailable"
    return f"finished {count}" if count else "in another task's batch"


def _take_turn(context: Context, queue: Queue, may_gather: bool) -> int:
    if may_gather and queue.running >= BUSY:
        # In a quarter of an article's time a quarter of the window gathers, and the rest keeps the slots full.
        context.stopping.wait(min(LONGEST_PAUSE, queue.took / 4) - queue.waited)
    size = BATCH if queue.crashes < SUSPECT_AFTER else 1
    if queue.waited > RESEND_AFTER:  # perhaps because one of them kills its workers
        context.store.run(lambda c: waiting.sign(c, context.lane, queue, size, SUSPECT_AFTER, context.worker))
    died = f"{queue.crashes} workers died or froze while running its resolve step"
    count = _finish(context, queue, size, died if queue.crashes >= MAX_CRASHES else None)
    if not count:  # another transaction has their rows
        context.stopping.wait(0.02)
    return count


def _finish(context: Context, queue: Queue, size: int, failure: str | None = None) -> int:
    """A batch that fails is taken again one by one. An article that fails by itself ends with no incidents."""
    started, taken = time.monotonic(), list[Waiting]()

    def commit(connection: Connection) -> tuple[list[Finished], list[QueuedStep]]:
        if not waiting.begin(connection, context.lane, queue.profile):
            return [], []
        incidents.lock(connection, queue.profile)
        taken[:] = _one_for_each_document(
            waiting.take(connection, context.lane, queue, size, SUSPECT_AFTER if size > 1 else 0)
        )
        if not taken:
            return [], []
        resolution = Resolution(connection)
        finished = _conclude(connection, resolution, schema, taken, failure)
        queued = extractions.admit(connection, context.lane, queue.route, window)
        resolution.write()
        return finished, queued

    try:
        schema, window = context.snapshot(queue.snapshot_id).ontology, context.window(queue.route)
        finished, queued = context.store.run(commit, COMMIT_PATIENCE)
    except StoreUnavailable:
        raise
    except Exception as error:
        if size > 1:
            step_ids = [article.step_id for article in taken] or [queue.step_id]
            return sum(_finish(context, queue._replace(step_id=step_id), 1) for step_id in step_ids)
        return _give_up(context, queue, error, has_given_up=failure is not None)
    context.dispatch(queued)
    _report(context, finished, time.monotonic() - started)
    return len(finished)


def _give_up(context: Context, queue: Queue, error: Exception, has_given_up: bool) -> int:
    if isinstance(error, ConfigurationError):
        obstacle = Obstacle("configuration", storable(str(error)))
        context.refuse(queue.route, error)
    else:
        log.error("step raised an unexpected error", step=queue.step_id, exc_info=error)
        reason = f"an internal error in the resolve step: {type(error).__name__}: {storable(str(error))}"[:500]
        if not has_given_up:
            return _finish(context, queue, 1, reason)
        obstacle = Obstacle("error", reason)
    context.store.run(partial(waiting.set_aside, step_id=queue.step_id, obstacle=obstacle))
    return 0


def _one_for_each_document(articles: Sequence[Waiting]) -> list[Waiting]:
    """One extraction may change whether another of its document is the record, so that one waits for the next batch."""
    first: dict[str, Waiting] = {}
    for article in articles:
        first.setdefault(article.document.document_id, article)
    return list(first.values())


def _conclude(
    connection: Connection, resolution: Resolution, schema: Schema, taken: Sequence[Waiting], failure: str | None
) -> list[Finished]:
    if any(len(article.text) > LONG_TEXT for article in taken):
        allow_silence(connection)
    finished = []
    for article in taken:
        assembled = _assembled(article, failure)
        finished.append((article._replace(is_record=_becomes_record(connection, article, assembled)), assembled))
    # A failed revision withdraws nothing.
    results = [(article, assembled) for article, assembled in finished if article.is_record and assembled.is_result]
    readings.save(connection, [(article.document, assembled.status) for article, assembled in results])
    published: dict[str, Article] = {}
    for article, assembled in () if failure else results:
        if article.has_reviewed_copy:
            inherit_rulings(connection, article.document)
        published[article.step_id] = assembled.article(article.document, schema, article.text)
    resolution.place(list(published.values()))
    extractions.finish(connection, [_row(*pair, published.get(pair[0].step_id)) for pair in finished])
    waiting.close(connection, [article.step_id for article in taken])
    return finished


def _assembled(article: Waiting, failure: str | None) -> Assembled:
    """After a `failure` the events are kept, since they were paid for, and `retry` resolves them with no model call."""
    try:
        assembled = Assembled.model_validate_json(article.job)
    except ValidationError:
        if not failure:
            raise
        return Assembled(status="failed", error=failure)
    if article.document.duplicate_of:
        return Assembled(status="duplicate", tally=assembled.tally)
    if failure and assembled.is_result:
        error = f"its events were not grouped into incidents: {failure}"
        return assembled.model_copy(update={"status": "partial", "error": error})
    return assembled


def _becomes_record(connection: Connection, article: Waiting, assembled: Assembled) -> bool:
    document = article.document
    if assembled.status in ("partial", "failed") and readings.keep_whole(connection, [document.extraction_id]):
        return False
    is_rerun = document.purpose == "rerun" and assembled.is_result
    return article.is_record or (is_rerun and reruns.take_over(connection, document))


def _row(article: Waiting, assembled: Assembled, published: Article | None) -> extractions.Ending:
    document, error = article.document, assembled.error
    if error and document.read_before == "done" and document.purpose != "trial" and not article.is_record:
        error = f"{error.rstrip('.')}; the earlier result stays"
    is_corrected = published is not None and published.is_reviewed
    return extractions.Ending(
        id=document.extraction_id,
        status=assembled.status,
        error=error,
        events=stored_events(published.resolved if published and not is_corrected else assembled.as_extracted()),
        tally=json.dumps(assembled.tally, separators=(",", ":")),
        corrected=stored_events(published.resolved) if published and is_corrected else None,
    )


def _report(context: Context, finished: Sequence[Finished], seconds: float) -> None:
    for article, assembled in finished:
        document, tally = article.document, {"events": len(assembled.events)}
        error = {"error": assembled.error} if assembled.error else {}
        where = {"document": document.document_id, "step": article.step_id, "stage": "resolve"}
        log.info("document finished", **where, status=assembled.status, **tally, **error)
        for listener in context.on_finished if article.is_record else ():
            listener(document.extraction_id)
        for observer in context.on_step:
            observer(StepReport("resolve", seconds / len(finished), assembled.status, tally, ()))
