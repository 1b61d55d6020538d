"""The built-in students' data as records. Public texts are not in the repository: its labels go by id and offset.

python -m eventwire.training.builtin_data DATA casie|train-*|test-summaries|... > labels.jsonl
"""

import gzip
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..text.english.modality import judge_modality

NEWS = Path(__file__).resolve().parent / "data" / "news"

Row = dict[str, Any]

_TEXTS = {
    "summaries": ["news/current-events.jsonl.gz"],
    "ecb": ["ecb/articles.jsonl", "ecb/more-articles.jsonl"],
    "casie": ["casie/train-articles.jsonl", "casie/unseen-articles.jsonl"],
}


def casie_records(data: Path) -> Iterator[Row]:
    events = {row["id"]: row["events"] for row in read_lines(data / "casie/article-events.jsonl")}
    rows = [row | {"events": events[row["id"]]} for row in read_lines(data / "casie/articles.jsonl")]
    for row in (*rows, *read_lines(data / "casie/train-articles.jsonl")):
        labels = [
            event | {"modality": _modality(row["text"], event), "happening": f"{event['event_type']}{event['group']}"}
            for event in row["events"]
        ]
        yield row | {"events": labels}


def news_records(data: Path, part: str) -> Iterator[Row]:
    """Those of the files whose names start with `part`. A whole article's labels replace those of its sentences."""
    whole = set()
    for path in sorted(NEWS.glob(f"{part}*.jsonl")):
        source = path.stem.split("-")[1]
        texts = {row["id"]: row for name in _TEXTS.get(source, ()) for row in read_lines(data / name)}
        for labels in read_lines(path) if source != "happenings" else ():
            row = texts.get(labels["id"], labels)
            whole.add(row["id"])
            events = [_event(label, row["text"], source == "summaries") for label in labels["events"]]
            yield {name: row.get(name) or None for name in ("id", "title", "published", "text")} | {"events": events}
    if part == "train":
        sentences = read_lines(data / "news/train.jsonl")
        yield from (row for row in sentences if row.get("published") or row["id"].rpartition("-")[0] not in whole)


def _event(label: Row, text: str, has_report: bool) -> Row:
    """A summary has no line in a key, so its events say what their happenings are."""

    def span(place: list[int]) -> Row:
        return {"text": text[slice(*place)], "start": place[0], "end": place[1]}

    event = {
        "event_type": label["type"],
        "trigger": span(label["trigger"]),
        "arguments": {role: list(map(span, places)) for role, places in label["arguments"].items()},
        "modality": label.get("modality", "actual"),
        "happening": label.get("happening"),
    }
    if has_report:
        report = {"subject": span(label["subject"]) if "subject" in label else None, "main": label.get("main", True)}
        event |= {"happening": str(label["trigger"][0]), "report": report}
    return event


def _modality(text: str, event: Row) -> str:
    """CASIE's `Other` covers both what was denied and what may happen, so the grammar tells those apart."""
    if event["realis"] != "Other":
        return "actual" if event["realis"] == "Actual" else "generic"
    is_denied = judge_modality(text, event["trigger"]["start"], event["trigger"]["end"]) == "negated"
    return "negated" if is_denied else "hypothetical"


def read_lines(path: Path) -> Iterator[Row]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="\n") as lines:
        yield from map(json.loads, lines)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    folder, wanted = Path(sys.argv[1]), sys.argv[2]
    for record in casie_records(folder) if wanted == "casie" else news_records(folder, wanted):
        print(json.dumps(record))
