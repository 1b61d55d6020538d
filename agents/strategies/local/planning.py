"""Planning: score the proposed triggers, and rank each mention's hypotheses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ....schemas.local import LocalModel
from ....settings.snapshot import Snapshot
from ....text.english import grammar
from ....text.english.words import Word, spelled_out, words_of
from ....text.spans import overlap
from ....text.windows import Range
from ...prompting.templates import render
from ...values import Hypothesis, Mention, Plan, Window
from .candidates import Candidate
from .phrases import phrase_around, with_particle
from .questions import statement, yes_odds
from .weights import PROPOSED, SCORED, log_odds, probability

WORTH_ASKING = 0.06
"""A candidate less likely than this is not put to the model."""
LEAST_CONFIDENCE = 0.23
_MAX_NOTES = 20
_NEAR = 5
_BREAKS = grammar.CLAUSE_OPENERS | {"and", "or"}


@dataclass(frozen=True, slots=True)
class _Scored:
    candidate: Candidate
    confidence: float
    yes: float | None = None
    """The model's log odds, if it was asked."""


def plan(snapshot: Snapshot, model: LocalModel, window: Window, candidates: Sequence[Candidate]) -> Plan:
    text = window.document
    scored = [_Scored(each, probability(PROPOSED, each.features)) for each in candidates]
    scored = [each for each in scored if each.confidence >= WORTH_ASKING]
    kin: dict[str, set[Word]] = {}
    for each in scored:
        kin.setdefault(each.candidate.event_type.name, set()).add(each.candidate.word)
    least = 0.0
    if snapshot.method.strategy != "embedding":
        scored, least = _ask(snapshot, model, text, [each.candidate for each in scored]), LEAST_CONFIDENCE
    scored.sort(key=lambda each: -each.confidence)
    mentions: dict[Range, list[tuple[Range, _Scored]]] = {}
    likely = [each for each in scored if each.confidence >= least]
    for rank, each in enumerate(likely):
        word = each.candidate.word
        place = with_particle(text, each.candidate.sentence, word)
        if snapshot.ontology.trigger_extent == "phrase":
            place = phrase_around(text, each.candidate.sentence, word, kin[each.candidate.event_type.name])
        elif any(_same_mention(text, each.candidate, better.candidate) for better in likely[:rank]):
            continue
        rivals = mentions.setdefault(next((other for other in mentions if overlap(other, place)), place), [])
        if all(other.candidate.event_type is not each.candidate.event_type for _, other in rivals):
            rivals.append((place, each))
    ranked = [mentions[place][: snapshot.method.hypotheses] for place in sorted(mentions)]
    notes = [
        f"set aside {each.candidate.word.text!r} as {each.candidate.event_type.name}: confidence {each.confidence:.2f}"
        for each in scored
        if each.confidence < least
    ]
    return Plan(
        mentions=tuple(
            Mention(hypotheses=tuple(_hypothesis(snapshot, text, *pair) for pair in each)) for each in ranked
        ),
        notes=tuple(notes[:_MAX_NOTES]),
    )


def _same_mention(text: str, one: Candidate, other: Candidate) -> bool:
    """Whether two words of one short clause suggest the same event, as in "police arrested" or "filed a lawsuit"."""
    if one.sentence != other.sentence or one.event_type is not other.event_type:
        return False
    between = words_of(text, min(one.word.end, other.word.end), max(one.word.start, other.word.start))
    return len(between) <= _NEAR and not any(word.lower in _BREAKS for word in between)


def _ask(snapshot: Snapshot, model: LocalModel, text: str, candidates: list[Candidate]) -> list[_Scored]:
    return [
        _Scored(each, probability(SCORED, features), features["means"])
        for each, features in zip(candidates, evidence(snapshot, model, text, candidates), strict=True)
    ]


def evidence(
    snapshot: Snapshot, model: LocalModel, text: str, candidates: Sequence[Candidate]
) -> list[dict[str, float]]:
    """What decides each candidate's confidence. The model is asked twice: by the type's name, and by its definition."""
    prompts = [
        render(
            snapshot,
            template,
            text=text[slice(*each.sentence)],
            trigger=each.word.text,
            event=spelled_out(each.event_type.name),
            statement=statement(each.event_type),
        )
        for each in candidates
        for template in ("small_planning", "small_meaning")
    ]
    odds = yes_odds(model, "planning", prompts)
    likely = [(each, probability(PROPOSED, each.features)) for each in candidates]

    def echoes(one: Candidate) -> float:
        """How much the window's other sentences speak of the same type: news tells its event more than once."""
        others = (p for each, p in likely if each.event_type is one.event_type and each.sentence != one.sentence)
        return math.log1p(sum(others))

    return [
        {"proposed": log_odds(PROPOSED, each.features), "yes": yes, "means": means, "echoes": echoes(each)}
        for each, yes, means in zip(candidates, odds[::2], odds[1::2], strict=True)
    ]


def _hypothesis(snapshot: Snapshot, text: str, place: Range, scored: _Scored) -> Hypothesis:
    return Hypothesis(
        trigger=text[slice(*place)],
        event_type=scored.candidate.event_type.name,
        confidence=round(scored.confidence, 3),
        rationale="" if "rationales" in snapshot.method.without else _rationale(scored),
        places=(place,),
    )


def _rationale(scored: _Scored) -> str:
    """The evidence that the confidence rests on."""
    word, features = scored.candidate.word.text, scored.candidate.features
    name = spelled_out(scored.candidate.event_type.name)
    if features["is_cue"]:
        reason = f'"{word}" is a usual word for {name}'
    elif features["definition"] > features["cue"]:
        reason = f'"{word}" is close to the definition of {name}'
    else:
        reason = f'"{word}" is close to "{scored.candidate.cue}", a usual word for {name}'
    if scored.yes is None:
        return f"{reason}."
    share = probability({"": scored.yes}, {})
    return f"{reason}; the model is {share:.0%} sure that it means here that {statement(scored.candidate.event_type)}."
