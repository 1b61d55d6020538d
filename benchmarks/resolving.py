"""Time resolving a document in a small store and in a large one.

Usage: python -m benchmarks.resolving SMALL LARGE [--documents 300]

Fill the two with large_store.py first, with 10,000 and 100,000 documents. This adds to both, so give it copies. Each
document goes to the two stores in turn. The CPU time is that of reading its reports, comparing them and committing.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable

from eventwire.schemas.value import digest
from eventwire.store.database import Store
from eventwire.store.work.status import record_statuses
from support.stories import tell

from .large_store import BIG_STORY, FIRM, MARKED, firm_of, time_of

Case = Callable[[Store, int, int], object]
"""Resolves a document, given the store, its size and the document's number."""


def further_report(store: Store, size: int, number: int) -> object:
    known = random.Random(number).randrange(BIG_STORY, size)
    return tell(store, f"further{number}", MARKED.replace(FIRM, firm_of(known)), published=time_of(known, size))


def first_report(store: Store, size: int, number: int) -> object:
    return tell(store, f"first{number}", MARKED.replace(FIRM, f"Newco{number}x"), published=time_of(size, size))


def revision_of(known: int) -> Case:
    def revise(store: Store, size: int, number: int) -> object:
        marked = f"{MARKED.replace(FIRM, firm_of(known))} Update {number}."
        return tell(store, digest("document", known), marked, published=time_of(known, size))

    return revise


def copy_of(known: int) -> Case:
    return lambda store, _, number: tell(store, f"copy{known}-{number}", duplicate_of=digest("document", known))


CASES = {
    "a first report": first_report,
    "a further report": further_report,
    "a revision, 3 sources": revision_of(BIG_STORY),
    f"a revision, {BIG_STORY:,} sources": revision_of(7),
    "a copy, 3 sources": copy_of(BIG_STORY + 3),
    f"a copy, {BIG_STORY:,} sources": copy_of(8),
}


def size_of(store: Store) -> int:
    with store.reading() as connection:
        return sum(record_statuses(connection, ()).values())


def measure(stores: list[Store], count: int) -> None:
    sizes = [size_of(store) for store in stores]
    print(f"{'mean ms':28}{sizes[0]:10,}{sizes[1]:10,}{'ratio':>8}")
    for name, case in CASES.items():
        times: list[list[float]] = [[], []]
        for number in range(count + 1):
            for store, size, taken in zip(stores, sizes, times, strict=True):
                started = time.process_time()
                case(store, size, number)
                taken.append(1000 * (time.process_time() - started))
        small, large = (statistics.mean(taken[1:]) for taken in times)  # the first loads the word lists
        print(f"{name:28}{small:10.1f}{large:10.1f}{large / small:8.2f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("small")
    parser.add_argument("large")
    parser.add_argument("--documents", type=int, default=300, help="for each case")
    options = parser.parse_args()
    with Store(options.small) as one, Store(options.large) as other:
        measure([one, other], options.documents)
