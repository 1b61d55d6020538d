"""Time the pages and searches against a large store.

Usage: make bench ARGS="pages [--postgresql | --db DB] [--documents 100000]"

The store is a throwaway one, filled by large_store.py, or one that it filled before. It gets a watchlist of 5,000 of
its firms, each with an alias. A real `eventwire serve` answers over loopback.
In a throwaway store, `delete` and `prune` are then timed too.
The exit code is 1 if any answer took 300 ms or more.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta

import httpx2

from eventwire.schemas.entity import entity_id
from eventwire.schemas.value import digest
from eventwire.store.database import Store
from eventwire.store.incidents.incidents import reserve
from support.servers import Postgres, free_port

from .large_store import BIG_STORY, breach_of, fill, firm_of, time_of, watch

TARGET_MS = 300
SEARCHES = ("hospital ransom", "earthquake OR flood", "covid", "saddam", "elect* -president", '"said the of"')
"""In the real news: rare, common, only late, only early, a prefix, and an absent phrase of the commonest words."""


@contextmanager
def serving(url: str) -> Iterator[httpx2.Client]:
    port = free_port()
    command = [sys.executable, "-m", "eventwire", "serve", "--db", url, "--port", str(port), "--log-level", "warning"]
    with (
        subprocess.Popen(command) as server,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client,
    ):
        try:
            while server.poll() is None:
                with suppress(httpx2.TransportError):
                    client.get("/healthz")
                    break
                time.sleep(0.2)
            yield client
        finally:
            server.terminate()


def measure(client: httpx2.Client, total: int) -> float:
    """Prints each page's times, and returns the slowest of all."""
    middle = breach_of(total // 2)
    pages = {
        "list": ("/", "Freight"),
        "list, far back": (f"/?cursor={3 * (total // 10) + 2}", "Freight"),
        "list, one feed": ("/?source=https://feed7.example/rss", "Freight"),
        "list, four filters": ("/?type=Ransom&min_confidence=0.9&since=2024-06-01&until=2025-06-01", "Freight"),
        "search, a name": (f"/?q={firm_of(middle)}", f"{firm_of(middle)} Freight"),
        "search, no match": ("/?q=zeppelin", "No incident matches"),
        "search, a word in all": ("/?q=freight", "Freight"),
        "search, common words, a feed": ("/?q=stole+customer+rec&source=https://feed7.example/rss", "Freight"),
        "incident": (f"/incidents/{digest('incident', middle, 0)}", firm_of(middle)),
        f"incident, {BIG_STORY} sources": (f"/incidents/{digest('incident', 0, 0)}", firm_of(0)),
        "entity": (f"/entities/{entity_id(firm_of(middle).lower() + 'freight')}", firm_of(middle)),
        "article": (f"/articles/{digest('document', middle)}", firm_of(middle)),
        "articles": ("/articles", "reports a theft"),
        "articles, a name": (f"/articles?q={firm_of(middle)}+freight", f"<mark>{firm_of(middle)}</mark>"),
        "articles, no match": ("/articles?q=zeppelinx", "have these words"),
        "articles, a word in all": ("/articles?q=freight", "<mark>Freight</mark>"),
        "articles, a phrase in all": ('/articles?q="the+company+said"', "<mark>the company said</mark>"),
        **{f"articles, {words}": (f"/articles?q={words}", "<h1>Articles") for words in SEARCHES},
        **{f"records, {words}": (f"/api/v1/records?search={words}", "next_cursor") for words in SEARCHES},
        "watchlists": ("/watchlists", "Sends nothing"),
        "a watchlist": ("/watchlists/suppliers", "Freight"),
        "a watchlist's form": ("/watchlists/suppliers/edit", "Freight"),
        "list, a watchlist": ("/?watchlist=suppliers", "Freight"),
        "list, a watchlist and a word": ("/?watchlist=suppliers&q=freight&type=Ransom", "Freight"),
        "list, only named": ("/?named=true", "Freight"),
        "Atom, a watchlist": ("/api/v1/feed?watchlist=suppliers", "Freight"),
        "review queue": ("/review", "Freight"),
        "review sample": ("/review/sample", "Freight"),
        "what to join with": (f"/incidents/{digest('incident', middle, 0)}/join", "Freight"),
        "status": ("/status", f"{total:,}"),
    }
    slowest = 0.0
    print(f"{'ms':32}{'first':>8}{'median':>8}{'slowest':>8}")
    for name, (address, expected) in pages.items():
        times = []
        for _ in range(20):
            started = time.perf_counter()
            answer = client.get(address)
            times.append(1000 * (time.perf_counter() - started))
            if expected not in answer.raise_for_status().text:
                sys.exit(f"{address} does not show {expected!r}")
        print(f"{name:32}{times[0]:8.0f}{statistics.median(times):8.0f}{max(times):8.0f}", flush=True)
        slowest = max(slowest, *times)
    return slowest


def time_upkeep(url: str, total: int) -> None:
    """Each command as a user runs it, beside a writer that stands for the workers."""
    commands = {
        "delete, one article": ["delete", digest("document", total // 2)],
        "delete, one of many sources": ["delete", digest("document", 1)],
        "prune, nothing": ["prune", "--older-than", "36500"],
        "prune, a twentieth": ["prune", "--older-than", str((datetime.now(UTC) - time_of(1, 20)) / timedelta(1))],
    }
    print(f"{'s':32}{'took':>8}{'longest wait of a writer':>26}")
    with Store(url) as store:
        for name, arguments in commands.items():
            started, longest = time.perf_counter(), 0.0
            line = [sys.executable, "-m", "eventwire", *arguments, "--db", url, "--yes"]
            with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as command:
                while command.poll() is None:
                    asked = time.perf_counter()
                    store.run(lambda connection: reserve(connection, 0), durable=False)
                    longest = max(longest, time.perf_counter() - asked)
                    time.sleep(0.02)
                said = command.communicate()[1].strip()
            if command.returncode:
                sys.exit(said)
            print(f"{name:32}{time.perf_counter() - started:8.1f}{longest:26.1f}  {said}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--postgresql", action="store_true", help="use a private PostgreSQL server instead of SQLite")
    parser.add_argument("--db", help="a store that large_store.py has filled with as many documents")
    parser.add_argument("--documents", type=int, default=100_000, help=f"more than {2 * BIG_STORY}")
    options = parser.parse_args()
    with ExitStack() as stack:
        db = options.db
        if db is None:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            db = stack.enter_context(Postgres()).url if options.postgresql else f"sqlite:///{folder}/pages.db"
            fill(db, options.documents)
        watch(db, options.documents)
        with serving(db) as client:
            slowest = measure(client, options.documents)
        if not options.db:
            time_upkeep(db, options.documents)
        sys.exit(slowest >= TARGET_MS)
