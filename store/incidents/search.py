"""Full-text search over incidents. Words are cut here, so that SQLite and PostgreSQL find the same things."""

import re
from collections.abc import Mapping
from functools import lru_cache

from sqlalchemy import ColumnElement, Connection

from ...schemas.incident import Summary
from ...text.english.words import spelled_out
from ...text.frequencies import RARE, zipf
from ...text.queries import MAX_TERMS, Query, Term, parse
from ...text.words import HAN, plain
from ..bulk import insert_rows
from ..fulltext import Syntax, among, count_up_to, holding, joined
from ..tables.incidents import incident_search, incidents

MAX_INDEXED = 600
"""Different words for one incident."""
COMMON = 30_000
"""A query with more matches than this is planned differently."""

_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]{{1,60}}")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
_ENDING = re.compile(r"(?:ing|ed|es|e|(?<!s)s)$")


def index_words(connection: Connection, changed: Mapping[int, Summary]) -> None:
    rows = []
    for number, summary in changed.items():
        incident = summary.incident
        values = (fact.text for facts in incident.facts.values() for fact in facts)
        names = (participant.name for participant in incident.entities)
        told = [incident.title, *names, incident.sentence, *summary.headline_words, *values]
        words = [*_type_words(incident.event_type), *_words(" ".join(told))[:MAX_INDEXED]]
        rows.append({"rowid": number, "words": " ".join({form: None for word in words for form in _forms(word)})})
    if connection.dialect.name != "sqlite":
        insert_rows(connection, incident_search, rows, "ON CONFLICT (rowid) DO UPDATE SET words = excluded.words")
    elif rows:
        connection.exec_driver_sql("REPLACE INTO incident_search (rowid, words) VALUES (:rowid, :words)", rows)


def matches(connection: Connection, typed: str) -> ColumnElement[bool]:
    """The incidents that hold some form of each word, in any order. The last may be the start of one."""
    whole = parse(typed)
    *earlier, last = [word for options in whole.required for term in options for word in _words(term.text)] or [""]
    is_open = len(last) > (1 if earlier else 2) and not last.isdigit() and not whole.has_operators
    query = whole
    if is_open:
        query = Query([*whole.required[:-1], [whole.required[-1][0]._replace(is_prefix=True)]], [])
    found = holding(connection, incident_search, query, _every_word)
    # SQLite counts whole words as it goes, but gathers all of a prefix's matches first.
    is_gathered = is_open and connection.dialect.name == "sqlite"
    probes = [holding(connection, incident_search, whole, _every_word), found] if is_gathered else [found]
    is_common = any(count_up_to(connection, probe, COMMON + 1) > COMMON for probe in probes)
    return among(connection, incidents.c.number, found, is_common)


def _every_word(term: Term, syntax: Syntax) -> str:
    words = _words(term.text)[:MAX_TERMS]
    options = ((syntax.word(form, term.is_prefix and form == words[-1]) for form in _forms(word)) for word in words)
    return joined(syntax.both, (joined(syntax.either, forms) for forms in options))


def _words(phrase: str) -> list[str]:
    return list(dict.fromkeys(_WORD.findall(_POSSESSIVE.sub("", plain(phrase)))))


@lru_cache(maxsize=50_000)
def _forms(word: str) -> tuple[str, ...]:
    """The word as it stands, and without its ending: "breached" meets "breach", and "Macys" meets "Macy's"."""
    root = _ENDING.sub("", word) if word.isalpha() else word
    return (word, root) if root != word and len(root) > 2 else (word,)


@lru_cache(maxsize=1024)
def _type_words(name: str) -> list[str]:
    """`PatchVulnerability` and `Databreach` are two words each."""
    words = _words(spelled_out(name))
    halves = ((word[:cut], word[cut:]) for word in words for cut in range(4, len(word) - 3))
    return words + [half for pair in halves if min(map(zipf, pair)) > RARE for half in pair]
