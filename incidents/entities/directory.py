"""Entities across articles: the names that some article or reviewer has said are one."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from ...schemas.entity import Entity, EntityKind, EntityName, Spelling
from ...schemas.event import Argument
from ...schemas.incident import Incident
from ..reports import Report
from ..summary.sums import amended

Named = TypeVar("Named", bound=EntityName)
Filler = TypeVar("Filler", bound=Argument)

MAX_ALIASES = 50


class Directory:
    """Built from spellings, each with the number of reports that use it."""

    def __init__(self, spellings: Mapping[Spelling, int]) -> None:
        self._spellings: dict[str, dict[Spelling, int]] = {}
        self._families: dict[str, list[str]] = {}
        expansions: dict[str, set[str]] = {}
        self._denied = {frozenset(spelling[:2]) for spelling in spellings if spelling.relation == "denied"}
        declared = sorted(spelling[:2] for spelling in spellings if spelling.relation == "declared")
        self._declared_aliases = {alias_id for name_id, alias_id in declared if alias_id != name_id}
        for name_id, alias_id in declared:
            self._link(name_id, alias_id)
        for spelling, count in spellings.items():
            if self._denied and frozenset(spelling[:2]) in self._denied:
                continue
            self._spellings.setdefault(spelling.entity_id, {})[spelling] = count
            if spelling.relation == "stated":
                self._link(spelling.entity_id, spelling.alias_id)
            elif spelling.relation == "initials" and len(spelling.text.replace(".", "")) > 2:
                expansions.setdefault(spelling.alias_id, set()).add(spelling.entity_id)
        self._initials = set(expansions)
        for short, full in expansions.items():
            if len({min(self.family(entity_id)) for entity_id in full}) == 1:
                self._link(min(full), short)

    def family(self, entity_id: str) -> list[str]:
        """Every id that leads to the same entity."""
        return self._families.get(entity_id, [entity_id])

    def principal(self, entity_id: str) -> str:
        """The id of the name that a reviewer has chosen, or else that most reports lead with."""

        def rank(member: str) -> tuple[bool, bool, int, str]:
            spellings = self._spellings.get(member, {})
            return member in self._declared_aliases, member in self._initials, -sum(spellings.values()), member

        return min(self.family(entity_id), key=rank)

    def denies(self, one: str, other: str) -> bool:
        """Whether a reviewer has said that these entities differ."""
        pairs = (frozenset((here, there)) for here in self.family(one) for there in self.family(other))
        return bool(self._denied) and not self._denied.isdisjoint(pairs)

    def keeps_apart(self, one: Incident, other: Incident) -> bool:
        """Whether they have, in some role, only entities that a reviewer has said differ."""
        for role in {participant.role for participant in one.entities} if self._denied else ():
            ours, theirs = ([named.id for named in side.entities if named.role == role] for side in (one, other))
            shared = set(map(self.principal, ours)) & set(map(self.principal, theirs))
            if not shared and any(self.denies(here, there) for here in ours for there in theirs):
                return True
        return False

    def entity(self, entity_id: str) -> Entity | None:
        principal = self.principal(entity_id)
        spellings = self._family_spellings(entity_id)
        if not spellings:
            return None
        kinds: Counter[EntityKind] = Counter()
        texts: Counter[str] = Counter()
        for spelling, count in spellings.items():
            kinds[spelling.kind] += count
            texts[spelling.text] += count
        own = [spelling.text for spelling in spellings if spelling.alias_id == principal]
        name = max(sorted(own or texts), key=texts.__getitem__)
        kind = max(sorted(kinds), key=lambda kind: (kind != "other", kinds[kind]))
        aliases = [text for text in sorted(texts, key=lambda text: (-texts[text], text)) if text != name]
        return Entity(id=principal, name=name, kind=kind, aliases=aliases[:MAX_ALIASES])

    def aliases(self, report: Report) -> dict[str, list[str]]:
        """By any id of each of a report's entities, its spellings. A short form holds only in its own article."""
        found: dict[str, list[str]] = {}
        for key in {spelling.entity_id for spelling in report.summary.spellings}:
            texts = [spelling.text for spelling in self._family_spellings(key) if spelling.relation != "short"]
            found |= dict.fromkeys(self.family(key), texts[:MAX_ALIASES])
        return found

    def applied(self, report: Report) -> Report:
        """The report with each entity under its principal id. It gains no word of another article."""
        summary = report.summary
        linked = [spelling for spelling in summary.spellings if spelling.entity_id in self._families]
        if not linked:
            return report
        incident = summary.incident
        summary = amended(
            summary,
            facts={role: self._fillers(facts) for role, facts in incident.facts.items()},
            entities=[self._renumbered(participant) for participant in incident.entities],
        )
        spellings = [self._filed(spelling) for spelling in summary.spellings]
        events = [
            event.model_copy(
                update={"arguments": {role: self._fillers(values) for role, values in event.arguments.items()}}
            )
            for event in report.events
        ]
        return replace(report, summary=summary.model_copy(update={"spellings": spellings}), events=events)

    def _filed(self, spelling: Spelling) -> Spelling:
        """A name goes under its entity as a short form, which links nothing if what linked it is deleted."""
        principal = self.principal(spelling.entity_id)
        if spelling.relation in ("name", "short") and principal != spelling.entity_id:
            return spelling._replace(entity_id=principal, relation="short")
        return spelling

    def _fillers(self, arguments: Iterable[Filler]) -> list[Filler]:
        return [
            argument.model_copy(update={"entity": self._renumbered(argument.entity)}) if argument.entity else argument
            for argument in arguments
        ]

    def _renumbered(self, named: Named) -> Named:
        return named.model_copy(update={"id": self.principal(named.id)})

    def _family_spellings(self, entity_id: str) -> dict[Spelling, int]:
        members = (self._spellings.get(member, {}) for member in self.family(entity_id))
        return {spelling: count for spellings in members for spelling, count in spellings.items()}

    def _link(self, one: str, other: str) -> None:
        if self.denies(one, other):
            return
        family = list(dict.fromkeys(self.family(one) + self.family(other)))
        self._families |= dict.fromkeys(family, family)
