"""Which column or key holds what."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

# Best first. A row's value is the first of these that it fills.
_NAMES = {
    "text": "text body content article fulltext articletext articlebody articlecontent bodytext maintext contenttext "
    "plaintext newstext texte texto testo tekst inhalt contenu contenido conteúdo текст 正文 本文",
    "id": "id docid documentid articleid sourceid storyid newsid guid uuid uid",
    "title": "title headline articletitle heading subject titel titre título titulo titolo заголовок 标题",
    "url": "url link articleurl weburl sourceurl permalink canonicalurl href uri",
    "published": "published publishedat publisheddate publishedon datepublished publishdate publicationdate pubdate "
    "publishedtime publishtime datepublish date datetime timestamp createdat created posted postedat datum fecha "
    "дата 日期",
}
_RANKS = {name: (field, rank) for field, names in _NAMES.items() for rank, name in enumerate(names.split())}
_COLLECTIONS = {
    "articles", "data", "docs", "documents", "entries", "hits", "items", "news", "posts", "records", "response",
    "results", "rows", "stories", "value",
}  # fmt: skip

Fields = dict[str, list[str]]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).lower()


def is_collection(name: str) -> bool:
    """Whether APIs put their list of results under this name."""
    return _plain(name) in _COLLECTIONS


def is_envelope(name: str) -> bool:
    """Whether APIs put one article's fields under this name, beside its id."""
    return name == "_source" or _plain(name) in ("article", "attributes", "doc", "document", "fields", "payload")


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


def flatten(values: dict[str, Any], text_field: str | None) -> dict[str, Any]:
    """`values`, with the nested value that a dotted `--text-field` names brought to the top."""
    if not text_field or "." not in text_field or text_field in values:
        return values
    inner: Any = values
    for step in text_field.split("."):
        inner = inner.get(step) if isinstance(inner, dict) else None
    return values if inner is None else {**values, text_field: inner}


def no_text_field(kind: str, names: Iterable[str], text_field: str | None) -> str:
    """The cause to report when no `kind` ("column" or "key") holds the text."""
    names = [name for name in names if name]
    listed = ", ".join(repr(name[:40]) for name in names[:12]) + (", ..." if len(names) > 12 else "")
    wanted = repr(text_field) if text_field else "text, body, content or article"
    return f"no {kind} is named {wanted} (found: {listed or 'none'}); choose one with --text-field"
