"""Coding: one question for each role, and Python written from the answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ....schemas.local import LocalModel, Question
from ....schemas.model import Reply
from ....schemas.ontology import EventType, Role
from ....settings.snapshot import Snapshot
from ....text.english.words import MAX_SENTENCE, spelled_out
from ....text.spans import Finder
from ....text.windows import Range, sentence_around
from ...prompting.templates import render
from ...values import Attempt, Window
from .arguments import Filler, choose, weigh
from .fitting import head, items, matches
from .questions import yes_odds
from .seconding import seconded

_SURE = 1.0
"""Log odds that make an answer clear."""

Values = dict[str, list[Any]]


@dataclass(frozen=True, slots=True)
class Task:
    """One event to fill in."""

    event_type: EventType
    trigger: Range
    passage: Range
    roles: tuple[Role, ...]


def code(snapshot: Snapshot, model: LocalModel, window: Window, attempts: Sequence[Attempt]) -> Reply:
    text = window.document
    tasks = {each.number: task for each in attempts if (task := _task(snapshot, text, each))}
    spans = dict(zip(tasks, fillers(snapshot, model, text, list(tasks.values())), strict=True))
    lines = []
    for attempt in attempts:
        call = "None"
        if task := tasks.get(attempt.number):
            values = _judgements(snapshot, model, text, task)
            values |= {each.role.name: values_of(snapshot, text, each) for each in choose(spans[attempt.number])}
            name, trigger = task.event_type.name, attempt.hypothesis.trigger
            call = f"EventObject(event_type={name!r}, trigger={trigger!r}, arguments={values!r})"
        lines.append(f"h{attempt.number} = {call}")
    return Reply("\n".join(lines))


def _task(snapshot: Snapshot, text: str, attempt: Attempt) -> Task | None:
    """A patch leaves out the roles that failed, and reads further for a required one that was not found."""
    faults = {each.code for each in attempt.diagnostics}
    event_type = snapshot.ontology.event_type(attempt.hypothesis.event_type)
    if event_type is None or "wrong-trigger" in faults:
        return None
    trigger = attempt.hypothesis.places[0]
    start, end = sentence_around(text, *trigger, MAX_SENTENCE)
    if "required" in faults:
        reach = MAX_SENTENCE // 2
        start, end = sentence_around(text, max(0, start - reach), min(len(text), end + reach // 2), reach // 2)
    failed = {each.role for each in attempt.diagnostics}
    return Task(event_type, trigger, (start, end), tuple(each for each in event_type.roles if each.name not in failed))


def fillers(snapshot: Snapshot, model: LocalModel, text: str, tasks: Sequence[Task]) -> list[list[Filler]]:
    """Each task's possible arguments. The reader gets every question in one batch."""
    asked = [
        {role: _question(snapshot, text, task, role) for role in task.roles if role.type not in ("bool", "choice")}
        for task in tasks
    ]
    questions = list(dict.fromkeys(question for each in asked for question in each.values()))
    answers = dict(zip(questions, model.answer("coding", questions), strict=True))
    found = []
    for task, each in zip(tasks, asked, strict=True):
        start = task.passage[0]
        placed = {
            role: [((start + answer.start, start + answer.end), answer.odds) for answer in answers[question]]
            for role, question in each.items()
        }
        for role in placed:
            if role.pattern is not None:
                # A pattern that only one phrase matches finds the value even where the reader does not.
                alone = matches(role.pattern, text, task.passage)
                if len(alone) == 1:
                    placed[role] = sorted([*placed[role], (alone[0], 0.0)], key=lambda answer: -answer[1])
        found.append(weigh(model, text, task.trigger, task.passage, placed))
    prompts = [
        {role: _prompt(snapshot, text, task, question) for role, question in each.items()}
        for task, each in zip(tasks, asked, strict=True)
    ]
    return seconded(model, text, found, prompts)


def _prompt(snapshot: Snapshot, text: str, task: Task, question: Question) -> str:
    about = {"trigger": text[slice(*task.trigger)], "event": spelled_out(task.event_type.name)}
    return render(snapshot, "small_answer", text=question.passage, question=question.text, **about)


def _question(snapshot: Snapshot, text: str, task: Task, role: Role) -> Question:
    question = render(
        snapshot,
        "small_coding",
        role=spelled_out(role.name),
        description=role.description.rstrip("?. "),
        kind=role.kind,
        event=spelled_out(task.event_type.name),
        trigger=text[slice(*task.trigger)],
    )
    return Question(question, text[slice(*task.passage)])


def values_of(snapshot: Snapshot, text: str, filler: Filler) -> list[Any]:
    role, places = filler.role, [filler.place]
    if filler.value is not None:
        return [{"text": text[slice(*filler.place)], "start": filler.place[0], "value": filler.value}]
    if role.pattern is None and role.kind in (None, "party", "place"):
        if role.many:
            places = [each for each in items(text, filler.place) if each[0] < each[1]]
        if snapshot.ontology.argument_extent == "head":
            places = [head(text, each) for each in places]
    return [{"text": text[start:end], "start": start} for start, end in places]


def _judgements(snapshot: Snapshot, model: LocalModel, text: str, task: Task) -> Values:
    """Flags and choices, which are judgements on the passage. An optional one is left out unless it is clear."""
    passage = text[slice(*task.passage)]
    values: Values = {}
    for role in task.roles:
        if role.type not in ("bool", "choice"):
            continue
        named = [choice for choice in role.choices if Finder(passage).find(spelled_out(choice))]
        about = {"text": passage, "role": spelled_out(role.name), "description": role.description.rstrip("?. ")}
        choices = named or role.choices or ("",)
        prompts = [render(snapshot, "small_choice", choice=spelled_out(choice), **about) for choice in choices]
        (best, choice), *rest = sorted(zip(yes_odds(model, "coding", prompts), choices, strict=True), reverse=True)
        if role.type == "bool":
            if role.required or best > _SURE:
                values[role.name] = [best > 0]
        elif role.required or (best > -_SURE and all(best - odds > _SURE / 2 for odds, _ in rest)):
            values[role.name] = [choice]
    return values
