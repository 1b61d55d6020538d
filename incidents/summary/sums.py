"""An incident as the sum of its reports' summaries: its best-supported values, its entities, its time and its title."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from itertools import islice

from ...schemas.entity import Participant
from ...schemas.event import Argument
from ...schemas.incident import Fact, Incident, Summary
from ...text.english.naming import BELONGINGS
from ...text.times import days_of
from ...text.wording import added, summed
from ...text.words import plain
from ..entities.names import read_name

MAX_FACTS = 30
"""Different values kept for one role of an incident. The events keep them all."""
MAX_ENTITIES = 40
MAX_VOTES = 32
"""Different subjects or times whose votes are kept."""
MAX_HEADLINE_WORDS = 120
SAMPLE = 16
"""When an incident loses a source, its wording is summed again from this many reports, and its counts are lowered."""


def add(known: Summary, new: Summary) -> Summary:
    """The known incident with one more document's summary, or with all those of another incident."""
    return described(_sum(known, new))


def without(known: Summary, removed: Sequence[Summary], remaining: Iterator[Summary]) -> Summary | None:
    """The incident less some of its reports, with none of their words left. None if no report remains.

    `remaining` starts with the earliest. Beyond a sample, it is read only to find new evidence for a value.
    """
    sample = list(islice(remaining, SAMPLE + 1))
    if not sample:
        return None
    sample.sort(key=lambda summary: summary.incident.sentence != known.incident.sentence)  # the one that led still does
    total = amended(reduce(_sum, sample), id=known.incident.id)
    if len(sample) <= SAMPLE:
        return described(total)
    gone = [summary.incident for summary in removed]
    lowered = amended(
        total,
        mentions=known.incident.mentions - sum(incident.mentions for incident in gone),
        facts=_facts_without(known.incident, gone, [summary.incident for summary in sample], remaining),
        entities=_entities_without(known.incident, gone, total.incident),
    )
    return described(lowered)


def described(summary: Summary) -> Summary:
    """With the fields that follow from the rest."""
    incident = summary.incident
    subject = max(summary.subjects, key=summary.subjects.__getitem__, default=None)
    occurred = _best_time(summary.times)
    disclosed = min(summary.disclosures, default=None)
    return amended(
        summary,
        subject=subject,
        title=f"{incident.event_type}: {subject}" if subject else incident.event_type,
        occurred=occurred,
        disclosed=None if _is_before(disclosed, occurred) else disclosed,
        disputed=[role for role, facts in incident.facts.items() if _is_disputed(facts)],
    )


def retired(summary: Summary, successor: str) -> Summary:
    """What is left of an incident that became part of another: no word of any article."""
    emptied = {
        "sentence": "",
        "sources": 0,
        "mentions": 0,
        "facts": {},
        "disputed": [],
        "entities": [],
        "subject": None,
    }
    left = amended(summary, **emptied, title=summary.incident.event_type, merged_into=successor)
    return Summary(incident=left.incident)


def amended(summary: Summary, **changes: object) -> Summary:
    return summary.model_copy(update={"incident": summary.incident.model_copy(update=changes)})


def sameness(argument: Argument) -> object:
    """Equal for arguments that give one value."""
    if argument.value is not None:
        return argument.value, argument.currency
    return _sameness(argument.text, argument.entity and argument.entity.id)


@lru_cache(maxsize=8192)
def _sameness(text: str, entity_id: str | None) -> object:
    words = plain(text).split()
    if entity_id and not (words and words[-1].removesuffix("s") in BELONGINGS and words[-1] != "site"):
        return entity_id
    name = read_name(text)
    bare = name and name.form == "proper" and not any(character.isdigit() for character in text)
    return name.words if name and bare else " ".join(words).removeprefix("the ")


def _sum(known: Summary, new: Summary) -> Summary:
    ours, theirs = known.incident, new.incident
    deciding = [incident for incident in (ours, theirs) if incident.background_reviewed] or [ours, theirs]
    update = {
        "background": all(incident.background for incident in deciding),
        "background_reviewed": deciding[0].background_reviewed,
        "sentence": theirs.sentence if ours.background and not theirs.background else ours.sentence,
        "confidence": max(ours.confidence, theirs.confidence),
        "first_reported": min(ours.first_reported, theirs.first_reported),
        "last_reported": max(ours.last_reported, theirs.last_reported),
        "sources": ours.sources + theirs.sources,
        "mentions": ours.mentions + theirs.mentions,
        "facts": {
            role: _tally([*ours.facts.get(role, []), *theirs.facts.get(role, [])]) for role in ours.facts | theirs.facts
        },
        "entities": _tally_entities([*ours.entities, *theirs.entities]),
    }
    return Summary(
        incident=ours.model_copy(update=update),
        wording=summed(known.wording, new.wording),
        reports=known.reports + new.reports,
        dated=known.dated or new.dated,
        recalled=known.recalled and new.recalled,
        subjects=added(known.subjects, new.subjects, MAX_VOTES),
        times=added(known.times, new.times, MAX_VOTES),
        disclosures=added(known.disclosures, new.disclosures, MAX_VOTES),
        headline_words=list(dict.fromkeys(known.headline_words + new.headline_words))[:MAX_HEADLINE_WORDS],
    )


def _tally(facts: Iterable[Fact]) -> list[Fact]:
    tally: dict[object, Fact] = {}
    for fact in facts:
        known = tally.get(key := sameness(fact))
        tally[key] = known.model_copy(update={"sources": known.sources + fact.sources}) if known else fact
    return _ranked(tally.values())


def _ranked(facts: Iterable[Fact]) -> list[Fact]:
    """By support, and among equals a name or a figure before other words."""
    return sorted(facts, key=lambda fact: (-fact.sources, fact.entity is None and fact.value is None))[:MAX_FACTS]


def _tally_entities(participants: Iterable[Participant]) -> list[Participant]:
    tally: dict[tuple[str, str | None], Participant] = {}
    for participant in participants:
        known = tally.get(key := (participant.id, participant.role))
        if known is None:
            tally[key] = participant
            continue
        spells_out = known.name.isupper() and " " in participant.name
        name = participant.name if spells_out else known.name
        tally[key] = known.model_copy(update={"sources": known.sources + participant.sources, "name": name})
    return sorted(tally.values(), key=lambda participant: -participant.sources)[:MAX_ENTITIES]


def _facts_without(
    known: Incident, gone: Sequence[Incident], sample: Sequence[Incident], rest: Iterator[Summary]
) -> dict[str, list[Fact]]:
    lost = Counter(key for incident in gone for key in _keyed(incident))
    documents = {fact.document_id for incident in gone for fact in _keyed(incident).values()}
    left = {key: count for key, fact in _keyed(known).items() if (count := fact.sources - lost[key]) > 0}
    evidence = {key: fact for key, fact in _keyed(known).items() if key in left and fact.document_id not in documents}
    others = iter(sample)
    while len(evidence) < len(left) and (other := next(others, None) or getattr(next(rest, None), "incident", None)):
        evidence = {key: fact for key, fact in _keyed(other).items() if key in left} | evidence
    facts: dict[str, list[Fact]] = {}
    for key, count in left.items():
        if key in evidence:
            facts.setdefault(key[0], []).append(evidence[key].model_copy(update={"sources": count}))
    return {role: _ranked(values) for role, values in facts.items()}


def _keyed(incident: Incident) -> dict[tuple[str, object], Fact]:
    return {(role, sameness(fact)): fact for role, facts in incident.facts.items() for fact in facts}


def _entities_without(known: Incident, gone: Sequence[Incident], sampled: Incident) -> list[Participant]:
    lost = Counter((participant.id, participant.role) for incident in gone for participant in incident.entities)
    names = {participant.id: participant.name for participant in sampled.entities}
    return _tally_entities(
        participant.model_copy(update={"sources": count, "name": names.get(participant.id, participant.name)})
        for participant in known.entities
        if (count := participant.sources - lost[participant.id, participant.role]) > 0
    )


def _best_time(times: Mapping[str, int]) -> str | None:
    """The time that most reports give or allow: "March" supports "13 March"."""
    spans = {value: span for value in times if (span := days_of(value))}

    def rank(value: str) -> tuple[int, int, str]:
        first, last = spans[value]
        support = sum(times[other] for other, (start, end) in spans.items() if start <= first and last <= end)
        return -support, (last - first).days, value

    return min(spans, key=rank, default=None)


def _is_before(one: str | None, other: str | None) -> bool:
    ours, theirs = (days_of(value or "") for value in (one, other))
    return bool(ours and theirs and ours[1] < theirs[0])


def _is_disputed(facts: Sequence[Fact]) -> bool:
    valued = [fact for fact in facts if fact.value is not None]
    return any(
        fact.document_id != valued[0].document_id and not _overlap(fact.value, valued[0].value) for fact in valued[1:]
    )


def _overlap(one: object, other: object) -> bool:
    ours, theirs = (days_of(value) if isinstance(value, str) else None for value in (one, other))
    return bool(ours and theirs and ours[0] <= theirs[1] and theirs[0] <= ours[1])
