"""Asking a search index, which is FTS5 on SQLite and a tsvector on PostgreSQL. Both hold words that Python has cut."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, TableClause, any_, cast, func, literal, literal_column, select
from sqlalchemy import text as sql
from sqlalchemy.dialects.postgresql import TSQUERY

from ..text.queries import Query, Term

MERGED_AT_ONCE = 500
"""Pages."""


class Syntax(NamedTuple):
    quote: str
    wildcard: str
    either: str
    both: str
    then: str
    without: str

    def word(self, word: str, is_prefix: bool = False) -> str:
        """It must hold no ASCII but letters and digits."""
        return f"{self.quote}{word}{self.quote}{self.wildcard * is_prefix}"


_SYNTAX = {
    "sqlite": Syntax('"', "*", " OR ", " AND ", " + ", " NOT "),
    "postgresql": Syntax("'", ":*", " | ", " & ", " <-> ", " & !"),
}


def holding(
    connection: Connection, index: TableClause, query: Query, spell: Callable[[Term, Syntax], str]
) -> Select[int]:
    """The numbers of the rows that answer a query. `spell` gives one term in the index's syntax, or nothing."""
    syntax = _SYNTAX[connection.dialect.name]
    options = (joined(syntax.either, (spell(term, syntax) for term in terms)) for terms in query.required)
    asked = joined(syntax.both, options)
    unwanted = joined(syntax.either, (spell(term, syntax) for term in query.excluded))
    if not asked:
        return select(index.c.rowid).where(index.c.rowid == -1)
    asked += unwanted and syntax.without + unwanted
    if connection.dialect.name == "sqlite":
        return select(index.c.rowid).where(literal_column(index.name).op("MATCH")(asked))
    # As a literal, so that a plan prepared for one word is not used for another.
    return select(index.c.rowid).where(index.c.words.op("@@")(cast(literal(asked, literal_execute=True), TSQUERY)))


def joined(operator: str, parts: Iterable[str]) -> str:
    whole = operator.join(filter(None, parts))
    return whole and f"({whole})"


def count_up_to(connection: Connection, found: Select[int], most: int) -> int:
    return connection.execute(select(func.count()).select_from(found.limit(most).subquery())).scalar_one()


def among(connection: Connection, number: ColumnElement[Any], found: Select[int], common: bool) -> ColumnElement[bool]:
    """Rare words are best fetched match by match, and common ones by walking the listing's index.

    Left to itself, SQLite always does the first, and PostgreSQL does the second for any prefix.
    """
    if common:
        return (number + 0).in_(found)
    if connection.dialect.name == "sqlite":
        return number.in_(found)
    return number == any_(func.array(found.scalar_subquery()))


def compact(connection: Connection, index: TableClause, is_first: bool) -> bool:
    """One step of merging an FTS5 index, which until then keeps removed rows' words. Returns whether it did much."""
    if connection.dialect.name != "sqlite":
        return False
    changes = select(func.total_changes())
    before: int = connection.execute(changes).scalar_one()
    # A negative count starts a merge of everything, and would start it again each time that a worker adds a row.
    pages = -MERGED_AT_ONCE if is_first else MERGED_AT_ONCE
    connection.execute(sql(f"INSERT INTO {index.name} ({index.name}, rank) VALUES ('merge', {pages})"))
    return bool(connection.execute(changes).scalar_one() - before > 1)
