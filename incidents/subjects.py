"""An article's main story, and whom it is about where its events name nobody."""

import math
import re
from collections.abc import Sequence
from functools import cache

from ..schemas.ontology import EventType, Role
from ..text.english.naming import GANG_WORDS
from .article import LEAD, Article
from .entities.article_names import Member
from .entities.linking import Reference
from .entities.roles import leading_role, suggested_kind
from .grouping.features import named
from .within_article import Group

_OPENING = 350
"""Characters in which an article with no telling headline brings in its subject."""
_CULPRITS = GANG_WORDS - {"group", "operation"}
_THE_PLACE = re.compile(r"\b(?:[Tt]he (?:city|town|county|state)|[Cc]ity)\b")
_ATTACHED = re.compile(r"(?:['’]s?)? (?:[\w-]+ )?")
_POINTED_AT = re.compile(r" (?:at|on|against|of) (?:the )?")


class Subjects:
    def __init__(self, groups: Sequence[Group], article: Article) -> None:
        self._article, self._references = article, article.references
        self._main: dict[tuple[str, str], Group] = {}
        self._of_article = cache(self._find_subject)
        for group in groups:
            main = self._main.get(group.kind)
            if not self._is_aside(group) and (main is None or _weight(group) > _weight(main)):
                self._main[group.kind] = group

    def main_of(self, group: Group) -> Group | None:
        """The article's main story of the same type and modality."""
        return self._main.get(group.kind)

    def of(self, group: Group) -> Reference | None:
        """For a group whose leading role has no name. An aside takes a name in its own sentence first."""
        role = leading_role(group.event_type)
        if role is None or named(group.features, role.name) or group.events[0].modality == "generic":
            return None
        if self._references.language != "en":
            return None
        if self.main_of(group) is group:
            return self._of_article(group.event_type, role) or self._in_sentence(group, role)
        if any(naming[0].form == "indefinite" for naming in group.features.names.get(role.name, ())):
            return None
        if near := self._in_sentence(group, role):
            return near
        years = (time[:4] for dating in group.datings for time in dating.happened)
        is_background = group.recalled and not any(year in self._references.headline for year in years)
        return None if is_background or group.another else self._of_article(group.event_type, role)

    def _is_aside(self, group: Group) -> bool:
        """Whether it is only recalled, or is about a party whom neither the headline nor the opening brings up."""
        role = leading_role(group.event_type)
        names = named(group.features, role.name) if role and role.kind == "party" else []
        strangers = bool(names) and not any(self._article.is_prominent(name.key, 0) for name in names)
        return group.recalled or (strangers and group.start > LEAD)

    def _find_subject(self, event_type: EventType, role: Role) -> Reference | None:
        cast = self._references.cast
        opening = {cast.member(spot): spot.start for spot in reversed(cast.within(0, LEAD))}
        scores = {}
        for member in dict.fromkeys([*self._references.headlined, *opening]):
            known = self._references.plays(member, role) and self._references.may_fill(member, event_type.name, role)
            early = opening.get(member, LEAD) < _OPENING and (member.standing > 0 or _is_told_by_kind(role))
            if known or ((member.in_headline or early) and self._suits(member, event_type, role)):
                salience = 2 * member.in_headline + (member in opening) + math.log2(len(member.spots))
                scores[member] = 2 * known + salience + (member.standing > 0)
        best = max(scores, key=scores.__getitem__, default=None)
        return Reference(best, best.spots[0], False) if best else None

    def _in_sentence(self, group: Group, role: Role) -> Reference | None:
        """The one name that the article has in this role elsewhere, or that hangs on the trigger: "the Acme breach"."""
        cast, text, trigger = self._references.cast, self._article.text, group.events[0].trigger
        arguments = [argument for values in group.events[0].arguments.values() for argument in values]
        found = {}
        for spot in cast.within(*self._article.sentence_at(trigger.start)):
            member = cast.member(spot)
            before = trigger.start <= spot.start < trigger.end or _ATTACHED.fullmatch(text, spot.end, trigger.start)
            attached = before or _POINTED_AT.fullmatch(text, trigger.end, spot.start) or role.kind == "place"
            # "Acme documents" were taken from Acme.
            attached = attached or any(span.start <= spot.start and spot.end < span.end for span in arguments)
            if self._references.plays(member, role) or (attached and self._suits(member, group.event_type, role)):
                found[member] = Reference(member, spot, False)
        return next(iter(found.values())) if len(found) == 1 else None

    def _suits(self, member: Member, event_type: EventType, role: Role) -> bool:
        """A wrong name is worse than none, so the article must show that this is such a party, and no bystander."""
        if not self._references.may_fill(member, event_type.name, role) or self._references.opposes(member, role):
            return False
        if not member.nouns.isdisjoint(_CULPRITS):
            return False
        wanted = suggested_kind(role)
        if role.kind == "place":
            return member.kind == "place"
        if wanted == "product":
            return member.kind == wanted or (member.kind is None and member.in_headline and len(member.spots) > 2)
        if member.kind == "place":
            governs = member.standing > 0 and _THE_PLACE.search(self._article.text, 0, 5 * LEAD)
            return role.kind == "party" and not wanted and member.in_headline and bool(governs)
        if wanted == "person":
            dwelt_on = member.in_headline or len(member.spots) > 2
            return dwelt_on and (member.kind == wanted or (member.kind is None and len(member.words) in (2, 3)))
        if member.kind == "person" and not member.is_organization:
            return not wanted and member.in_headline and len(member.spots) > 2
        return member.is_organization or (member.kind is None and member.leads_headline)


def _is_told_by_kind(role: Role) -> bool:
    """A place or a person in an opening is what it is about, where an organisation is as often its source."""
    return suggested_kind(role) in ("place", "person")


def _weight(group: Group) -> float:
    return sum(event.confidence for event in group.events) + 2 * (group.start <= LEAD)
