"""Full-text search over each document's headline and latest text. The index holds terms, and no second text."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, select, text, update

from ...text.queries import Query, Term, parse
from ...text.terms import MAX_CHARACTERS, terms
from ..dialect import lock_intake
from ..fulltext import Syntax, among, count_up_to, holding, joined
from ..tables.core import article_search, documents, indexed_texts, texts

BATCH, BATCH_CHARACTERS = 200, 200_000
"""What one transaction indexes, in about 50 ms."""
RARE, COMMON = 1_000, 30_000
"""Rare matches are fetched one by one. Others are sought along the list, and common ones without gathering them."""

_MAX_PLACE = 16_383  # PostgreSQL's
_WAITING = select(documents.c.number).where(~documents.c.is_indexed).order_by(documents.c.number)
_LATEST = (texts.c.document_id == documents.c.id) & (texts.c.revision == documents.c.revision)
_INDEXED = (
    select(*indexed_texts.c["number", "title"], texts.c.text)
    .join_from(indexed_texts, documents, documents.c.number == indexed_texts.c.number)
    .join(texts, (texts.c.document_id == documents.c.id) & (texts.c.revision == indexed_texts.c.revision))
)
_ADD = {
    "sqlite": text("INSERT INTO article_search (rowid, words) VALUES (:number, :words)"),
    "postgresql": text("INSERT INTO article_search (rowid, words) VALUES (:number, CAST(:words AS tsvector))"),
}
_SUBTRACT = text("INSERT INTO article_search (article_search, rowid, words) VALUES ('delete', :number, :words)")

Entries = Sequence[Row[*tuple[Any, ...]]]


def is_behind(connection: Connection) -> bool:
    return connection.scalar(_WAITING.limit(1)) is not None


def index_waiting(connection: Connection) -> bool:
    """Index some of the documents that are new or have changed. Returns whether there may be more."""
    lock_intake(connection)
    sizes = _WAITING.add_columns(func.coalesce(func.length(texts.c.text), 0)).outerjoin(texts, _LATEST)
    numbers, characters = [], 0
    for number, size in connection.execute(sizes.limit(BATCH)).all():
        if characters < BATCH_CHARACTERS:
            numbers.append(number)
            characters += size
    if not numbers:
        return False
    _unindex(connection, connection.execute(_INDEXED.where(indexed_texts.c.number.in_(numbers))).all())
    latest = select(*documents.c["number", "revision", "title"], texts.c.text).join_from(documents, texts, _LATEST)
    if rows := connection.execute(latest.where(documents.c.number.in_(numbers)).order_by(documents.c.number)).all():
        connection.execute(_ADD[connection.dialect.name], _entries(connection, rows))
        indexed = [{"number": row.number, "revision": row.revision, "title": row.title} for row in rows]
        connection.execute(insert(indexed_texts), indexed)
    connection.execute(update(documents).where(documents.c.number.in_(numbers)).values(is_indexed=True))
    return len(numbers) == BATCH or characters >= BATCH_CHARACTERS


def remove_texts(connection: Connection, *conditions: ColumnElement[bool]) -> None:
    """The one way to delete texts, since taking one out of the index needs its words."""
    lock_intake(connection)  # nobody indexes one meanwhile, or submits it again
    _unindex(connection, connection.execute(_INDEXED.where(*conditions)).all())
    connection.execute(delete(texts).where(*conditions))


def matches(connection: Connection, document_id: ColumnElement[str], typed: str) -> ColumnElement[bool]:
    """Whether the document with this id answers a query."""
    query, own = parse(typed), documents.alias()
    found = holding(connection, article_search, query, _phrase)
    gathered = select(own.c.id).where(among(connection, own.c.number, found, common=False))
    if connection.dialect.name != "sqlite":
        # PostgreSQL knows how common each word is, and only guesses for a prefix.
        has_prefix = any(term.is_prefix for options in query.required for term in options)
        is_rare = has_prefix and count_up_to(connection, found, RARE) < RARE
        return document_id.in_(gathered if is_rare else select(own.c.id).where(own.c.number.in_(found)))
    count = count_up_to(connection, found, COMMON)
    if count < COMMON:
        return (document_id if count < RARE else document_id + "").in_(gathered)
    return select(own.c.number).where(own.c.id == document_id).scalar_subquery().in_(found)


def may_hold(connection: Connection, phrases: Sequence[str]) -> ColumnElement[bool]:
    """Whether a row of `documents` has any of these, or is yet to be indexed."""
    found = holding(connection, article_search, Query([[Term(phrase) for phrase in phrases]], []), _phrase)
    return documents.c.number.in_(found) | ~documents.c.is_indexed


def _phrase(term: Term, syntax: Syntax) -> str:
    words = terms(term.text)
    spelt = (syntax.word(word, term.is_prefix and place == len(words)) for place, word in enumerate(words, 1))
    return joined(syntax.then, spelt)


def _unindex(connection: Connection, rows: Entries) -> None:
    if not rows:
        return
    numbers = [row.number for row in rows]
    if connection.dialect.name == "sqlite":
        connection.execute(_SUBTRACT, _entries(connection, sorted(rows, key=lambda row: row.number)))
    else:
        connection.execute(delete(article_search).where(article_search.c.rowid.in_(numbers)))
    connection.execute(delete(indexed_texts).where(indexed_texts.c.number.in_(numbers)))


def _entries(connection: Connection, rows: Entries) -> list[dict[str, object]]:
    entries = []
    for row in rows:
        # One ligature can stand for several words.
        words = " ".join(terms(f"{row.title or ''}\n{row.text[:MAX_CHARACTERS]}"))[: 2 * MAX_CHARACTERS]
        if connection.dialect.name != "sqlite":
            words = " ".join(f"{word}:{min(place, _MAX_PLACE)}" for place, word in enumerate(words.split(), 1))
        entries.append({"number": row.number, "words": words})
    return entries
