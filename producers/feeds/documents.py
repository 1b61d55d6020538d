"""Entries to documents."""

from ...schemas.document import Document, size_error
from ...schemas.errors import InputError
from ...schemas.feed import Entry
from .entries import TEASER_CHARACTERS
from .identity import file_keys, mark
from .parsing import parse_feed


def to_document(entry: Entry, source: str, key: str, note: str | None = None) -> Document:
    """A short text opens with its headline, which often holds facts that the summary leaves out."""
    text = entry.text
    if entry.title and len(text) < TEASER_CHARACTERS and not text.startswith(entry.title.rstrip(".…")):
        text = f"{entry.title}\n\n{text}".strip()
    return Document(
        source=source,
        source_id=entry.guid,
        key=key,
        text=text,
        title=entry.title,
        url=entry.link,
        published=entry.published,
        note=note,
    )


def read_feed(data: bytes, source: str, *, base: str | None = None) -> list[Document | InputError]:
    """A feed's documents, from its own text alone, and an error for each part that is lost.

    Raises `NotAFeed` for other content, and `InputError` for a feed of which nothing can be read.
    """
    feed = parse_feed(data, source, base=base)
    current = mark(feed.entries, feed.home)
    results: list[Document | InputError] = []
    for number, (marks, key) in enumerate(zip(current, file_keys(current), strict=True), 1):
        document, where = to_document(marks.entry, source, key), f"{source}, entry {number}"
        empty = None if document.text else InputError(where, "it has a link but neither title nor text")
        results.append(empty or size_error(where, document.text) or document)
    return [*results, InputError(source, feed.damage)] if feed.damage else results
