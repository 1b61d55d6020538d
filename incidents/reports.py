"""A document's reports: for each happening that it mentions, the account that it gives."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache

from ..schemas.entity import Participant, Spelling, entity_id
from ..schemas.event import Event
from ..schemas.incident import Account, Fact, Features, Incident, Name
from ..schemas.ontology import EventType, Role, Schema
from ..schemas.value import digest
from ..text.words import plain
from .article import Article
from .entities.article_names import Member
from .entities.linking import Reference, link_to
from .entities.names import name_words
from .entities.roles import is_coded, leading_role, telling_role
from .gathering import gathered
from .grouping.features import MAX_VALUES, named, without_names
from .grouping.wording import term_of, terms_of, words_of
from .pinning import regrouped
from .sides import misplaced
from .subjects import Subjects
from .summary.accounts import MAX_ENTITIES, MAX_FACTS, described, sameness
from .within_article import Group, group_mentions

OPENING = 1500
"""Characters of an article whose wording counts for its main story."""
GIST = 50
"""Of those, the words that count twice."""
MAX_SENTENCE = 500
_MENTIONS_READ = 8
_VOUCHED = 1000
"""A value that a reviewer vouches for outranks one that the article only repeats."""


@dataclass(frozen=True, slots=True)
class Report:
    """One article's account of one happening."""

    account: Account
    """Its incident's id is the one that it keeps if it turns out to be the first report."""
    event_type: EventType
    events: list[Event]
    """With their arguments' entities."""
    about: str | None
    """For a report that is not actual, the id in the account of the actual one that it speaks of."""
    pin: str | None = None
    """The id of the incident that a reviewer has put it in."""


@dataclass(frozen=True, slots=True)
class Origin:
    """The document that reports are read from."""

    document_id: str
    profile: str
    text: str
    title: str | None
    published: datetime | None
    reported: datetime
    """`published` in UTC, or the time that stands in for it."""
    pins: Mapping[str, str] = field(default_factory=dict)
    """By an event's id, the incident that a reviewer has put it in."""
    corrected_roles: Collection[tuple[str, str]] = ()
    """Events' ids with the roles that a reviewer has filled or emptied. No subject is guessed for those."""


def read_reports(origin: Origin, events: Sequence[Event], schema: Schema) -> list[Report]:
    """In the order of the text, the actual ones first."""
    if not events:
        return []
    article = Article(origin.text, origin.title, origin.published is not None, events, schema)
    groups = group_mentions(events, schema, article, origin.published.date() if origin.published else None)
    groups = gathered(groups, article)
    groups = regrouped(groups, origin.pins, article) if origin.pins else groups
    writer = _Writer(origin, schema, article, groups)
    written = {id(group): writer.write(group) for group in groups}
    reports = []
    for group in sorted(groups, key=lambda group: group.events[0].modality != "actual"):
        account, linked = written[id(group)]
        about = written[id(group.about)][0].incident.id if group.about else None
        pin = next((origin.pins[event.id] for event in linked if event.id in origin.pins), None)
        reports.append(Report(account, group.event_type, linked, about, pin))
    return reports


class _Writer:
    def __init__(self, origin: Origin, schema: Schema, article: Article, groups: Sequence[Group]) -> None:
        self._origin, self._schema, self._article = origin, schema, article
        self._subjects = Subjects(groups, article)
        self._owned = {
            (group.kind, article.sentence_number(event.trigger.start)) for group in groups for event in group.events
        }

    def write(self, group: Group) -> tuple[Account, list[Event]]:
        origin, first = self._origin, group.events[0]
        events = [self._article.references.linked(event) for event in group.events]
        wrong = misplaced(group, self._article.references)
        group.features = without_names(group.features, wrong)
        cast = [part for part in self._cast_of(group) if (part[0].name, part[1].member.key) not in wrong]
        features = self._features(group, cast)
        start, end = self._article.sentence_at(first.trigger.start)
        identity = group.features.model_dump(include={"names", "details", "days"})
        incident = Incident(
            id=digest("incident", origin.profile, origin.document_id, first.id, first.modality, identity),
            schema_name=self._schema.name,
            profile=origin.profile,
            event_type=first.event_type,
            modality=first.modality,
            title="",
            sentence=" ".join(_around(origin.text, start, end, first.trigger.start).split()),
            confidence=max(event.confidence for event in events),
            first_reported=origin.reported,
            last_reported=origin.reported,
            mentions=len(events),
            facts=_facts(events, origin.document_id),
            entities=_participants(cast),
        )
        doubt = min((event.confidence for event in events if not event.review), default=None)
        account = Account(incident=incident, features=features, spellings=_spellings(cast), least_confidence=doubt)
        return described(account), events

    def _cast_of(self, group: Group) -> list[tuple[Role, Reference, bool]]:
        """Each name that its arguments give, and the article's subject if they leave the leading role without one."""
        references = self._article.references
        cast = [
            (role, reference, True)
            for event in group.events
            for role in group.event_type.roles
            for argument in event.arguments.get(role.name, ())
            for reference in references.of(event, role, argument)
        ]
        role = leading_role(group.event_type)
        corrected = role and any(self._is_corrected(event, role) for event in group.events)
        if role and not corrected and (subject := self._subjects.of(group)):
            cast.append((role, subject, False))
        return cast

    def _is_corrected(self, event: Event, role: Role) -> bool:
        given = event.review == "added" and role.name in event.arguments
        return given or (event.id, role.name) in self._origin.corrected_roles

    def _reviewed_words(self, group: Group) -> dict[str, str]:
        """What a reviewer has put in the leading role, if it holds no name."""
        role = leading_role(group.event_type)
        for event in group.events:
            for argument in event.arguments.get(role.name, ()) if role and self._is_corrected(event, role) else ():
                if role and not self._article.references.of(event, role, argument):
                    return {role.name: argument.text}
        return {}

    def _is_main(self, group: Group) -> bool:
        return self._subjects.main_of(group) is group

    def _features(self, group: Group, cast: list[tuple[Role, Reference, bool]]) -> Features:
        article, names = self._article, dict(group.features.names)
        for role, reference, stated in cast:
            if not stated:
                names[role.name] = [*names.get(role.name, []), (Name(reference.member.words, "owner"),)]
        found = {
            "names": names,
            "support": {name.key: 1 for role in names for name in named(group.features, role)},
            "times": _once(value for dating in group.datings for value in dating.happened),
            "disclosures": _once(value for dating in group.datings for value in dating.disclosed),
            "recalled": group.recalled,
            "dated": article.dated,
            "reviewed_words": self._reviewed_words(group),
            "title_roles": _title_roles(group.event_type),
        }
        if self._is_main(group) or not self._subjects.main_of(group):
            found["headline_words"] = list(dict.fromkeys(words_of(article.references.headline)))
        if group.events[0].modality != "generic":  # which is never compared
            found["terms"], found["name_terms"] = self._wording(group, [reference.member for _, reference, _ in cast])
        return group.features.model_copy(update=found)

    def _wording(self, group: Group, involved: list[Member]) -> tuple[dict[str, int], list[str]]:
        """The weights of its telling words, and which terms belong to names."""
        article, references = self._article, self._article.references
        # A remark on a happening that the article states is not what its opening is about.
        leads = self._is_main(group) and not group.about
        numbers = self._passage(group, leads)
        words = [word for number in numbers for word in article.words_in(number)]
        spots = (spot for number in numbers for spot in references.cast.within(*article.sentences[number]))
        members = [*map(references.cast.member, spots), *involved[:MAX_ENTITIES]]
        if leads:
            words += words[:GIST] + words_of(references.headline)
            members += references.headlined
        members = list(dict.fromkeys(members))
        names = [word for member in members for word in member.words]
        words += set(names).difference(words)  # a name that the passage only describes counts as if it stood there
        names += [word for member in members for alias in member.aliases for word in name_words(alias)]
        terms = terms_of(words, set(names), _expected_terms(group.event_type), references.language)
        return terms, list(dict.fromkeys(map(term_of, names)))[:80]

    def _passage(self, group: Group, leads: bool) -> list[int]:
        """Its own sentences, and for the main story the article's opening, less what other happenings own there."""
        article = self._article
        own = {article.sentence_number(event.trigger.start) for event in group.events[:_MENTIONS_READ]}
        around = range(article.sentence_number(OPENING) + 1) if leads else range(0)
        return sorted(own.union(number for number in around if (group.kind, number) not in self._owned))


def _around(text: str, start: int, end: int, trigger: int) -> str:
    start = max(start, min(trigger - MAX_SENTENCE // 2, end - MAX_SENTENCE))
    return text[start : min(end, start + MAX_SENTENCE)]


def _facts(events: Sequence[Event], document_id: str) -> dict[str, list[Fact]]:
    """Each different value once, in the words that name it if any do, and the most repeated first."""
    facts: dict[str, dict[object, Fact]] = {}
    repeats: Counter[tuple[str, object]] = Counter()
    for event in events:
        for role, arguments in event.arguments.items():
            for argument in arguments:
                values, key = facts.setdefault(role, {}), sameness(argument)
                repeats[role, key] += _VOUCHED if event.review else 1
                known = values.get(key)
                names_it = argument.entity and argument.entity.name in argument.text
                improves = known and names_it and known.entity and known.entity.name not in known.text
                if improves or (known is None and len(values) < MAX_FACTS):
                    values[key] = Fact(**vars(argument), document_id=document_id)
    return {
        role: [values[key] for key in sorted(values, key=lambda key: -repeats[role, key])]
        for role, values in facts.items()
    }


def _participants(cast: list[tuple[Role, Reference, bool]]) -> list[Participant]:
    repeats = Counter((role.name, reference.member) for role, reference, _ in cast)
    found: dict[tuple[str, str], Participant] = {}
    for role, reference, stated in sorted(cast, key=lambda part: -repeats[part[0].name, part[1].member]):
        if (role.name, reference.member.key) not in found and len(found) < MAX_ENTITIES:
            link = link_to(reference, role)
            participant = Participant(id=link.id, name=link.name, kind=link.kind, role=role.name if stated else None)
            found[role.name, reference.member.key] = participant
    return list(found.values())


def _spellings(cast: list[tuple[Role, Reference, bool]]) -> list[Spelling]:
    spellings = []
    for role, reference, _ in {part[1].member: part for part in cast}.values():
        link = link_to(reference, role)
        spellings.append(Spelling(link.id, link.id, link.name, link.kind, "name"))
        for alias, relation in list(reference.member.aliases.items())[:MAX_VALUES]:
            spellings.append(Spelling(link.id, entity_id("".join(name_words(alias))), alias, link.kind, relation))
    return spellings


def _title_roles(event_type: EventType) -> list[str]:
    """The identifying roles. Where only a place identifies, also the role that says what, such as the hazard."""
    identifying = [role for role in event_type.roles if role.identifies]
    if is_coded(event_type) or any(role.kind != "place" for role in identifying):
        return [role.name for role in identifying]
    return [role.name for role in (telling_role(event_type), *identifying) if role]


@lru_cache(maxsize=1024)
def _expected_terms(event_type: EventType) -> frozenset[str]:
    definition = " ".join([event_type.description, *(role.description for role in event_type.roles)])
    return frozenset(map(term_of, re.findall(r"\w+", plain(definition))))


def _once(values: Iterable[str]) -> dict[str, int]:
    return dict.fromkeys(list(dict.fromkeys(values))[:MAX_VALUES], 1)
