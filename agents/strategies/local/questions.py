"""Yes-or-no questions to the scorer."""

from collections.abc import Sequence

import numpy as np

from ....schemas.local import LocalModel
from ....schemas.model import Agent
from ....schemas.ontology import EventType
from ....text.english.words import passages, spelled_out


def yes_odds(model: LocalModel, agent: Agent, prompts: Sequence[str]) -> list[float]:
    """For each prompt, the log odds of yes against no."""
    distinct = list(dict.fromkeys(prompts))
    scores = model.choose(agent, distinct, ("Yes", "yes", "No", "no")).T
    odds = dict(zip(distinct, np.logaddexp(*scores[:2]) - np.logaddexp(*scores[2:]), strict=True))
    return [float(odds[prompt]) for prompt in prompts]


def statement(event_type: EventType) -> str:
    """The first sentence of a definition, as a clause that can follow "that"."""
    definition = " ".join(event_type.description.split())
    if not (found := passages(definition, 0, len(definition))):
        return f"there is a {spelled_out(event_type.name)}"
    first = definition[slice(*found[0])].rstrip(". ")
    return first if first[1:2].isupper() else first[:1].lower() + first[1:]
