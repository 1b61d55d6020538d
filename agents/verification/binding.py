"""Which constructor call answers which hypothesis, and which occurrence of a repeated trigger it means."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ...schemas.ontology import name_key
from ...text.spans import SENTENCE_GAP, fold, overlap
from ...text.windows import Range
from ..values import Attempt
from .grounding import Ground
from .syntax import Construction

_TAKEN = SENTENCE_GAP * 3 // 4
"""The cost of a place that another event has: they spread within a sentence, but are not pushed out of one."""


@dataclass(frozen=True, slots=True)
class Bound:
    construction: Construction
    place: Range | None
    """Where its trigger is; None if that is not in the text, or not the hypothesis's."""


def bind(attempts: Sequence[Attempt], constructions: Sequence[Construction], ground: Ground) -> dict[int, list[Bound]]:
    """Each attempt's calls, by its number. The order of the reply has no effect."""
    by_number = {attempt.number: attempt for attempt in attempts}
    calls: dict[int, list[Construction]] = {number: [] for number in by_number}
    unnamed = []
    for call in sorted(constructions, key=lambda call: call.source):
        if call.number is None:
            unnamed.append(call)
        elif call.number in calls:
            calls[call.number].append(call)
        elif len(attempts) == 1 and not call.declined:
            unnamed.append(call)
    strays = _bind_by_trigger([attempt for attempt in attempts if not calls[attempt.number]], unnamed, calls, ground)
    _bind_strays(attempts, strays, calls)
    return _place(by_number, calls, ground)


def _bind_by_trigger(
    attempts: list[Attempt], unnamed: list[Construction], calls: dict[int, list[Construction]], ground: Ground
) -> list[Construction]:
    """Bind the calls of a plain reply, which names no hypothesis. Returns those that match no trigger."""
    groups: dict[str, list[Attempt]] = {}
    for attempt in attempts:
        groups.setdefault(fold(attempt.hypothesis.trigger), []).append(attempt)
    settled = Counter(source for attempt in attempts for source in attempt.settled)
    matching: dict[str, list[Construction]] = {}
    strays = []
    for call in unnamed:
        key = fold(call.trigger) if isinstance(call.trigger, str) else ""
        if key in groups:
            matching.setdefault(key, []).append(call)
        else:
            strays.append(call)
    for key, group in matching.items():
        fresh = []
        for call in group:
            if settled[call.source] > 0:
                settled[call.source] -= 1
            else:
                fresh.append(call)
        _share_out(groups[key], fresh or group, calls, ground)
    return strays


def _share_out(
    attempts: list[Attempt], group: list[Construction], calls: dict[int, list[Construction]], ground: Ground
) -> None:
    """Give each attempt its nearest call, then each call left over to the attempt that it points at."""
    if len(attempts) == len(group) == 1:
        calls[attempts[0].number].append(group[0])
        return
    everywhere = ground.finder.find(attempts[0].hypothesis.trigger)
    costs = []
    for index, call in enumerate(group):
        pulls = {place: ground.pull(call.arguments, place) for place in everywhere}
        least = min(pulls.values(), default=0)
        for attempt in attempts:
            regret = min((pulls.get(place, least) for place in attempt.hypothesis.places), default=least) - least
            other_type = name_key(str(call.event_type)) != name_key(attempt.hypothesis.event_type)
            costs.append((other_type, regret, not call.arguments, index, attempt.number))
    costs.sort()
    used: set[int] = set()
    for *_, index, number in costs:
        if index not in used and not calls[number]:
            used.add(index)
            calls[number].append(group[index])
    for _, regret, _, index, number in costs:
        if index not in used and regret < _TAKEN:
            used.add(index)
            calls[number].append(group[index])


def _bind_strays(attempts: Sequence[Attempt], strays: list[Construction], calls: dict[int, list[Construction]]) -> None:
    """A call with a wrong or missing trigger goes to an unanswered attempt, which can then be told what was wrong."""
    for attempt in attempts:
        if calls[attempt.number]:
            continue
        wanted, trigger = name_key(attempt.hypothesis.event_type), attempt.hypothesis.trigger
        broken = [call for call in strays if not call.readable and trigger in call.source]
        alike = [call for call in strays if name_key(str(call.event_type)) == wanted]
        alike.sort(
            key=lambda call: (
                not (isinstance(call.trigger, str) and (trigger in call.trigger or call.trigger in trigger))
            )
        )
        if (
            candidates := broken
            or alike
            or (strays if len(attempts) == 1 else [call for call in strays if not call.readable])
        ):
            calls[attempt.number].append(candidates[0])
            if candidates[0].readable:
                strays.remove(candidates[0])


def _place(
    attempts: dict[int, Attempt], calls: dict[int, list[Construction]], ground: Ground
) -> dict[int, list[Bound]]:
    options = [(number, call, _places(attempts[number], call, ground)) for number in calls for call in calls[number]]
    taken: set[tuple[Range, str]] = set()
    bound: dict[int, list[Bound]] = {number: [] for number in calls}
    # Those with least choice go first, and those with no arguments to point the way last.
    options.sort(key=lambda option: (len(option[2]) > 1, not option[1].arguments, option[1].source))
    for number, call, places in options:
        place = places[0] if places else None
        name = str(call.event_type)
        if len(places) > 1:
            place = min(places, key=lambda at: ground.pull(call.arguments, at) + _TAKEN * ((at, name) in taken))
        if place:
            taken.add((place, name))
        bound[number].append(Bound(call, place))
    return bound


def _places(attempt: Attempt, construction: Construction, ground: Ground) -> list[Range]:
    hypothesis, trigger = attempt.hypothesis, construction.trigger
    if not isinstance(trigger, str):
        return []
    if hypothesis.places and (trigger == hypothesis.trigger or fold(trigger) == fold(hypothesis.trigger)):
        return list(hypothesis.places)
    found = ground.finder.find(trigger)
    if not hypothesis.places:
        return found
    if any(diagnostic.code == "wrong-trigger" for diagnostic in attempt.diagnostics):
        # The coder may move a trigger that did not fit, but not to another sentence's mention.
        near = SENTENCE_GAP
        return [at for at in found if any(ground.finder.distance(at, own) < near for own in hypothesis.places)]
    return [at for at in found if any(overlap(at, own) for own in hypothesis.places)]
