"""Run `eventwire watch` against many loopback feeds that keep publishing, kill it once, and check what came out.

Usage: make bench ARGS="soak [--feeds 200] [--minutes 10]"

The model is a stand-in that answers at once, so the times are Eventwire's own. Exits with 1 if a check fails.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from email.utils import formatdate
from pathlib import Path

import psutil

from support.model_server import ModelServer
from support.site import Page, Site, breach, breach_model, item, rss

HOSTS = 10
KINDS = (
    ["steady"] * 28 + ["teaser"] * 4 + ["slow", "slow", "flaky", "flaky", "throttling", "throttling", "hung", "dead"]
)
SLOW_SECONDS = 8
RETRY_AFTER = 20
KEPT = 20
KILL_AT = 0.3
DRAIN_SECONDS = 360


@dataclass
class Story:
    firm: str
    count: int
    kind: str
    published: float
    feeds: list
    """Its first publisher, then any that copied or corrected it."""


@dataclass
class Publisher:
    """One feed, and how it misbehaves."""

    site: Site
    path: str
    kind: str
    chance: random.Random
    items: dict[str, str] = field(default_factory=dict)
    version: int = 0
    served: int = -1
    quiet_until: float = 0.0
    failure_rate: float = 0.3
    tally: Counter = field(default_factory=Counter)

    def publish(self, story, credit=""):
        path, text = f"{self.path}/{story.firm}", breach(story.firm, story.count) + credit
        if self.kind == "teaser":
            self.site.pages[path] = f"<html><body><article><p>{text}</p></article></body></html>"
            text = text[:60] + "…"
        self.items[story.firm] = item(text, f"{story.firm} is hacked", story.firm, path, formatdate())
        self.items = dict(list(self.items.items())[-KEPT:])
        self.version += 1

    def __call__(self, visit):
        self.tally["polls"] += 1
        self.tally["early"] += time.time() < self.quiet_until
        if self.kind in ("slow", "hung"):
            self.site.closing.wait(SLOW_SECONDS if self.kind == "slow" else 60)
        if self.kind in ("hung", "dead"):
            return Page("Down", 500)
        if self.kind == "flaky" and self.chance.random() < self.failure_rate:
            return self.chance.choice([Page("Down", 503), Page("<html>Back soon</html>"), Page("<rss><chan"), None])
        if self.kind == "throttling" and self.chance.random() < self.failure_rate:
            self.quiet_until = time.time() + RETRY_AFTER
            return Page("Slow down", 429, {"Retry-After": str(RETRY_AFTER)})
        version = self.version
        self.tally["answered"] += 1
        self.tally["unchanged"] += version == self.served
        self.tally["304"] += visit.headers.get("if-none-match") == f'"{version}"'
        self.served = version
        return Page(rss(*reversed(list(self.items.values()))), headers={"ETag": f'"{version}"'})


class Watcher:
    """The command under test. It notes when each story's event is first printed."""

    def __init__(self, command, log):
        self.command = command
        self.log = log
        self.printed = {}

    def start(self):
        self.process = subprocess.Popen(
            self.command, stdout=subprocess.PIPE, stderr=self.log, cwd=Path(self.log.name).parent
        )
        threading.Thread(target=self._read, args=(self.process.stdout,), daemon=True).start()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _read(self, lines):
        for line in lines:
            if line.endswith(b"\n") and (record := json.loads(line))["events"]:
                self.printed.setdefault(told(record["text"])[0], time.time())


def told(text):
    count, firm = re.search(r"stole (\d+) customer files from (\w+)", text).groups()
    return firm, int(count)


def publish_one(chance, publishers, stories, printed):
    """Mostly a new story from one template; sometimes another feed's copy, or a corrected figure."""
    steady = [publisher for publisher in publishers if publisher.kind == "steady"]
    old = [story for story in list(stories.values())[-200:-60] if story.kind == "steady" and len(story.feeds) == 1]
    old = [story for story in old if story.firm in printed]
    roll = chance.random()
    if old and roll < 0.15:
        story = chance.choice(old)
        home = story.feeds[0]
        other = chance.choice([publisher for publisher in steady if publisher is not home])
        if roll < 0.05:
            story.count, other = story.count * 10, chance.choice([home, other])
        other.publish(story, "" if other is home else " (Reporting by Harbour Wire)")
        story.feeds.append(other)
        return "corrections" if roll < 0.05 else "copies"
    home = chance.choice([publisher for publisher in publishers if publisher.kind not in ("hung", "dead")])
    firm = "".join(chance.choice("bdfgklmnprstv") + chance.choice("aeiou") for _ in range(6)).capitalize()
    stories[firm] = Story(firm, chance.randrange(100, 999), home.kind, time.time(), [home])
    home.publish(stories[firm])
    return "stories"


def percentiles(values):
    cuts = statistics.quantiles(values, n=100, method="inclusive") if len(values) > 1 else [0.0] * 99
    return {
        "count": len(values),
        "median": round(cuts[49], 1),
        "p95": round(cuts[94], 1),
        "max": round(max(values, default=0), 1),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--feeds", type=int, default=200)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--interval", type=float, default=10, help="seconds between polls")
    parser.add_argument("--rate", type=float, default=2, help="publications a second")
    options = parser.parse_args()
    chance, planned, respond = random.Random(0), Counter(), breach_model()

    def counting(asked):
        if asked.agent == "planning":
            planned[told(asked.text)] += 1
        return respond(asked)

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        model = stack.enter_context(ModelServer(counting, remember=False))
        sites = [stack.enter_context(Site()) for _ in range(HOSTS)]
        publishers = [
            Publisher(sites[n * HOSTS // options.feeds], f"/{n}", KINDS[n % len(KINDS)], random.Random(n))
            for n in range(options.feeds)
        ]
        for publisher in publishers:
            publisher.site.pages[publisher.path] = publisher
        eventwire, store = [sys.executable, "-m", "eventwire"], ["--db", f"sqlite:///{folder}/soak.db"]
        flags = (
            f"--schema casie --model stand-in --base-url {model.url} --allow-host 127.0.0.1 --port 0 --flower-port 0"
        )
        urls = [publisher.site.url + publisher.path for publisher in publishers]
        command = [*eventwire, "watch", *urls, *flags.split(), "--interval", str(options.interval), *store]
        watcher = Watcher(command, stack.enter_context((folder / "log").open("w")))
        watcher.start()
        stack.callback(watcher.kill)

        def export():
            lines = subprocess.run([*eventwire, "export", *store], capture_output=True, check=True, cwd=folder).stdout
            return [json.loads(line) for line in lines.splitlines()]

        stories, published, memory, load = {}, Counter(), {}, []
        started, seconds, killed_at = time.time(), options.minutes * 60, None
        while (elapsed := time.time() - started) < seconds:
            if killed_at is None and elapsed > seconds * KILL_AT:
                watcher.kill()
                killed_at = time.time()
                watcher.start()
            published[publish_one(chance, publishers, stories, watcher.printed)] += 1
            memory[int(elapsed // 60) + 1] = round(psutil.Process(watcher.process.pid).memory_info().rss / 1e6)
            load.append(os.getloadavg()[0])
            time.sleep(chance.expovariate(options.rate))
        cpu = sum(psutil.Process(watcher.process.pid).cpu_times()[:2]) / (time.time() - killed_at)

        wanted = Counter((story.firm, story.count) for story in stories.values())
        documents = sum(len({id(home) for home in story.feeds}) for story in stories.values())
        for publisher in publishers:  # or a feed could go on failing until the deadline
            publisher.failure_rate = 0
        deadline = time.time() + DRAIN_SECONDS
        while True:
            records = export()
            found = Counter(told(record["text"]) for record in records if record["events"])
            if (found == wanted and len(records) == documents) or time.time() > deadline:
                break
            time.sleep(10)
        errors = [line for line in (folder / "log").read_text().splitlines() if '"level": "error"' in line]

    polls = sum((publisher.tally for publisher in publishers), Counter())
    delays = {kind: [] for kind in KINDS if kind not in ("hung", "dead")}
    for story in stories.values():
        if printed := watcher.printed.get(story.firm):
            delays[story.kind].append(printed - story.published)
    checks = {
        "stories_missing": len(wanted - found),
        "stories_twice_or_stale": (found - wanted).total(),
        "sources_missing": documents - len(records),
        "polls_before_retry_after": polls["early"],
        "errors_logged": len(errors),
    }
    report = {
        **published,
        **checks,
        "missing_by_kind": Counter(stories[firm].kind for firm, _ in wanted - found),
        "planning_calls_repeated": planned.total() - len(planned),
        "texts_planned": len(planned),
        "polls": polls["polls"],
        "share_304_of_answered": round(polls["304"] / polls["answered"], 3),
        "share_304_of_unchanged": round(polls["304"] / polls["unchanged"], 4),
        "seconds_to_event": {kind: percentiles(values) for kind, values in delays.items()},
        "megabytes_by_minute": memory,
        "killed_in_minute": int(seconds * KILL_AT // 60) + 1,
        "cores_used": round(cpu, 2),
        "load_average": round(statistics.mean(load), 1),
    }
    print(json.dumps(report, indent=1), *errors[:3], sep="\n")
    return int(any(checks.values()))


if __name__ == "__main__":
    sys.exit(main())
