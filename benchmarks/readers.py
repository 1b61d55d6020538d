"""Time and memory of each reader at a usual size and at ten times that, and how soon it refuses too much.

Usage: make bench ARGS="readers"

Each file is generated, and read in a forked process that has already read a small one. Linux only.
"""

import argparse
import gzip
import io
import json
import multiprocessing
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import openpyxl
import pypdf
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from eventwire.producers.inputs import read_inputs
from eventwire.schemas.errors import InputError
from eventwire.settings.all import Settings

WORDS = "the firm said that intruders took records from its servers on Friday and police were told of the loss".split()  # noqa: SIM905
MB = 1024 * 1024


def prose(number: int, words: int = 200) -> str:
    rng = random.Random(number)
    sentences = (" ".join(rng.choices(WORDS, k=20)).capitalize() + f" {number}." for _ in range(words // 20))
    return " ".join(sentences)


def rows(count: int) -> list[dict[str, str]]:
    return [{"id": str(number), "text": prose(number)} for number in range(count)]


def csv(count: int) -> bytes:
    return ("id,text\n" + "".join(f"{row['id']},{row['text']}\n" for row in rows(count))).encode()


def json_lines(count: int) -> bytes:
    return "".join(json.dumps(row) + "\n" for row in rows(count)).encode()


def workbook(count: int) -> bytes:
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["title", "text"])
    for number, row in enumerate(rows(count), 2):
        book.active.append([row["id"], row["text"]])
        book.active.cell(number, 1).hyperlink = f"https://news.example/{number}"
    book.save(saved)
    return saved.getvalue()


def page(count: int) -> bytes:
    body = "".join(f"<p>{prose(number, 60)}<sup>1</sup> <s>5</s></p>" for number in range(count))
    return f"<!doctype html><html><title>Theft</title><body><article>{body}</article></body></html>".encode()


def feed(count: int) -> bytes:
    items = "".join(
        f"<item><guid>{number}</guid><description>&lt;p>{prose(number)}&lt;/p></description></item>"
        for number in range(count)
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>Wire</title>{items}</channel></rss>'.encode()


def email(count: int) -> bytes:
    return b"From: desk@news.example\nSubject: Theft\nMIME-Version: 1.0\nContent-Type: text/html\n\n" + page(count)


def mailbox(count: int) -> bytes:
    separator = b"From desk@news.example Mon Mar 16 09:00:00 2026\n"
    return b"".join(separator + b"Message-ID: <%d@news.example>\n" % n + email(8) + b"\n\n" for n in range(count))


def pdf(count: int, lines: int = 45) -> bytes:
    def names(**entries: object) -> DictionaryObject:
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer, saved = pypdf.PdfWriter(), io.BytesIO()
    font = names(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for number in range(count):
        sheet, drawing = writer.add_blank_page(600, 800), DecodedStreamObject()
        sheet.update(names(Resources=names(Font=names(F=font))))
        shown = " ".join(f"({prose(lines * number + line, 20)[:80]}) Tj T*" for line in range(lines))
        drawing.set_data(f"BT /F 11 Tf 14 TL 50 740 Td {shown} ET".encode())
        sheet.replace_contents(drawing.flate_encode())
    writer.write(saved)
    return saved.getvalue()


def long_row() -> bytes:
    return json.dumps({"text": "word " * 4_000_000}).encode()


Maker = Callable[[int], bytes]
READERS: dict[str, tuple[str, Maker, int, Callable[[], bytes]]] = {
    "CSV, 1,000 rows of 1 kB": ("csv", csv, 1000, lambda: b"id,text\n1," + b"word " * 4_000_000),
    "JSON Lines, the same": ("jsonl", json_lines, 1000, long_row),
    "JSON, the same": ("json", lambda count: json.dumps(rows(count)).encode(), 1000, long_row),
    "gzip, the same": (
        "gz",
        lambda count: gzip.compress(json_lines(count)),
        1000,
        lambda: gzip.compress(b"a" * 99 * MB),
    ),
    "xlsx, the same with links": ("xlsx", workbook, 1000, lambda: workbook(1) + bytes(201 * MB)),
    "Text, 400 kB": (
        "txt",
        lambda count: "\n\n".join(map(prose, range(count))).encode(),
        400,
        lambda: b"word " * 2 * MB,
    ),
    "HTML, 100 paragraphs": ("html", page, 100, lambda: page(1) + b"<p>word</p>" * 2 * MB),
    "RSS, 100 entries": ("xml", feed, 100, lambda: feed(1) + b"<!-- word -->" * 2 * MB),
    "Email in HTML, 100 paragraphs": ("eml", email, 100, lambda: email(1) + b"word\n" * 11 * MB),
    "Mailbox, 100 messages": ("mbox", mailbox, 100, lambda: mailbox(1) + b"word\n" * 11 * MB),
    "PDF, 10 pages": ("pdf", pdf, 10, lambda: pdf(2001, lines=1)),
}


def megabytes(field: str) -> float:
    return int(Path("/proc/self/status").read_text().partition(field)[2].split()[0]) / 1000


def read(path: Path) -> list[bool]:
    return [isinstance(item, InputError) for item in read_inputs([str(path)], Settings())]


def measure(small: Path, path: Path) -> tuple[float, float, bool]:
    """CPU seconds, the growth of the peak resident size, and whether anything was refused."""
    read(small)
    Path("/proc/self/clear_refs").write_text("5")
    before, started = megabytes("VmRSS:"), time.process_time()
    refusals = read(path)
    return time.process_time() - started, megabytes("VmHWM:") - before, any(refusals) or not refusals


def write(name: str, folder: Path) -> list[Path]:
    extension, make, usual, too_much = READERS[name]
    paths = [folder / f"{stem}.{extension}" for stem in ("small", "usual", "tenfold", "too-much")]
    for path, content in zip(paths, (make(2), make(usual), make(10 * usual), too_much()), strict=True):
        path.write_bytes(content)
    return paths


def main() -> None:
    print("| Input | CPU seconds | Memory | Ten times as much | Refuses past its limit in |\n|---|--:|--:|--:|--:|")
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        for name in READERS:
            with tempfile.TemporaryDirectory() as folder:
                small, *paths = pool.apply(write, (name, Path(folder)))
                usual, tenfold, too_much = (pool.apply(measure, (small, path)) for path in paths)
            if usual[2] or tenfold[2] or not too_much[2]:
                raise SystemExit(f"{name}: the wrong files were refused")
            figures = f"{usual[0]:.2f} | {usual[1]:.0f} MB | {tenfold[0]:.2f} s, {tenfold[1]:.0f} MB"
            print(f"| {name} | {figures} | {too_much[0]:.2f} s |", flush=True)


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    main()
