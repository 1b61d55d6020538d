"""Measure what matching against 5,000 watched names adds to a document's processor time.

Usage: make bench ARGS="matching DB [--documents 100000] [--articles 300]"

Fill the store with large_store.py first. This adds to it, so give it a copy. New articles go through the whole chain,
with a simulated model that answers at once from another process, so that the document's cost is Eventwire's alone.
The time spent in `raise_alerts` is compared with all the rest. Sending is not counted. The exit code is 1 if matching
adds 5% or more when one article in ten is about a watched name.
"""

import argparse
import multiprocessing
import sys
import time
import uuid
from multiprocessing.connection import Connection
from typing import Any

import eventwire
from eventwire.resolving import resolution
from support.labels import Labels
from support.model_server import ModelServer
from support.web import article

from .large_store import FIRM, MARKED, watch

TARGET = 0.05
SHARES = {"no article": 0, "one article in ten": 10, "every article": 1}
"""Which are about a watched name."""


def answer(articles: list[dict[str, Any]], pipe: Connection) -> None:
    with ModelServer() as server:
        server.respond = Labels(articles, drafts=True)
        pipe.send(server.url)
        pipe.recv()


def measure(db: str, articles: list[dict[str, Any]]) -> tuple[float, float]:
    """Milliseconds for an article: matching, and everything else."""
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=answer, args=(articles, theirs), daemon=True).start()
    settings = {"schema": "casie", "model": "m", "base_url": ours.recv(), "db": db}
    texts = [{key: value for key, value in labelled.items() if key != "events"} for labelled in articles]
    raise_alerts, spent = resolution.raise_alerts, []

    def timed(*arguments: Any, **options: Any) -> None:
        started = time.thread_time()
        raise_alerts(*arguments, **options)
        spent.append(time.thread_time() - started)

    eventwire.extract(texts[:10], **settings)  # loads the libraries and word lists
    resolution.raise_alerts, started = timed, time.process_time()
    records = eventwire.extract(texts[10:], **settings)
    total, resolution.raise_alerts = time.process_time() - started, raise_alerts
    ours.send(None)
    if not spent or not all(record.events for record in records):
        sys.exit("some articles gave no event, or were not matched")
    return 1000 * sum(spent) / len(records), 1000 * (total - sum(spent)) / len(records)


def news(firms: list[str], count: int, every: int) -> list[dict[str, Any]]:
    run = uuid.uuid4().hex[:6]
    victims = [firms.pop() if every and number % every == 0 else f"Newco{run}{number}x" for number in range(count + 10)]
    return [article(MARKED.replace(FIRM, victim) + run, published="2026-09-01") for victim in victims]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("db")
    parser.add_argument("--documents", type=int, default=100_000, help="in the store")
    parser.add_argument("--articles", type=int, default=300, help="for each case")
    options = parser.parse_args()
    watched, added = watch(options.db, options.documents), {}
    print(f"{'about a watched name':24}{'matching, ms':>14}{'the rest, ms':>14}{'adds':>8}")
    for name, every in SHARES.items():
        matching, rest = measure(options.db, news(watched, options.articles, every))
        added[name] = matching / rest
        print(f"{name:24}{matching:14.2f}{rest:14.1f}{added[name]:8.1%}", flush=True)
    sys.exit(added["one article in ten"] >= TARGET)
