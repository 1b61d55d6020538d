"""Trains the built-in student on CASIE's 609 training articles.

    python ops/train_casie.py DATA/casie [options of `eventwire train`]

It only rewrites CASIE's files as Eventwire's records, and then runs `eventwire train`.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from eventwire.schemas.student import BUILTIN
from eventwire.text.english.modality import judge_modality

CREDIT = "CASIE, labelled by Satyapanich, Ferraro and Finin (AAAI 2020)"


def read(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def modality(text: str, event: dict) -> str:
    """CASIE's `Other` covers both what was denied and what may happen, so the grammar tells those apart."""
    if event["realis"] != "Other":
        return "actual" if event["realis"] == "Actual" else "generic"
    is_denied = judge_modality(text, event["trigger"]["start"], event["trigger"]["end"]) == "negated"
    return "negated" if is_denied else "hypothetical"


def records(folder: Path) -> list[dict]:
    events = {row["id"]: row["events"] for row in read(folder / "article-events.jsonl")}
    rows = [row | {"events": events[row["id"]]} for row in read(folder / "articles.jsonl")]
    return [
        {
            "id": row["id"],
            "text": row["text"],
            "events": [event | {"modality": modality(row["text"], event)} for event in row["events"]],
        }
        for row in (*rows, *read(folder / "train-articles.jsonl"))
    ]


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        labels = Path(scratch, "casie.jsonl")
        labels.write_text("".join(json.dumps(row) + "\n" for row in records(Path(sys.argv[1]))), encoding="utf-8")
        options = [
            "--schema",
            "casie",
            "--credit",
            CREDIT,
            "--no-compare",
            "--hold-out",
            "0.05",
            "-o",
            str(BUILTIN / "casie"),
            *sys.argv[2:],
        ]
        return subprocess.call([sys.executable, "-m", "eventwire", "train", str(labels), *options])


if __name__ == "__main__":
    sys.exit(main())
