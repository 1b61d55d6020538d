"""Whole runs of Eventwire and LangExtract, from the start of the process to its end, on the same labels and seeds."""

import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from support.labels import read_lines

from . import corpus
from .corpus import Article
from .processes import Cost, Unmeasurable, simulated
from .session import Line, Session, ratios, summary
from .systems import extract, langextract

SLOTS = 32
ARTICLES = 2000
REPLY_PRICE = 4
"""Of a token, against one of the prompt."""
LEAST_RETURNED = 0.9
"""A system that returns a smaller share of the labelled events has not done the work that is being timed."""

NAMES = {
    "eventwire": "Eventwire",
    "screen": "Eventwire with `--screen`",
    "earlier": "the earlier commit",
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
    stored: int
    """Bytes."""

    @property
    def speed(self) -> float:
        return self.articles / self.cost.seconds

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.reply_tokens

    @property
    def bill(self) -> int:
        return self.prompt_tokens + REPLY_PRICE * self.reply_tokens

    @property
    def milliseconds(self) -> float:
        return 1000 * self.cost.cpu / self.articles


def casie(session: Session) -> Iterator[Line]:
    systems = ["eventwire", "tuned", "lean", *["earlier"] * bool(session.against)]
    runs = _race(session, corpus.repeated(session.size(ARTICLES, 20)), systems)
    for system in systems[1:]:
        speed = _against(runs, "eventwire", system, lambda run: run.speed)
        yield summary(f"{corpus.NAME} articles a second, against {NAMES[system]}", speed, ".2f")
        yield summary("… tokens", _against(runs, "eventwire", system, lambda run: run.tokens), ".2f")
        yield summary("… the bill", _against(runs, "eventwire", system, lambda run: run.bill), ".2f")
        yield summary("… CPU", _against(runs, "eventwire", system, lambda run: run.cost.cpu), ".2f")
    if session.against:
        yield summary("… stored bytes", _against(runs, "eventwire", "earlier", lambda run: run.stored), ".2f")
    yield from _details(runs)


def mix(session: Session) -> Iterator[Line]:
    runs = _race(session, corpus.news_mix(count=session.size(ARTICLES, 50)), ("screen", "tuned"))
    calls = (run.calls / run.articles for run in runs["screen"])
    yield summary("News mix with `--screen`: calls an article", calls, ".2f")
    yield summary("… labelled events kept", (run.placed for run in runs["screen"]), ".1%")
    speed = _against(runs, "screen", "tuned", lambda run: run.speed)
    yield summary(f"… articles a second, against {NAMES['tuned']}", speed, ".2f")
    yield from _details(runs)


def _against(runs: dict[str, list[Run]], ours: str, theirs: str, measure: Callable[[Run], float]) -> list[float]:
    return ratios(map(measure, runs[ours]), map(measure, runs[theirs]))


def _race(session: Session, articles: list[Article], systems: Sequence[str]) -> dict[str, list[Run]]:
    rounds = [[_run(session, articles, system, seed) for system in systems] for seed in range(session.runs)]
    return dict(zip(systems, map(list, zip(*rounds, strict=True)), strict=True))


def _run(session: Session, articles: list[Article], system: str, seed: int) -> Run:
    folder = session.folder()
    with simulated(folder, articles, SLOTS, f"growing:{0.1 if session.quick else 1}", seed) as model:
        if system in ("tuned", "lean"):
            process = langextract(folder, articles, model, system)
        else:
            code = session.earlier_code if system == "earlier" else None
            process = extract(folder, articles, model, *["--screen"] * (system == "screen"), code=code)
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
    placed, stored = share(articles, records, "start"), sum(path.stat().st_size for path in folder.glob("store.db*"))
    return Run(len(articles), cost, len(answered), prompt_tokens, reply_tokens, placed, stored)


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
                run.stored / run.articles / 1000,
                run.cost.megabytes,
                run.placed,
            )
            for run in own
        ]
        form = (
            "{:.1f} articles/s; per article {:.2f} calls, {:,.0f} + {:,.0f} tokens, {:.1f} CPU ms, "
            "{:.1f} kB stored; {:.0f} MB; {:.1%} of triggers placed"
        )
        yield Line(
            f"… {NAMES[system]}, {own[0].articles} articles",
            form.format(*map(statistics.median, zip(*figures, strict=True))),
        )
