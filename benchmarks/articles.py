"""Score the text that is read from web pages, beside plain trafilatura's.

Usage: make bench ARGS="articles FOLDER"

FOLDER holds pages as NAME.html.gz, and `expected.json`, which gives the article's text for each NAME.
Precision and recall of word 4-grams are averaged over the pages, and F1 is that of the two averages.
In the order of their names, the first page and every second one after it are for tuning. The others are held out.
"""

import argparse
import gzip
import json
import re
from collections import Counter
from pathlib import Path
from statistics import harmonic_mean, mean

from eventwire.text.article import read_article
from eventwire.text.decoding import decode


def eventwire_text(html: str) -> str:
    article = read_article(html)
    return article.text if article else ""


def trafilatura_text(html: str) -> str:
    import trafilatura

    return trafilatura.extract(html, include_comments=False) or ""


def four_grams(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(max(1, len(words) - 3)))


def precision_and_recall(text: str, expected: str) -> tuple[float, float]:
    found, wanted = four_grams(text), four_grams(expected)
    shared = (found & wanted).total()
    return shared / found.total(), shared / wanted.total()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    labels = sorted(json.loads((folder / "expected.json").read_text(encoding="utf-8")).items())
    pages = [(decode(gzip.decompress((folder / f"{name}.html.gz").read_bytes())), text) for name, text in labels]
    print("| Reader | Pages | Precision | Recall | F1 | Pages that lose over half |\n|---|---|--:|--:|--:|--:|")
    for reader, read in (("Eventwire", eventwire_text), ("trafilatura", trafilatura_text)):
        scores = [precision_and_recall(read(html), text) for html, text in pages]
        for part, chosen in (("tuning", scores[::2]), ("held out", scores[1::2]), ("all", scores)):
            precision, recall = (100 * mean(column) for column in zip(*chosen, strict=True))
            halved = sum(page_recall < 0.5 for _, page_recall in chosen)
            figures = f"{precision:.1f} | {recall:.1f} | {harmonic_mean([precision, recall]):.1f} | {halved}"
            print(f"| {reader} | {len(chosen)}, {part} | {figures} |")


if __name__ == "__main__":
    main()
