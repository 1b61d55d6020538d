"""What the planner is asked: for drafts in code or JSON, for mentions alone, or the paper's question about one type."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ...schemas.model import Request
from ...schemas.ontology import EventType, Role
from ...schemas.source import class_outline, class_source
from ...settings.snapshot import Snapshot
from ..prompting.quoting import earlier_text, fenced, headline
from ..prompting.templates import render_messages
from ..values import Examples, Window
from . import forms
from .code_form import words_for

MAX_OTHER_TYPES = 100
"""Types that retrieval did not pick are still offered by name, up to this many."""

DRAFT_EXAMPLES = 1
"""Of a type's written examples, those shown beside its roles. The user's own are all shown."""


@dataclass(frozen=True, slots=True)
class PlanningQuestion:
    window: Window
    template: str
    values: Mapping[str, Any]
    max_tokens: int
    form: Mapping[str, Any] | None
    """The reply's JSON schema; None where it is to be code."""
    drafted_types: frozenset[str] = frozenset()
    """The types whose roles the planner is shown, so that its arguments for them count as drafts."""
    earlier: str = ""

    def request(self, snapshot: Snapshot, fault: str = "") -> Request:
        """`fault` says what was wrong with the last reply."""
        system, user = render_messages(
            snapshot,
            self.template,
            text=fenced(self.window.text),
            earlier=fenced(self.earlier),
            hypotheses=snapshot.method.hypotheses,
            rationales=_wants_rationales(snapshot),
            fault=fault,
            **self.values,
        )
        return Request("planning", system, user, self.max_tokens, self.form)


def for_code(snapshot: Snapshot, window: Window, examples: Mapping[str, Examples]) -> PlanningQuestion:
    """One question for every happening, its mentions and their arguments."""
    types, others = _offered(snapshot, examples)
    values = _definitions(snapshot, types, others, examples, DRAFT_EXAMPLES) | {
        "classes": _classes(tuple(types)),
        "typed_roles": any(role.type != "text" for event_type in types for role in event_type.roles),
        "words": words_for(snapshot.ontology),
        "headline": fenced(headline(window.title)),
    }
    return PlanningQuestion(
        window,
        template="planning_code",
        values=values,
        max_tokens=min(8000, 1000 + len(window.text) * 2 // 3),
        form=None,
        drafted_types=_drafted_types(snapshot, types),
        earlier=earlier_text(window.document, window.start),
    )


def for_drafts(snapshot: Snapshot, window: Window, examples: Mapping[str, Examples]) -> PlanningQuestion:
    """One question for every mention and its arguments, in JSON."""
    types, others = _offered(snapshot, examples)
    roles = [role for event_type in types for role in event_type.roles]
    typed_roles = any(role.type != "text" for role in roles)
    values = _definitions(snapshot, types, others, examples, DRAFT_EXAMPLES)
    role_lists = {event_type.name: list(map(_explained, event_type.roles)) for event_type in _explained_once(types)}
    return PlanningQuestion(
        window,
        template="planning_drafts",
        values=values | {"roles": role_lists, "typed_roles": typed_roles},
        max_tokens=min(12_000, 1000 + len(window.text)),
        form=forms.drafts(
            [*(event_type.name for event_type in types), *others],
            list(dict.fromkeys(role.name for role in roles)),
            rationales=_wants_rationales(snapshot),
            alternatives=snapshot.method.hypotheses > 1,
            typed_roles=typed_roles,
        ),
        drafted_types=_drafted_types(snapshot, types),
        earlier=earlier_text(window.document, window.start),
    )


def for_mentions(snapshot: Snapshot, window: Window, examples: Mapping[str, Examples]) -> PlanningQuestion:
    """One question for every mention, whose arguments the coder is then asked for."""
    types, others = _offered(snapshot, examples)
    return PlanningQuestion(
        window,
        template="planning",
        values=_definitions(snapshot, types, others, examples, snapshot.method.hypotheses),
        max_tokens=min(8000, 1000 + len(window.text) // 2),
        form=forms.mentions([*(event_type.name for event_type in types), *others], _wants_rationales(snapshot)),
    )


def for_each_type(snapshot: Snapshot, window: Window, examples: Mapping[str, Examples]) -> list[PlanningQuestion]:
    """The paper's form."""
    return [
        PlanningQuestion(
            window,
            template="planning_paper",
            values={
                "definition": class_source(event_type),
                "examples": [*event_type.examples, *examples[event_type.name].sentences],
            },
            max_tokens=600,
            form=forms.hypotheses(event_type.name, _wants_rationales(snapshot), snapshot.method.hypotheses),
        )
        for event_type in _offered(snapshot, examples)[0]
    ]


def _drafted_types(snapshot: Snapshot, shown: Sequence[EventType]) -> frozenset[str]:
    roleless = [event_type for event_type in snapshot.ontology.types if not event_type.roles]
    return frozenset(event_type.name for event_type in (*shown, *roleless))


def _wants_rationales(snapshot: Snapshot) -> bool:
    return "rationales" not in snapshot.method.without


def _offered(snapshot: Snapshot, examples: Mapping[str, Examples]) -> tuple[list[EventType], list[str]]:
    """The types that retrieval picked, and the names of the others."""
    types = snapshot.ontology.types
    others = [event_type.name for event_type in types if event_type.name not in examples]
    return [event_type for event_type in types if event_type.name in examples], others[:MAX_OTHER_TYPES]


def _definitions(
    snapshot: Snapshot, types: list[EventType], others: list[str], examples: Mapping[str, Examples], most: int
) -> dict[str, Any]:
    sentences: dict[str, list[str]] = {}
    marked: dict[str, str] = {}
    for event_type in types:
        written = examples[event_type.name]
        sentences[event_type.name] = [*event_type.examples, *written.sentences[:most]]
        marked |= {sentence: _with_trigger_marked(sentence, written.cues) for sentence in written.sentences[:most]}
    return {"schema": snapshot.ontology, "types": types, "other_types": others, "examples": sentences, "marked": marked}


def _with_trigger_marked(sentence: str, cues: Sequence[str]) -> str:
    """Cues are kept in the order of their sentences, but one may recur in another's; the longest is the likeliest."""
    for cue in sorted(cues, key=len, reverse=True):
        if found := re.search(rf"(?<![A-Za-z]){re.escape(cue)}(?![A-Za-z])", sentence, re.IGNORECASE):
            return f"{sentence[: found.start()]}[[{found.group()}]]{sentence[found.end() :]}"
    return sentence


def _explained_once(types: Sequence[EventType]) -> list[EventType]:
    """A role that means the same in every type keeps its description only where it first appears."""
    meanings: dict[str, set[str]] = {}
    for event_type in types:
        for role in event_type.roles:
            meanings.setdefault(role.name, set()).add(role.description)
    known: set[str] = set()
    shortened = []
    for event_type in types:
        roles = [
            role.model_copy(update={"description": ""}) if role.name in known else role for role in event_type.roles
        ]
        shortened.append(event_type.model_copy(update={"roles": tuple(roles)}))
        known.update(role.name for role in roles if len(meanings[role.name]) == 1)
    return shortened


@lru_cache(maxsize=32)
def _classes(types: tuple[EventType, ...]) -> dict[str, str]:
    return {event_type.name: _class_with_subject(event_type) for event_type in _explained_once(types)}


def _class_with_subject(event_type: EventType) -> str:
    identifying = " or ".join(role.name for role in event_type.roles if role.identifies and role.kind != "time")
    return class_outline(event_type) + (f"\n # Subject: {identifying}" if identifying else "")


def _explained(role: Role) -> str:
    kinds = {"text": "", "int": "a whole number", "float": "a number", "bool": "true or false"}
    notes = [
        " ".join(role.description.split()),
        f"one of {json.dumps(role.choices, ensure_ascii=False)}" if role.type == "choice" else kinds[role.type],
        f"matches {role.pattern}" if role.pattern else "",
        "" if role.many else "one value",
        "required" if role.required else "",
    ]
    return f"{role.name} ({'; '.join(filter(None, notes))})" if any(notes) else role.name
