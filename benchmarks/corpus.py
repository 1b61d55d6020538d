"""Labelled articles: CASIE and M2E2 where they are at hand, else generated ones."""

import gzip
import itertools
import json
import random
from collections import deque
from functools import cache
from typing import Any

from support.labels import SHARED, casie_articles, invented_article, read_lines

Article = dict[str, Any]

IS_REAL = (SHARED / "data/casie/articles.jsonl").exists()
NAME = "CASIE" if IS_REAL else "generated"
MIX = 10
"""Articles of the news mix for each one that has events."""

LEAST_CONFIDENCE = 0.4
"""A remote model's default floor. A labelled event with less would be left out, and its work not be timed."""

_EVERYDAY = [
    f"{who} {what} {when}"
    for who in ("The choir of Quillmere", "A bakery in Dunmarsh", "The rowing club", "A school in Fenhollow")
    for what in ("held its summer fair", "planted a row of apple trees", "won a prize", "moved to the old mill")
    for when in ("on Monday", "in the spring", "after a long winter", "with the help of its neighbours")
]


@cache
def articles() -> list[Article]:
    """200 articles for the `casie` schema."""
    return casie_articles() if IS_REAL else [invented_article(number) for number in range(200)]


def repeated(count: int) -> list[Article]:
    """Those articles, as often as it takes, each time under a new id."""
    return [row | {"id": str(number)} for number, row in zip(range(count), itertools.cycle(articles()))]


def confidences() -> list[float]:
    """Those that a real model gave its mentions, right or wrong, in `paper_test`."""
    if not IS_REAL:
        return [0.9]
    replies = read_lines(SHARED / "data/replies/casie-paper-test.jsonl")
    plans = [json.loads(row["reply"]) for row in replies if row["agent"] == "planning"]
    given = [mention["confidence"] for plan in plans for mention in plan["mentions"]]
    return [confidence for confidence in given if confidence >= LEAST_CONFIDENCE]


def split(name: str) -> list[Article]:
    """`dev`: the articles that the screen's threshold was chosen on. `test`: the others."""
    if not IS_REAL:
        return articles()[:50]
    tuned_on = {row["doc_id"] for row in read_lines(SHARED / "data/casie/dev.jsonl")}
    return [row for row in articles() if (row["id"] in tuned_on) == (name == "dev")]


def sentences(name: str) -> list[dict[str, Any]]:
    """A split of M2E2."""
    return read_lines(SHARED / f"data/m2e2/{name}.jsonl")


def other_news(like: list[Article], name: str = "test") -> list[Article]:
    """For each article, general news sentences joined to the same length. None has an event of `casie`."""
    pool = [row["text"].rstrip(". ") for row in sentences(name)] if IS_REAL else _EVERYDAY
    rng, made = random.Random(0), []
    for number, row in enumerate(like):
        text = ""
        while len(text) < len(row["text"]):
            text += f"{rng.choice(pool)}. "
        made.append({"id": f"other-{number}", "text": text.strip(), "events": []})
    return made


def news_mix(name: str = "test", count: int | None = None) -> list[Article]:
    """One article in ten has events. Those are repeated under new ids, if `count` needs more than there are."""
    own = split(name)
    numbers = range(count // MIX if count else len(own))
    relevant = [row | {"id": str(number)} for number, row in zip(numbers, itertools.cycle(own))]
    mix = relevant + other_news(relevant * (MIX - 1), name)
    random.Random(0).shuffle(mix)
    return mix


def summaries(count: int) -> list[str]:
    """Real news of a sentence or two, all different: the latest of Wikipedia's Current events."""
    if not IS_REAL:
        return [row["text"] for row in short(count)]
    with gzip.open(SHARED / "data/news/current-events.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in deque(lines, count)]


def short(count: int) -> list[Article]:
    """Generated articles of a sentence or a few, all different, with events in the same share as the mix."""
    return [
        {"id": str(number), "text": f"{_EVERYDAY[number % len(_EVERYDAY)]}, says notice {number}.", "events": []}
        if number % MIX
        else invented_article(number)
        for number in range(count)
    ]
