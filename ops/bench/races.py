"""Whole runs of Eventwire and LangExtract, from the start of the process to its end, on the same labels and seeds."""

import json
import sqlite3
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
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
}


@dataclass(frozen=True)
class Run:
    articles: int
    cost: Cost
    calls: int
    tokens: int
    placed: float
    """The share of labelled events that came back with their type, at their trigger's offset."""

    @property
    def speed(self) -> float:
        return self.articles / self.cost.seconds

    @property
    def milliseconds(self) -> float:
        return 1000 * self.cost.cpu / self.articles


def casie(session: Session) -> Iterator[Line]:
    articles = corpus.articles()[: session.size(200, 20)]
    runs = _race(session, articles, ("eventwire", "chunks", "tuned"))
    # At its defaults LangExtract mostly waits, so these runs are shorter and go side by side, each with its own server.
    with ThreadPoolExecutor(session.runs) as pool:
        runs["defaults"] = list(
            pool.map(lambda seed: _run(session, articles[:40], "defaults", seed), range(session.runs))
        )
    ours = runs["eventwire"]
    for system, least in (("defaults", 1.0), ("chunks", 1.0), ("tuned", None)):
        gain = ratios((each.speed for each in ours), (each.speed for each in runs[system]))
        yield summary(f"{corpus.NAME} articles per second, against {NAMES[system]}", gain, ".2f", least=least)
    idle = {
        system: _run(session, corpus.short(1), system, 0, latency="0").cost.cpu for system in ("eventwire", "tuned")
    }
    for system, most in (("chunks", 1.5), ("tuned", None)):
        whole = ratios((each.cost.cpu for each in ours), (each.cost.cpu for each in runs[system]))
        yield summary(f"CPU per {corpus.NAME} article, against {NAMES[system]}", whole, ".2f", most=most)
        working = ratios(
            (each.cost.cpu - idle["eventwire"] for each in ours),
            (each.cost.cpu - idle["tuned"] for each in runs[system]),
        )
        yield summary("… less each one's start-up", working, ".2f", most=most)
    yield from _details(runs)


def mix(session: Session) -> Iterator[Line]:
    runs = _race(session, corpus.news_mix(count=50 if session.quick else None), ("screen", "tuned"))
    ours = runs["screen"]
    yield summary(
        "News mix with `--screen`: calls per article", (each.calls / each.articles for each in ours), ".2f", most=0.6
    )
    yield summary("… labelled events kept", (each.placed for each in ours), ".1%", least=0.95)
    gain = ratios((each.speed for each in ours), (each.speed for each in runs["tuned"]))
    yield summary(f"… articles per second, against {NAMES['tuned']}", gain, ".2f", least=1.0)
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
    for name, has_events, most in (("with events and no patch", True, 3), ("with no event", False, 1)):
        counts = [used[row["id"]] for row in plain if bool(row["events"]) == has_events]
        figure = f"{max(counts)} (mean {statistics.mean(counts):.2f}, {len(counts)} articles)"
        yield Line(f"Most calls for an article of one window, {name}", figure, f"at most {most}", max(counts) <= most)


def _race(session: Session, articles: list[Article], systems: Sequence[str]) -> dict[str, list[Run]]:
    rounds = [[_run(session, articles, system, seed) for system in systems] for seed in range(session.runs)]
    return dict(zip(systems, map(list, zip(*rounds, strict=True)), strict=True))


def _run(session: Session, articles: list[Article], system: str, seed: int, latency: str | None = None) -> Run:
    folder = session.folder()
    with simulated(folder, articles, SLOTS, latency or f"tail:{0.1 if session.quick else 1}", seed) as model:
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
    return Run(
        len(articles), cost, len(answered), sum(call.tokens for call in answered), share(articles, records, "start")
    )


def share(labelled: list[Article], records: list[Article], key: str) -> float:
    """Of the labelled events, those that the records hold with the same type and the same `key` of the trigger."""
    wanted, found = (
        Counter((row["id"], each["event_type"], each["trigger"][key]) for row in rows for each in row["events"])
        for rows in (labelled, records)
    )
    return (wanted & found).total() / wanted.total()


def _details(runs: dict[str, list[Run]]) -> Iterator[Line]:
    for system, each in runs.items():
        figures = [
            (
                run.speed,
                run.calls / run.articles,
                run.tokens / run.articles,
                run.milliseconds,
                run.cost.megabytes,
                run.placed,
            )
            for run in each
        ]
        form = (
            "{:.1f} articles/s; per article {:.2f} calls, {:,.0f} tokens, {:.0f} CPU ms; "
            "{:.0f} MB; {:.1%} of triggers placed"
        )
        yield Line(
            f"… {NAMES[system]}, {each[0].articles} articles",
            form.format(*map(statistics.median, zip(*figures, strict=True))),
        )
