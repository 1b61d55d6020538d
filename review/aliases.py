"""Declaring that two names are one entity's, or denying it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import product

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
    """The last word on two names holds: it overrules the decisions that say the contrary."""
    effects = Effects(names=(request.name, request.alias), same=request.same)
    name_id, alias_id = _ids(effects)
    both = f"{quoted(request.name)} and {quoted(request.alias)}"
    if not (name_words(request.name) and name_words(request.alias)):
        raise InputError(both, "a name needs a letter or a digit")
    if is_one_name(request.name, request.alias):
        raise InputError(both, "these count as one name already: case, spacing and legal forms never matter")
    standing = decisions.entries(connection, DecisionFilter(kinds=["alias"], standing=True), None)
    decided = _directory(standing)
    ours, theirs = decided.family(name_id), decided.family(alias_id)
    if alias_id in ours if request.same else decided.denies(name_id, alias_id):
        last = next(entry for entry in standing if {*_ids(entry.effects)} <= {*ours, *theirs})
        state = f"{'declared' if request.same else 'denied'} in decision {last.number}, by {last.reviewer}"
        raise InputError(both, f"their being one was {state}; there is nothing to change")
    if request.same:
        contrary = _between([entry for entry in standing if not entry.effects.same], ours, theirs)
    else:
        # The alias leaves the name's family, by whichever of its members the two were linked.
        rest = _directory([entry for entry in standing if alias_id not in _ids(entry.effects)]).family(name_id)
        contrary = _between([entry for entry in standing if entry.effects.same], rest, [alias_id])
    return replace(
        _regrouping(connection, effects),
        spellings=_counts(gained=[effects], lost=[entry.effects for entry in contrary]),
        effects=effects,
        overrules=[entry.number for entry in contrary],
    )


def take_back(connection: Connection, undone: LogEntry) -> Proposal:
    declared = decisions.entries(connection, DecisionFilter(kinds=["alias"]), None)
    overruled = [entry.effects for entry in declared if entry.undone_by == undone.number]
    regrouping = _regrouping(connection, undone.effects, undoing=True)
    return replace(regrouping, spellings=_counts(gained=overruled, lost=[undone.effects]))


def is_one_name(name: str, other: str) -> bool:
    """Whether they differ only in what no decision can part, such as a legal form."""
    return "".join(name_words(name)) == "".join(name_words(other))


def _regrouping(connection: Connection, effects: Effects, undoing: bool = False) -> Proposal:
    """The articles whose entities change. A declared name keeps its id, so then only those that use the alias."""
    name_id, alias_id = _ids(effects)
    directory = Directory(entities.spellings_around(connection, [name_id, alias_id]))
    concerned = {*directory.family(alias_id), *(directory.family(name_id) if undoing or not effects.same else ())}
    found = stored_articles.naming(connection, concerned, MAX_REGROUPED)[::-1]
    return Proposal(articles=list(dict.fromkeys(article for article, _ in found)), loosened={key for _, key in found})


def _spellings(effects: Effects) -> list[Spelling]:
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


def _counts(gained: Iterable[Effects], lost: Iterable[Effects] = ()) -> Counter[Spelling]:
    counts = Counter(spelling for effects in gained for spelling in _spellings(effects))
    counts.subtract(spelling for effects in lost for spelling in _spellings(effects))
    return counts


def _directory(entries: Iterable[LogEntry]) -> Directory:
    return Directory(_counts(entry.effects for entry in entries))


def _between(entries: Iterable[LogEntry], ours: Iterable[str], theirs: Iterable[str]) -> list[LogEntry]:
    pairs = {frozenset(pair) for pair in product(ours, theirs)}
    return [entry for entry in entries if frozenset(_ids(entry.effects)) in pairs]
