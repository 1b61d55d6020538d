"""The other paths that users call, each on a small and a large input: one run of each, start-up included."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2

import eventwire as library
from support.labels import write_inputs
from support.servers import free_port
from support.site import Page, Site, item, rss

from . import corpus
from .processes import Model, Unmeasurable, eventwire, simulated
from .session import Line, Session
from .systems import WORK, extract, fleet

SLOTS = 16
ENTRIES = 10
"""In each feed."""
_UNFINISHED = "SELECT count(*) FROM extractions WHERE status IN ('queued', 'running')"


def stored(session: Session) -> Iterator[Line]:
    """The commands that work on a whole store."""
    for size in (20, session.size(2000, 40)):
        folder, articles = session.folder(), corpus.repeated(size)
        with simulated(folder, articles, SLOTS, 0) as model:
            with extract(folder, articles, model) as command:
                yield _took(f"`extract`, {size:,} articles", command.finish().seconds)
            commands = [("export", "--format", form) for form in ("jsonl", "csv", "stix")]
            commands += [("incidents", "--format", form) for form in ("jsonl", "csv", "stix", "misp")]
            commands += [("incidents", "-o", name) for name in ("table.xlsx", "brief.md", "brief.html")]
            commands += [
                ("rebuild",),
                ("rerun", "--profile", "casie", "-y", "--model", "next", "--base-url", model.url),
            ]
            for words in commands:
                yield _took(f"… `{' '.join(words[: 1 if words[0] == 'rerun' else 3])}`", _run(folder, *words))


def feeds(session: Session) -> Iterator[Line]:
    for count in (10, session.size(1000, 20)):
        folder, texts = session.folder(), iter(corpus.summaries(count * ENTRIES))
        with Site() as site:
            for feed in range(count):
                entries = (item(next(texts), f"Item {feed}.{at}", f"{feed}.{at}") for at in range(ENTRIES))
                site.pages[f"/{feed}"] = Page(rss(*entries), headers={"ETag": '"1"'} if feed % 2 else {})
            outlines = "".join(f'<outline xmlUrl="{site.url}{path}"/>' for path in site.pages)
            (folder / "feeds.opml").write_text(f"<opml><body>{outlines}</body></opml>")
            allowed = ("--allow-host", site.host)
            yield _took(f"`feeds import`, {count:,} feeds", _run(folder, "feeds", "import", "feeds.opml", *allowed))
            yield _took(f"… `feeds poll`, {ENTRIES} new entries each", _run(folder, "feeds", "poll", *allowed))
            yield _took("… again, with none", _run(folder, "feeds", "poll", *allowed))


def local(session: Session) -> Iterator[Line]:
    for size in (2, session.size(200, 4)):
        folder = session.folder()
        inputs = write_inputs(folder / "articles.jsonl", corpus.repeated(size))
        yield _took(f"The `casie` student, {size:,} articles", _run(folder, "extract", inputs, "--schema", "casie"))
        with simulated(folder, [], SLOTS, 0) as model, fleet(folder, session.postgres, model, 2) as running:
            command = ("extract", inputs, "--schema", "casie", "--db", running.db, "--broker", running.redis.url)
            with eventwire(folder / "on-fleet", *command) as waiting:
                yield _took("… on a fleet of two workers", waiting.finish().seconds)


def calls(session: Session) -> Iterator[Line]:
    """One short text at a time, with a model that answers at once."""
    folder, articles = session.folder(), corpus.short(10 * session.size(200, 5))[:: corpus.MIX]
    with simulated(folder, articles, SLOTS, 0) as model:
        options = {"schema": "casie", "model": "simulated", "base_url": model.url, "db": str(folder / "library.db")}
        library.extract("The first call imports.", **options)
        started = time.monotonic()
        if not all(library.extract(article["text"], **options)[0].events for article in articles):
            raise Unmeasurable("a call of the library gave no event")
        yield _each("`eventwire.extract()` in a loop", started, articles)
        yield from _through_the_api(folder, model, articles)
        with fleet(folder, session.postgres, model, 1) as running:
            for number, article in enumerate(articles[:6]):
                running.submit([article], f"alone-{number}")
                running.members[-1].until(lambda: not running.ask(_UNFINISHED), every=0.2)
            waited = running.ask("SELECT max(finished_at - created_at) FROM steps WHERE stage = 'resolve'")
            yield _took("On an idle fleet, the longest wait for a batch, with its resolving", waited)


def _through_the_api(folder: Path, model: Model, articles: list[corpus.Article]) -> Iterator[Line]:
    port, half = free_port(), len(articles) // 2
    serving = ("serve", "--port", port, *WORK, "--base-url", model.url, "--db", folder / "api.db")
    with (
        eventwire(folder / "serve", *serving) as server,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}/api/v1", trust_env=False) as client,
    ):

        def read(article: corpus.Article) -> None:
            accepted = client.post("/documents", json={"text": article["text"]}).raise_for_status().json()
            server.until(lambda: client.get(f"/records/{accepted['id']}").json()["status"] == "done")

        server.until(lambda: f":{port}" in server.log.read_text())
        read({"text": "The first call imports."})
        for clients, own in ((1, articles[:half]), (8, articles[half:])):
            started = time.monotonic()
            with ThreadPoolExecutor(clients) as pool:
                list(pool.map(read, own))
            yield _each(f"From `POST /documents` to the record, {clients} at a time", started, own)


def _run(folder: Path, *words: object) -> float:
    with eventwire(folder / "command", *words, "--db", folder / "store.db") as command:
        return command.finish().seconds


def _took(measure: str, seconds: float) -> Line:
    return Line(measure, f"{seconds:.2f} s")


def _each(measure: str, started: float, articles: list[corpus.Article]) -> Line:
    return Line(measure, f"{1000 * (time.monotonic() - started) / len(articles):.0f} ms a text")
