"""Time the pages against a large store.

Usage: python ops/measure_pages.py [--postgresql] [--documents 100000]

The store is a throwaway one, filled by bulk inserts with invented articles of about 3,000 characters from 50 feeds
over two years. Each article has three events. Its breach is shared with two other articles, its ransom demand is its
own, and its warning is hypothetical; one breach has 2,000 sources. A real `eventwire serve` answers over loopback.
The exit code is 1 if any answer took 300 ms or more.
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx2
from sqlalchemy import insert

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from eventwire.incidents.accounts import amended
from eventwire.incidents.reports import Origin, read_reports
from eventwire.schemas.entity import entity_id
from eventwire.schemas.incident import Account
from eventwire.schemas.value import digest
from eventwire.store import incidents
from eventwire.store.database import Connection, Store
from eventwire.store.records import EVENTS
from eventwire.store.tables.core import documents, extractions, records, texts
from eventwire.store.tables.incidents import reports
from support.servers import Postgres, free_port
from support.stories import CASIE, MONDAY, story

TARGET_MS = 300
BIG_STORY = 2000
FIRM, DOCUMENT = "Xxxxxxxxxxxx", "d" * 24
SYLLABLES = ("bel", "cor", "dun", "fen", "gal", "hol", "jas", "kel", "lor", "mar", "nim", "ost", "pra", "sul", "tev")
TEXT, MENTIONS = story(
    "{attacker Intruders} [Databreach stole] {number_of_data 48,000} {compromised_data customer records} from "
    f"{{victim {FIRM} Freight}} on {{time Friday}}, the company said. |{{attacker A gang}} later [Ransom demanded] "
    f"{{price $2 million}} from {{victim {FIRM} Freight}}. |{{attacker Criminals}} could [Phishing impersonate] "
    f"{{trusted_entity {FIRM} Freight}} in emails. "
    + "Deliveries ran on time, and the port stayed open all week. "
    * 47
)
REPORTS = read_reports(Origin(DOCUMENT, "casie", TEXT, None, MONDAY, MONDAY), MENTIONS, CASIE)
ACCOUNTS = [report.account.model_dump_json() for report in REPORTS]
FOUND = EVENTS.dump_json(MENTIONS).decode()


def breach_of(number: int) -> int:
    """The first article that told of this article's breach."""
    return 0 if number < BIG_STORY else max(BIG_STORY, number - number % 3)


def firm_of(number: int) -> str:
    """As long as the placeholder, so that offsets hold."""
    return "".join(random.Random(breach_of(number)).choices(SYLLABLES, k=4)).capitalize()


def load(connection: Connection, numbers: range, total: int) -> None:
    rows: dict[object, list[dict[str, object]]] = {
        table: [] for table in (documents, texts, extractions, records, reports)
    }
    opened: dict[int, Account] = {}
    for number in numbers:
        firm, key, extraction = firm_of(number), digest("document", number), digest("extraction", number)
        when = datetime(2024, 3, 1, tzinfo=UTC) + timedelta(days=730 * number / total)
        source, at = f"https://feed{number % 50}.example/rss", when.timestamp()
        details = {
            "title": f"{firm} Freight reports a theft",
            "url": f"{source}/{number}",
            "published": when.isoformat(),
        }
        rows[documents].append({"id": key, "source": source, "digest": key, "revision": 1, "updated_at": at, **details})
        rows[texts].append({"document_id": key, "revision": 1, "text": TEXT.replace(FIRM, firm)})
        rows[extractions].append(
            {
                "id": extraction,
                "document_id": key,
                "revision": 1,
                "snapshot_id": "",
                "profile": "casie",
                "label": firm,
            }
            | {"lane": "shared", "priority": 1, "status": "done", "submitted_at": at}
            | {"events": FOUND.replace(FIRM, firm)}
        )
        rows[records].append({"document_id": key, "profile": "casie", "extraction_id": extraction, "submitted_at": at})
        for kind, template in enumerate(ACCOUNTS):
            first = number if kind else breach_of(number)
            told = template.replace(FIRM, firm).replace(FIRM.lower(), firm.lower()).replace(DOCUMENT, key)
            told = told.replace(entity_id(f"{FIRM.lower()}freight"), entity_id(f"{firm.lower()}freight"))
            rows[reports].append(
                {"document_id": key, "profile": "casie", "incident": 3 * first + kind + 1, "account": told}
                | {"extraction_id": extraction, "source": source, "reported": at}
            )
            if first == number:
                count = 1 if kind else 3 if number else BIG_STORY
                opened[3 * number + kind + 1] = amended(
                    Account.model_validate_json(told),
                    id=digest("incident", number, kind),
                    confidence=0.5 + number % 50 / 100,
                    first_reported=when,
                    last_reported=when,
                    sources=count,
                    mentions=count,
                )
    for table, values in rows.items():
        connection.execute(insert(table), values)
    incidents.reserve(connection, 3 * len(numbers))
    incidents.save(connection, [incidents.Revision(*pair, keys=()) for pair in opened.items()], list(opened))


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
        "article": (f"/articles/{digest('document', middle)}", firm_of(middle)),
        "articles": ("/articles", "reports a theft"),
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


def fill(url: str, total: int) -> None:
    with Store(url) as store:
        for start in range(0, total, 1000):
            with store.transaction() as connection:
                load(connection, range(start, min(total, start + 1000)), total)
        if not store.is_sqlite:
            with store.statement() as connection:
                connection.exec_driver_sql("VACUUM ANALYZE")  # as autovacuum would have, in a store that grew slowly


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--postgresql", action="store_true", help="use a private PostgreSQL server instead of SQLite")
    parser.add_argument("--documents", type=int, default=100_000, help=f"more than {2 * BIG_STORY}")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        db = stack.enter_context(Postgres()).url if options.postgresql else f"sqlite:///{folder}/pages.db"
        fill(db, options.documents)
        sys.exit(measure(stack.enter_context(serving(db)), options.documents) >= TARGET_MS)
