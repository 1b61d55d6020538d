"""Yes-or-no questions to the scorer."""

from collections.abc import Sequence

import numpy as np

from ...schemas.local import LocalModel
from ...schemas.model import Agent


def yes_odds(model: LocalModel, agent: Agent, prompts: Sequence[str]) -> list[float]:
    """For each prompt, the log odds of yes against no."""
    distinct = list(dict.fromkeys(prompts))
    scores = model.choose(agent, distinct, ("Yes", "yes", "No", "no")).T
    odds = dict(zip(distinct, np.logaddexp(*scores[:2]) - np.logaddexp(*scores[2:]), strict=True))
    return [float(odds[prompt]) for prompt in prompts]
