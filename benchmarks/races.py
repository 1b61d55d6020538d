"""Whole runs of Eventwire and LangExtract, from the start of the process to its end, on the same labels and seeds."""

import json
import sqlite3
import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

from support.labels import read_lines

from . import corpus
from .corpus import Article
from .processes import Cost, Unmeasurable, simulated
from .session import Line, Session, ratios, summary
from .systems import extract, langextract

SLOTS = 32
LEAST_RETURNED = 0.9
"""A system that returns a smaller share of the labelled events has not done the work that is being timed."""

NAMES = {
    "eventwire": "Eventwire",
    "screen": "Eventwire with `--screen`",
    "defaults": "LangExtract at its defaults",
    "chunks": "threaded LangExtract at its default chunk size",
    "tuned": "tuned LangExtract",
    "lean": "tuned LangExtract without strict JSON",
}


@dataclass(frozen=True)
class Run:
    articles: int
    cost: Cost
    calls: int
    prompt_tokens: int
    reply_tokens: int
    placed: float
    """The share of labelled events that came back with their type, at their trigger's offset."""

    @property
    def speed(self) -> float:
        return self.articles / self.cost.seconds

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.reply_tokens

    @property
    def milliseconds(self) -> float:
        return 1000 * self.cost.cpu / self.articles


def casie(session: Session) -> Iterator[Line]:
    runs = _race(session, corpus.articles()[: session.size(200, 20)], ("eventwire", "tuned", "lean"))
    for system in ("tuned", "lean"):
        tokens = _against(runs, "eventwire", system, lambda run: run.tokens)
        yield summary(f"Tokens for a {corpus.NAME} article, against {NAMES[system]}", tokens, ".2f")
        speed = _against(runs, "eventwire", system, lambda run: run.speed)
        yield summary("… articles a second", speed, ".2f")
    cpu = _against(runs, "eventwire", "tuned", lambda run: run.cost.cpu)
    yield summary(f"CPU for a {corpus.NAME} article, against {NAMES['tuned']}", cpu, ".2f")
    yield from _details(runs)


def untuned(session: Session) -> Iterator[Line]:
    articles = corpus.articles()[: session.size(200, 20)]
    runs = _race(session, articles, ("eventwire", "chunks"))
    # At its defaults LangExtract mostly waits, so these runs are shorter and go side by side, each with its own server.
    with ThreadPoolExecutor(session.runs) as pool:
        shorter = pool.map(lambda seed: _run(session, articles[:40], "defaults", seed), range(session.runs))
        runs["defaults"] = list(shorter)
    for system in ("defaults", "chunks"):
        speed = _against(runs, "eventwire", system, lambda run: run.speed)
        yield summary(f"{corpus.NAME} articles a second, against {NAMES[system]}", speed, ".2f")
    yield from _details(runs)


def mix(session: Session) -> Iterator[Line]:
    runs = _race(session, corpus.news_mix(count=50 if session.quick else None), ("screen", "tuned"))
    calls = (run.calls / run.articles for run in runs["screen"])
    yield summary("News mix with `--screen`: calls an article", calls, ".2f")
    yield summary("… labelled events kept", (run.placed for run in runs["screen"]), ".1%")
    speed = _against(runs, "screen", "tuned", lambda run: run.speed)
    yield summary(f"… articles a second, against {NAMES['tuned']}", speed, ".2f")
    yield from _details(runs)


def calls(session: Session) -> Iterator[Line]:
    relevant = corpus.articles()[: session.size(200, 20)]
    articles = relevant + corpus.other_news(relevant[:20])
    folder, first = session.folder(), corpus.short(1)
    with simulated(folder, articles + first, SLOTS, 0) as model:
        for batch in (first, articles):  # the first article of a store also pays for the schema's examples
            with extract(folder, batch, model) as command:
                command.finish()
    used = {record["source_id"]: record["usage"]["calls"] for record in read_lines(command.output)}
    with closing(sqlite3.connect(folder / "store.db")) as store:
        query = "SELECT source_id, tally FROM extractions JOIN documents ON documents.id = document_id"
        tallies = {name: json.loads(tally) for name, tally in store.execute(query)}
    plain = [row for row in articles if tallies[row["id"]]["windows"] == 1 and not tallies[row["id"]].get("patch")]
    for name, has_events in (("with events and no patch", True), ("with no event", False)):
        counts = [used[row["id"]] for row in plain if bool(row["events"]) == has_events]
        figure = f"{max(counts)} (mean {statistics.mean(counts):.2f}, {len(counts)} articles)"
        yield Line(f"Most calls for an article of one window, {name}", figure)


def _against(runs: dict[str, list[Run]], ours: str, theirs: str, measure: Callable[[Run], float]) -> list[float]:
    return ratios(map(measure, runs[ours]), map(measure, runs[theirs]))


def _race(session: Session, articles: list[Article], systems: Sequence[str]) -> dict[str, list[Run]]:
    rounds = [[_run(session, articles, system, seed) for system in systems] for seed in range(session.runs)]
    return dict(zip(systems, map(list, zip(*rounds, strict=True)), strict=True))


def _run(session: Session, articles: list[Article], system: str, seed: int) -> Run:
    folder = session.folder()
    with simulated(folder, articles, SLOTS, f"growing:{0.1 if session.quick else 1}", seed) as model:
        if system in ("eventwire", "screen"):
            process = extract(folder, articles, model, *["--screen"] * (system == "screen"))
        else:
            process = langextract(folder, articles, model, system)
        with process:
            cost = process.finish()
        answered = model.calls()
    records = [record | {"id": record["source_id"]} for record in read_lines(process.output)]
    returned = share(articles, records, "text")
    if len(records) != len(articles) or (returned < LEAST_RETURNED and system != "screen"):
        raise Unmeasurable(
            f"{NAMES[system]} gave {len(records)} of {len(articles)} records and {returned:.0%} of events"
        )
    prompt_tokens = sum(call.prompt_tokens for call in answered)
    reply_tokens = sum(call.reply_tokens for call in answered)
    return Run(len(articles), cost, len(answered), prompt_tokens, reply_tokens, share(articles, records, "start"))


def share(labelled: list[Article], records: list[Article], key: str) -> float:
    """Of the labelled events, those that the records hold with the same type and the same `key` of the trigger."""
    wanted, found = (
        Counter((row["id"], event["event_type"], event["trigger"][key]) for row in rows for event in row["events"])
        for rows in (labelled, records)
    )
    return (wanted & found).total() / wanted.total()


def _details(runs: dict[str, list[Run]]) -> Iterator[Line]:
    for system, own in runs.items():
        figures = [
            (
                run.speed,
                run.calls / run.articles,
                run.prompt_tokens / run.articles,
                run.reply_tokens / run.articles,
                run.milliseconds,
                run.cost.megabytes,
                run.placed,
            )
            for run in own
        ]
        form = (
            "{:.1f} articles/s; per article {:.2f} calls, {:,.0f} + {:,.0f} tokens, {:.0f} CPU ms; "
            "{:.0f} MB; {:.1%} of triggers placed"
        )
        yield Line(
            f"… {NAMES[system]}, {own[0].articles} articles",
            form.format(*map(statistics.median, zip(*figures, strict=True))),
        )
