"""An incident as one document tells it, and the sum of such accounts."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import reduce

from ..schemas.event import Argument
from ..schemas.incident import Account, Fact, Features, Incident
from ..schemas.value import digest
from ..text.times import days_of
from ..text.windows import sentence_around
from ..text.words import plain
from .features import joined
from .grouping import Group
from .names import read_name

MAX_FACTS = 30
"""Different values kept for one role of an incident. The events keep them all."""
MAX_SENTENCE = 400


def account_of(
    group: Group, schema_name: str, profile: str, document_id: str, text: str, reported: datetime
) -> Account:
    """Its incident's id is the one that it keeps if it turns out to be the first account."""
    first = group.events[0]
    facts: dict[str, dict[object, Fact]] = {}
    for event in group.events:
        for role, arguments in event.arguments.items():
            for argument in arguments:
                values = facts.setdefault(role, {})
                if len(values) < MAX_FACTS and (key := _sameness(argument)) not in values:
                    values[key] = Fact(**vars(argument), document_id=document_id)
    listed = {role: list(values.values()) for role, values in facts.items()}
    start, end = sentence_around(text, first.trigger.start, first.trigger.end, MAX_SENTENCE // 2)
    incident = Incident(
        id=digest("incident", profile, document_id, first.id, first.modality, group.features.model_dump()),
        schema_name=schema_name,
        profile=profile,
        event_type=first.event_type,
        modality=first.modality,
        title=_title(first.event_type, group.features, listed),
        sentence=" ".join(text[start:end].split())[: MAX_SENTENCE + 100],
        confidence=max(event.confidence for event in group.events),
        occurred=_occurred(group.features, listed),
        first_reported=reported,
        last_reported=reported,
        mentions=len(group.events),
        facts=listed,
    )
    return Account(incident=incident, features=group.features)


def add(known: Account, new: Account) -> Account:
    """The known incident with one more document's account."""
    ours, theirs = known.incident, new.incident
    facts = {
        role: _tally([*ours.facts.get(role, []), *theirs.facts.get(role, [])]) for role in ours.facts | theirs.facts
    }
    features = joined(known.features, new.features)
    update = {
        "title": _title(ours.event_type, features, facts),
        "about": ours.about or theirs.about,
        "confidence": max(ours.confidence, theirs.confidence),
        "occurred": _occurred(features, facts),
        "first_reported": min(ours.first_reported, theirs.first_reported),
        "last_reported": max(ours.last_reported, theirs.last_reported),
        "sources": ours.sources + theirs.sources,
        "mentions": ours.mentions + theirs.mentions,
        "facts": facts,
    }
    return Account(incident=ours.model_copy(update=update), features=features)


def add_copy(known: Account, reported: datetime) -> Account:
    """The known incident with one more source that only repeats another's story."""
    incident = known.incident
    return amended(known, sources=incident.sources + 1, last_reported=max(incident.last_reported, reported))


def recount(known: Account, sources: Sequence[Account | datetime]) -> Account:
    """The incident after it lost a source: the sum of the accounts that remain, and of their copies' times."""
    accounts = [each for each in sources if isinstance(each, Account)]
    if not accounts:
        return amended(known, sources=0, mentions=0)
    total = amended(reduce(add, accounts), id=known.incident.id)
    return reduce(add_copy, [each for each in sources if isinstance(each, datetime)], total)


def amended(account: Account, **changes: object) -> Account:
    return Account(incident=account.incident.model_copy(update=changes), features=account.features)


def _sameness(argument: Argument) -> object:
    if argument.value is not None:
        return argument.value, argument.currency
    name = read_name(argument.text)
    bare = name and name.form == "proper" and not any(character.isdigit() for character in argument.text)
    return name.words if name and bare else " ".join(plain(argument.text).split()).removeprefix("the ")


def _tally(facts: Iterable[Fact]) -> list[Fact]:
    tally: dict[object, Fact] = {}
    for fact in facts:
        key = _sameness(fact)
        tally[key] = (
            tally[key].model_copy(update={"sources": tally[key].sources + fact.sources}) if key in tally else fact
        )
    return sorted(tally.values(), key=lambda fact: -fact.sources)[:MAX_FACTS]


def _title(event_type: str, features: Features, facts: dict[str, list[Fact]]) -> str:
    subjects: list[str] = []
    for role in features.names:
        names = [(name, fact) for fact in facts.get(role, []) if (name := read_name(fact.text))]
        best = sorted(names, key=lambda pair: (pair[0].form != "proper", not pair[0].named))
        subjects += [" ".join(fact.text.split())[:80] for _, fact in best[:1]]
    return f"{event_type}: {', '.join(subjects)}" if subjects else event_type


def _occurred(features: Features, facts: dict[str, list[Fact]]) -> str | None:
    times = [
        (-fact.sources, span[1] - span[0], fact.value)
        for values in facts.values()
        for fact in values
        if isinstance(fact.value, str) and (span := days_of(fact.value))
    ]
    return min(times)[2] if times and features.days else None
