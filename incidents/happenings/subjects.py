"""The candidates for the subject of one type's happenings in an article, and what is observed of each."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ...schemas.entity import Evidence
from ...schemas.event import Argument, Event, Span
from ...schemas.ontology import EventType, Role
from ...text.frequencies import is_ordinary, zipf
from ...text.words import plain
from ..article import Article
from ..cells import is_empty
from ..dating import looks_back
from ..entities.article_names import NamedEntity
from ..entities.roles import is_coded, leading_role, sides_of
from ..entities.spotting import Spot
from .network import Observation

MAX_NAMES = 40
"""The most repeated of an article's names. Those in its events' arguments are candidates too."""
LONGEST_DESCRIPTION = 6
"""Words."""
_SPOTS_READ = 10
_NEAR = 200
_TOKEN = re.compile(r"\w+|\S")


@dataclass(eq=False)
class SubjectCandidate:
    """A name of the article, or a telling description among its events' arguments."""

    text: str
    spots: list[Spot]
    entity: NamedEntity | None = None
    roles: list[tuple[Event, Role]] = field(default_factory=list)
    """Where the arguments of any type hold it."""

    @property
    def evidence(self) -> Evidence:
        spot = self.spots[0]
        return Evidence(text=spot.text, start=spot.start, end=spot.end, field=spot.field)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self.entity.words if self.entity else tokens(self.text))


class TypeReading:
    """One type's mentions in an article."""

    def __init__(self, article: Article, event_type: EventType) -> None:
        self.article, self.event_type = article, event_type
        self.leading = leading_role(event_type)
        of_type = (event for event in article.events if event.event_type == event_type.name)
        self._of_type = sorted(of_type, key=lambda event: event.trigger.start)
        self.mentions = [event for event in self._of_type if event.modality != "generic"]
        self._named: dict[int, list[tuple[SubjectCandidate, Role]]] = {}
        self._looking_back: dict[int, bool] = {}
        self.candidates = self._candidates()
        self._triggers = [event.trigger.start for event in self.mentions]
        self._before_a_stand_in = Counter(self._antecedents())
        self._mentioned = Counter(map(article.sentence_number, self._triggers))
        self._known = self.candidates[:MAX_NAMES]

    def named_by(self, event: Event) -> list[tuple[SubjectCandidate, Role]]:
        return self._named.get(id(event), [])

    def heads(self, event: Event) -> list[SubjectCandidate]:
        """Those that a mention has in a role that may give the subject."""
        return [candidate for candidate, role in self.named_by(event) if self._may_head(role)]

    def leading_values(self, events: Sequence[Event]) -> list[Argument]:
        return (
            [value for event in events for value in event.arguments.get(self.leading.name, ())] if self.leading else []
        )

    def observations(self) -> list[Observation]:
        """One for each candidate, and a last one for "none of them"."""
        common, triggers = self._of_the_type(), [spot_of(event.trigger) for event in self.mentions[:_SPOTS_READ]]
        own = [self._numbers(candidate) for candidate in self.candidates]
        for name in ("spots", "leading", "identifying", "with a mention"):
            most = max((numbers.get(name, 0) for numbers in own), default=0)
            for numbers in own:
                numbers[f"{name}, of the most"] = numbers.get(name, 0) / (most or 1)
            common[f"most {name}"] = most
        stems = _stems(self.article.headline) | {stem for trigger in triggers for stem in _stems(trigger.text)}
        of_type = [f"type {self.event_type.name} {stem}" for stem in sorted(stems)]
        observed = [
            Observation(common | numbers, self._words(candidate) + of_type, (candidate.spots[:_SPOTS_READ], triggers))
            for candidate, numbers in zip(self.candidates, own, strict=True)
        ]
        opening = [Spot(self.article.headline, 0, len(self.article.headline), "title")]
        return [*observed, Observation(common | {"none": 1}, of_type, (opening, triggers))]

    def _candidates(self) -> list[SubjectCandidate]:
        article = self.article
        found: dict[object, SubjectCandidate] = {}

        def of_name(entity: NamedEntity) -> SubjectCandidate:
            return found.setdefault(entity, SubjectCandidate(entity.name, entity.spots, entity))

        for entity in sorted(article.names.entities, key=lambda entity: -_prominence(entity))[:MAX_NAMES]:
            of_name(entity)
        for event in sorted(article.events, key=lambda event: event.event_type != self.event_type.name):
            event_type = article.schema.event_type(event.event_type)
            is_own = event_type is self.event_type
            for role in event_type.roles if event_type else ():
                for argument in event.arguments.get(role.name, ()):
                    entities = [reference.entity for reference in article.links.of(role, argument)]
                    named = [of_name(entity) for entity in entities if is_own or entity in found]
                    is_short = len(argument.text.split()) <= LONGEST_DESCRIPTION
                    if is_own and not entities and is_short and self._may_head(role) and not is_empty(argument, role):
                        named = [found.setdefault(plain(argument.text), SubjectCandidate(argument.text, []))]
                        named[0].spots.append(spot_of(argument))
                    for candidate in named:
                        candidate.roles.append((event, role))
                        self._named.setdefault(id(event), []).append((candidate, role))
        return list(found.values())

    def _antecedents(self) -> Iterable[NamedEntity]:
        """For each "it" or "the customers" in the leading role, the last name before it."""
        names = self.article.names
        for argument in self.leading_values(self.mentions):
            if self.leading and is_empty(argument, self.leading):
                yield from map(names.at, names.within(argument.start - _NEAR, argument.start)[-1:])

    def _may_head(self, role: Role) -> bool:
        return role.identifies or role is self.leading

    def _of_the_type(self) -> dict[str, float]:
        article, events = self.article, self._of_type
        actual = [event for event in events if event.modality == "actual"]
        weight = sum(event.confidence for event in actual)
        first = article.sentence_number((actual or events)[0].trigger.start)
        weights: dict[str, float] = {}
        for event in article.events:
            share = event.confidence * (event.modality == "actual")
            weights[event.event_type] = weights.get(event.event_type, 0) + share
        headline = _stems(article.headline)
        others = [event for event in article.events[:MAX_NAMES] if event.event_type != self.event_type.name]
        modalities = Counter(event.modality for event in events)
        return {
            f"type {self.event_type.name}": 1,
            f"led by {self.leading and self.leading.kind}": 1,
            "two sides": bool(sides_of(self.event_type)),
            "coded": is_coded(self.event_type),
            "sentences": math.log(len(article.sentences)),
            "one sentence": len(article.sentences) == 1,
            "headline": bool(article.headline),
            "weight, of the most": weight / max(0.1, *weights.values()),
            "trigger in headline": any(headline & _stems(event.trigger.text) for event in self.mentions[:_SPOTS_READ]),
            "another's trigger in headline": any(headline & _stems(event.trigger.text) for event in others),
            "names": math.log1p(len(self.candidates)),
            "one name": len(self.candidates) == 1,
            "weight": math.log1p(weight),
            "share of all mentions": weight / sum(event.confidence + 1e-3 for event in article.events),
            "best confidence": max((event.confidence for event in actual), default=0),
            "first mention": math.log1p(first),
            "first mention, relative": first / len(article.sentences),
            "first of all mentions": events[0] is article.events[0],
            **{f"{modality} mentions": math.log1p(count) for modality, count in modalities.items()},
        }

    def _numbers(self, candidate: SubjectCandidate) -> dict[str, float]:
        article, entity = self.article, candidate.entity
        in_text = [spot for spot in candidate.spots if spot.field == "text"]
        in_title = [spot for spot in candidate.spots if spot.field == "title"]
        headline = set(tokens(article.headline))
        numbers: dict[str, float] = {
            "description": entity is None,
            f"kind {entity and entity.kind}": 1,
            "aliases": bool(entity and entity.aliases),
            "words": math.log(len(candidate.text.split()) or 1),
            "capitals": candidate.text.isupper(),
            "digits": any(character.isdigit() for character in candidate.text),
            "frequency": min(map(zipf, candidate.words), default=3) - 3,
            "ordinary words": sum(map(is_ordinary, candidate.words)) / (len(candidate.words) or 1),
            "spots of longer names": math.log1p(sum(len(o.spots) for o in self._known if candidate.words < o.words)),
            "spots of shorter names": math.log1p(sum(len(o.spots) for o in self._known if o.words < candidate.words)),
            "before a stand-in": math.log1p(self._before_a_stand_in[entity]) if entity else 0,
            "spots": math.log1p(len(in_text)),
            "in headline": bool(in_title),
            "opens headline": bool(in_title) and in_title[0].start == 0,
            "words in headline": len(candidate.words & headline) / (len(candidate.words) or 1),
        }
        if in_text:
            where = [article.sentence_number(spot.start) for spot in in_text]
            numbers |= {
                "first sentence": where[0] == 0,
                "first place": math.log1p(where[0]),
                "first place, relative": where[0] / len(article.sentences),
                "names before it": math.log1p(len(article.names.within(0, min(in_text[0].start, 2000)))),
                "spread": (where[-1] - where[0]) / len(article.sentences),
                "with a mention": math.log1p(sum(number in self._mentioned for number in set(where))),
                "looks back": sum(map(self._looks_back, where[:3])) / len(where[:3]),
                "with the first mention": min(self._mentioned, default=-1) in where,
                "near a trigger": 1 / math.log(3 + min(self._gap(spot) for spot in in_text[:_SPOTS_READ]) / 10),
            }
        sums: Counter[str] = Counter()
        for event, role in candidate.roles:
            for name in self._parts(event, role):
                sums[name] += event.confidence  # type: ignore[assignment]
        return numbers | {name: math.log1p(total) for name, total in sums.items()}

    def _parts(self, event: Event, role: Role) -> Iterable[str]:
        """What being in this role is called among the numbers."""
        part = f"{'identifying ' * role.identifies}{role.kind or 'other'}"
        if event.event_type != self.event_type.name:
            return [f"elsewhere {part}"]
        if event.modality != "actual":
            return [f"not actual {part}"]
        names = [part, f"role {role.name}", *["identifying"] * role.identifies, *["leading"] * (role is self.leading)]
        return names + [f"first mention's {part}"] * (event is self.mentions[0])

    def _looks_back(self, number: int) -> bool:
        if number not in self._looking_back:
            sentence = self.article.text[slice(*self.article.sentences[number])]
            self._looking_back[number] = looks_back(sentence, self.article.published)
        return self._looking_back[number]

    def _gap(self, spot: Spot) -> int:
        after = bisect_left(self._triggers, spot.start)
        return min((abs(start - spot.start) for start in self._triggers[max(0, after - 1) : after + 1]), default=9999)

    def _words(self, candidate: SubjectCandidate) -> list[str]:
        words = [f"is {word}" for word in sorted(candidate.words)]
        for spot in (*candidate.spots[:_SPOTS_READ], *candidate.spots[-1:]):
            source = self.article.headline if spot.field == "title" else self.article.text
            words += context_words(source, spot, "title " * (spot.field == "title"))
        return words


def context_words(text: str, span: Span | Spot, prefix: str = "") -> list[str]:
    before = tokens(text[max(0, span.start - 40) : span.start])[-3:]
    after = tokens(text[span.end : span.end + 40])[:3]
    nearest = [f"{prefix}after {''.join(before[-1:])}", f"{prefix}before {''.join(after[:1])}"]
    return nearest + [f"follows {word}" for word in before[:-1]] + [f"precedes {word}" for word in after[1:]]


def tokens(text: str) -> Sequence[str]:
    return _TOKEN.findall(plain(text))


def spot_of(span: Span) -> Spot:
    return Spot(span.text, span.start, span.end)


def _stems(text: str) -> set[str]:
    return {word[:4] for word in tokens(text) if len(word) > 3}


def _prominence(entity: NamedEntity) -> float:
    first, last = entity.spots[0], entity.spots[-1]
    return len(entity.spots) + 3 * (last.field == "title") + 2 / (1 + first.start / 300)
