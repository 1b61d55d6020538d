"""Finish and resolve one very long document, and time the other writes that go on meanwhile.

Usage: make bench ARGS="long_document [--postgresql] [--events 92792]"

Each sentence has 53 characters and one event, with a victim of its own. The events are stored as if the model had
given them, and a real worker runs `finish` and `resolve`. Five times a second, another thread resolves a short article.
"""

import argparse
import statistics
import tempfile
import time
from contextlib import ExitStack
from typing import Any

from eventwire.agents.chain import Outcome
from eventwire.schemas.event import Argument, Event, Span
from eventwire.settings.loading import load_settings
from eventwire.store.database import Connection, Store
from eventwire.store.work import steps
from eventwire.workers.runtime import Runtime
from support.fleet import admit, backlog, stored, submit_articles
from support.servers import Postgres
from support.stories import tell

SENTENCE = "Hackers stole 500 records from Firm{:05} on Friday.  "


def event_of(number: int) -> Event:
    def span(words: str) -> dict[str, Any]:
        start = number * len(sentence) + sentence.index(words)
        return {"text": words, "start": start, "end": start + len(words)}

    sentence = SENTENCE.format(number)
    roles = {"number_of_data": "500", "victim": f"Firm{number:05}", "time": "Friday"}
    arguments = {role: [Argument(**span(words))] for role, words in roles.items()}
    return Event(event_type="Databreach", trigger=Span(**span("stole")), arguments=arguments, confidence=0.9)


def measure(url: str, count: int) -> None:
    text, events = "".join(map(SENTENCE.format, range(count))), map(event_of, range(count))
    outcome = Outcome(events=tuple(events)).model_dump_json()
    settings = load_settings(db=url, schema="casie", model="m", base_url="http://127.0.0.1:9")  # never called

    def answer(connection: Connection) -> None:
        [queued_step] = admit(connection, 1)
        if step := steps.ready(connection, queued_step.step_id):
            steps.end(connection, step, [], outcome=outcome)

    with Store(url) as store:
        submit_articles(store, settings, [{"id": "long", "text": text}])
        store.run(answer)
        tell(store, "first", "Thieves [Ransom extorted] {victim Kelder}.")  # loads the word lists
        started, waits = time.monotonic(), []
        with Runtime(settings, store, service=True):
            while backlog(store):
                asked = time.monotonic()
                tell(store, f"short{len(waits)}", f"Thieves [Ransom extorted] {{victim Shop{len(waits)}}}.")
                waits.append(time.monotonic() - asked)
                time.sleep(0.2)
        seconds, record = time.monotonic() - started, stored(store)["long"]
    incidents = {event.incident_id for event in record.events} - {None}
    print(f"{len(text):,} characters: {record.status} in {seconds:.0f} s, with {len(incidents):,} incidents")
    print(f"{len(waits)} other writes: median {statistics.median(waits):.2f} s, slowest {max(waits):.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--postgresql", action="store_true", help="use a private PostgreSQL server instead of SQLite")
    parser.add_argument("--events", type=int, default=92_792)
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        measure(stack.enter_context(Postgres()).url if options.postgresql else f"{folder}/long.db", options.events)
