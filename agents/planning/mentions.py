"""From the items of a planning reply to mentions, each with ranked hypotheses placed in the text."""

import math
from typing import Any, get_args

from ...schemas.document import storable
from ...schemas.event import Modality
from ...settings.snapshot import Snapshot
from ...text.spans import Finder, fold, overlap
from ...text.windows import Range
from ..prompting.replies import shown
from ..values import HappeningDraft, Hypothesis, Mention
from .drafts import Links, read_draft, read_label
from .happenings import with_happenings_settled
from .questions import PlanningQuestion

MAX_MENTIONS = 500
MAX_PLACES = 200
MAX_COMPARED = 1000
MAX_TRIGGER = 300
MAX_READINGS = 20
QUOTE_REACH = 200
"""Characters of a quote that are compared on each side of its trigger."""


def read_mentions(
    items: list[Any],
    question: PlanningQuestion,
    snapshot: Snapshot,
    links: Links,
    happenings: dict[str, HappeningDraft],
) -> tuple[tuple[Mention, ...], tuple[str, ...]]:
    """The mentions in text order, whatever order the reply had, and notes on what was set aside."""
    reader = _MentionReader(question, snapshot, links, happenings)
    groups: list[list[Hypothesis]] = []
    plain: list[Hypothesis] = []
    for item in items:
        readings = reader.readings(item)
        is_rich = isinstance(item, dict) and ("quote" in item or "alternatives" in item)
        if is_rich or any(reading.draft for reading in readings):
            groups.append(readings)
        else:
            plain += readings
    mentions = [_ranked(group, snapshot.method.hypotheses) for group in [*groups, *_group_plain(plain)] if group]
    mentions.sort(key=lambda mention: _text_order(mention.hypotheses[0]))
    settled = with_happenings_settled(_spread(mentions), snapshot.method.min_confidence or 0)
    return tuple(settled), tuple(reader.notes)


class _MentionReader:
    def __init__(
        self, question: PlanningQuestion, snapshot: Snapshot, links: Links, happenings: dict[str, HappeningDraft]
    ) -> None:
        self.notes: list[str] = []
        self._window = window = question.window
        self._drafted_types = question.drafted_types
        self._snapshot = snapshot
        self._links = links
        self._happenings = happenings
        self._finder = Finder(window.document, window.start, window.end)

    def readings(self, item: Any) -> list[Hypothesis]:
        """An item's own hypothesis, and those of its alternatives."""
        if not isinstance(item, dict):
            self.notes.append(f"set aside {shown(item)}: it has no usable trigger")
            return []
        item = _with_quote(item)
        others = item.get("alternatives")
        others = [other for other in others if isinstance(other, dict)] if isinstance(others, list) else []
        readings = [item, *(self._alternative(item, other) for other in others[: MAX_READINGS - 1])]
        return [hypothesis for reading in readings if (hypothesis := self._hypothesis(reading))]

    def _alternative(self, item: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
        """Another reading of the same place. The first one's rationale and arguments are not its own."""
        shared = ["quote", "modality", "trigger", "event_type"]
        if self._happenings or other.get("event_type", item.get("event_type")) == item.get("event_type"):
            shared.append("happening")
        return {key: item.get(key) for key in shared} | _with_quote(other)

    def _hypothesis(self, item: dict[str, Any]) -> Hypothesis | None:
        trigger = item.get("trigger")
        if not isinstance(trigger, str) or not trigger.strip() or len(trigger) > MAX_TRIGGER:
            self.notes.append(f"set aside {shown(item)}: it has no usable trigger")
            return None
        name = item.get("event_type", item.get("type"))
        event_type = self._snapshot.ontology.event_type(name) if isinstance(name, str) else None
        if event_type is None:
            self.notes.append(f"set aside trigger {shown(trigger)}: unknown event type {shown(name)}")
            return None
        trigger = storable(trigger.strip())
        rationale = item.get("rationale") if "rationales" not in self._snapshot.method.without else None
        modality: Any = str(item.get("modality")).strip().lower()
        happening = read_label(item.get("happening")) if self._drafted_types else None
        if self._happenings and modality == "generic":
            happening = None
        names = self._links.get(None, {}) | self._links.get(happening, {})
        return Hypothesis(
            trigger=trigger,
            event_type=event_type.name,
            confidence=_confidence(item.get("confidence")),
            rationale=storable(rationale[:500]) if isinstance(rationale, str) else "",
            modality=modality if modality in get_args(Modality) else None,
            places=tuple(self._places(trigger, item.get("quote"))[:MAX_PLACES]),
            draft=read_draft(item.get("arguments"), names) if event_type.name in self._drafted_types else None,
            happening=happening,
            happening_draft=self._happenings.get(happening or ""),
        )

    def _places(self, trigger: str, quote: Any) -> list[Range]:
        places = self._finder.find(trigger)
        if not places or not isinstance(quote, str):
            return places
        before, bracket, rest = quote.partition("[[")
        inside, _, after = rest.partition("]]")
        before, inside, after = before[-QUOTE_REACH:], inside[:MAX_TRIGGER], after[:QUOTE_REACH]
        whole, document = before + inside + after, self._window.document
        exact = [at for at in places if at[0] >= len(before) and document.startswith(whole, at[0] - len(before))]
        if bracket and exact:
            return exact
        # The quote may show that the trigger was meant in another case than the model spelt it.
        places = sorted({*places, *self._finder.loose(trigger)})
        if not bracket or fold(inside) != fold(trigger):
            quoted = self._finder.find(whole)
            return [place for place in places if any(overlap(place, span) for span in quoted)] or places
        places = places[:MAX_COMPARED]
        scores = [self._agreement(place, before, after) for place in places]
        best = max(scores)
        return [place for place, score in zip(places, scores, strict=True) if score == best]

    def _agreement(self, place: Range, before: str, after: str) -> int:
        """How many characters of the quote agree with the text, going outward from the place."""
        document = self._window.document
        left = fold(document[max(0, place[0] - 2 * len(before)) : place[0]])
        right = fold(document[place[1] : place[1] + 2 * len(after)])
        return _shared_prefix(left[::-1], fold(before)[::-1]) + _shared_prefix(right, fold(after))


def _with_quote(item: dict[str, Any]) -> dict[str, Any]:
    """A trigger written as `words before [[trigger]]` is its own quote."""
    trigger = item.get("trigger")
    if not isinstance(trigger, str):
        return item
    before, _, rest = trigger.partition("[[")
    inside, closed, after = rest.partition("]]")
    if not closed:
        return item
    return item | {"trigger": inside} | ({"quote": trigger} if before or after else {})


def _shared_prefix(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _confidence(value: Any) -> float:
    try:
        number = float(value.rstrip("% ") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        return 0.5
    if not math.isfinite(number):
        return 0.5
    return min(1.0, max(0.0, number / 100 if number > 1.5 else number))


def _group_plain(hypotheses: list[Hypothesis]) -> list[list[Hypothesis]]:
    """A plain reply gives no places: a hypothesis is an alternative when it has nowhere of its own to stand."""
    groups: list[tuple[Range | None, list[Hypothesis]]] = []
    held: set[int] = set()
    for hypothesis in sorted(hypotheses, key=lambda guess: (len(guess.places), -guess.confidence, _text_order(guess))):
        free = next((place for place in hypothesis.places if held.isdisjoint(range(*place))), None)
        if free:
            held.update(range(*free))
            groups.append((free, [hypothesis]))
            continue
        rivals = [group for place, group in groups if place and any(overlap(place, own) for own in hypothesis.places)]
        if not hypothesis.places:
            rivals = [
                group for place, group in groups if not place and fold(group[0].trigger) == fold(hypothesis.trigger)
            ]
        # Two types with the same confidence are not ranked against each other: the trigger carries both.
        ranked = [
            group
            for group in rivals
            if group[0].confidence != hypothesis.confidence or group[0].event_type == hypothesis.event_type
        ]
        if ranked:
            ranked[0].append(hypothesis)
        else:
            groups.append((hypothesis.places[0] if hypothesis.places else None, [hypothesis]))
    return [group for _, group in groups]


def _ranked(group: list[Hypothesis], limit: int) -> Mention:
    unique: dict[tuple[str, str], Hypothesis] = {}
    for hypothesis in sorted(group, key=lambda hypothesis: (not hypothesis.places, -hypothesis.confidence)):
        unique.setdefault((fold(hypothesis.trigger), hypothesis.event_type), hypothesis)
    return Mention(hypotheses=tuple(unique.values())[:limit])


def _text_order(hypothesis: Hypothesis) -> tuple[float, str, str, float, str]:
    start = hypothesis.places[0][0] if hypothesis.places else math.inf
    return start, hypothesis.trigger, hypothesis.event_type, -hypothesis.confidence, repr(hypothesis.draft)


def _spread(mentions: list[Mention]) -> list[Mention]:
    """Keep no more mentions of one trigger and type than it has places. The coder splits a shared trigger.

    Drafts that differ are split already.
    """
    counts: dict[tuple[object, ...], int] = {}
    kept = []
    for mention in mentions:
        best = mention.hypotheses[0]
        key = (best.places or best.trigger, best.event_type, best.draft and repr(best.draft.arguments))
        counts[key] = counts.get(key, 0) + 1
        if counts[key] <= max(1, len(best.places)):
            kept.append(mention)
    return kept
