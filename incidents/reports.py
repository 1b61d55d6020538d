"""A document's reports: for each happening that it mentions, the summary that it gives."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from ..schemas.entity import EntityLink, Participant, Spelling, entity_id
from ..schemas.event import Argument, Event, Happening
from ..schemas.incident import Fact, Incident, Summary
from ..schemas.ontology import EventType, Role, Schema
from ..schemas.value import digest
from ..text.windows import Range
from ..text.wording import LONGEST, OPENING, Wording, wording_of, words_of
from .article import Article
from .cells import is_supported, matches, stands_in, tallied
from .dating import is_possible, looks_back, times_of
from .entities.linking import Reference
from .entities.names import name_words
from .entities.roles import leading_role, sides_of
from .pooling import Pool, pools
from .summary.sums import MAX_ENTITIES, described

MAX_SENTENCE = 500
MAX_SUBJECT = 80
MAX_ALIASES = 16
_ROUND_UP = 3
"""An article with so much news of one type is about none of it as a whole."""
_VOUCHED = 1000
"""The votes of a subject that a reviewer has settled."""
_SENTENCES_AFTER = 2
"""A mention's sentence and so many more are about its happening, unless they mention another."""


@dataclass(frozen=True, slots=True)
class Report:
    """One article's summary of one happening."""

    summary: Summary
    """Its incident's id is the one that it keeps if it turns out to be the first report."""
    event_type: EventType
    events: list[Event]
    """With their arguments' entities."""
    happening: Happening
    """As the reader, a reviewer or the ranker has it."""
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
    if all(event.modality == "generic" for event in events):
        return []
    article = Article(origin.text, origin.title, origin.published and origin.published.date(), events, schema)
    told = events
    if any(event.report is None and event.modality != "generic" for event in events):
        from .happenings.network import general_ranker  # imports numpy, which a remote model's replies do not need
        from .happenings.ranking import with_happenings

        told = with_happenings(article, general_ranker())
    found = pools(article, told, origin.pins, origin.corrected_roles)
    owners = {(e.event_type, article.sentence_number(e.trigger.start)): pool for pool in found for e in pool.mentions}
    as_read = {event.id: event for event in events}
    whole = dict.fromkeys(_speaking_for_the_article(found))
    reports = [_Writer(origin, article, pool, owners).report(as_read, pool in whole) for pool in found]
    return sorted(reports, key=lambda report: report.summary.incident.modality != "actual")


def _speaking_for_the_article(found: Sequence[Pool]) -> list[Pool]:
    """Of each type the chief one, if it is news or opens the article. In a round-up, none does."""
    news = Counter(pool.event_type.name for pool in found if pool.happening.main)
    ranked = sorted(found, key=lambda pool: (pool.modality == "actual", pool.happening.main, len(pool.mentions)))
    chief = {pool.event_type.name: pool for pool in ranked if news[pool.event_type.name] < _ROUND_UP}
    leading = [pool for pool in chief.values() if pool.happening.main or pool.mentions[0].trigger.start < OPENING]
    return leading if news else leading + ranked[-1:]


class _Writer:
    def __init__(self, origin: Origin, article: Article, pool: Pool, owners: Mapping[tuple[str, int], Pool]) -> None:
        """`owners` gives the happening that a sentence mentions, by type and number."""
        self._origin, self._article, self._pool, self._owners = origin, article, pool, owners
        self._happening = happening = pool.happening
        self._stating = [event for event in pool.mentions if event.modality == pool.modality]
        leading = leading_role(pool.event_type)
        is_nameless = leading is not None and leading.entity == "none"
        self._subject = article.links.of_subject(happening.subject) if happening.subject and not is_nameless else None
        self._references: dict[str, Reference] = {}
        self._filled = self._role_of_subject()
        self._passages = self._own_sentences()

    def report(self, as_read: Mapping[str, Event], is_whole: bool) -> Report:
        """The ranker's word is not stored with the events, so that `rebuild` can ask a better one."""
        origin, pool, happening = self._origin, self._pool, self._happening
        events = [self._linked(as_read[event.id]) for event in pool.mentions]
        stating = [event for event in events if event.modality == pool.modality]
        happened, disclosed = self._times()
        facts = {role.name: self._facts(role, stating, happened) for role in pool.event_type.roles}
        facts = {role: values for role, values in facts.items() if values}
        words = happening.subject and happening.subject.text
        subject = self._subject.entity.name if self._subject and not happening.reviewed else words
        participants = self._participants(facts)
        incident = Incident(
            id=digest("incident", origin.profile, origin.document_id, stating[0].id, pool.modality, subject),
            schema_name=self._article.schema.name,
            profile=origin.profile,
            event_type=pool.event_type.name,
            modality=pool.modality,
            title="",
            subject=" ".join(subject.split())[:MAX_SUBJECT] if subject else None,
            background=not happening.main,
            background_reviewed=happening.main_reviewed,
            sentence=self._sentence(stating),
            confidence=self._confidence(),
            first_reported=origin.reported,
            last_reported=origin.reported,
            mentions=len(events),
            facts=facts,
            entities=participants,
        )
        votes = _VOUCHED if happening.reviewed else 2 if happening.main else 1
        # A ranker's doubt about what is news must not silence an alert, so there the words have to look back too.
        is_read = happening.confidence is None and happening.subject is not None and not happening.reviewed
        is_stated = is_read or happening.main_reviewed
        summary = Summary(
            incident=incident,
            wording=self._wording(incident, is_whole),
            dated=origin.published is not None,
            recalled=incident.background and (is_stated or looks_back(incident.sentence, self._article.published)),
            subjects={incident.subject: votes} if incident.subject else {},
            times={str(time.value): 1 for time in happened},
            disclosures={str(time.value): 1 for time in disclosed},
            headline_words=list(dict.fromkeys(words_of(self._article.headline))) if happening.main else [],
            spellings=self._spellings(participants),
            least_confidence=min((event.confidence for event in events if not event.review), default=None),
        )
        return Report(described(summary), pool.event_type, events, happening, pool.pin)

    def _wording(self, incident: Incident, is_whole: bool) -> Wording:
        """That of the whole article, or of its own sentences. A passing mention that names nobody has none."""
        text, names = self._origin.text, [entity.name for entity in incident.entities[:2]]
        if is_whole:
            return wording_of(f"{self._origin.title or ''}\n{text[:LONGEST]}", names)
        if incident.background and not names:
            return {}
        return wording_of("\n".join(text[start:end] for start, end in self._passages[:8]), names)

    def _role_of_subject(self) -> Role | None:
        """The party role that the subject fills even where the mentions say "the company", or nothing."""
        event_type, subject, happening = self._pool.event_type, self._subject, self._happening
        role = leading_role(event_type)
        if not (role and subject and happening.leads) or role.kind != "party" or sides_of(event_type):
            return None
        held_in = {
            other
            for event in self._stating
            for other in event_type.roles
            for argument in event.arguments.get(other.name, ())
            if any(found.entity is subject.entity for found in self._article.links.of(other, argument))
        }
        is_judged = happening.confidence is not None
        is_a_thing = subject.entity.kind in ("malware", "cve")
        return role if role in held_in or (not is_a_thing and (is_judged or not held_in)) else None

    def _linked(self, event: Event) -> Event:
        arguments = {
            name: [self._with_entity(role, value) for value in values] if role else values
            for name, values in event.arguments.items()
            for role in [self._pool.event_type.role(name)]
        }
        return event.model_copy(update={"arguments": arguments})

    def _with_entity(self, role: Role, argument: Argument) -> Argument:
        found = self._article.links.of(role, argument)
        if not found and self._subject and role is self._filled and stands_in(argument, self._article.text):
            found = [self._subject]
        subject = self._subject and self._subject.entity
        link = self._link(min(found, key=lambda other: other.entity is not subject), role) if found else None
        return argument.model_copy(update={"entity": link}) if link or argument.entity else argument

    def _link(self, reference: Reference, role: Role | None) -> EntityLink:
        link = reference.link(role)
        self._references[link.id] = reference
        return link

    def _times(self) -> tuple[list[Argument], list[Argument]]:
        """When it happened and when it was made known: a reviewer's word, else the reader's."""
        first, today = self._stating[0], self._article.published
        _, disclosed = times_of(self._article, self._pool.event_type, self._stating)
        vouched, _ = times_of(self._article, self._pool.event_type, [e for e in self._stating if e.review])
        given = self._happening.occurred
        times = (vouched or [given] if given else vouched), [time for time in disclosed if time != given]
        happened, disclosed = ([time for time in part if is_possible(time, first, today)][:1] for part in times)
        return happened, disclosed

    def _facts(self, role: Role, stating: Sequence[Event], happened: Sequence[Argument]) -> list[Fact]:
        origin, subject = self._origin, self._subject and entity_id(self._subject.entity.key)
        event_type = self._pool.event_type
        first_time = next((other for other in event_type.roles if other.kind == "time"), None)
        if role is first_time:
            return tallied([(time, False) for time in happened], origin.document_id)
        is_barred = not self._happening.leads and role.kind == "party" and role.identifies
        # What the reader took for the victim is what a reviewer's subject replaces.
        is_replaced = self._happening.reviewed and role is (self._filled if self._subject else leading_role(event_type))
        values, of_subject = [], []
        for event in stating:
            for value in event.arguments.get(role.name, ()):
                if value.entity and value.entity.id == subject and role.identifies:
                    of_subject += [] if is_barred and not event.review else [value]
                elif is_replaced and not event.review:
                    continue
                elif is_supported(event, role, value) and (value.entity or event.review or role is not self._filled):
                    values.append((value, bool(event.review)))
        if role is self._filled:
            of_subject = [*self._subject_near(stating[0], role), *of_subject]
        # One that names others too, as in "Dorn and Bexley", must not give way to the subject's bare name.
        of_subject.sort(key=lambda value: (not self._lists_names(role, value), not _spells_its_name(value)))
        for match in matches(role, origin.text, self._passages):
            sentence = origin.text[slice(*self._article.sentence_at(match.start))].replace(match.text, "")
            if self._happening.main and looks_back(sentence, self._article.published):
                continue
            values.append((self._with_entity(role, match), False))
        return tallied([(value, True) for value in of_subject[:1]] + values, origin.document_id)

    def _lists_names(self, role: Role, value: Argument) -> bool:
        return " and " in value.text and len(self._article.links.of(role, value)) > 1

    def _subject_near(self, event: Event, role: Role) -> list[Argument]:
        """The subject's name where the text gives it nearest to a mention."""
        entity = self._subject and self._subject.entity
        spots = [spot for spot in entity.spots if spot.field == "text"] if entity else []
        if not (entity and spots):
            return []
        spot = min(spots, key=lambda spot: abs(spot.start - event.trigger.start))
        link = self._link(Reference(entity, spot), role)
        return [Argument(text=spot.text, start=spot.start, end=spot.end, entity=link)]

    def _own_sentences(self) -> list[Range]:
        article, pool = self._article, self._pool
        numbers = set()
        for event in self._stating:
            first = article.sentence_number(event.trigger.start)
            numbers.add(first)
            for number in range(first + 1, min(first + 1 + _SENTENCES_AFTER, len(article.sentences))):
                if self._owners.get((event.event_type, number), pool) is not pool:
                    break
                numbers.add(number)
        denying = {article.sentence_number(e.trigger.start) for e in pool.mentions if e.modality == "negated"}
        return [article.sentences[number] for number in sorted(numbers - denying or numbers)]

    def _participants(self, facts: Mapping[str, list[Fact]]) -> list[Participant]:
        """The subject first."""
        found: list[tuple[EntityLink, str | None]] = []
        for name, values in facts.items():
            role = self._pool.event_type.role(name)
            for fact in values:
                others = self._article.links.of(role, fact) if role else []
                links = [fact.entity, *(self._link(other, role) for other in others)]
                found += [(link, name) for link in links if link]
        if self._subject:
            link = self._link(self._subject, self._filled)
            own = [pair for pair in found if pair[0].id == link.id]
            found = [*(own or [(link, self._filled.name if self._filled else None)]), *found]
        participants = (Participant(id=link.id, name=link.name, kind=link.kind, role=role) for link, role in found)
        return list({(named.id, named.role): named for named in participants}.values())[:MAX_ENTITIES]

    def _spellings(self, participants: Sequence[Participant]) -> list[Spelling]:
        spellings = []
        for named in {participant.id: participant for participant in participants}.values():
            spellings.append(Spelling(named.id, named.id, named.name, named.kind, "name"))
            for alias, relation in list(self._references[named.id].entity.aliases.items())[:MAX_ALIASES]:
                spellings.append(Spelling(named.id, entity_id("".join(name_words(alias))), alias, named.kind, relation))
        return spellings

    def _sentence(self, stating: Sequence[Event]) -> str:
        """The first that states it and names the subject, or else the first that states it."""
        article, entity = self._article, self._subject and self._subject.entity
        named_in = (
            {article.sentence_number(spot.start) for spot in entity.spots if spot.field == "text"} if entity else ()
        )
        trigger = min(stating, key=lambda event: article.sentence_number(event.trigger.start) not in named_in).trigger
        start, end = article.sentence_at(trigger.start)
        start = max(start, min(trigger.start - MAX_SENTENCE // 2, end - MAX_SENTENCE))
        return " ".join(article.text[start : min(end, start + MAX_SENTENCE)].split())

    def _confidence(self) -> float:
        """The chance that its row is right: the ranker's, or else that of its surest mention."""
        best, judged = max(event.confidence for event in self._stating), self._happening.confidence
        if self._happening.reviewed or any(event.review for event in self._stating):
            return 1.0
        return best if judged is None else judged


def _spells_its_name(value: Argument) -> bool:
    return value.entity is not None and value.start <= value.entity.evidence.start < value.end
