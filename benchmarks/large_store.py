"""Fill a store by bulk inserts, with no model, for measurements.

Usage: python -m benchmarks.large_store DB [--documents 100000]

The articles have about 3,000 characters, and come from 50 feeds over two years, under the profile `casie`. Each opens
with three invented events. Its breach is shared with two other articles, its ransom demand is its own, and its warning
is hypothetical; one breach has 2,000 sources. Every victim is called "Something Freight", so that one name is in all.

The rest is real news, where the 100,000 items of Wikipedia's Current events are at hand: an item of its own, and as
many of the following ones as fill it. Otherwise it is one sentence, repeated.
"""

import argparse
import gzip
import itertools
import json
import random
import time
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from functools import cache, reduce

from sqlalchemy import Table, insert, text

from eventwire.alerts.watchlists import add_watchlist
from eventwire.engine.indexing import catch_up
from eventwire.incidents.grouping.candidates import filed_under
from eventwire.incidents.reports import Origin, read_reports
from eventwire.incidents.summary.sums import add, amended
from eventwire.profiles.snapshots import make_snapshot
from eventwire.schemas.entity import Spelling, entity_id
from eventwire.schemas.incident import Summary
from eventwire.schemas.value import digest
from eventwire.schemas.watchlist import WatchedName, Watchlist
from eventwire.settings.loading import load_settings
from eventwire.store.database import Connection, Store
from eventwire.store.documents.records import EVENTS
from eventwire.store.incidents import entities, incidents
from eventwire.store.profiles.snapshots import save_snapshot
from eventwire.store.tables.core import documents, extractions, records, texts
from eventwire.store.tables.incidents import reports
from eventwire.text.wording import term_of
from support.labels import SHARED
from support.stories import CASIE, MONDAY, story

BIG_STORY, WATCHED = 2000, 5000
FIRM, DOCUMENT = "Xxxxxxxxxxxx", "d" * 24
SYLLABLES = ("bel", "cor", "dun", "fen", "gal", "hol", "jas", "kel", "lor", "mar", "nim", "ost", "pra", "sul", "tev")
NEWS = SHARED / "data/news/current-events.jsonl.gz"
FILLING = "Deliveries ran on time, and the port stayed open all week. " * 47
MARKED = (
    "{attacker Intruders} [Databreach stole] {number_of_data 48,000} {compromised_data customer records} from "
    f"{{victim {FIRM} Freight}}, the company said. |{{attacker A gang}} later [Ransom demanded] "
    f"{{price $2 million}} from {{victim {FIRM} Freight}}. |{{attacker Criminals}} could [Phishing impersonate] "
    f"{{trusted_entity {FIRM} Freight}} in emails. {FILLING}"
)
TEXT, MENTIONS = story(MARKED)
REPORTS = read_reports(Origin(DOCUMENT, "casie", TEXT, None, MONDAY, MONDAY), MENTIONS, CASIE)
SUMMARIES = [report.summary for report in REPORTS]
TOLD = [summary.model_dump_json(exclude_defaults=True) for summary in SUMMARIES]
SUMS = {count: reduce(add, [SUMMARIES[0]] * count).model_dump_json() for count in (1, 2, 3, BIG_STORY)}
FOUND = EVENTS.dump_json(
    [report.events[0].model_copy(update={"incident_id": report.summary.incident.id}) for report in REPORTS]
).decode()
FIRM_ID = entity_id(f"{FIRM.lower()}freight")


def breach_of(number: int) -> int:
    """The first article that told of this article's breach."""
    return 0 if number < BIG_STORY else number - (number - BIG_STORY) % 3


def firm_of(number: int) -> str:
    """As long as the placeholder, so that offsets hold."""
    return "".join(random.Random(breach_of(number)).choices(SYLLABLES, k=4)).capitalize()


def text_of(number: int) -> str:
    items, rest = _news(), ""
    for place in itertools.count(number):
        if len(rest) >= len(FILLING):
            break
        rest += items[place % len(items)] + " "
    return TEXT.replace(FIRM, firm_of(number)).replace(FILLING, rest)


@cache
def _news() -> list[str]:
    if not NEWS.exists():
        return [FILLING]
    with gzip.open(NEWS, "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def time_of(number: int, total: int) -> datetime:
    return datetime(2024, 3, 1, tzinfo=UTC) + timedelta(seconds=730 * 86400 * number // total)


def fill(url: str, total: int) -> None:
    snapshot = make_snapshot(load_settings(model="m"), CASIE)
    with Store(url) as store:
        store.run(lambda connection: save_snapshot(connection, snapshot))
        for start in range(0, total, 1000):
            with store.transaction() as connection:
                _load(connection, range(start, min(total, start + 1000)), total, snapshot.id)
        size, started = _size(store), time.process_time()
        catch_up(store)
        seconds, grown = time.process_time() - started, _size(store) - size
        print(f"{total:,} articles, {'real' if NEWS.exists() else 'invented'} news, {size / total:,.0f} bytes each.")
        print(f"The search index adds {grown / total:,.0f} bytes, and {1000 * seconds / total:.2f} ms of CPU here.")
        if not store.is_sqlite:
            with store.statement() as connection:
                connection.exec_driver_sql("VACUUM ANALYZE")  # as autovacuum would have, in a store that grew slowly


def watch(url: str, total: int, **options: object) -> list[str]:
    """Add the watchlist `suppliers`, with firms from all over the store and an alias for each. Returns the firms."""
    firms = sorted({firm_of(number) for number in range(BIG_STORY, total, 3)})
    chosen = random.Random(0).sample(firms, min(WATCHED, len(firms)))
    names = [WatchedName(name=f"{firm} Freight Ltd", aliases=(f"{firm} Lines",)) for firm in chosen]
    with Store(url) as store:
        add_watchlist(store, Watchlist.model_validate({"name": "suppliers", **options}), names)
    return chosen


def _size(store: Store) -> int:
    pages = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    with store.reading() as connection:
        return connection.scalar(text(pages if store.is_sqlite else "SELECT pg_database_size(current_database())"))


def _load(connection: Connection, numbers: range, total: int, snapshot_id: str) -> None:
    rows: dict[Table, list[dict[str, object]]] = defaultdict(list)
    opened: list[incidents.Revision] = []
    spellings: Counter[Spelling] = Counter()
    for number in numbers:
        firm, key, extraction = firm_of(number), digest("document", number), digest("extraction", number)
        when = time_of(number, total)
        source, at = f"https://feed{number % 50}.example/rss", when.timestamp()
        swaps = _swaps(number, firm, when)
        details = {"title": f"{firm} Freight reports a theft", "url": f"{source}/{number}", "updated_at": at}
        rows[documents].append(
            {"id": key, "source": source, "digest": key, "revision": 1, "published": when.isoformat(), **details}
        )
        rows[texts].append({"document_id": key, "revision": 1, "text": text_of(number)})
        record = {"document_id": key, "profile": "casie", "submitted_at": at}
        work = {"snapshot_id": snapshot_id, "label": firm, "lane": "shared", "priority": 1, "status": "done"}
        rows[extractions].append({"id": extraction, "revision": 1, "events": _swapped(FOUND, swaps)} | record | work)
        rows[records].append({"extraction_id": extraction} | record)
        for kind, template in enumerate(TOLD):
            first = number if kind else breach_of(number)
            told = _swapped(template, swaps)
            rows[reports].append(
                {"document_id": key, "profile": "casie", "incident": 3 * first + kind + 1, "summary": told}
                | {"extraction_id": extraction, "source": source, "reported": at, "least_confidence": 0.9}
            )
            spellings.update(
                Spelling._make(swaps.get(part) or part.replace(FIRM, firm) for part in spelling)
                for spelling in SUMMARIES[kind].spellings
            )
            if first == number:
                count = 1 if kind else min(total - number, 3 if number else BIG_STORY)
                summary = Summary.model_validate_json(told if kind else _swapped(SUMS[count], swaps))
                last = time_of(number + count - 1, total)
                summary = amended(summary, confidence=0.5 + number % 50 / 100, last_reported=last)
                opened.append(incidents.Revision(3 * number + kind + 1, summary, filed_under(summary)))
    for table, values in rows.items():
        connection.execute(insert(table), values)
    incidents.reserve(connection, 3 * len(numbers))
    incidents.save(connection, opened, [revision.number for revision in opened])
    entities.count_spellings(connection, spellings)


def _swaps(number: int, firm: str, when: datetime) -> dict[str, str]:
    """What turns the placeholder's JSON into this article's."""
    return {
        FIRM: firm,
        FIRM.lower(): firm.lower(),
        term_of(FIRM.lower()): term_of(firm.lower()),
        FIRM_ID: entity_id(f"{firm.lower()}freight"),
        DOCUMENT: digest("document", number),
        f"{MONDAY:%Y-%m-%dT%H:%M:%S}": f"{when:%Y-%m-%dT%H:%M:%S}",
    } | {
        summary.incident.id: digest("incident", number if kind else breach_of(number), kind)
        for kind, summary in enumerate(SUMMARIES)
    }


def _swapped(template: str, swaps: dict[str, str]) -> str:
    for old, new in swaps.items():
        template = template.replace(old, new)
    return template


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("db", help="an empty store, as --db names one")
    parser.add_argument("--documents", type=int, default=100_000, help=f"more than {2 * BIG_STORY}")
    options = parser.parse_args()
    fill(options.db, options.documents)
