"""What is compared of an incident or a report: its wording, names, codes, figures and days."""

import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from ...schemas.entity import Participant, entity_id
from ...schemas.incident import Incident, Summary
from ...schemas.ontology import EventType, Role
from ...text.times import days_of
from ...text.wording import SIZES, term_of, wording_of, words_of
from ..entities.names import likeness, name_words
from ..entities.roles import leading_role

Aliases = Mapping[str, Sequence[str]]
"""An entity's other spellings, by its id."""


class Name(NamedTuple):
    words: tuple[str, ...]
    ids: frozenset[str]
    """Those of the entity and its aliases. Empty for a description, such as "a hospital"."""

    def is_same(self, other: "Name") -> bool:
        return not self.ids.isdisjoint(other.ids)

    def is_like(self, other: "Name") -> bool:
        """A short form or a part counts, and between descriptions any word."""
        if self.ids and other.ids:
            return self.is_same(other) or likeness(self.words, other.words) is not None
        return not {*map(term_of, self.words)}.isdisjoint(map(term_of, other.words))


class Traits:
    def __init__(self, summary: Summary, event_type: EventType, aliases: Aliases | None = None) -> None:
        self.summary, self.event_type, self.aliases = summary, event_type, aliases or {}
        self.incident = incident = summary.incident
        self.wording = {part: summary.wording.get(part, {}) for part in SIZES}
        self._terms = set().union(*self.wording.values())
        self.subject = self._subject(incident.subject) if incident.subject else None
        leading = leading_role(event_type)
        self.is_of_a_party = leading is not None and leading.kind == "party"
        """As against a place or a product, which many happenings share."""
        self.is_of_a_place = leading is not None and leading.kind == "place"
        self.codes: set[str] = set()
        self.figures: dict[str, set[float]] = {}
        self.names: dict[str, list[Name]] = {}
        held = {named.role for named in incident.entities}
        for role in event_type.roles:
            if not (facts := incident.facts.get(role.name, [])) and role.name not in held:
                continue
            if role.kind == "identifier" and role.identifies:
                self.codes |= {"-".join(words_of(fact.text)) for fact in facts if any(map(str.isdigit, fact.text))}
            elif figures := {fact.value for fact in facts if isinstance(fact.value, int | float)}:
                self.figures[role.name] = set(figures)
            elif role.kind not in ("time", "count", "amount") and (names := self._names_in(role)):
                self.names[role.name] = names
        self.reported = incident.first_reported.toordinal(), incident.last_reported.toordinal()
        days = days_of(incident.occurred or "")
        self.happened = (days[0].toordinal(), days[1].toordinal()) if days else None

    def mentions(self, name: Name) -> bool:
        """Whether all the name's words are among the telling ones here."""
        return all(self.has(term_of(word)) for part in name.words for word in words_of(part))

    def is_identified_by(self, name: Name) -> bool:
        roles = (role.name for role in self.event_type.roles if role.identifies)
        return any(name.is_same(own) for role in roles for own in self.names.get(role, ()))

    def is_headed_by(self, name: Name) -> bool:
        """A subject with as many votes as the one that is shown counts too."""
        votes = self.summary.subjects
        most = max(votes.values(), default=0)
        return any(name.is_same(self._subject(subject)) for subject, count in votes.items() if count == most)

    @property
    def chief_name(self) -> Name | None:
        """The subject if it is the weightiest name here, and so no stray value. For a description, that name itself."""
        weightiest, subject = next(iter(self.wording["names"]), None), self.subject
        if not (weightiest and subject):
            return None
        if weightiest in map(term_of, subject.words):
            return subject
        return None if subject.ids else Name((weightiest,), frozenset())

    def share_known_to(self, other: "Traits", part: str) -> float:
        """How much of one part of its wording is anywhere in the other's."""
        vector = self.wording[part]
        shared = other._terms.intersection(vector)
        return (math.hypot(*map(vector.__getitem__, shared)) / math.hypot(*vector.values())) ** 2 if shared else 0

    def has(self, term: str) -> bool:
        return term in self._terms

    def name(self, entity: Participant) -> Name:
        return _name(entity.id, entity.name, *self.aliases.get(entity.id, ()))

    def _subject(self, subject: str) -> Name:
        words = name_words(subject)
        roles = [None, *(role.name for role in self.event_type.roles if role.identifies)]
        held = [
            named
            for named in self.incident.entities
            if (own := name_words(named.name)) == words or (named.role in roles and set(own) <= set(words))
        ]
        if entity := max(held, key=lambda named: name_words(named.name) == words, default=None):
            return self.name(entity)
        return Name(words, frozenset())

    def _names_in(self, role: Role) -> list[Name]:
        """Those that most sources give, so that one stray name neither draws others in nor keeps them out."""
        incident = self.incident
        found = [(named.sources, self.name(named)) for named in incident.entities if named.role == role.name]
        facts = () if found else incident.facts.get(role.name, ())
        found += [(fact.sources, Name(name_words(fact.text), frozenset())) for fact in facts]
        most = max((sources for sources, _ in found), default=0)
        return [name for sources, name in found if 2 * sources > most and name.words][:8]


@lru_cache(maxsize=8192)
def _name(own_id: str, *spellings: str) -> Name:
    keys = ("".join(name_words(spelling)) for spelling in spellings)
    return Name(name_words(spellings[0]), frozenset([own_id, *map(entity_id, keys)]))


def any_alike(ours: Iterable[Name], theirs: Sequence[Name]) -> bool:
    return any(one.is_like(other) for one in ours for other in theirs)


def is_known(ours: Traits, here: list[Name], theirs: Traits, there: list[Name]) -> bool:
    return any_alike(here, there) or any(map(ours.mentions, there)) or any(map(theirs.mentions, here))


def of_whole_article(
    kind: Mapping[str, str], title: str | None, text: str, reported: datetime, is_dated: bool
) -> Summary:
    """An article with no event, as a report that gives only wording. `kind` has its id, schema, type and so on."""
    blank = {"title": "", "sentence": "", "confidence": 0, "first_reported": reported, "last_reported": reported}
    incident = Incident.model_validate({**kind, **blank})
    return Summary(incident=incident, wording=wording_of(f"{title or ''}\n{text}"), dated=is_dated)
