"""Count the incidents that lack a name, given CASIE's labelled mentions.

Usage: python -m benchmarks.names FOLDER [--split train|test] [--all-actual] [--read N]

FOLDER is as for measure_incidents.py, with train-articles.jsonl. The test is the articles of articles.jsonl; the
rules were tuned on train-articles.jsonl. Articles are resolved in order of publication, and the code under test sees
each mention's type, trigger and arguments, never its group or realis.

Only actual incidents of the types that have a victim are counted. The labels name a victim where its span has a
capitalised word that does not open a sentence, and is neither a nationality, nor an abbreviation such as "HR", nor in
a phrase with "a" or "-based". An incident has a name if an entity is its victim or its subject.

  same happening   The labels name the victim of a mention that they group with one of the incident's.
  same article     They name the victim of any mention of that type in one of its articles.
  agrees           Of the first kind with a name, those whose name shares a word with a labelled one.
"""

import argparse
import json
import random
import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from eventwire.agents.normalization import normalize
from eventwire.resolving.regrouping import Regrouping
from eventwire.schemas.event import Event
from eventwire.schemas.incident import Incident
from eventwire.schemas.loading import load_schema
from eventwire.schemas.queries import IncidentFilter
from eventwire.schemas.work import DocumentInfo
from eventwire.service.incidents import list_incidents
from eventwire.text.dates import read_date
from eventwire.text.english.modality import judge_modality
from eventwire.text.english.places import is_demonym

SCHEMA = load_schema("casie")
WITH_VICTIM = ("Databreach", "Phishing", "Ransom")
_CAPITALISED = re.compile(r"(?<![.!?\n\"“] )(?<![\n\"“])(?<!^)\b[A-Z][\w&]++(?!-based)")
_NO_NAMES = ("US", "UK", "EU", "HR", "IT", "OS", "PC", "PCs", "CEO", "CEOs", "CFO", "CFOs", "Internet", "The", "They")

Row = dict[str, Any]


@dataclass(frozen=True)
class Mention:
    article: Row
    label: Row


def read_articles(folder: Path, split: str) -> list[Row]:
    def rows(name: str) -> list[Row]:
        with (folder / name).open(encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    if split == "train":
        return rows("train-articles.jsonl")
    labels = {row["id"]: row["events"] for row in rows("article-events.jsonl")}
    return [row | {"events": labels.get(row["id"], [])} for row in rows("articles.jsonl")]


def events_of(article: Row, published: datetime | None, all_actual: bool) -> list[Event]:
    events, text = [], article["text"]
    for number, label in enumerate(article["events"]):
        shown = {key: label[key] for key in ("event_type", "trigger", "arguments")}
        event = Event(id=str(number), confidence=1, **shown)
        if not all_actual:
            event = event.model_copy(update={"modality": judge_modality(text, event.trigger.start, event.trigger.end)})
        event_type = SCHEMA.event_type(event.event_type)
        events.append(normalize(event, event_type, text, published) if event_type else event)
    return events


def resolve(articles: list[Row], all_actual: bool) -> list[tuple[Incident, list[Mention]]]:
    """The actual incidents, each with its mentions."""
    placed = []
    with Regrouping() as regrouping:
        for article in sorted(articles, key=lambda article: article["published"] or ""):
            key = article["id"]
            day = read_date(article["published"] or "")
            document = DocumentInfo(key, key, "casie", article["title"], None, day, 1, None, "casie", "")
            resolved = regrouping.add(document, SCHEMA, article["text"], events_of(article, day, all_actual))
            for event, label in zip(resolved, article["events"], strict=True):
                placed.append((event.incident_id or "", Mention(article, label)))
        successors = regrouping.successors()
        incidents, _ = list_incidents(regrouping.store, IncidentFilter(modalities=["actual"]), len(placed), None)
    mentions = defaultdict(list)
    for incident_id, mention in placed:
        mentions[successors.get(incident_id, incident_id)].append(mention)
    return [(incident, mentions[incident.id]) for incident in incidents]


def labelled_names(mentions: list[Mention], same: str) -> set[str]:
    """The capitalised words of the victims of the labels that have the same `group` or `event_type` as a mention."""
    return {
        word[0].lower()
        for mention in mentions
        for label in mention.article["events"]
        if label[same] == mention.label[same]
        for victim in label["arguments"].get("victim", ())
        for word in _CAPITALISED.finditer(mention.article["text"], victim["start"], victim["end"])
        if not (word[0] in _NO_NAMES or is_demonym(word[0].lower()) or victim["text"].lower().startswith(("a ", "an ")))
    }


def name_of(incident: Incident) -> str | None:
    return next((entity.name for role in ("victim", None) for entity in incident.entities if entity.role == role), None)


def print_counts(found: list[tuple[Incident, list[Mention]]]) -> None:
    several = sum(incident.sources > 1 for incident, _ in found)
    print(f"{len(found)} actual incidents; {several} have several sources")
    attacks = [(name_of(incident), mentions) for incident, mentions in found if incident.event_type in WITH_VICTIM]
    for heading, same in (("same happening", "group"), ("same article", "event_type"), ("all with a victim", None)):
        names = [name for name, mentions in attacks if same is None or labelled_names(mentions, same)]
        print(f"{heading:20}{names.count(None)} of {len(names)} lack a name: {names.count(None) / len(names):.1%}")
    pairs = [(name, words) for name, mentions in attacks if name and (words := labelled_names(mentions, "group"))]
    agreeing = sum(not words.isdisjoint(re.findall(r"[\w&]+", name.lower())) for name, words in pairs)
    print(f"{'agrees':20}{agreeing} of {len(pairs)}")


def print_sample(found: list[tuple[Incident, list[Mention]]], count: int) -> None:
    merged = sorted((pair for pair in found if pair[0].sources > 1), key=lambda pair: pair[0].sentence)
    for incident, mentions in random.Random(1).sample(merged, min(count, len(merged))):
        print(f"\n{incident.title}")
        for mention in {mention.article["id"]: mention for mention in reversed(mentions)}.values():
            article, start = mention.article, mention.label["trigger"]["start"]
            around = " ".join(article["text"][max(0, start - 120) : start + 160].split())
            print(f"  {article['published']} {article['title']}\n      {around}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", choices=("train", "test", "both"), default="test")
    parser.add_argument("--all-actual", action="store_true", help="take every mention as actual")
    parser.add_argument("--read", type=int, default=0, metavar="N", help="print N incidents with several sources")
    options = parser.parse_args()
    splits = ("train", "test") if options.split == "both" else (options.split,)
    incidents = resolve([row for split in splits for row in read_articles(options.folder, split)], options.all_actual)
    print_counts(incidents)
    print_sample(incidents, options.read)
