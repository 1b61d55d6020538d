"""Choices and flags: judgements on the event's sentence, each with the words that support it."""

from dataclasses import dataclass

from ....schemas.local import LocalModel, Statement
from ....schemas.ontology import EventType, Role
from ....settings.snapshot import Snapshot
from ....text.english.words import is_catch_all, is_content, spelled_out, stem, words_of
from ....text.spans import Finder
from ....text.windows import Range
from ...prompting.templates import render
from .ranking import Features, lead
from .similarity import Lexicon, cosines

MAX_WEIGHED = 12
"""Of a long list of choices, only those nearest the sentence's words are put to the model."""
_SUPPORTS = 0.55
"""The cosine from which one word, and not the whole sentence, is cited for a choice."""


@dataclass(frozen=True, slots=True)
class Option:
    choice: str
    evidence: Range
    """Within the event's sentence."""
    features: Features


def weigh_choices(
    snapshot: Snapshot, model: LocalModel, lexicon: Lexicon, text: str, passage: Range, event: EventType, role: Role
) -> list[Option]:
    """The evidence for each choice. No sentence speaks for "other" or "unknown", so those are not weighed."""
    support = {
        choice: _nearest_words(lexicon, text, passage, spelled_out(choice) or choice)
        for choice in role.choices
        if not is_catch_all(choice)
    }
    choices = sorted(support, key=lambda choice: -support[choice][0])[:MAX_WEIGHED]
    sentence, about = text[slice(*passage)], _about(event, role)
    names = [spelled_out(choice) or choice for choice in choices]
    claims = [render(snapshot, "small_option", choice=name, **about) for name in names]
    scores = {
        "entailed": [found.odds for found in model.entail("coding", [Statement(claim, sentence) for claim in claims])],
        "nearest": [support[choice][0] for choice in choices],
    }
    floors = {"entailed": -8.0, "nearest": 0.2}
    options = []
    for index, choice in enumerate(choices):
        features = {name: values[index] for name, values in scores.items()}
        features |= {f"{name}_lead": lead(values, index, floors[name]) for name, values in scores.items()}
        likeness, words = support[choice]
        options.append(Option(choice, words if likeness >= _SUPPORTS else passage, features))
    return options


def judge_flag(snapshot: Snapshot, model: LocalModel, sentence: str, event: EventType, role: Role) -> bool | None:
    """None for an optional flag that the sentence does not raise."""
    (found,) = model.entail("coding", [Statement(render(snapshot, "small_flag", **_about(event, role)), sentence)])
    return found.odds > 0 if role.required or found.odds > 0 else None


def _about(event: EventType, role: Role) -> dict[str, str]:
    description = role.description.rstrip("?. ")
    return {"event": spelled_out(event.name), "role": spelled_out(role.name), "description": description}


def _nearest_words(lexicon: Lexicon, text: str, passage: Range, name: str) -> tuple[float, Range]:
    """The words of the passage that name a choice, or else the one most like it, with their cosine."""
    if named := Finder(text, *passage).find(name):
        return 1.0, named[0]
    words = [word for word in words_of(text, *passage) if is_content(word.text)]
    if not words:
        return 0.0, passage
    likeness = cosines(lexicon.vectors([word.lower for word in words]), lexicon.vectors([name]))[:, 0]
    likeness[[stem(word.lower) == stem(name) for word in words]] = 1
    nearest = words[int(likeness.argmax())]
    return float(likeness.max()), (nearest.start, nearest.end)
