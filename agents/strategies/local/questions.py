"""What the entailment model is asked about an event type."""

from collections.abc import Sequence
from typing import Literal

from ....schemas.local import LocalModel, Statement
from ....schemas.model import Agent
from ....schemas.ontology import EventType
from ....settings.snapshot import Snapshot
from ....text.english.words import passages, spelled_out
from ...prompting.templates import render


class DefinitionQuestions:
    """Whether a sentence says what a definition does. Planning and verification both ask, so answers are kept."""

    _LIMIT = 5_000

    def __init__(self, snapshot: Snapshot, model: LocalModel) -> None:
        self._snapshot = snapshot
        self._model = model
        self._known: dict[Statement, float] = {}

    def states_definition(self, agent: Agent, sentences: Sequence[tuple[str, EventType]]) -> list[float]:
        """Log odds for each sentence. Thread-safe."""
        asked = [
            Statement(claim_about(self._snapshot, event_type, "definition"), sentence)
            for sentence, event_type in sentences
        ]
        # A full table is replaced, not emptied: other threads may be reading it.
        known = self._known = self._known if len(self._known) < self._LIMIT else {}
        new = [claim for claim in dict.fromkeys(asked) if claim not in known]
        known.update(zip(new, (found.odds for found in self._model.entail(agent, new)), strict=True))
        return [known[claim] for claim in asked]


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
