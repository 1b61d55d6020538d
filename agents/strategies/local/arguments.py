"""The spans that might fill each role of an event, and the evidence for each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ....schemas.local import Embedder, Floats, Reading
from ....schemas.ontology import Role
from ....text.english import grammar
from ....text.english.words import spelled_out, words_of
from ....text.numbers import find_numbers
from ....text.spans import overlap
from ....text.windows import Range
from .numbers import is_numeric, stated_numbers
from .phrases import longer_groups, noun_groups
from .ranking import Features, log_shares
from .similarity import cosines
from .spans import fit, is_checkable, matches


@dataclass(frozen=True, slots=True)
class Slot:
    """One role of one event, with the spans that suit it."""

    role: Role
    trigger: Range
    passage: Range
    reading: Reading
    spans: list[Range]
    values: list[int | float | None]
    """For each span, its number if the role takes one."""

    def pieces(self, span: Range) -> tuple[int, int]:
        """The first and last of the reading's pieces that a span of the document touches."""
        start, end = span[0] - self.passage[0], span[1] - self.passage[0]
        touched = [at for at, piece in enumerate(self.reading.pieces) if piece[0] < end and start < piece[1]]
        last = len(self.reading.pieces) - 1
        return (touched[0], touched[-1]) if touched else (last, last)

    def odds(self, span: Range) -> float:
        """The reader's log odds of exactly this span."""
        first, last = self.pieces(span)
        return float(self.reading.edges[first, 0] + self.reading.edges[last, 1])

    def support(self, span: Range) -> float:
        """The reader's best log odds of an answer that is largely this span."""
        own = (span[0] - self.passage[0], span[1] - self.passage[0])
        alike = [answer.odds for answer in self.reading.answers if _shared((answer.start, answer.end), own) > 0.3]
        return max([self.odds(span), *alike])


def open_slot(text: str, trigger: Range, passage: Range, role: Role, reading: Reading) -> Slot:
    """The reader's answers and the passage's phrases, as far as they suit the role."""
    phrases = [(passage[0] + answer.start, passage[0] + answer.end) for answer in reading.answers]
    if role.pattern is not None:
        phrases += matches(role.pattern, text, passage)
    elif is_numeric(role):
        phrases += [(number.start, number.end) for number in stated_numbers(text, passage, role)]
    else:
        groups = noun_groups(text, passage, trigger)
        phrases += [*groups, *longer_groups(text, groups)]
    if role.kind == "amount":
        phrases += [(number.start, number.end) for number in find_numbers(text, *passage) if number.currency]
    fitted = (fit(text, phrase, role) for phrase in dict.fromkeys(phrases) if reading.pieces)
    suited = {span: value for span, value in filter(None, fitted) if not overlap(span, trigger)}
    return Slot(role, trigger, passage, reading, list(suited), list(suited.values()))


def gather_evidence(embedder: Embedder, text: str, slots: Sequence[Slot]) -> list[Floats]:
    """For each of one event's slots, a row for each span."""
    if not slots:
        return []
    spans = list(dict.fromkeys(span for slot in slots for span in slot.spans))
    names = [spelled_out(slot.role.name) for slot in slots]
    meanings = [slot.role.description or name for slot, name in zip(slots, names, strict=True)]
    vectors = embedder.embed([*names, *meanings, *(text[slice(*span)] for span in spans)])
    likeness = cosines(vectors[2 * len(slots) :], vectors[: 2 * len(slots)])
    groups = noun_groups(text, slots[0].passage, slots[0].trigger)
    shapes = {span: _shape(text, span, slots[0].trigger) | {"group": span in groups} for span in spans}
    # Each table has a row for each span and a column for each role, so that roles can compete for a span.
    tables = {
        "support": np.array([[slot.support(span) for slot in slots] for span in spans]),
        "name": likeness[:, : len(slots)],
        "meaning": likeness[:, len(slots) :],
    }
    evidence = []
    for column, slot in enumerate(slots):
        own = [spans.index(span) for span in slot.spans]
        rows = []
        for span, row in zip(slot.spans, own, strict=True):
            features = shapes[span] | _kind(slot.role, column) | _pointing(slot, span)
            for name, table in tables.items():
                features[name] = table[row, column]
                features[f"{name}_behind_span"] = table[own, column].max() - table[row, column]
                features[f"{name}_behind_role"] = table[row].max() - table[row, column]
            rows.append(np.concatenate([list(features.values()), _syntax(slot, span)], dtype=np.float32))
        evidence.append(np.stack(rows))
    return evidence


def _shared(one: Range, other: Range) -> float:
    return (min(one[1], other[1]) - max(one[0], other[0])) / (max(one[1], other[1]) - min(one[0], other[0]))


def _kind(role: Role, position: int) -> Features:
    return {
        "party": role.kind == "party",
        "place": role.kind == "place",
        "time": role.kind == "time",
        "numeric": is_numeric(role),
        "checkable": is_checkable(role),
        "late_role": 0.0 if is_checkable(role) or role.kind == "place" else math.log1p(position),
    }


def _pointing(slot: Slot, span: Range) -> Features:
    """What the reader makes of the span's two ends."""
    first, last = slot.pieces(span)
    edges = slot.reading.edges
    return {
        "odds": slot.odds(span),
        "inexact": slot.support(span) - slot.odds(span),
        "start_behind": edges[:, 0].max() - edges[first, 0],
        "end_behind": edges[:, 1].max() - edges[last, 1],
    }


def _shape(text: str, span: Range, trigger: Range) -> Features:
    """Whether the span looks like a whole noun group, and how it lies to the trigger."""
    words = words_of(text, *span)
    before = words_of(text, max(0, span[0] - 30), span[0])[-1:]
    after = words_of(text, span[1], min(len(text), span[1] + 30))[:1]
    previous, following = ("".join(word.lower for word in side) for side in (before, after))
    between = words_of(text, min(span[1], trigger[1]), max(span[0], trigger[0]))
    goes_on = following.isalnum() and following not in grammar.PHRASE_ENDS and not grammar.is_past(following)
    return {
        "distance": math.log1p(len(between)),
        "precedes": span[0] < trigger[0],
        "clauses": any(word.lower in grammar.CLAUSE_OPENERS for word in between),
        "length": math.log(len(words)),
        "commas": any(word.text in ",;:" for word in words),
        "prepositions": any(word.lower in grammar.PREPOSITIONS for word in words),
        "verbs": any(word.lower in grammar.FINITE or grammar.is_past(word.lower) for word in words),
        "named": words[-1].text[0].isupper(),
        "digits": any(word.text[0].isdigit() for word in words),
        "pronoun": words[-1].lower in grammar.PRONOUNS,
        "article": words[0].lower in grammar.DETERMINERS,
        "after_article": previous in grammar.DETERMINERS - {"that"},
        "after_preposition": previous in grammar.PREPOSITIONS,
        "after_locative": previous in ("in", "at", "near", "across", "outside", "off"),
        "after_by": previous == "by",
        "before_of": following == "of",
        "cut_start": previous.isalnum() and previous not in grammar.PHRASE_ENDS and bool(between or span < trigger),
        "cut_end": goes_on or text.startswith("-", span[1]),
        "possessor": text.startswith(("'s", "’s"), span[1]),
    }


def _syntax(slot: Slot, span: Range) -> Floats:
    """How the span and the trigger attend to each other, whether its edges cut a phrase, and what its ends are."""
    first, last = slot.pieces(span)
    trigger_first, trigger_last = slot.pieces(slot.trigger)
    own, trigger = slice(first, last + 1), slice(trigger_first, trigger_last + 1)
    attention, states = slot.reading.attention, slot.reading.states
    to_trigger = attention[own, trigger].sum(axis=1).max(axis=0)
    from_trigger = attention[trigger, own].sum(axis=1).max(axis=0)
    from_before = attention[max(first - 1, 0) : first, own].sum(axis=(0, 1))
    from_after = attention[last + 1 : last + 2, own].sum(axis=(0, 1))
    to_after = attention[last, last + 1 : last + 4].sum(axis=0)
    links = log_shares(np.concatenate([to_trigger, from_trigger, from_before, from_after, to_after]))
    return np.concatenate([links, states[first], states[last]])
