"""Yes-or-no questions to the scorer."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from ....schemas.local import LocalModel
from ....schemas.model import Agent
from ....schemas.ontology import EventType
from ....settings.snapshot import Snapshot
from ....text.english.words import passages, spelled_out
from ...prompting.templates import builtin_templates, render


def yes_odds(model: LocalModel, agent: Agent, prompts: Sequence[str]) -> list[float]:
    """For each prompt, the log odds of yes against no."""
    distinct = list(dict.fromkeys(prompts))
    scores = model.choose(agent, distinct, ("Yes", "yes", "No", "no")).T
    odds = dict(zip(distinct, np.logaddexp(*scores[:2]) - np.logaddexp(*scores[2:]), strict=True))
    return [float(odds[prompt]) for prompt in prompts]


class DefinitionQuestions:
    """Whether a sentence says what a definition does. Planning and verification both ask, so answers are kept."""

    _LIMIT = 5_000

    def __init__(self, snapshot: Snapshot, model: LocalModel) -> None:
        self._snapshot = snapshot
        self._model = model
        self._known: dict[str, float] = {}

    def states_definition(self, agent: Agent, sentences: Sequence[tuple[str, EventType]]) -> list[float]:
        """Log odds for each sentence. Thread-safe."""
        prompts = [
            render(self._snapshot, "small_verification", text=sentence, statement=statement(event_type))
            for sentence, event_type in sentences
        ]
        # A full table is replaced, not emptied: other threads may be reading it.
        known = self._known = self._known if len(self._known) < self._LIMIT else {}
        new = [prompt for prompt in prompts if prompt not in known]
        known.update(zip(new, yes_odds(self._model, agent, new), strict=True))
        return [known[prompt] for prompt in prompts]


def is_users_own(snapshot: Snapshot, template: str) -> bool:
    builtin = builtin_templates()[template]
    return snapshot.prompts.get(template, builtin) != builtin


def claim_about(snapshot: Snapshot, event_type: EventType, by: Literal["name", "definition"]) -> str:
    """What follows from a sentence that tells such an event."""
    about = {"event": spelled_out(event_type.name), "statement": statement(event_type)}
    return render(snapshot, "small_entailment", by=by, **about)


def statement(event_type: EventType) -> str:
    """The first sentence of a definition, as a clause that can follow "that"."""
    definition = " ".join(event_type.description.split())
    if not (found := passages(definition, 0, len(definition))):
        return f"there is a {spelled_out(event_type.name)}"
    first = definition[slice(*found[0])].rstrip(". ")
    return first if first[1:2].isupper() else first[:1].lower() + first[1:]
