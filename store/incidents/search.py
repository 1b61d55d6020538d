"""Full-text search over incidents. Words are cut here, so that SQLite and PostgreSQL find the same things."""

import re
from collections.abc import Mapping
from functools import lru_cache

from sqlalchemy import ColumnElement, Connection, Select, any_, cast, false, func, literal, literal_column, select, text
from sqlalchemy.dialects.postgresql import TSQUERY

from ...schemas.incident import Summary
from ...text.english.words import spelled_out
from ...text.frequencies import RARE, zipf
from ...text.words import HAN, plain
from ..tables.incidents import incident_search, incidents

MAX_INDEXED, MAX_ASKED = 600, 12
"""Different words for one incident, and in one query."""
COMMON = 30_000
"""A query with more matches than this is planned differently."""

_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]{{1,60}}")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
_ENDING = re.compile(r"(?:ing|ed|es|e|(?<!s)s)$")
_WRITE = {
    "sqlite": text("INSERT OR REPLACE INTO incident_search (rowid, words) VALUES (:number, :words)"),
    "postgresql": text(
        "INSERT INTO incident_search (rowid, words) VALUES (:number, CAST(:words AS tsvector)) "
        "ON CONFLICT (rowid) DO UPDATE SET words = excluded.words"
    ),
}


def index_words(connection: Connection, changed: Mapping[int, Summary]) -> None:
    rows = []
    for number, summary in changed.items():
        incident = summary.incident
        values = (fact.text for facts in incident.facts.values() for fact in facts)
        names = (participant.name for participant in incident.entities)
        told = [incident.title, *names, incident.sentence, *summary.headline_words, *values]
        words = [*_type_words(incident.event_type), *_words(" ".join(told))[:MAX_INDEXED]]
        rows.append({"number": number, "words": " ".join({form: None for word in words for form in _forms(word)})})
    connection.execute(_WRITE[connection.dialect.name], rows)


def matches(connection: Connection, query: str) -> ColumnElement[bool]:
    """The incidents that hold some form of every word. The last may be the start of one, unless it is a number."""
    words = _words(query[:500])[:MAX_ASKED]
    if not words:
        return false()
    prefix = len(words[-1]) > (1 if words[1:] else 2) and not words[-1].isdigit()
    sqlite = connection.dialect.name == "sqlite"
    found = _holding(words, prefix, sqlite)
    # SQLite counts whole words as it goes, but gathers all of a prefix's matches first.
    probes = [_holding(words, False, sqlite), found] if sqlite and prefix else [found]
    # Rare words are best fetched match by match, and common ones by walking the listing's index. Left to itself,
    # SQLite always does the first, and PostgreSQL does the second for any prefix.
    if any(connection.scalar(probe.limit(1).offset(COMMON)) is not None for probe in probes):
        return (incidents.c.number + 0).in_(found)
    return incidents.c.number.in_(found) if sqlite else incidents.c.number == any_(func.array(found.scalar_subquery()))


def _holding(words: list[str], prefix: bool, sqlite: bool) -> Select[int]:
    quote, wildcard, either, both = ('"', "*", " OR ", " AND ") if sqlite else ("'", ":*", " | ", " & ")
    options = [[f"{quote}{form}{quote}" for form in _forms(word)] for word in words]
    options[-1][0] += wildcard * prefix
    asked = both.join(f"({either.join(forms)})" for forms in options)
    if sqlite:
        condition = literal_column("incident_search").op("MATCH")(asked)
    else:
        # As a literal, so that a plan prepared for one word is not used for another.
        condition = incident_search.c.words.op("@@")(cast(literal(asked, literal_execute=True), TSQUERY))
    return select(incident_search.c.rowid).where(condition)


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
