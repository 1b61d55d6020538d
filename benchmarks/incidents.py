"""Score within-article grouping and the actual-or-not judgement on CASIE's labelled mentions.

Usage: python -m benchmarks.incidents FOLDER [--split dev|test]

FOLDER holds articles.jsonl, article-events.jsonl and dev.jsonl. The articles named in dev.jsonl are the ones to tune
on; the rest are the test. The code under test sees each mention's type, trigger and arguments, never a label.

`incidents` groups mentions by their incident's id, which never crosses modalities. The labelled groups do cross them,
so `linked_incidents` also joins each denial or prospect to the incident that its `about` names.
"""

import argparse
import json
from collections import Counter
from collections.abc import Hashable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from eventwire.agents.normalization import normalize
from eventwire.incidents.article import Article
from eventwire.incidents.gathering import gathered
from eventwire.incidents.within_article import group_mentions
from eventwire.schemas.event import Event
from eventwire.schemas.loading import load_schema
from eventwire.text.english.modality import judge_modality


def b_cubed(gold: Sequence[Hashable], guessed: Sequence[Hashable]) -> dict[str, float]:
    """Precision and recall averaged over mentions, and their harmonic mean."""
    pairs = list(zip(gold, guessed, strict=True))
    both, true_sizes, guessed_sizes = Counter(pairs), Counter(gold), Counter(guessed)
    precision = sum(both[pair] / guessed_sizes[pair[1]] for pair in pairs) / len(pairs)
    recall = sum(both[pair] / true_sizes[pair[0]] for pair in pairs) / len(pairs)
    f1 = 2 * precision * recall / (precision + recall)
    return {"precision": round(100 * precision, 1), "recall": round(100 * recall, 1), "f1": round(100 * f1, 1)}


def macro_f1(gold: Sequence[bool], guessed: Sequence[bool]) -> dict[str, float]:
    counts = Counter(zip(gold, guessed, strict=True))
    wrong = counts[True, False] + counts[False, True]
    actual, other = (200 * counts[side, side] / (2 * counts[side, side] + wrong) for side in (True, False))
    return {"actual_f1": round(actual, 1), "other_f1": round(other, 1), "macro_f1": round((actual + other) / 2, 1)}


def measure(folder: Path, split: str) -> dict[str, Any]:
    def rows(name: str) -> list[dict[str, Any]]:
        with (folder / name).open(encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    schema = load_schema("casie")
    dev = {row["doc_id"] for row in rows("dev.jsonl")}
    articles = {row["id"]: row for row in rows("articles.jsonl") if (row["id"] in dev) == (split == "dev")}
    gold, guessed, linked, types, is_actual, judged_actual = [], [], [], [], [], []
    for row in rows("article-events.jsonl"):
        if not (article := articles.get(row["id"])):
            continue
        text, published = article["text"], article["published"] and datetime.fromisoformat(article["published"])
        events = []
        for number, mention in enumerate(row["events"]):
            shown = {key: mention[key] for key in ("event_type", "trigger", "arguments")}
            event = Event(id=str(number), confidence=1, **shown)
            event = event.model_copy(update={"modality": judge_modality(text, event.trigger.start, event.trigger.end)})
            events.append(normalize(event, schema.event_type(event.event_type), text, published or None))
        read = Article(text, article["title"], bool(published), events, schema)
        groups = gathered(group_mentions(events, schema, read, published.date() if published else None), read)
        found = {event.id: group for group in groups for event in group.events}
        for event, mention in zip(events, row["events"], strict=True):
            gold.append((row["id"], mention["group"]))
            group = found[event.id]
            guessed.append((row["id"], group.events[0].id))
            linked.append((row["id"], (group.about or group).events[0].id))
            types.append((row["id"], event.event_type))
            is_actual.append(mention["realis"] == "Actual")
            judged_actual.append(event.modality == "actual")
    return {
        "articles": len(articles),
        "mentions": len(gold),
        "incidents": b_cubed(gold, guessed),
        "linked_incidents": b_cubed(gold, linked),
        "all_separate": b_cubed(gold, range(len(gold))),
        "one_group_per_type": b_cubed(gold, types),
        "modality": macro_f1(is_actual, judged_actual),
        "always_actual": macro_f1(is_actual, [True] * len(gold)),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    options = parser.parse_args()
    for name, figure in measure(options.folder, options.split).items():
        print(f"{name:20}{json.dumps(figure)}")
