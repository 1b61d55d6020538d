"""Which column or key holds what."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

# Best first. A row's value is the first of these that it fills.
_NAMES = {
    "text": "text body content article fulltext articletext articlebody articlecontent bodytext maintext contenttext "
    "plaintext newstext texte texto testo tekst inhalt contenu contenido conteúdo текст 正文 本文 selftext rawcontent",
    "id": "id docid documentid articleid sourceid storyid newsid guid uuid uid",
    "title": "title headline articletitle heading subject titel titre título titulo titolo заголовок 标题 webtitle",
    "url": "url link articleurl weburl sourceurl permalink canonicalurl href uri",
    "published": "published publishedat publisheddate publishedon datepublished publishdate publicationdate pubdate "
    "publishedtime publishtime datepublish date datetime timestamp createdat created posted postedat datum fecha "
    "дата 日期 webpublicationdate createdutc",
}
_RANKS = {name: (field, rank) for field, names in _NAMES.items() for rank, name in enumerate(names.split())}
_COLLECTIONS = {
    "articles", "data", "docs", "documents", "entries", "hits", "items", "news", "posts", "records", "response",
    "results", "rows", "stories", "value", "chats", "list", "messages", "ordereditems", "statuses", "tweets",
}  # fmt: skip

_SUMMARIES = ("description", "summary", "abstract", "snippet", "excerpt", "leadparagraph", "teaser", "standfirst")
_ENVELOPES = {"article", "attributes", "doc", "document", "fields", "object", "payload", "post", "record", "tweet"}

Fields = dict[str, list[str]]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).lower()


def is_collection(name: str) -> bool:
    """Whether APIs put their list of results under this name."""
    return _plain(name) in _COLLECTIONS


def is_envelope(name: str) -> bool:
    """Whether APIs put one article's fields under this name, beside its id."""
    return name == "_source" or _plain(name) in _ENVELOPES


def is_summary(name: str) -> bool:
    return _plain(name) in _SUMMARIES


@lru_cache(maxsize=64)
def fields_of(names: tuple[str, ...], text_field: str | None) -> Fields:
    """For each field that the names offer, the names that may hold it."""
    found: Fields = {}
    known = sorted((_RANKS[plain], at) for at, name in enumerate(names) if (plain := _plain(name)) in _RANKS)
    for (field, _), at in known:
        found.setdefault(field, []).append(names[at])
    if text_field:
        found.pop("text", None)
        alike = [name for name in names if _plain(name) == (_plain(text_field) or None)]
        if chosen := [text_field] if text_field in names else alike:
            found["text"] = chosen
    return found


def at_path(values: dict[str, Any], text_field: str | None) -> list[dict[str, Any]] | None:
    """The rows that a dotted `--text-field` leads to, each with its text under that whole name.

    A list on the way gives a row for each item. A list's own name may be missing, since large files are read by item.
    """
    if not text_field or "." not in text_field or text_field in values:
        return None
    steps = text_field.split(".")
    while steps[0] not in values and is_collection(steps[0]) and len(steps) > 1:
        del steps[0]
    return _follow(values, values, steps, text_field) or None


def _follow(row: dict[str, Any], value: Any, steps: list[str], name: str) -> list[dict[str, Any]]:
    if not steps:
        return [] if value is None else [{**row, name: value}]
    if isinstance(value, list):
        return [found for item in value if isinstance(item, dict) for found in _follow(item, item, steps, name)]
    return _follow(row, value.get(steps[0]), steps[1:], name) if isinstance(value, dict) else []


def nested_names(values: dict[str, Any], depth: int = 3) -> Iterator[str]:
    """The keys of a row as `--text-field` takes them, such as "comments.text"."""
    for name, value in values.items():
        inner = value[0] if isinstance(value, list) and value else value
        if isinstance(inner, dict) and depth:
            yield from (f"{name}.{path}" for path in nested_names(inner, depth - 1))
        else:
            yield name


def no_text_field(kind: str, names: Iterable[str], text_field: str | None) -> str:
    """The cause to report when no `kind` ("column" or "key") holds the text."""
    names = sorted(filter(None, names), key=lambda name: "text" not in fields_of((name.rpartition(".")[2],), None))
    listed = ", ".join(repr(name[:40]) for name in names[:12]) + (", ..." if len(names) > 12 else "")
    wanted = repr(text_field) if text_field else "text, body, content or article"
    return f"no {kind} is named {wanted} (found: {listed or 'none'}); choose one with --text-field"
