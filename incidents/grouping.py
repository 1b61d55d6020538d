"""Which mentions in one article are about the same happening."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..schemas.event import Event
from ..schemas.incident import Features
from ..schemas.ontology import EventType, Schema
from .features import compare_details, days_apart, features_of, is_coded, joined, named, names_differ
from .names import likeness

LOOK_BACK = 50
"""A mention is compared with this many of the latest groups of its type, so that a book costs no more per mention."""
DAYS_APART = 7
"""An article often dates one happening by its start, its discovery and its disclosure."""

SURVEY_SHARE = 0.2
"""With more generic and hypothetical mentions than this, an article surveys a subject instead of telling one story."""

_SENTENCE_BREAK = re.compile(r"[.!?]\W{0,3}\s+\W?[A-ZÀ-ÞА-Я]|[。！？]")
_MUSING = ("generic", "hypothetical")
_ANOTHER = re.compile(
    r"\b(?:(?:another|separate|unrelated|second|similar|previous) (?:[\w-]+ ){0,2}|separately,? [^.]*)$", re.IGNORECASE
)


@dataclass(slots=True)
class Group:
    """Mentions of one happening, in the order of the text. They share a type and a modality."""

    event_type: EventType
    events: list[Event]
    features: Features
    about: "Group | None" = None
    """For mentions that are not actual, the actual happening that they speak of."""


def group_mentions(events: Sequence[Event], schema: Schema, text: str) -> list[Group]:
    """A mention continues the group that it shares most with, or else the latest that it can be referring to."""
    cased = not (text[:2000].islower() or text[:2000].isupper())
    totals = Counter(event.event_type for event in events)
    musings = Counter(event.event_type for event in events if event.modality in _MUSING)
    surveyed = {name for name, count in musings.items() if count > SURVEY_SHARE * totals[name]}
    groups: list[Group] = []
    recent: dict[tuple[str, str], list[Group]] = {}
    for event in sorted(events, key=lambda event: (event.trigger.start, event.trigger.end, event.id)):
        event_type = schema.event_type(event.event_type) or EventType(name=event.event_type)
        new = Group(event_type, [event], features_of(event, event_type, cased))
        survey = event.event_type in surveyed
        earlier = recent.setdefault((event.event_type, event.modality), [])
        fits = [(fit, at) for at, each in enumerate(earlier) if (fit := _fit(each, new, text, survey)) is not None]
        if fits:
            group = earlier.pop(max(fits)[1])
            group.events.append(event)
            group.features = joined(group.features, new.features)
        else:
            groups.append(group := new)
        earlier.append(group)
        del earlier[:-LOOK_BACK]
    for group in groups:
        name, modality = group.events[0].event_type, group.events[0].modality
        if modality != "actual":
            group.about = _subject(group, recent.get((name, "actual"), []), text, name in surveyed)
    return groups


def _fit(group: Group, new: Group, text: str, survey: bool) -> int | None:
    """How much a mention shares with a group, or None if it does not belong there."""
    ours, theirs, last, event = group.features, new.features, group.events[-1], new.events[0]
    gap = days_apart(ours, theirs)
    if ((gap or 0) > DAYS_APART and not is_coded(group.event_type)) or names_differ(ours, theirs, group.event_type):
        return None
    if last.trigger == event.trigger and last.arguments != event.arguments:
        return None  # "A and B each sold shares": the coder has already told these apart
    names = [
        any(likeness(one.words, other.words) for one in here for other in there)
        for role in theirs.names
        if (here := named(ours, role)) and (there := named(theirs, role))
    ]
    shared, disputed = compare_details(ours, theirs, group.event_type)
    if names and not any(names) and any(role.kind == "party" for role in disputed):
        return None  # another product, and another maker or finder
    lead = text[max(0, event.trigger.start - 80) : event.trigger.start] + event.trigger.text.rpartition(" ")[0]
    if _ANOTHER.search(lead.rstrip() + " ") and not (shared or gap == 0):
        return None
    musing = event.modality in _MUSING
    if (fit := 2 * sum(names) + len(shared) + (gap == 0)) and (any(names) or not musing):
        return fit
    if any(namings[0][0].form == "indefinite" and named(ours, role) for role, namings in theirs.names.items()):
        return None  # "a hospital", after Acme, is someone new
    if musing:
        return 0 if _sentences_apart(last, event, text) == 0 else None
    anchored = ours.days or any(named(ours, role) for role in ours.names)
    definite = event.trigger.text.lower().startswith(("the ", "this "))
    if (survey and not anchored and not definite) or _is_plural(event) != _is_plural(group.events[0]):
        return 0 if _sentences_apart(last, event, text) <= 1 else None
    return 0


def _subject(group: Group, actual: list[Group], text: str, survey: bool) -> Group | None:
    """The actual happening that a denial, a prospect or a description is about: one it names, else the nearest."""
    first, options = group.events[0], []
    for each in actual:
        if names_differ(each.features, group.features, group.event_type):
            continue
        nearest = min(each.events[-LOOK_BACK:], key=lambda event: abs(event.trigger.start - first.trigger.start))
        shares = any(named(each.features, role) and named(group.features, role) for role in group.features.names)
        if shares or not survey or first.modality == "negated" or _sentences_apart(nearest, first, text) == 0:
            options.append((shares, -abs(nearest.trigger.start - first.trigger.start), each))
    return max(options, key=lambda option: option[:2])[2] if options else None


def _sentences_apart(one: Event, other: Event, text: str) -> int:
    """0, 1, or more."""
    start, end = sorted((one.trigger.start, other.trigger.start))
    return 2 if end - start > 400 else len(_SENTENCE_BREAK.findall(text, start, end + 1))


def _is_plural(event: Event) -> bool:
    """Whether the trigger is a phrase such as "ransomware attacks", which no single happening answers to."""
    words = event.trigger.text.lower().split()
    return len(words) > 1 and words[-1].endswith("s") and not words[-1].endswith(("ss", "is", "us"))
