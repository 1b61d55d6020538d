"""Many documents: the wait behind a backlog, growth with the store, and the load that each document causes."""

import time
from collections.abc import Iterator

import redis

from . import corpus
from .processes import Unmeasurable, cpu_seconds, simulated
from .session import Line, Session, summary
from .systems import Fleet, extract, fleet

LATENCY = 1.0
SLOTS = 16
A_DAY = 10_000_000
_PARTS = ("Eventwire", "PostgreSQL", "Redis")
_UNFINISHED = "SELECT count(*) FROM extractions WHERE status IN ('queued', 'running')"


def backlog(session: Session) -> Iterator[Line]:
    articles = corpus.repeated(session.size(10_000, 500))
    firsts, waits = [], []
    for _ in range(session.runs):
        folder = session.folder()
        with simulated(folder, articles, SLOTS, LATENCY) as model, extract(folder, articles, model) as command:
            command.until(lambda output=command.output: output.stat().st_size)
            firsts.append(time.monotonic() - command.started)
    yield summary(f"Seconds from starting `extract` on {len(articles):,} articles to its first record", firsts, ".1f")
    folder = session.folder()
    with simulated(folder, articles, SLOTS, LATENCY) as model, fleet(folder, session.postgres, model, 1) as running:
        running.submit(articles)
        for number in range(session.runs):
            running.submit([articles[number]], f"late-{number}")
            query = "SELECT finished_at - submitted_at FROM extractions ORDER BY number DESC LIMIT 1"
            running.members[-1].until(lambda query=query: running.ask(query), every=0.2)
            waits.append(running.ask(query))
        running.check()
    yield summary("Seconds from submitting one more article, behind those, to its result on a fleet", waits, ".1f")


def large(session: Session) -> Iterator[Line]:
    """One run of each size, timed from its first model call so that start-up does not flatter the larger."""
    sizes = (session.size(10_000, 100), session.size(100_000, 1000))
    times, peaks = [], []
    for size in sizes:
        folder, articles = session.folder(), corpus.short(size)
        with simulated(folder, [row for row in articles if row["events"]], SLOTS, 0) as model:
            with extract(folder, articles, model) as command:
                cost = command.finish()
            times.append(1000 * (command.started + cost.seconds - model.calls()[0].start) / size)
        peaks.append(cost.megabytes)
        with command.output.open(encoding="utf-8") as records:
            if [record.count('"trigger"') for record in records] != [len(row["events"]) for row in articles]:
                raise Unmeasurable(f"the records of {size:,} articles do not hold the labelled events")
    yield summary(f"{sizes[1]:,} short articles against {sizes[0]:,}: time per article", [times[1] / times[0]], ".2f")
    yield summary("… peak memory", [peaks[1] / peaks[0]], ".2f")
    yield summary("… peak memory in MB", [peaks[1]], ".0f")
    yield Line("… milliseconds per article", f"{times[1]:.1f} against {times[0]:.1f}")


def load(session: Session) -> Iterator[Line]:
    """What a busy fleet's store and broker do for each article, heartbeats and sweeps included."""
    relevant = corpus.repeated(session.size(1000, 20))
    kinds = {f"{corpus.NAME} article": relevant, "article with no event": corpus.other_news(relevant)}
    folder, first, loads = session.folder(), corpus.short(1), {}
    with (
        simulated(folder, relevant + first, 2 * SLOTS, 0) as model,
        fleet(folder, session.postgres, model, 2) as running,
    ):
        running.ask("CREATE EXTENSION pg_stat_statements")
        _work_off(running, first, "first")
        for number, (kind, articles) in enumerate(kinds.items()):
            before = _counters(running)
            _work_off(running, articles, f"kind-{number}")
            loads[kind] = {name: (count - before[name]) / len(articles) for name, count in _counters(running).items()}
    heavy, light = loads.values()
    yield Line("Load on a fleet", f"per {' / '.join(kinds)}")
    for name in heavy:
        yield Line(f"… {name}", f"{heavy[name]:,.1f} / {light[name]:,.1f}")
    for name, one in ((f"all {corpus.NAME}", heavy), ("the news mix", _mixed(heavy, light))):
        rate = {key: value * A_DAY / 86_400 for key, value in one.items()}
        cores = ", ".join(f"{part} {rate[f'{part} CPU ms'] / 1000:.1f}" for part in _PARTS)
        flows = ", ".join(f"{rate[key]:,.0f} {key}" for key in ("statements", "writing transactions", "task messages"))
        disk = f"{rate['WAL kB'] / 1000:.1f} MB of WAL; {one['stored kB'] * A_DAY / 1e6:,.0f} GB stored a day"
        yield Line(
            f"Ten million articles a day, {name}, by multiplication", f"cores: {cores}; each second {flows}, {disk}"
        )


def _mixed(heavy: dict[str, float], light: dict[str, float]) -> dict[str, float]:
    return {name: (heavy[name] + (corpus.MIX - 1) * light[name]) / corpus.MIX for name in heavy}


def _work_off(running: Fleet, articles: list[corpus.Article], name: str) -> None:
    running.submit(articles, name)
    running.members[-1].until(lambda: not running.ask(_UNFINISHED), every=0.5)
    running.check()


def _counters(running: Fleet) -> dict[str, float]:
    with redis.Redis.from_url(running.redis.url) as broker:
        totals, commands = broker.info("stats"), broker.info("commandstats")
    pids = running.pids()
    return {
        "statements": int(running.ask("SELECT sum(calls) FROM pg_stat_statements")),
        "writing transactions": int(running.ask("SELECT pg_snapshot_xmax(pg_current_snapshot())::text")),
        "WAL kB": int(running.ask("SELECT pg_current_wal_insert_lsn() - '0/0'")) / 1000,
        "stored kB": running.ask("SELECT pg_database_size(current_database())") / 1000,
        "task messages": commands.get("cmdstat_lpush", {}).get("calls", 0),
        "Redis commands": totals["total_commands_processed"],
        "Redis kB in and out": (totals["total_net_input_bytes"] + totals["total_net_output_bytes"]) / 1000,
    } | {f"{part} CPU ms": 1000 * cpu_seconds(*pids[part]) for part in _PARTS}
