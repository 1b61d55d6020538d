"""Declaring that two names are one entity's, or denying it."""

from collections.abc import Collection
from dataclasses import replace

from ..incidents.entities.directory import Directory
from ..incidents.entities.names import name_words
from ..schemas.decision import Alias
from ..schemas.entity import Spelling, entity_id
from ..schemas.errors import InputError
from ..schemas.queries import DecisionFilter
from ..schemas.ruling import Effects
from ..store.database import Connection
from ..store.incidents import entities
from ..store.review import articles as stored_articles
from ..store.review import decisions
from ..store.review.decisions import LogEntry
from .proposal import Proposal, quoted

MAX_REGROUPED = 100
"""Reports that an alias groups again at once. `rebuild` does the older ones."""


def declare(connection: Connection, request: Alias) -> Proposal:
    effects = Effects(names=(request.name, request.alias), same=request.same)
    name_id, alias_id = _ids(effects)
    both = f"{quoted(request.name)} and {quoted(request.alias)}"
    if not (name_words(request.name) and name_words(request.alias)):
        raise InputError(both, "a name needs a letter or a digit")
    if name_id == alias_id:
        raise InputError(both, "these count as one name already: case, spacing and legal forms never matter")
    decided = entities.decided_spellings(connection)
    only_decided = Directory(decided)
    is_linked = alias_id in only_decided.family(name_id)
    if is_linked or only_decided.denies(name_id, alias_id):
        last = _last_on(connection, {*only_decided.family(name_id), *only_decided.family(alias_id)})
        state = f"{'declared' if is_linked else 'denied'} in decision {last.number}, by {last.reviewer}"
        advice = "there is nothing to change" if is_linked == request.same else "undo that first"
        raise InputError(both, f"their being one was {state}; {advice}")
    return replace(regrouping(connection, effects), spellings=dict.fromkeys(spellings(effects), 1), effects=effects)


def regrouping(connection: Connection, effects: Effects, undoing: bool = False) -> Proposal:
    """The articles whose entities change. A declared name keeps its id, so then only those that use the alias."""
    name_id, alias_id = _ids(effects)
    directory = Directory(entities.spellings_around(connection, [name_id, alias_id]))
    concerned = {*directory.family(alias_id), *(directory.family(name_id) if undoing or not effects.same else ())}
    found = stored_articles.naming(connection, concerned, MAX_REGROUPED)[::-1]
    return Proposal(articles=list(dict.fromkeys(article for article, _ in found)), loosened={key for _, key in found})


def spellings(effects: Effects) -> list[Spelling]:
    (name_id, alias_id), (name, alias) = _ids(effects), effects.names or ("", "")
    if effects.same:
        return [
            Spelling(name_id, name_id, name, "other", "declared"),
            Spelling(name_id, alias_id, alias, "other", "declared"),
        ]
    return [Spelling(name_id, alias_id, alias, "other", "denied"), Spelling(alias_id, name_id, name, "other", "denied")]


def _ids(effects: Effects) -> tuple[str, str]:
    name_id, alias_id = (entity_id("".join(name_words(name))) for name in effects.names or ())
    return name_id, alias_id


def _last_on(connection: Connection, ids: Collection[str]) -> LogEntry:
    standing = decisions.entries(connection, DecisionFilter(kinds=["alias"], standing=True), None)
    return next(entry for entry in standing if all(key in ids for key in _ids(entry.effects)))
