"""Measure how many of a key's victims a watchlist tells of, and how often it cries wolf.

Usage: make bench ARGS="watched ARTICLES KEY [--legal FILE] [--show]"

ARTICLES are CASIE's, and KEY gives their happenings as `eventwire eval --happenings` reads them. The victims are the
first names of the breaches and ransoms that are some article's news, with no aliases. One watchlist has them as the
key writes them, and another with legal forms added in turn. FILE makes a third: on each line a victim's name in the
key, a tab and its registered name. Each list also has the twenty security firms that the articles name most and that
head no happening. The built-in student then reads the articles in the order of their dates.

A victim is told of if an alert names it and cites an article of its happening. A missed target gives exit code 1.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from typing import Any

import eventwire
from eventwire.alerts.watchlists import add_watchlist
from eventwire.schemas.watchlist import WatchedName, Watchlist
from eventwire.store.database import Store
from support.receivers import taken
from support.site import Site

LEAST_TOLD = {"plain": 0.9, "legal": 0.85, "registered": 0.85}
MOST_EACH, MOST_QUOTED = 1.3, 2
FORMS = ("{}, Inc.", "{} Holdings plc", "{} Systems, Inc.", "The {} Corporation", "{} International Limited", "{} LLC")
FIRMS = (
    "Akamai,Avast,Barracuda,Bitdefender,Check Point,Comodo,CrowdStrike,Cylance,Digital Shadows,ESET,F-Secure,FireEye,"
    "Flashpoint,Forcepoint,Fortinet,Gartner,Imperva,IOActive,Kaspersky,KnowBe4,Malwarebytes,Mandiant,McAfee,Mimecast,"
    "Palo Alto Networks,Positive Technologies,Proofpoint,Qualys,Rapid7,Recorded Future,RiskIQ,SecureWorks,Sophos,"
    "Sucuri,Symantec,Tenable,Trend Micro,Tripwire,Trustwave,UpGuard,Webroot,Zscaler"
)
ADDRESS = "https://news.example/"

Rows = list[dict[str, Any]]


def read(path: str) -> Rows:
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def victims_in(key: Rows, articles: Rows) -> dict[str, set[str]]:
    """Each with the articles that tell of it."""
    ids, victims = {article["id"] for article in articles}, dict[str, set[str]]()
    for happening in key:
        if happening["names"] and ids & set(happening["main"]) and {"Databreach", "Ransom"} & set(happening["types"]):
            victims.setdefault(happening["names"][0], set()).update(happening["main"], happening["recalled"])
    return victims


def quoted_in(key: Rows, articles: Rows) -> list[str]:
    subjects = " ".join(name for happening in key for name in happening["names"]).lower()
    named = {firm: sum(firm in article["text"] for article in articles) for firm in FIRMS.split(",")}
    return sorted((firm for firm in named if firm.lower() not in subjects), key=lambda firm: -named[firm])[:20]


def alerts_of(db: str, lists: dict[str, list[str]], run: Callable[[str], object]) -> Rows:
    """The messages that a receiver gets while `run` reads the articles. It is given the receiver's host."""
    with Site() as site, Store(db) as store:
        site.pages["/alerts"] = "ok"
        os.environ["WATCHED"] = f"json://{site.host}/alerts"
        for name, names in lists.items():
            add_watchlist(store, Watchlist(name=name, notify_env="WATCHED"), [WatchedName(name=one) for one in names])
        run(site.host)
        return taken(site, "/alerts")


def score(
    name: str, listed: dict[str, str], victims: dict[str, set[str]], quoted: list[str], messages: Rows, show: bool
) -> bool:
    """`listed` gives each victim's name on this watchlist. Returns whether the targets are met."""
    own = [message for message in messages if message["title"].startswith(f"{name}: ")]

    def naming(spelling: str) -> Rows:
        pattern = re.compile(rf"[:;] {re.escape(spelling)}(?: \(|;|, named in)")
        return [message for message in own if pattern.search(message["message"].partition("\n")[0])]

    def cites(message: dict[str, Any], victim: str) -> bool:
        return not victims[victim].isdisjoint(re.findall(rf"{ADDRESS}(\S+)", message["message"]))

    alerts = {victim: naming(spelling) for victim, spelling in listed.items()}
    told = {victim: [message for message in alerts[victim] if cites(message, victim)] for victim in listed}
    count = sum(map(bool, told.values()))
    by_net = sum(all("possible match" in message["title"] for message in found) for found in told.values() if found)
    each = sum(map(len, told.values())) / max(1, count)
    elsewhere = sum(len(alerts[victim]) - len(told[victim]) for victim in listed)
    false = [message for firm in quoted for message in naming(firm)]
    print(
        f"{name}: {count} of {len(listed)} told of ({count / len(listed):.1%}), {by_net} only as possible matches; "
        f"{each:.2f} alerts each; {elsewhere} more from other articles; {len(false)} on quoted firms"
    )
    if show:
        print("  missed:", "; ".join(listed[victim] for victim in listed if not told[victim]))
        print(*(f"  quoted: {message['message']!r:.400}" for message in false), sep="\n")
    return count >= LEAST_TOLD[name] * len(listed) and each <= MOST_EACH and len(false) <= MOST_QUOTED


def lists_of(victims: dict[str, set[str]], legal: str | None) -> dict[str, dict[str, str]]:
    lists = {
        "plain": {victim: victim for victim in victims},
        "legal": {victim: form.format(victim) for victim, form in zip(victims, cycle(FORMS))},
    }
    if legal:
        lists["registered"] = dict(line.split("\t") for line in Path(legal).read_text(encoding="utf-8").splitlines())
    return lists


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("articles")
    parser.add_argument("key")
    parser.add_argument("--legal", metavar="FILE")
    parser.add_argument("--show", action="store_true", help="the misses and the false alerts")
    options = parser.parse_args()
    articles, key = sorted(read(options.articles), key=lambda article: article["published"] or ""), read(options.key)
    victims, quoted = victims_in(key, articles), quoted_in(key, articles)
    lists = lists_of(victims, options.legal)
    documents = [
        {field: article[field] for field in ("id", "title", "published", "text")} | {"url": ADDRESS + article["id"]}
        for article in articles
    ]
    with tempfile.TemporaryDirectory() as folder:
        db = f"sqlite:///{folder}/store.db"
        names = {name: [*listed.values(), *quoted] for name, listed in lists.items()}
        messages = alerts_of(
            db, names, lambda host: eventwire.extract(documents, schema="casie", db=db, allow_host=[host])
        )
    met = [score(name, listed, victims, quoted, messages, options.show) for name, listed in lists.items()]
    sys.exit(not all(met))
