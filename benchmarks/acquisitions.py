"""Score `news` on Freitag's Reuters reports: the first buyer and the first firm bought, legal forms aside."""

import argparse
import json
from pathlib import Path

import eventwire
from eventwire.incidents.entities.names import name_words

ROLES = ("buyer", "acquired")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="acquisitions.jsonl, with each role's accepted names")
    rows = [json.loads(line) for line in parser.parse_args().file.read_text(encoding="utf-8").splitlines()]
    records = eventwire.extract([row["text"] for row in rows], "news", db=":memory:")
    right = given = labelled = 0
    for row, record in zip(rows, records, strict=True):
        deals = [event for event in record.events if event.event_type == "Acquisition"]
        for role in ROLES:
            first = next((event.arguments[role][0].text for event in deals if role in event.arguments), None)
            given += first is not None
            labelled += bool(row[role])
            right += first is not None and name_words(first) in map(name_words, row[role])
    scores = f"precision {right / given:.1%}, recall {right / labelled:.1%}, F1 {2 * right / (given + labelled):.1%}"
    print(f"{len(rows)} reports: {scores}")


if __name__ == "__main__":
    main()
