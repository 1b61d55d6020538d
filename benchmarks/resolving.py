"""Time `resolve` alone, for one profile.

Usage: python -m benchmarks.resolving [--articles 2000] [--batch 100] [--db URL] [--profile]

The articles are the race's, with the events that the stand-in gives. Each batch is put into the queue as the last
window's worker leaves it, which is not timed. One `resolve` task then takes it and admits the next. Without `--db` the
store is a new PostgreSQL with durable commits. The first batch loads the word lists, and is left out.
"""

import argparse
import cProfile
import gc
import pstats
import time
from contextlib import ExitStack, nullcontext
from typing import Any

import structlog
from sqlalchemy import event

import eventwire
from eventwire.resolving.draining import BATCH, drain
from eventwire.schemas.event import unresolved
from eventwire.store.database import Store
from support.labels import Labels
from support.model_server import ModelServer
from support.servers import Postgres
from support.waiting import Backlog

from . import corpus


def extracted(count: int) -> list[dict[str, Any]]:
    labelled = corpus.articles()[:count]
    texts = [{key: row.get(key) for key in ("id", "title", "published", "text")} for row in labelled]
    with ModelServer() as server:
        server.respond = Labels(labelled, drafts=True)
        records = eventwire.extract(texts, schema="casie", model="m", base_url=server.url, db=":memory:")
    rows = [row | {"events": list(map(unresolved, record.events))} for row, record in zip(texts, records, strict=True)]
    return [rows[number % len(rows)] for number in range(count)]


def measure(store: Store, articles: list[dict[str, Any]], batch: int, profiler: cProfile.Profile | None) -> None:
    backlog, statements = Backlog(store, articles, batch), []
    drain(backlog.context, backlog.read()[0])
    event.listen(store.engine, "before_cursor_execute", lambda *_: statements.append(1))
    count, asked, seconds, cpu = 0, 0, 0.0, 0.0
    while step_ids := backlog.read():
        statements.clear()
        started, used = time.perf_counter(), time.process_time()
        with profiler or nullcontext():
            ending = drain(backlog.context, step_ids[0])
        seconds, cpu = seconds + time.perf_counter() - started, cpu + time.process_time() - used
        if ending != f"finished {len(step_ids)}":
            raise SystemExit(f"a batch of {len(step_ids)} ended with: {ending}")
        count, asked = count + len(step_ids), asked + len(statements)
    print(f"{count:,} {corpus.NAME} articles in batches of {batch}: {count / seconds:.0f} a second")
    print(f"For an article: {1000 * cpu / count:.2f} ms of the worker's CPU")
    if not store.is_sqlite:  # on SQLite, most go straight to the driver
        print(f"For a batch: {asked * batch / count:.1f} statements")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--articles", type=int, default=2000)
    parser.add_argument("--batch", type=int, default=BATCH)
    parser.add_argument("--db", help="a store to add to, such as a copy of one that large_store.py has filled")
    parser.add_argument("--profile", action="store_true", help="also print where the time goes, which slows it")
    options = parser.parse_args()
    gc.set_threshold(20_000, 20, 20)  # as in a worker
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger("warning"))
    articles, profiler = extracted(options.articles + options.batch), cProfile.Profile() if options.profile else None
    with ExitStack() as exits:
        store = exits.enter_context(Store(options.db or exits.enter_context(Postgres(fsync=True)).url))
        measure(store, articles, options.batch, profiler)
    if profiler:
        pstats.Stats(profiler).sort_stats("cumulative").print_stats(60)


if __name__ == "__main__":
    main()
