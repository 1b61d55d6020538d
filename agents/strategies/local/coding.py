"""Coding: one question for each role, and Python written from the answers. In doubt, a role stays empty."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ....schemas.local import Floats, LocalModel, Question, Statement
from ....schemas.model import Reply
from ....schemas.ontology import EventType, Role
from ....settings.snapshot import Snapshot
from ....text.english.words import MAX_SENTENCE, is_catch_all, passage_around, spelled_out
from ....text.spans import overlap
from ....text.windows import Range, sentence_around
from ...prompting.templates import render
from ...values import Attempt, Window
from .arguments import Slot, gather_evidence, open_slot
from .choices import Option, judge_flag, weigh_choices
from .numbers import counted, is_numeric
from .ranking import Features, Weights, lead, shares
from .similarity import Lexicon
from .spans import fit, head, is_checkable, items

LEAST_LIKELY = 0.25
SURE_NUMBER = 0.55
SURE_CHOICE = 0.5
_NEEDED = 0.03
"""The least chance of a required role's value, without which there is no event."""

Values = dict[str, list[Any]]


@dataclass(frozen=True, slots=True)
class EventToFill:
    """One event to fill in."""

    event_type: EventType
    trigger: Range
    passage: Range
    roles: tuple[Role, ...]


@dataclass(frozen=True, slots=True)
class Filler:
    """A span that may fill a role."""

    role: Role
    span: Range
    value: int | float | None
    chance: float


@dataclass(frozen=True, slots=True)
class Coder:
    snapshot: Snapshot
    model: LocalModel
    lexicon: Lexicon
    weights: Weights

    def code(self, window: Window, attempts: Sequence[Attempt]) -> Reply:
        text = window.document
        tasks = {attempt.number: task for attempt in attempts if (task := self._task(text, attempt))}
        evidence = dict(zip(tasks, self.evidence(text, list(tasks.values())), strict=True))
        lines = []
        for attempt in attempts:
            call = "None"
            if task := tasks.get(attempt.number):
                values = self._judgements(text, task)
                for filler in choose(self._fillers(text, task, evidence[attempt.number])):
                    values.setdefault(filler.role.name, []).extend(self.written(text, filler))
                name, trigger = task.event_type.name, attempt.hypothesis.trigger
                call = f"EventObject(event_type={name!r}, trigger={trigger!r}, arguments={values!r})"
            lines.append(f"h{attempt.number} = {call}")
        return Reply("\n".join(lines))

    def evidence(self, text: str, tasks: Sequence[EventToFill]) -> list[list[tuple[Slot, Floats]]]:
        """Each task's slots, with a row of evidence for each span. The reader gets all its questions in one batch."""
        asked = [
            (number, role, self._question(text, task, role))
            for number, task in enumerate(tasks)
            for role in task.roles
            if role.type not in ("bool", "choice") and _may_be_filled(text, task.passage, role)
        ]
        questions = list(dict.fromkeys(question for _, _, question in asked))
        readings = dict(zip(questions, self.model.answer("coding", questions), strict=True))
        slots: list[list[Slot]] = [[] for _ in tasks]
        for number, role, question in asked:
            slot = open_slot(text, tasks[number].trigger, tasks[number].passage, role, readings[question])
            if slot.spans:
                slots[number].append(slot)
        return [list(zip(own, gather_evidence(self.model, text, own), strict=True)) for own in slots]

    def number_evidence(self, text: str, task: EventToFill, slot: Slot, odds: Floats) -> list[Features]:
        """For each of a slot's numbers, whether the sentence implies that it counts what the role asks for."""
        about = {"role": spelled_out(slot.role.name), "counted": counted(slot.role), "type": slot.role.type}
        claims = [render(self.snapshot, "small_number", number=text[slice(*span)], **about) for span in slot.spans]
        statements = [Statement(claim, text[slice(*task.passage)]) for claim in claims]
        entailed = [found.odds for found in self.model.entail("coding", statements)]
        ranked = odds.tolist()
        return [
            {
                "ranked": ranked[index],
                "ranked_behind": max(ranked) - ranked[index],
                "entailed": entailed[index],
                "entailed_behind": min(0.0, lead(entailed, index, entailed[index])),
                "support": slot.support(span),
            }
            for index, span in enumerate(slot.spans)
        ]

    def options(self, text: str, task: EventToFill, role: Role) -> list[Option]:
        return weigh_choices(self.snapshot, self.model, self.lexicon, text, task.passage, task.event_type, role)

    def written(self, text: str, filler: Filler) -> list[dict[str, Any]]:
        """A filler's values as the code gives them. In a list role, "A, B and C" is three."""
        role, spans = filler.role, [filler.span]
        if filler.value is not None:
            return [_quoted(text, filler.span) | {"value": filler.value}]
        if role.pattern is None and role.kind in (None, "party", "place"):
            if role.many:
                spans = [(start, end) for start, end in items(text, filler.span) if start < end]
            if self.snapshot.ontology.argument_extent == "head":
                spans = [head(text, span) for span in spans]
        return [_quoted(text, span) for span in spans]

    def _fillers(self, text: str, task: EventToFill, evidence: Sequence[tuple[Slot, Floats]]) -> list[Filler]:
        fillers = []
        for slot, rows in evidence:
            odds = self.weights.argument.log_odds(rows)
            chances = shares(odds).tolist()
            if not is_numeric(slot.role):
                chances = _pooled(slot.spans, chances)
            elif max(chances) >= _NEEDED:
                chances = [self.weights.number.probability(row) for row in self.number_evidence(text, task, slot, odds)]
            fillers += [Filler(slot.role, *found) for found in zip(slot.spans, slot.values, chances, strict=True)]
        return fillers

    def _judgements(self, text: str, task: EventToFill) -> Values:
        values: Values = {}
        for role in task.roles:
            if role.type == "choice":
                values[role.name] = self._chosen(text, task, role)
            elif role.type == "bool":
                flag = judge_flag(self.snapshot, self.model, text[slice(*task.passage)], task.event_type, role)
                values[role.name] = [] if flag is None else [flag]
        return {name: found for name, found in values.items() if found}

    def _chosen(self, text: str, task: EventToFill, role: Role) -> list[dict[str, Any]]:
        """The choice that the sentence supports. Failing that, a required role takes "other", or else the likeliest."""
        weighed = [(self.weights.choice.probability(found.features), found) for found in self.options(text, task, role)]
        chance, best = max(weighed, key=lambda pair: pair[0], default=(0.0, None))
        catch_all = next(filter(is_catch_all, role.choices), None)
        if best and (chance >= SURE_CHOICE or (role.required and catch_all is None)):
            return [_quoted(text, best.evidence) | {"value": best.choice}]
        return [_quoted(text, task.passage) | {"value": catch_all}] if role.required else []

    def _task(self, text: str, attempt: Attempt) -> EventToFill | None:
        """A patch leaves out the roles that failed, and reads further for a required one that was not found."""
        faults = {diagnostic.code for diagnostic in attempt.diagnostics}
        event_type = self.snapshot.ontology.event_type(attempt.hypothesis.event_type)
        if event_type is None or "wrong-trigger" in faults:
            return None
        trigger = attempt.hypothesis.places[0]
        start, end = passage_around(text, trigger)
        if "required" in faults:
            reach = MAX_SENTENCE // 2
            start, end = sentence_around(text, max(0, start - reach), min(len(text), end + reach // 2), reach // 2)
        failed = {diagnostic.role for diagnostic in attempt.diagnostics}
        roles = tuple(role for role in event_type.roles if role.name not in failed)
        return EventToFill(event_type, trigger, (start, end), roles)

    def _question(self, text: str, task: EventToFill, role: Role) -> Question:
        question = render(
            self.snapshot,
            "small_coding",
            role=spelled_out(role.name),
            description=counted(role) if is_numeric(role) else role.description.rstrip("?. "),
            kind=role.kind or ("count" if role.type == "int" else None),
            event=spelled_out(task.event_type.name),
            trigger=text[slice(*task.trigger)],
        )
        return Question(question, text[slice(*task.passage)])


def choose(fillers: Sequence[Filler]) -> list[Filler]:
    """The likeliest span for each role. No words are used twice, except that a number may lie within a phrase."""
    chosen: dict[str, Filler] = {}
    for filler in sorted(fillers, key=lambda filler: -filler.chance):
        role = filler.role
        least = SURE_NUMBER if is_numeric(role) else _NEEDED if role.required else LEAST_LIKELY
        rivals = [
            other.span
            for other in chosen.values()
            if is_numeric(other.role) == is_numeric(role) or other.span == filler.span
        ]
        if filler.chance >= least and not any(overlap(filler.span, span) for span in rivals):
            chosen.setdefault(role.name, filler)
    return list(chosen.values())


def _pooled(spans: Sequence[Range], chances: Sequence[float]) -> list[float]:
    """Doubt about where a phrase ends is no doubt that it is the answer: its likeliest form gains from the others."""
    pairs = list(zip(spans, chances, strict=True))
    return [
        chance + sum(other / 2 for at, other in pairs if other < chance and overlap(at, span)) for span, chance in pairs
    ]


def _may_be_filled(text: str, passage: Range, role: Role) -> bool:
    """A sentence with no time in it is not asked when, and likewise for every role that has a form."""
    return not is_checkable(role) or fit(text, passage, role) is not None


def _quoted(text: str, span: Range) -> dict[str, Any]:
    return {"text": text[slice(*span)], "start": span[0]}
