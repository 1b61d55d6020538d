"""Which mentions in one article are about the same happening."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from ..schemas.event import Event
from ..schemas.incident import Features, Name
from ..schemas.ontology import EventType, Role, Schema
from ..text.english.places import is_region
from .article import LEAD, Article
from .dating import Dating, date_mention
from .entities.names import likeness
from .entities.roles import deciding_roles, is_coded, sides_of, telling_role
from .grouping.features import compare_details, days_apart, features_of, joined, named

LOOK_BACK = 20
"""A mention is compared with this many of the latest groups of its type, so that a book costs no more per mention."""
DAYS_APART = 7
"""An article often dates one happening by its start, its discovery and its disclosure."""
SURVEY_SHARE = 0.2
"""With more generic and hypothetical mentions than this, an article surveys a subject instead of telling one story."""

_MUSING = ("generic", "hypothetical")
_ANOTHER = re.compile(
    r"\b(?:(?:another|separate|unrelated|second|similar|previous|even bigger) (?:[\w-]+ ){0,2}"
    r"|(?:separately|elsewhere),? [^.]*)$",
    re.IGNORECASE,
)
_POINTING = re.compile(r"^(?:That|This) $")
_INTRODUCED = re.compile(r"\b(?:an?) (?:[\w.-]+ ){0,3}$", re.IGNORECASE)


@dataclass(slots=True)
class Group:
    """Mentions of one happening, in the order of the text. They share a type and a modality."""

    event_type: EventType
    events: list[Event]
    features: Features
    datings: list[Dating]
    recalled: bool = False
    """The article only looks back at it."""
    another: bool = False
    """It is brought in as "another" or "a similar" one."""
    about: "Group | None" = None
    """For mentions that are not actual, the actual happening that they speak of."""

    @property
    def start(self) -> int:
        return self.events[0].trigger.start

    @property
    def kind(self) -> tuple[str, str]:
        return self.events[0].event_type, self.events[0].modality


def group_mentions(events: Sequence[Event], schema: Schema, article: Article, today: date | None) -> list[Group]:
    """A mention continues the group that it shares most with, or else the one that it can be referring to."""
    totals = Counter(event.event_type for event in events)
    musings = Counter(event.event_type for event in events if event.modality in _MUSING)
    surveyed = {name for name, count in musings.items() if count > SURVEY_SHARE * totals[name]}
    groups: list[Group] = []
    recent: dict[tuple[str, str], list[Group]] = {}
    for event in sorted(events, key=lambda event: (event.trigger.start, event.trigger.end, event.id)):
        event_type = schema.event_type(event.event_type) or EventType(name=event.event_type)
        dating = date_mention(event, event_type, article.text, article.sentence_at(event.trigger.start), today)
        earlier = recent.setdefault((event.event_type, event.modality), [])
        new = Group(event_type, [event], features_of(event, event_type, article.references, dating), [dating])
        new.recalled = dating.looks_back and (bool(earlier) or event.trigger.start > LEAD)
        new.another = bool(_ANOTHER.search(_lead_in(event, article)))
        fits = [
            (fit, _precedence(group, new, article), index)
            for index, group in enumerate(earlier)
            if (fit := _fit(group, new, article, event.event_type in surveyed)) is not None
        ]
        if fits:
            group = earlier.pop(max(fits)[2])
            group.events.append(event)
            group.datings.append(dating)
            group.features = joined(group.features, new.features)
        else:
            groups.append(group := new)
        earlier.append(group)
        del earlier[:-LOOK_BACK]
    _link_remarks(groups, article, surveyed)
    return groups


def may_gather(main: Group, aside: Group) -> bool:
    """Whether nothing but their names could tell two groups apart."""
    if aside.kind[1] in _MUSING or aside.recalled or aside.another or main.another:
        return False
    if (days_apart(main.features, aside.features) or 0) > DAYS_APART:
        return False
    triggers = {event.trigger for event in main.events[:LOOK_BACK]}
    return not any(event.trigger in triggers or _same_label(main, event) is False for event in aside.events)


def _fit(group: Group, new: Group, article: Article, survey: bool) -> int | None:
    """How much a mention shares with a group, or None if it does not belong there."""
    ours, theirs, last, event = group.features, new.features, group.events[-1], new.events[0]
    if parties_differ(group, new, article):
        return None
    if (labelled := _same_label(group, event)) is not None:
        return 100 if labelled else None
    gap = days_apart(ours, theirs)
    if last.trigger == event.trigger and last.arguments != event.arguments:
        return None  # "A and B each sold shares": the coder has already told these apart
    if last.trigger.start < article.references.cast.headline_end <= new.start <= LEAD and not new.another:
        return 1 if (gap or 0) <= DAYS_APART else None  # the opening tells again what the headline said
    names = [
        any(likeness(one.words, other.words) for one in here for other in there)
        for role in theirs.names
        if (here := named(ours, role)) and (there := named(theirs, role))
    ]
    shared, disputed = compare_details(ours, theirs, group.event_type)
    figures = [role for role in shared if role.kind in ("amount", "count")]
    if (gap or 0) > DAYS_APART and not is_coded(group.event_type) and not figures:
        return None
    if names and not any(names) and _is_elsewhere(group, new, article, disputed, gap):
        return None
    if new.another and not (figures or gap == 0):
        return None
    apart = article.sentences_apart(last.trigger.start, event.trigger.start)
    if group.another and apart > 2 and not (figures or gap == 0):
        return None  # the article has gone back to its story
    points_back = apart == 1 and gap is None and _POINTING.search(_lead_in(event, article))
    if new.recalled and not (points_back or figures or gap == 0 or _may_be_recalled(group, new, article)):
        return None
    musing = event.modality in _MUSING
    described = 0 if any(names) else sum(role.kind is None for role in shared)  # alone, too weak to choose a group
    if (fit := 2 * sum(names) + len(shared) + (gap == 0)) and (any(names) or not musing):
        return None if _brings_a_stranger(group, new, article) and not figures else fit - described
    if any(namings[0][0].form == "indefinite" and _is_party(group, role) for role, namings in theirs.names.items()):
        return None  # "a hospital", after Acme, is someone new
    if musing:
        return 0 if apart == 0 else None
    if _brings_a_stranger(group, new, article) or (group.recalled and apart > 2):
        return None
    anchored = ours.days or any(named(ours, role) for role in ours.names)
    definite = event.trigger.text.lower().startswith(("the ", "this "))
    if (survey and not anchored and not definite) or _is_plural(event) != _is_plural(group.events[0]):
        return 0 if apart <= 1 else None
    return 0


def _precedence(group: Group, new: Group, article: Article) -> float:
    """With nothing else to go by, a mention carries on from the sentence before, or else returns to the main story."""
    if article.sentences_apart(group.events[-1].trigger.start, new.start) <= 1:
        return 2
    return 1.5 - group.start / LEAD if group.start <= LEAD else 0


def _same_label(group: Group, event: Event) -> bool | None:
    """What the model said, if it read the mention in one window with any of the group's."""
    window = (event.happening or "").partition(":")[0]
    labels = {
        other.happening
        for other in group.events[-LOOK_BACK:]
        if other.happening and other.happening.partition(":")[0] == window
    }
    return event.happening in labels if labels and event.happening else None


def parties_differ(group: Group, new: Group, article: Article) -> bool:
    """Every mention is held against every other, so that "Acme and Globex" never joins Acme to Globex."""
    if _are_two_sides(group, new, article):
        return False
    return any(
        _differ(ours, theirs, role, article)
        for role in deciding_roles(group.event_type)
        for theirs in new.features.names.get(role.name, ())
        for ours in group.features.names.get(role.name, ())
    )


def _are_two_sides(group: Group, new: Group, article: Article) -> bool:
    """Whether they name only one pair of parties between them, and one gives a single side, perhaps the wrong one."""
    sides = sides_of(group.event_type)
    ours, theirs = ({name.key for role in sides for name in named(side.features, role.name)} for side in (group, new))
    pair = sorted(ours | theirs)
    return len(pair) == 2 and min(len(ours), len(theirs)) == 1 and article.named_together(*pair)


def _differ(ours: tuple[Name, ...], theirs: tuple[Name, ...], role: Role, article: Article) -> bool:
    if ours[0].named and theirs[0].named:
        fewer, more = sorted((ours, theirs), key=len)
        matched = [any(_akin(name, other, role, article) for other in more) for name in fewer]
        return not (all(matched) if role.kind == "party" else any(matched))
    if ours[0].form == theirs[0].form == "indefinite" and role.kind == "party":
        return not any(likeness(name.words, other.words) for name in ours for other in theirs)
    return False


def _akin(one: Name, other: Name, role: Role, article: Article) -> bool:
    """Alike, or named together as one attack's targets are, or a company and its founder."""
    if likeness(one.words, other.words):
        return True
    kinds = {article.kind_of(one.key), article.kind_of(other.key)}
    return (role.kind is None or len(kinds - {None}) == 2) and article.named_together(one.key, other.key)


def _is_elsewhere(group: Group, new: Group, article: Article, disputed: list[Role], gap: int | None) -> bool:
    """Whether another place or product means another happening, and not one more thing that the same one touched."""
    if any(role.kind == "party" for role in disputed) and is_coded(group.event_type):
        return True
    places = [role.name for role in group.event_type.roles if role.kind == "place"]
    pairs = [
        (one.key, other.key)
        for role in places
        for one in named(group.features, role)
        for other in named(new.features, role)
    ]
    if not pairs or any(article.named_together(*pair) for pair in pairs):
        return False
    introduced = _INTRODUCED.search(_lead_in(new.events[0], article))
    if any(is_region(one) != is_region(other) for one, other in pairs):
        introduced = None  # the town may well lie in the country
    return bool(introduced or gap or telling_role(group.event_type) in disputed)


def _may_be_recalled(group: Group, new: Group, article: Article) -> bool:
    """Whether a mention that looks back can be about this group: its own story may be an old one."""
    if group.recalled or any(dating.looks_back for dating in group.datings[:LOOK_BACK]):
        return True
    gives_only_a_year = all(len(time) == 4 for time in new.datings[0].happened)
    if (
        gives_only_a_year
        and not new.datings[0].is_fresh
        and any(dating.is_fresh for dating in group.datings[:LOOK_BACK])
    ):
        return False
    names_it = any(named(group.features, role) and named(new.features, role) for role in new.features.names)
    return not group.features.days and (new.start <= LEAD or (names_it and article.dated))


def _brings_a_stranger(group: Group, new: Group, article: Article) -> bool:
    """Whether a mention would name a nameless group after someone whom the article brings up only later."""
    for role in group.event_type.roles:
        if role.kind == "party" and not named(group.features, role.name):
            names = named(new.features, role.name)
            if names and not any(article.is_prominent(name.key, group.start) for name in names):
                return True
    return False


def _is_party(group: Group, role_name: str) -> bool:
    role = group.event_type.role(role_name)
    return bool(role and role.kind == "party" and named(group.features, role_name))


def _link_remarks(groups: list[Group], article: Article, surveyed: set[str]) -> None:
    """Give each denial, prospect or description the actual happening that it names, or else the nearest."""
    positions: dict[str, int] = {}
    actual: dict[str, list[Group]] = {}
    for group in groups:
        if group.events[0].modality == "actual":
            actual.setdefault(group.event_type.name, []).append(group)
    for group in groups:
        first, name = group.events[0], group.event_type.name
        if first.modality == "actual":
            positions[name] = positions.get(name, 0) + 1
            continue
        position, options = positions.get(name, 0), []
        for other in actual.get(name, [])[max(0, position - LOOK_BACK) : position + LOOK_BACK]:
            if parties_differ(other, group, article):
                continue
            nearest = min(
                (event.trigger.start for event in other.events[-LOOK_BACK:]), key=lambda at: abs(at - group.start)
            )
            shares = any(named(other.features, role) and named(group.features, role) for role in group.features.names)
            beside = article.sentences_apart(nearest, group.start) == 0
            if shares or beside or name not in surveyed or first.modality == "negated":
                options.append((shares, -abs(nearest - group.start), other))
        group.about = max(options, key=lambda option: option[:2])[2] if options else None


def _lead_in(event: Event, article: Article) -> str:
    """The words of its sentence before a trigger's last."""
    start = max(article.sentence_at(event.trigger.start)[0], event.trigger.start - 80)
    return (article.text[start : event.trigger.start] + event.trigger.text.rpartition(" ")[0]).rstrip() + " "


def _is_plural(event: Event) -> bool:
    """Whether the trigger is a phrase such as "ransomware attacks", which no single happening answers to."""
    words = event.trigger.text.lower().split()
    return len(words) > 1 and words[-1].endswith("s") and not words[-1].endswith(("ss", "is", "us"))
